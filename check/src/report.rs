//! What a check found.

use crate::rewrite::Edit;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// A printed reply is not the server's.
    Wrong,
    /// A mark, a command or a set-up cannot be carried out.
    Error,
    Warning,
    /// It was wrong, and has been rewritten.
    Updated,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// From 1.
    pub line: usize,
    pub severity: Severity,
    pub message: String,
    pub can_be_mended: bool,
}

#[derive(Default)]
pub struct Report {
    pub transcripts: usize,
    /// How many printed replies were compared.
    pub replies: usize,
    pub findings: Vec<Finding>,
    pub(crate) edits: Vec<Edit>,
}

impl Report {
    pub(crate) fn add(&mut self, line: usize, severity: Severity, message: String) {
        self.findings.push(Finding { line, severity, message, can_be_mended: false });
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Each finding, after `path:line:` as compilers write it, and before a blank line.
    pub fn describe(&self, path: &str) -> String {
        let mut text = String::new();
        for Finding { line, severity, message, .. } in &self.findings {
            let label = match severity {
                Severity::Wrong => "wrong reply",
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Updated => "updated",
            };
            _ = writeln!(text, "{path}:{line}: {label}: {}\n", message.trim_end());
        }
        text
    }
}

/// The lines that differ, `-` from the transcript and `+` from the server, with those they share at each end left out.
pub fn diff(shown: &[&str], printed: &[String]) -> String {
    let head = shown.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let (shown, printed) = (&shown[head..], &printed[head..]);
    let tail = shown.iter().rev().zip(printed.iter().rev()).take_while(|(a, b)| a == b).count();
    let removed = shown[..shown.len() - tail].iter().map(|line| format!("- {line}\n"));
    removed.chain(printed[..printed.len() - tail].iter().map(|line| format!("+ {line}\n"))).collect()
}
