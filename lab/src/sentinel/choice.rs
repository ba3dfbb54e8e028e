//! Which replica to promote: of those that are fit, the lowest priority number, then the most data, then the least id.

use super::group::{Group, Instance};
use super::link::PING_PERIOD;
use super::report::INFO_PERIOD;
use crate::Time;
use std::cmp::Reverse;

/// What set the chosen replica before the next best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Merit {
    Unrivalled,
    Priority,
    Offset,
    RunId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Chosen(Merit),
    Beaten,
    Down,
    Unreachable,
    /// Its priority is 0.
    Barred,
    /// Its last INFO is too old to go by.
    Unknown,
    /// It lost its primary long before that went down, so its data is old.
    Stale,
}

/// A replica, as a sentinel knew it when it chose.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub label: String,
    pub priority: i64,
    pub offset: i64,
    pub run_id: String,
    pub standing: Standing,
}

impl Group {
    fn fault_of(&self, replica: &Instance, now: Time) -> Option<Standing> {
        let (Instance { link, report, .. }, primary) = (replica, &self.primary);
        let (outage, freshness) =
            if primary.is_down { (now - primary.down_at, 5 * PING_PERIOD) } else { (0, 3 * INFO_PERIOD) };
        let faults = [
            (replica.is_down, Standing::Down),
            (!link.is_connected() || now - link.available_at > 5 * PING_PERIOD, Standing::Unreachable),
            (report.priority == 0, Standing::Barred),
            (now - report.at > freshness, Standing::Unknown),
            (report.link_down - outage > self.settings.down_after.saturating_mul(10), Standing::Stale),
        ];
        faults.into_iter().find_map(|(is_so, fault)| is_so.then_some(fault))
    }

    /// Each replica in its order, as it would fare at this Unix time.
    pub fn candidates(&self, now: Time) -> Vec<Candidate> {
        let candidate = |replica: &Instance| Candidate {
            label: replica.label.clone(),
            priority: replica.report.priority,
            offset: replica.report.offset,
            run_id: replica.run_id.clone(),
            standing: self.fault_of(replica, now).unwrap_or(Standing::Beaten),
        };
        let mut all: Vec<_> = self.replicas.iter().map(candidate).collect();
        if let Some(index) = best(&all, None) {
            let merit = match best(&all, Some(index)).map(|next| &all[next]) {
                None => Merit::Unrivalled,
                Some(next) if next.priority != all[index].priority => Merit::Priority,
                Some(next) if next.offset != all[index].offset => Merit::Offset,
                Some(_) => Merit::RunId,
            };
            all[index].standing = Standing::Chosen(merit);
        }
        all
    }
}

fn best(all: &[Candidate], but: Option<usize>) -> Option<usize> {
    let fit = (0..all.len()).filter(|&index| all[index].standing == Standing::Beaten && Some(index) != but);
    fit.min_by_key(|&index| (all[index].priority, Reverse(all[index].offset), &all[index].run_id))
}

impl Candidate {
    pub fn is_chosen(&self) -> bool {
        matches!(self.standing, Standing::Chosen(_))
    }
}
