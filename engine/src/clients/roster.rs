//! Who is waiting on each name: a channel's subscribers, a key's watchers, its blocked clients.

use super::ClientId;
use crate::NameMap;
use std::collections::VecDeque;

#[derive(Default)]
pub struct Roster(NameMap<VecDeque<ClientId>>);

impl Roster {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many names have someone.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// In the order they came.
    pub fn get(&self, name: &[u8]) -> Option<&VecDeque<ClientId>> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &VecDeque<ClientId>)> {
        self.0.iter().map(|(name, clients)| (&**name, clients))
    }

    pub fn add(&mut self, name: &[u8], client: ClientId) {
        self.0.entry(name.into()).or_default().push_back(client);
    }

    /// Each index below [`len`](Self::len) has one.
    pub fn name(&self, index: usize) -> &[u8] {
        self.0.get_index(index).map_or(&[], |(name, _)| name)
    }

    /// Removes a name, and returns who was on it.
    pub fn take(&mut self, name: &[u8]) -> VecDeque<ClientId> {
        self.0.swap_remove(name).unwrap_or_default()
    }

    pub fn contains(&self, name: &[u8], client: ClientId) -> bool {
        self.get(name).is_some_and(|clients| clients.contains(&client))
    }

    pub fn remove(&mut self, name: &[u8], client: ClientId) {
        let Some((index, _, clients)) = self.0.get_full_mut(name) else { return };
        if let Some(at) = clients.iter().position(|&other| other == client) {
            clients.remove(at);
        }
        if clients.is_empty() {
            self.0.swap_remove_index(index);
        }
    }
}
