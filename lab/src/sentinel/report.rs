//! What a server says of itself in INFO, and putting right one that differs from the configuration.

use super::group::{Group, Instance, MOST_KNOWN, Who};
use super::hello::HELLO_PERIOD;
use super::link::Ask;
use super::mind::Mind;
use super::settings::text;
use crate::log::Tone;
use crate::{Address, Io, Time};

pub const INFO_PERIOD: Time = 10_000;
/// For a replica that may soon be promoted, or has lost its primary.
const URGENT_INFO_PERIOD: Time = 1_000;
/// A server that calls itself a primary is left alone for so long: a hello with a newer configuration may say that it is.
const BENEFIT_OF_DOUBT: Time = 4 * HELLO_PERIOD;

pub struct Report {
    pub text: Option<String>,
    /// When it came, or 0.
    pub at: Time,
    asked_at: Time,
    pub is_primary: bool,
    /// When the role, and when the role or the server that it follows, last changed.
    pub role_at: Time,
    changed_at: Time,
    pub follows: Option<Address>,
    pub is_linked: bool,
    /// For how long it had been without its primary.
    pub link_down: Time,
    pub priority: i64,
    pub offset: i64,
    pub is_announced: bool,
    /// When a new run id was seen, until it answers PONG.
    pub rebooted_at: Option<Time>,
}

impl Report {
    pub fn new(is_primary: bool, now: Time) -> Self {
        Self {
            text: None,
            at: 0,
            asked_at: 0,
            is_primary,
            role_at: now,
            changed_at: now,
            follows: None,
            is_linked: false,
            link_down: 0,
            priority: 100,
            offset: 0,
            is_announced: true,
            rebooted_at: None,
        }
    }

    pub fn role(&self) -> &'static str {
        if self.is_primary { "master" } else { "slave" }
    }

    fn read(&mut self, info: &str, now: Time) {
        let number = |name| field(info, name)?.parse::<i64>().ok();
        let (is_primary, follows) = (field(info, "role") == Some("master"), followed(info));
        if is_primary != self.is_primary {
            (self.is_primary, self.role_at, self.changed_at) = (is_primary, now, now);
        }
        self.link_down = number("master_link_down_since_seconds").map_or(0, |seconds| seconds.saturating_mul(1000));
        if !is_primary {
            if follows != self.follows {
                (self.follows, self.changed_at) = (follows, now);
            }
            self.is_linked = field(info, "master_link_status") == Some("up");
            self.priority = number("slave_priority").unwrap_or(self.priority);
            self.offset = number("slave_repl_offset").unwrap_or(self.offset);
            self.is_announced = number("replica_announced") != Some(0);
        }
        self.at = now;
    }
}

fn field<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    info.split_once(&format!("\n{name}:"))?.1.lines().next()
}

fn followed(info: &str) -> Option<Address> {
    Some(Address { ip: field(info, "master_host")?.into(), port: field(info, "master_port")?.parse().ok()? })
}

fn listed_replica(info: &str, index: usize) -> Option<Address> {
    let (ip, rest) = field(info, &format!("slave{index}"))?.strip_prefix("ip=")?.split_once(",port=")?;
    Some(Address { ip: ip.into(), port: rest.split(',').next()?.parse().ok()? })
}

impl Group {
    pub(super) fn ask_for_report(&mut self, mind: &Mind, io: &mut Io<'_>, who: Who) {
        let is_urgent = self.objectively_down.is_some() || self.failover.is_some();
        let (Instance { link, report, .. }, settings) = self.get_mut(who);
        let period = match who {
            Who::Sentinel(_) => return,
            Who::Replica(_) if is_urgent || report.link_down != 0 => URGENT_INFO_PERIOD,
            _ => INFO_PERIOD,
        };
        let is_unanswered = report.asked_at > report.at;
        if mind.since(report.asked_at) > if is_unanswered { URGENT_INFO_PERIOD } else { period }
            && !link.awaits(Ask::Info)
        {
            link.send(io, settings, &[(&["INFO"], Ask::Info)]);
            report.asked_at = mind.now;
        }
    }

    pub(super) fn take_report(&mut self, mind: &mut Mind, io: &mut Io<'_>, who: Who, info: &[u8]) {
        let (info, cited) = (text(info), self.cite(who));
        let (Instance { run_id, label, report, .. }, settings) = self.get_mut(who);
        let old_id = std::mem::replace(run_id, field(&info, "run_id").unwrap_or_default().into());
        if !old_id.is_empty() && old_id != *run_id {
            mind.tell("+reboot", cited.clone(), Tone::Plain, &|text| text.rebooted(label));
            report.rebooted_at = (settings.reboot_period != 0).then_some(mind.now);
        }
        let was_primary = report.is_primary;
        report.read(&info, mind.now);
        if report.is_primary != was_primary {
            let name = if report.is_primary == (who == Who::Primary) { "+role-change" } else { "-role-change" };
            mind.emit(name, format!("{cited} new reported role is {}", report.role()));
        }
        match who {
            Who::Replica(index) => {
                self.correct(mind, io, index);
                self.follow_failover(mind, index);
            }
            _ => (0..MOST_KNOWN).map_while(|index| listed_replica(&info, index)).for_each(|it| self.discover(mind, it)),
        }
        self.get_mut(who).0.report.text = Some(info);
    }

    fn discover(&mut self, mind: &mut Mind, address: Address) {
        let index = self.replicas.len();
        if index < MOST_KNOWN && self.replicas.iter().all(|replica| replica.address != address) {
            self.replicas.push(Instance::new(mind, Who::Replica(index), address));
            let (replica, primary) = (&self.replicas[index].label, &self.primary.label);
            mind.tell("+slave", self.cite(Who::Replica(index)), Tone::Plain, &|text| text.found(replica, primary));
        }
    }

    /// Points a stray server at the primary, but only while that looks well and the stray has been so for some time.
    fn correct(&mut self, mind: &mut Mind, io: &mut Io<'_>, index: usize) {
        let (Instance { report, label, down_at, .. }, primary) = (&self.replicas[index], &self.primary);
        let is_sound = primary.report.is_primary && !primary.is_down && mind.since(primary.report.at) < 2 * INFO_PERIOD;
        let is_chosen = self.failover.as_ref().is_some_and(|failover| failover.chosen == Some(index));
        let has_lasted = |wait| is_sound && mind.since(report.changed_at.max(*down_at)) > wait;
        let cited = self.cite(Who::Replica(index));
        if report.is_primary && !is_chosen && has_lasted(BENEFIT_OF_DOUBT) {
            mind.tell("+convert-to-slave", cited, Tone::Warning, &|text| text.converted(label, &primary.label));
        } else if !report.is_primary
            && report.follows.as_ref() != Some(&primary.address)
            && has_lasted(self.settings.failover_timeout)
        {
            mind.tell("+fix-slave-config", cited, Tone::Warning, &|text| text.fixed(label, &primary.label));
        } else {
            return;
        }
        self.point(io, index, Some(self.primary.address.clone()));
    }

    /// Makes a replica follow a server, or none. It saves that, and drops its clients so that they ask again who leads.
    pub(super) fn point(&mut self, io: &mut Io<'_>, index: usize, primary: Option<Address>) {
        let [host, port] = primary.map_or(["NO".into(), "ONE".into()], |it| [it.ip, it.port.to_string()]);
        let commands: [&[&str]; 6] = [
            &["MULTI"],
            &["SLAVEOF", &host, &port],
            &["CONFIG", "REWRITE"],
            &["CLIENT", "KILL", "TYPE", "normal"],
            &["CLIENT", "KILL", "TYPE", "pubsub"],
            &["EXEC"],
        ];
        self.replicas[index].link.send(io, &self.settings, &commands.map(|words| (words, Ask::Other)));
    }
}
