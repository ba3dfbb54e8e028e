//! Holds a server to a transcript more strictly than `glasskey check` does: every reply and arrival must be shown.

pub use glasskey_check::diff;
use glasskey_check::{Arrivals, PATIENCE_MS, Session};
use glasskey_protocol::format::Escapes;
use glasskey_protocol::transcript::{self, Action, NO_REPLY, Step};

/// How long a command with no reply under it is given: enough for a timeout of 0.1 s and a late timer.
const RECORDING_PATIENCE_MS: u32 = 300;
const POLL_MS: u32 = 10;

/// A place where the server and the transcript disagree.
struct Difference<'a> {
    step: &'a Step<'a>,
    /// Set when this reached another client after the step, and the transcript does not show it.
    bystander: Option<String>,
    printed: Vec<String>,
}

/// One message for each wrong reply, with its place and a diff.
pub fn check(name: &str, text: &str, session: &mut Session) -> Vec<String> {
    let steps = match parse(name, text) {
        Ok(steps) => steps,
        Err(message) => return vec![message],
    };
    let lines: Vec<_> = text.lines().collect();
    let describe = |Difference { step, bystander, printed }: Difference| {
        let heading = format!("{name}:{}: {}", step.lines.start + 1, lines[step.lines.start].trim());
        match bystander {
            Some(client) => format!("{heading}\n+ {client}<\n{}", diff(&[], &printed)),
            None => format!("{heading}\n{}", diff(&step.reply, &printed)),
        }
    };
    play(&steps, session).into_iter().map(describe).collect()
}

/// The transcript with the server's replies. Those that already match stay as written, wildcards and all.
pub fn record(name: &str, text: &str, session: &mut Session) -> Result<String, String> {
    let steps = parse(name, text)?;
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for step in steps.iter().filter(|step| step.bare) {
        lines[step.lines.start].insert_str(0, "> ");
    }
    for Difference { step, bystander, printed } in play(&steps, session).into_iter().rev() {
        let end = step.lines.end + step.reply.len();
        let start = if bystander.is_some() { end } else { step.lines.end };
        lines.splice(start..end, bystander.map(|client| client + "<").into_iter().chain(printed));
    }
    Ok(lines.join("\n") + "\n")
}

fn parse<'a>(name: &str, text: &'a str) -> Result<Vec<Step<'a>>, String> {
    transcript::parse(text).map_err(|error| format!("{name}:{}: {:?}", error.line + 1, error.fault))
}

fn play<'a>(steps: &'a [Step<'a>], session: &mut Session) -> Vec<Difference<'a>> {
    let mut differences = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        session.perform(step.client, &step.action);
        if !matches!(step.action, Action::Wait(_) | Action::Close) {
            differences.extend(wrong_reply(step, session).map(|printed| Difference { step, bystander: None, printed }));
        }
        // What a timer sends can come at any point of a wait, so it belongs to the `<` after the wait.
        if steps.get(at + 1).is_some_and(|next| matches!(next.action, Action::Receive | Action::Wait(_))) {
            continue;
        }
        for client in session.clients() {
            let arrivals = session.receive(&client);
            if !arrivals.is_empty() {
                let printed = arrivals.print(&[], Escapes::Readable);
                differences.push(Difference { step, bystander: Some(client), printed });
            }
        }
    }
    differences
}

fn wrong_reply(step: &Step, session: &mut Session) -> Option<Vec<String>> {
    let command = if let Action::Command(args) = &step.action { &args[..] } else { &[] };
    let mut patience = if step.reply.is_empty() { RECORDING_PATIENCE_MS } else { PATIENCE_MS };
    let mut arrivals = Arrivals::default();
    loop {
        arrivals.append(session.receive(step.client));
        let spellings = [Escapes::Readable, Escapes::Ascii].map(|escapes| arrivals.print(command, escapes));
        let accepts = |lines: &[String]| {
            step.matching.accepts(&step.reply, &lines.iter().map(|line| &line[..]).collect::<Vec<_>>())
        };
        if spellings.iter().any(|lines| accepts(lines)) {
            return None;
        }
        let [printed, _] = spellings;
        let is_partial = printed.len() < step.reply.len() && printed.iter().zip(&step.reply).all(|(a, b)| a == b);
        if patience == 0 || step.reply == [NO_REPLY] || !(arrivals.is_empty() || is_partial) {
            return Some(printed);
        }
        session.wait(POLL_MS);
        patience -= POLL_MS;
    }
}
