//! Which commands have been seen to succeed, and to fail.

use super::subjects::row_of;
use glasskey_engine::table::Row;
use glasskey_protocol::transcript::{self, Action, NO_REPLY};
use std::collections::BTreeMap;
use std::fs;

/// How often each command succeeded and failed, with both servers agreeing.
#[derive(Clone, Default)]
pub struct Coverage(BTreeMap<&'static str, [usize; 2]>);

/// The commands that lack one outcome or the other.
pub struct Gaps {
    pub never_succeeded: Vec<&'static str>,
    pub never_failed: Vec<&'static str>,
}

impl Coverage {
    /// The replies shown in `scripts/`, which the test suite holds both servers to.
    pub fn of_transcripts() -> Coverage {
        let mut coverage = Coverage::default();
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")).expect("the folder of transcripts") {
            let text = fs::read_to_string(file.expect("a folder's entry").path()).expect("a readable transcript");
            for step in transcript::parse(&text).expect("a valid transcript") {
                let first_line = step.reply.first().copied().unwrap_or_default();
                if let Action::Command(args) = &step.action
                    && let Some(row) = row_of(args)
                    && ![NO_REPLY, "QUEUED"].contains(&first_line)
                {
                    // For a report such as INFO, redis-cli prints an error bare.
                    coverage.count(
                        row.name,
                        ["(error)", "ERR ", "NOPERM "].iter().any(|mark| first_line.starts_with(mark)),
                    );
                }
            }
        }
        coverage
    }

    pub fn count(&mut self, command: &'static str, failed: bool) {
        self.0.entry(command).or_default()[usize::from(failed)] += 1;
    }

    pub fn add(&mut self, other: &Coverage) {
        for (command, [successes, failures]) in &other.0 {
            let own = self.0.entry(command).or_default();
            *own = [own[0] + successes, own[1] + failures];
        }
    }

    pub fn total(&self) -> usize {
        self.0.values().flatten().sum()
    }

    pub fn gaps(&self, rows: &[&'static Row]) -> Gaps {
        let [never_succeeded, never_failed] = [0, 1].map(|outcome| {
            let names = rows.iter().map(|row| row.name);
            names.filter(|name| self.0.get(name).is_none_or(|counts| counts[outcome] == 0)).collect()
        });
        Gaps { never_succeeded, never_failed }
    }
}
