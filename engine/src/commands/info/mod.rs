//! INFO.

mod calls;
mod clients;
mod durability;
mod general;
mod keys;
mod numbers;
mod scripts;

pub use numbers::{HumanSize, Hundredths};

use super::prelude::*;
use std::fmt::{Display, Write};

pub const ROWS: &[Command] = &[Command::new("info", -1, info)
    .flags(LOADING | STALE)
    .acl(acl::DANGEROUS)
    .tips("nondeterministic_output request_policy:all_shards response_policy:special")
    .syntax("[section...]")
    .doc("1.0.0", "O(1)", "Get facts and counters about the server.")];

pub struct Report(String);

impl Report {
    pub fn field(&mut self, name: &str, value: &dyn Display) {
        _ = write!(self.0, "{name}:{value}\r\n");
    }

    /// A number of bytes, and the same for people.
    pub fn size(&mut self, name: &str, bytes: u64) {
        self.field(name, &bytes);
        self.field(&format!("{name}_human"), &HumanSize(bytes));
    }

    pub fn counts(&mut self, counts: &[(&str, u64)]) {
        counts.iter().for_each(|(name, count)| self.field(name, count));
    }
}

type Section = fn(&Ctx, &mut Report);

/// In the order they are printed. Neighbouring rows with one title make one section, so a feature can add its own
/// fields from its own file.
const SECTIONS: &[(&str, Section)] = &[
    ("Server", general::server),
    ("Clients", clients::clients),
    ("Memory", general::memory),
    ("Memory", scripts::memory),
    ("Persistence", durability::persistence),
    ("Stats", general::stats),
    ("Stats", clients::stats),
    ("Stats", durability::stats),
    ("Stats", scripts::stats),
    ("Replication", durability::replication),
    ("CPU", general::cpu),
    ("Hotkeys", calls::hot_keys),
    ("Modules", general::modules),
    ("Commandstats", calls::commands),
    ("Errorstats", calls::errors),
    ("Latencystats", calls::latencies),
    ("Cluster", |cx, report| report.field("cluster_enabled", &u8::from(cx.mode_name() == "cluster"))),
    ("Keyspace", keys::keyspace),
    ("Keysizes", keys::sizes),
];

/// These are printed only by name, or for `all` or `everything`.
const ON_REQUEST: &[&str] = &["Commandstats", "Latencystats"];

/// Every word that INFO takes, some of them more than once.
pub fn titles() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().map(|&(title, _)| title).chain(["default", "all", "everything"])
}

fn info(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let asked = |name: &str| args.clone().any(|word| word.eq_ignore_ascii_case(name.as_bytes()));
    let (usual, all) = (args.is_empty() || asked("default"), asked("all") || asked("everything"));
    Ok(out.verbatim(report(cx, &|title| all || asked(title) || (usual && !ON_REQUEST.contains(&title))).as_bytes()))
}

/// The sections with these titles.
pub fn report(cx: &Ctx, is_wanted: &dyn Fn(&'static str) -> bool) -> String {
    let (mut report, mut last) = (Report(String::new()), "");
    for &(title, section) in SECTIONS {
        if is_wanted(title) {
            if std::mem::replace(&mut last, title) != title {
                _ = write!(report.0, "{}# {title}\r\n", if report.0.is_empty() { "" } else { "\r\n" });
            }
            section(cx, &mut report);
        }
    }
    report.0
}
