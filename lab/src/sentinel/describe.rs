//! How a sentinel describes an instance, and itself.

use super::State;
use super::failover::Repointing;
use super::group::{Group, Instance, Who};
use crate::Time;
use glasskey_engine::resp::{Replied, Reply};
use std::fmt::Display;

impl Group {
    fn flags(&self, who: Who) -> String {
        let (instance, failover) = (self.get(who), self.failover.as_ref());
        let own_failover = failover.filter(|_| who == Who::Primary);
        let flags = [
            ("s_down", instance.is_down),
            ("o_down", who == Who::Primary && self.objectively_down.is_some()),
            (self.title(who).0, true),
            ("disconnected", !instance.link.is_connected()),
            ("master_down", instance.opinion.is_down),
            ("failover_in_progress", own_failover.is_some()),
            ("promoted", failover.and_then(|failover| failover.chosen).map(Who::Replica) == Some(who)),
            ("reconf_sent", matches!(instance.repointing, Repointing::Sent(_))),
            ("reconf_inprog", instance.repointing == Repointing::Syncing),
            ("reconf_done", instance.repointing == Repointing::Done),
            ("force_failover", own_failover.is_some_and(|failover| failover.is_forced)),
            ("master_reboot", who == Who::Primary && instance.report.rebooted_at.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect::<Vec<_>>().join(",")
    }

    pub(super) fn describe(&self, who: Who, now: Time, out: &mut Reply) -> Replied {
        let (Instance { address, run_id, link, report, opinion, is_down, down_at, .. }, own) = (self.get(who), self);
        let mut fields = Vec::new();
        let mut add = |name: &'static str, value: &dyn Display| fields.push((name, value.to_string()));
        add("name", &self.title(who).1);
        add("ip", &address.ip);
        add("port", &address.port);
        add("runid", run_id);
        add("flags", &self.flags(who));
        add("link-pending-commands", &link.pending());
        add("link-refcount", &1);
        if let (Who::Primary, Some(failover)) = (who, &own.failover) {
            add("failover-state", &failover.phase.name());
        }
        add("last-ping-sent", &link.waits_since.map_or(0, |since| now - since));
        add("last-ok-ping-reply", &(now - link.available_at));
        add("last-ping-reply", &(now - link.answered_at));
        if *is_down {
            add("s-down-time", &(now - down_at));
        }
        if let (Who::Primary, Some(since)) = (who, own.objectively_down) {
            add("o-down-time", &(now - since));
        }
        add("down-after-milliseconds", &own.settings.down_after);
        if !matches!(who, Who::Sentinel(_)) {
            add("info-refresh", &if report.at == 0 { 0 } else { now - report.at });
            add("role-reported", &report.role());
            add("role-reported-time", &(now - report.role_at));
        }
        match who {
            Who::Primary => {
                add("config-epoch", &own.config_epoch);
                add("num-slaves", &own.replicas.len());
                add("num-other-sentinels", &own.sentinels.len());
                add("quorum", &own.settings.quorum);
                add("failover-timeout", &own.settings.failover_timeout);
                add("parallel-syncs", &own.settings.parallel_syncs.cast_signed());
            }
            Who::Replica(_) => {
                add("master-link-down-time", &report.link_down);
                add("master-link-status", &if report.is_linked { "ok" } else { "err" });
                add("master-host", &report.follows.as_ref().map_or("?", |primary| &primary.ip));
                add("master-port", &report.follows.as_ref().map_or(0, |primary| primary.port));
                add("slave-priority", &report.priority);
                add("slave-repl-offset", &report.offset);
                add("replica-announced", &u8::from(report.is_announced));
            }
            Who::Sentinel(_) => {
                add("last-hello-message", &(now - opinion.hello_at));
                add("voted-leader", &opinion.vote.as_deref().unwrap_or("?"));
                add("voted-leader-epoch", &opinion.vote_epoch);
            }
        }
        out.map(fields.len());
        fields.iter().for_each(|(name, value)| _ = out.field(name, value.as_bytes()));
        Replied
    }
}

impl State {
    /// INFO's own section.
    pub(super) fn section(&self) -> String {
        let mut section = format!(
            "# Sentinel\r\nsentinel_masters:{}\r\nsentinel_tilt:0\r\nsentinel_tilt_since_seconds:-1\r\n\
             sentinel_total_tilt:0\r\nsentinel_running_scripts:0\r\nsentinel_scripts_queue_length:0\r\n\
             sentinel_simulate_failure_flags:{}\r\n",
            self.groups.len(),
            self.mind.failures
        );
        for (index, group) in self.groups.iter().enumerate() {
            let Group { name, primary: Instance { address, is_down, .. }, .. } = group;
            let status = group.objectively_down.map_or(if *is_down { "sdown" } else { "ok" }, |_| "odown");
            let (replicas, voters) = (group.replicas.len(), group.voters());
            section += &format!(
                "master{index}:name={name},status={status},address={address},slaves={replicas},sentinels={voters}\r\n"
            );
        }
        section
    }
}
