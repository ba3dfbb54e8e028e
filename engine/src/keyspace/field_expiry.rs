//! Expiry of a hash's fields.

use super::{Edit, Event};
use crate::Ctx;
use crate::types::Hash;

impl Ctx {
    /// Removes some of a hash's expired fields, and at least one.
    pub(super) fn reap_fields(&mut self, key: &[u8]) {
        let now = self.now;
        let reap = |hash: &mut Hash, _: &_| {
            let mut names = Vec::new();
            hash.remove_expired(now, 1000, &mut |name| names.push(name.to_vec()));
            Ok(Edit::unjournalled(names, Event::hash("hexpired")))
        };
        _ = self.edit(key, None, reap, |cx, names| {
            cx.stats.expired_fields += names.len() as u64;
            names.iter().for_each(|name| cx.journal.record(cx.db, &[b"HDEL", key, name]));
        });
    }
}
