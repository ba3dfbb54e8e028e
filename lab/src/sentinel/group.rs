//! A primary, its replicas and the other sentinels that watch it, as one sentinel knows them.

use super::election::Opinion;
use super::failover::{Failover, Repointing};
use super::link::{Ask, Link};
use super::mind::Mind;
use super::report::{INFO_PERIOD, Report};
use super::settings::Settings;
use super::text::seconds;
use crate::line::Heard;
use crate::log::Tone;
use crate::network::Socket;
use crate::{Address, Io, News, Time};
use glasskey_engine::Value;

/// The most replicas, and the most sentinels, that it learns of: anyone can publish a hello.
pub const MOST_KNOWN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    Primary,
    Replica(usize),
    Sentinel(usize),
}

pub struct Instance {
    pub address: Address,
    /// What people call it.
    pub label: String,
    /// Empty until it is known.
    pub run_id: String,
    /// Subjectively.
    pub is_down: bool,
    /// When it last went down.
    pub(super) down_at: Time,
    pub(super) link: Link,
    /// When it was last sent a hello.
    pub(super) greeted_at: Time,
    pub(super) report: Report,
    pub(super) repointing: Repointing,
    pub opinion: Opinion,
}

impl Instance {
    /// `who` gives only its kind.
    pub(super) fn new(mind: &Mind, who: Who, address: Address) -> Self {
        Self {
            label: mind.name_of(&address),
            run_id: String::new(),
            is_down: false,
            down_at: 0,
            link: Link::new(&address, !matches!(who, Who::Sentinel(_)), mind.now),
            greeted_at: mind.now,
            report: Report::new(who == Who::Primary, mind.now),
            repointing: Repointing::NotYet,
            opinion: Opinion::new(mind.now),
            address,
        }
    }

    /// For how long it has failed to answer, at this Unix time.
    pub fn silence(&self, now: Time) -> Time {
        self.link.silence(now)
    }
}

pub struct Group {
    pub name: String,
    pub settings: Settings,
    pub primary: Instance,
    pub replicas: Vec<Instance>,
    pub sentinels: Vec<Instance>,
    /// The epoch of the failover that made this the primary.
    pub config_epoch: i64,
    /// Since when a quorum has found the primary down.
    pub objectively_down: Option<Time>,
    /// The id that it last voted for. A restart forgets that, but not the epoch, so it never votes twice.
    pub vote: Option<String>,
    pub vote_epoch: i64,
    /// The one that it leads, or wants to.
    pub failover: Option<Failover>,
    /// About when it last stood for election, or voted for another.
    pub(super) attempted_at: Time,
    /// When it will stand, once it may.
    pub(super) stands_at: Option<Time>,
}

impl Group {
    pub(super) fn new(mind: &Mind, name: String, address: Address, settings: Settings) -> Self {
        Self {
            name,
            settings,
            primary: Instance::new(mind, Who::Primary, address),
            replicas: Vec::new(),
            sentinels: Vec::new(),
            config_epoch: 0,
            objectively_down: None,
            vote: None,
            vote_epoch: 0,
            failover: None,
            attempted_at: 0,
            stands_at: None,
        }
    }

    /// What its configuration file would hold, with this primary, less the other instances.
    pub(super) fn afresh(&self, mind: &Mind, primary: &Address) -> Self {
        let group = Self::new(mind, self.name.clone(), primary.clone(), self.settings.clone());
        Self { config_epoch: self.config_epoch, vote_epoch: self.vote_epoch, ..group }
    }

    /// Every server but this one, as its replica.
    fn replicas_of(&self, mind: &Mind, primary: &Address) -> Vec<Instance> {
        let others = self.replicas.iter().chain([&self.primary]).filter(|server| server.address != *primary);
        others.map(|server| Instance::new(mind, Who::Replica(0), server.address.clone())).collect()
    }

    /// What a restart finds. Redis rewrites its file at each change to any of it.
    pub(super) fn as_saved(&self, mind: &Mind) -> Self {
        let primary = &self.announced().address;
        let sentinels = self.sentinels.iter().map(|known| Instance {
            run_id: known.run_id.clone(),
            ..Instance::new(mind, Who::Sentinel(0), known.address.clone())
        });
        Self { replicas: self.replicas_of(mind, primary), sentinels: sentinels.collect(), ..self.afresh(mind, primary) }
    }

    /// Takes another server for the primary, and the old one for a replica.
    pub(super) fn switch(&mut self, mind: &mut Mind, address: &Address, informant: Option<&str>) {
        let (old, new, epoch) = (&self.primary.address, mind.name_of(address), self.config_epoch);
        let payload = format!("{} {} {} {} {}", self.name, old.ip, old.port, address.ip, address.port);
        mind.tell("+switch-master", payload, Tone::Good, &|text| match informant {
            Some(informant) => text.adopted(informant, &new, epoch),
            None => text.switched(&new, &self.primary.label),
        });
        let (replicas, mut sentinels) = (self.replicas_of(mind, address), std::mem::take(&mut self.sentinels));
        sentinels.iter_mut().for_each(|sentinel| sentinel.opinion.is_down = false);
        *self = Self { replicas, sentinels, ..self.afresh(mind, address) };
        (0..self.replicas.len()).for_each(|index| mind.emit("+slave", self.cite(Who::Replica(index))));
    }

    /// The primary that it names to others: a promoted replica counts before the failover has ended.
    pub fn announced(&self) -> &Instance {
        self.failover.as_ref().and_then(Failover::promoted).map_or(&self.primary, |index| &self.replicas[index])
    }

    pub(super) fn everyone(&self) -> impl Iterator<Item = Who> + use<> {
        let others = (0..self.replicas.len()).map(Who::Replica).chain((0..self.sentinels.len()).map(Who::Sentinel));
        [Who::Primary].into_iter().chain(others)
    }

    pub(super) fn get(&self, who: Who) -> &Instance {
        match who {
            Who::Primary => &self.primary,
            Who::Replica(index) => &self.replicas[index],
            Who::Sentinel(index) => &self.sentinels[index],
        }
    }

    pub(super) fn get_mut(&mut self, who: Who) -> (&mut Instance, &Settings) {
        let instance = match who {
            Who::Primary => &mut self.primary,
            Who::Replica(index) => &mut self.replicas[index],
            Who::Sentinel(index) => &mut self.sentinels[index],
        };
        (instance, &self.settings)
    }

    pub(super) fn holder_of(&self, socket: Socket) -> Option<Who> {
        self.everyone().find(|&who| self.get(who).link.holds(socket))
    }

    /// Its kind and its name, in Redis's words.
    pub(super) fn title(&self, who: Who) -> (&'static str, String) {
        match who {
            Who::Primary => ("master", self.name.clone()),
            Who::Replica(index) => ("slave", self.replicas[index].address.to_string()),
            Who::Sentinel(index) => ("sentinel", self.sentinels[index].run_id.clone()),
        }
    }

    /// As an event names it.
    pub(super) fn cite(&self, who: Who) -> String {
        let ((kind, name), Address { ip, port }, primary) = (self.title(who), &self.get(who).address, &self.primary);
        match who {
            Who::Primary => format!("{kind} {name} {ip} {port}"),
            _ => format!("{kind} {name} {ip} {port} @ {} {} {}", self.name, primary.address.ip, primary.address.port),
        }
    }

    pub(super) fn tend(&mut self, mind: &mut Mind, io: &mut Io<'_>) {
        for who in self.everyone() {
            let (instance, settings) = self.get_mut(who);
            instance.link.tend(mind, io, settings);
            if instance.link.has_room() {
                self.ask_for_report(mind, io, who);
                self.greet(mind, io, who);
            }
            self.judge(mind, who);
        }
        self.count_opinions(mind);
        let has_stood = self.stand_if_due(mind);
        self.ask_for_opinions(mind, io, has_stood);
        self.advance_failover(mind, io);
    }

    /// Decides whether an instance is subjectively down.
    fn judge(&mut self, mind: &mut Mind, who: Who) {
        let (Instance { link, report, label, is_down: was_down, .. }, settings) = (self.get(who), &self.settings);
        let is_silent = link.silence(mind.now) > settings.down_after;
        let has_abdicated = !report.is_primary && mind.since(report.role_at) - 2 * INFO_PERIOD > settings.down_after;
        let is_slow_to_load = report.rebooted_at.is_some_and(|at| mind.since(at) > settings.reboot_period);
        let is_down = is_silent || who == Who::Primary && (has_abdicated || is_slow_to_load);
        if is_down == *was_down {
            return;
        }
        if is_down {
            mind.tell("+sdown", self.cite(who), Tone::Warning, &|text| match (who, is_silent) {
                (Who::Primary, true) => text.primary_silent(label, &seconds(settings.down_after)),
                (_, true) => text.silent(label, &seconds(settings.down_after)),
                _ => text.abdicated(label),
            });
            self.get_mut(who).0.down_at = mind.now;
        } else {
            mind.tell("-sdown", self.cite(who), Tone::Plain, &|text| text.answers(label));
        }
        self.get_mut(who).0.is_down = is_down;
    }

    /// Takes the news of a socket, and returns the hello messages in it, which may be about any group.
    pub(super) fn hear(
        &mut self,
        mind: &mut Mind,
        io: &mut Io<'_>,
        who: Who,
        socket: Socket,
        news: News<'_>,
    ) -> Vec<Vec<u8>> {
        let mut hellos = Vec::new();
        for heard in self.get_mut(who).0.link.hear(socket, news, mind.now) {
            let (instance, _) = self.get_mut(who);
            match heard {
                Heard::Reply(Ask::Ping, reply) => {
                    instance.link.take_pong(&reply, mind.now);
                    instance.report.rebooted_at.take_if(|_| matches!(reply, Value::Status(_)));
                }
                Heard::Reply(Ask::Info, Value::Bulk(info)) => self.take_report(mind, io, who, &info),
                Heard::Reply(Ask::Opinion, reply) => instance.opinion.take(&reply, mind.now),
                Heard::Unasked(message) => hellos.extend(message.items().get(2).and_then(Value::bytes).map(Vec::from)),
                _ => {}
            }
        }
        hellos
    }
}
