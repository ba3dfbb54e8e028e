//! WAIT and WAITAOF: blocking until a client's writes are safe in enough places.

use crate::Ctx;
use crate::clients::ClientId;
use crate::clients::blocking::Timeout;
use crate::error::{Error, Result};
use crate::resp::{Args, Replied, Reply};
use crate::types::Kind;

#[derive(Clone, Copy)]
pub struct Need {
    pub replicas: i64,
    /// For WAITAOF, where a copy counts only once it is synced to an AOF: whether our own is needed.
    pub local: Option<bool>,
}

/// How many places have a client's writes.
pub struct Copies {
    replicas: usize,
    local: Option<bool>,
}

impl Copies {
    fn meet(&self, need: Need) -> bool {
        self.replicas as i64 >= need.replicas && self.local >= need.local
    }

    pub fn reply(&self, out: &mut Reply) -> Replied {
        if let Some(local) = self.local {
            out.array(2);
            out.count(local.into());
        }
        out.count(self.replicas)
    }
}

impl Ctx {
    fn copies(&self, id: ClientId, need: Need) -> Result<Copies> {
        if need.local == Some(true) && !self.settings.durability.append_only {
            return Err(Error::new("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled."));
        }
        let offset = self.clients.get(id).map_or(0, |client| client.link.written);
        let replicas = self.replication.replicas.iter();
        let replicas = replicas.filter(|replica| offset <= need.local.map_or(replica.acked, |_| replica.synced));
        Ok(Copies { replicas: replicas.count(), local: need.local.map(|_| self.is_synced(offset)) })
    }

    /// Replies at once if the need is met, or if the client cannot block.
    pub fn await_copies(&mut self, need: Need, timeout: Timeout, out: &mut Reply) -> Result<Replied> {
        let id = self.client().id;
        let copies = self.copies(id, need)?;
        // With no keys to wait on, only its timeout or `serve_waiters` ends the block.
        if copies.meet(need) || !self.block(Args::default(), Kind::String, timeout) {
            return Ok(copies.reply(out));
        }
        self.replication.waiters.push((id, need));
        self.replication.wants_acks = true;
        Ok(Replied)
    }

    /// How far a client's writes have got, if that is what it is blocked on.
    pub(crate) fn awaited_copies(&self, id: ClientId) -> Option<Copies> {
        let &(_, need) = self.replication.waiters.iter().find(|(waiter, _)| *waiter == id)?;
        self.copies(id, need).ok()
    }

    pub(crate) fn forget_waiter(&mut self, id: ClientId) {
        self.replication.waiters.retain(|(waiter, _)| *waiter != id);
    }

    pub(super) fn serve_waiters(&mut self) {
        for (id, need) in self.replication.waiters.clone() {
            match self.copies(id, need) {
                Ok(copies) if !copies.meet(need) => {}
                outcome => self.give_up(id, outcome.err()),
            }
        }
    }
}
