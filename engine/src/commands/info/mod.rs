//! INFO.

mod clients;
mod durability;
mod general;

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
}

type Section = fn(&Ctx, &mut Report);

/// In the order they are printed. Neighbouring rows with one title make one section, so a feature can add its own
/// fields from its own file.
const SECTIONS: &[(&str, Section)] = &[
    ("Server", general::server),
    ("Clients", clients::clients),
    ("Memory", general::memory),
    ("Persistence", durability::persistence),
    ("Stats", general::stats),
    ("Stats", clients::stats),
    ("Stats", durability::stats),
    ("Replication", durability::replication),
    ("Keyspace", general::keyspace),
];

/// These are printed only by name, or for `all` or `everything`.
const ON_REQUEST: &[&str] = &["Commandstats", "Latencystats"];

fn info(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let asked = |name: &str| args.clone().any(|word| word.eq_ignore_ascii_case(name.as_bytes()));
    let (usual, all) = (args.is_empty() || asked("default"), asked("all") || asked("everything"));
    let (mut report, mut last) = (Report(String::new()), "");
    for &(title, section) in SECTIONS {
        if all || asked(title) || (usual && !ON_REQUEST.contains(&title)) {
            if std::mem::replace(&mut last, title) != title {
                _ = write!(report.0, "{}# {title}\r\n", if report.0.is_empty() { "" } else { "\r\n" });
            }
            section(cx, &mut report);
        }
    }
    Ok(out.verbatim(report.0.as_bytes()))
}
