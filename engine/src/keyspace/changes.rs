//! The keys that changed since the key browser last looked.

#[derive(Default)]
pub struct Changes {
    /// Nothing is noted until someone looks, nor after more has changed than is worth listing.
    listing: bool,
    keys: Vec<(usize, Box<[u8]>)>,
    bytes: usize,
}

impl Changes {
    const MAX_BYTES: usize = 4 << 20;

    #[inline]
    pub(super) fn note(&mut self, db: usize, key: &[u8]) {
        if self.listing {
            self.list(db, key);
        }
    }

    fn list(&mut self, db: usize, key: &[u8]) {
        if self.keys.last().is_none_or(|(last_db, last)| (*last_db, &**last) != (db, key)) {
            self.keys.push((db, key.into()));
            self.bytes += key.len() + 16;
        }
        if self.bytes > Self::MAX_BYTES {
            self.lose_track();
        }
    }

    pub(super) fn lose_track(&mut self) {
        *self = Self::default();
    }

    /// Each database and key that was written or removed since the last call, in order, perhaps repeated. `None` if
    /// anything may have changed: on the first call, after a flush or a swap, or after too many changes.
    pub fn take(&mut self) -> Option<Vec<(usize, Box<[u8]>)>> {
        let taken = std::mem::replace(self, Self { listing: true, ..Self::default() });
        taken.listing.then_some(taken.keys)
    }
}
