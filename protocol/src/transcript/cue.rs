//! What a transcript asks of its clients, as consoles can act it out.

use super::{Action, Step, strip_prompt};
use serde::{Deserialize, Serialize};

pub const MOST_CONSOLES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// The name in its prompt; empty for the default client.
    pub client: String,
    /// Where it was written, from 1.
    pub line: usize,
    pub kind: CueKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CueKind {
    Enter(String),
    /// In milliseconds.
    Wait(u32),
    Close,
}

impl Cue {
    /// Of a step among these lines, unless it only shows what arrived, or sends raw bytes.
    pub fn of(step: &Step<'_>, lines: &[&str]) -> Option<Self> {
        let kind = match step.action {
            Action::Command(_) => {
                let spelled = lines[step.lines.clone()].join("\n");
                CueKind::Enter(strip_prompt(&spelled).map_or(&*spelled, |(_, rest)| rest).trim_ascii_end().into())
            }
            Action::Wait(time) => CueKind::Wait(time),
            Action::Close => CueKind::Close,
            Action::Receive | Action::Raw(_) => return None,
        };
        Some(Self { client: step.client.into(), line: step.lines.start + 1, kind })
    }

    /// As a line of a transcript.
    pub fn spelled(&self, is_prompted: bool) -> String {
        match &self.kind {
            CueKind::Enter(line) if is_prompted => [&self.client, "> ", line].concat(),
            CueKind::Enter(line) => line.clone(),
            CueKind::Wait(time) => format!("@wait {time}"),
            CueKind::Close if self.client.is_empty() => if is_prompted { "> QUIT" } else { "QUIT" }.into(),
            CueKind::Close => ["@close ", &self.client].concat(),
        }
    }
}

/// The client at each console: the default one first, and the others as they appear. It stops at one too many.
pub fn clients(cues: &[Cue]) -> Vec<String> {
    let mut clients = Vec::new();
    for Cue { client, .. } in cues.iter().filter(|cue| !matches!(cue.kind, CueKind::Wait(_))) {
        if !clients.contains(client) && clients.len() <= MOST_CONSOLES {
            clients.insert(if client.is_empty() { 0 } else { clients.len() }, client.clone());
        }
    }
    clients
}

/// The first cue of a client for whom there is no console.
pub fn without_console(cues: &[Cue]) -> Option<&Cue> {
    let clients = clients(cues);
    cues.iter().find(|cue| clients.get(MOST_CONSOLES) == Some(&cue.client))
}
