//! FAILOVER: a primary holds back writes until a replica has them all, and then the two swap roles.

use crate::Ctx;

pub struct Failover {
    /// Without one, the first replica to catch up is chosen.
    pub target: Option<(String, i32)>,
    /// When it stops waiting.
    pub deadline: Option<i64>,
    /// At the deadline it goes ahead, rather than giving up.
    pub force: bool,
}

impl Ctx {
    /// What INFO says of it.
    pub fn failover_state(&self) -> &'static str {
        match self.replication.failover {
            None => "no-failover",
            Some(_) if self.is_replica() => "failover-in-progress",
            Some(_) => "waiting-for-sync",
        }
    }

    pub fn is_failing_over(&self) -> bool {
        self.replication.failover.is_some()
    }

    pub fn begin_failover(&mut self, failover: Failover) {
        self.replication.failover = Some(failover);
        self.pause(0, false);
    }

    pub fn abort_failover(&mut self) {
        self.become_primary();
        self.end_failover();
    }

    pub(super) fn end_failover(&mut self) {
        if self.replication.failover.take().is_some() {
            self.time_out_pause();
        }
    }

    pub(super) fn failover_deadline(&self) -> Option<i64> {
        self.replication.failover.as_ref().filter(|_| !self.is_replica())?.deadline
    }

    pub(super) fn tend_failover(&mut self) {
        let Some(failover) = self.replication.failover.as_ref().filter(|_| !self.is_replica()) else { return };
        let is_late = failover.deadline.is_some_and(|when| when <= self.now);
        let heir = if is_late {
            failover.target.clone().filter(|_| failover.force)
        } else {
            let is_wanted = |ip: &str, port| {
                failover.target.as_ref().is_none_or(|target| target.0.eq_ignore_ascii_case(ip) && target.1 == port)
            };
            let ready = self.replicas().find(|&(replica, ip, port)| {
                replica.is_online() && replica.acked == self.journal.offset && is_wanted(ip, port)
            });
            ready.map(|(_, ip, port)| (ip.into(), port))
        };
        match heir {
            Some((host, port)) => self.follow_primary(&host, port.try_into().unwrap_or(0)),
            None if is_late => self.end_failover(),
            None => {}
        }
    }
}
