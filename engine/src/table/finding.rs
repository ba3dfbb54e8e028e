//! The keys of a command as it was sent, and what it does to each.

use super::flags::*;
use super::{Begin, Keys, Row};
use crate::resp::Args;
use glasskey_protocol::message::Focus;

impl Row {
    fn runs(&self) -> impl Iterator<Item = &'static Keys> + use<> {
        self.keys.iter().filter(|run| run.flags & NOT_KEY == 0)
    }

    /// The keys among `words`, each with its flags.
    pub fn find_keys<'a>(&self, words: Args<'a>) -> Vec<(&'a [u8], u32)> {
        if self.name == "migrate" {
            return migrated(words).map(|key| (key, self.keys[0].flags)).collect();
        }
        let mut found = Vec::new();
        // With a wrong count the command will fail, and touch no key at all.
        if self.runs().any(|run| run.counted) && !self.keys_fit(&words) {
            return found;
        }
        for run in self.runs() {
            let flags = if run.flags & VARIABLE_FLAGS != 0 { self.actual_flags(words.clone()) } else { None };
            let keys = run.find(&words).into_iter().flatten().filter_map(|at| words.get(at));
            found.extend(keys.map(|key| (key, flags.unwrap_or(run.flags & !VARIABLE_FLAGS))));
        }
        found
    }

    /// What the inspector is to show for a call of this.
    pub(crate) fn focus(&self, db: usize, key: Option<&[u8]>) -> Focus {
        let key = key.map(|key| key.to_vec().into());
        Focus { command: self.name.into(), group: self.group.name.into(), db: db as u32, key }
    }

    /// Whether `words` have room for all the keys that they promise.
    pub fn keys_fit(&self, words: &Args<'_>) -> bool {
        let fits = |run: &Keys| run.find(words).is_some_and(|keys| keys.len() > 0 || !run.counted);
        self.runs().all(|run| run.begin == Begin::Unknown || fits(run))
    }

    /// For a command whose options decide what it does to its key: its flags, unless they are all those of its row.
    fn actual_flags(&self, mut words: Args<'_>) -> Option<u32> {
        let has = |from, options: &[&str]| {
            words.clone().skip(from).any(|word| options.iter().any(|own| word.eq_ignore_ascii_case(own.as_bytes())))
        };
        let conditions = ["ifeq", "ifne", "ifdeq", "ifdne"];
        match self.name {
            "set" if has(3, &["get"]) => None,
            "set" => Some(if has(3, &conditions) { RW | UPDATE } else { OW | UPDATE }),
            "delex" if !has(2, &conditions) => Some(RM | DELETE),
            "bitfield" => {
                words.split(2);
                while let Some(operation) = words.keyword() {
                    match &*operation {
                        b"get" => words.split(2)?,
                        b"overflow" => words.split(1)?,
                        _ => return None,
                    };
                }
                Some(RO | ACCESS)
            }
            _ => None,
        }
    }
}

/// The key that a command is about: the one that it writes, or else its first.
pub fn chief_key<'a>(keys: &[(&'a [u8], u32)]) -> Option<&'a [u8]> {
    keys.iter().find(|(_, flags)| flags & (INSERT | UPDATE) != 0).or(keys.first()).map(|&(key, _)| key)
}

/// MIGRATE's one key, or else those after KEYS, which may also be somebody's password.
fn migrated(mut words: Args<'_>) -> Args<'_> {
    words.split(3);
    let key = words.split(1).unwrap_or_default();
    words.split(2);
    while let Some(option) = words.keyword() {
        match &*option {
            b"auth" => _ = words.next(),
            b"auth2" => _ = words.nth(1),
            b"keys" => return if key.get(0) == Some(b"") { words } else { Args::default() },
            _ => {}
        }
    }
    key
}
