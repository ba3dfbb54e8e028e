//! What is said beside an error: why it happened, and the likely fix. Where that is not clear, nothing is said.

mod case;
mod groups;
mod lua;
mod names;
mod numbers;
mod rules;
mod shape;
mod streams;
#[cfg(test)]
mod tests;
mod types;
mod view;

pub use names::{about_key_reports, is_key_report};
pub use view::advice;

use crate::i18n::Language;
use case::{Advice, Case, say};
use glasskey_protocol::message::{FailedCall, Status};
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::CommandDoc;

strings! {
    spoiled: "This command was not queued, so `EXEC` will refuse the whole transaction.", "这条命令没有入队，所以 `EXEC` 会拒绝整个事务。";
    no_rollback: "Redis does not roll back: a command that fails inside a transaction does not stop or undo the others.", "Redis 不会回滚：事务中某条命令失败，不会中止或撤销其他命令。";
    in_exec: "Reply $1, to `$2`:", "第 $1 条回复（`$2`）：";
    in_script: "The script stopped at its `$1`, and any earlier writes stand.", "脚本在执行 `$1` 时中止，之前的写入仍然有效。";
}

/// The errors of a transaction that are explained one by one.
const MOST_EXPLAINED: usize = 3;
/// Errors that mean only that the arguments were not as the grammar has them.
const MISFITS: [&str; 16] = [
    "ERR wrong number of",
    "ERR syntax error",
    "ERR value is not a",
    "ERR Unsupported option",
    "ERR unknown argument",
    "ERR unknown subcommand or",
    "ERR Number of",
    "ERR numkeys",
    "ERR invalid numkeys",
    "ERR invalid number of fields",
    "ERR Parameter `numFields`",
    "ERR The `num",
    "ERR Mandatory argument",
    "ERR Only one of",
    "ERR need numeric",
    "ERR weight value",
];

/// The paragraphs of advice on a reply. `status` is the console's when it sent `words`, with the failed calls that followed.
fn explain(
    words: &[Vec<u8>],
    reply: &Value,
    status: &Status,
    commands: &[CommandDoc],
    language: Language,
) -> Vec<Advice> {
    let text = Text(language);
    let blank = Case { words, error: "", keys: None, commands, language };
    let mut paragraphs = Vec::new();
    if let Value::Error(error) = reply {
        let case = Case { error: &String::from_utf8_lossy(error), ..blank };
        let mut alike = status.failed_calls.iter().filter(|failed_call| error.starts_with(&failed_call.error));
        paragraphs.extend(match alike.rfind(|failed_call| failed_call.scripted || words_of(failed_call) == words) {
            Some(inner) if inner.scripted => Some(in_script(blank, inner)),
            own => diagnose(&Case { keys: own.map(|own| &own.keys[..]), ..case }),
        });
        let is_refusal = !blank.is("exec multi watch") && !error.starts_with(b"ERR not saved");
        if status.transaction && is_refusal {
            paragraphs.push(say(text.spoiled(), &[]).suggest("DISCARD", &[]));
        }
        return paragraphs;
    }
    let mut rest = &status.failed_calls[..];
    for (at, item) in reply.items().iter().enumerate() {
        if let Value::Error(error) = item
            && paragraphs.len() < MOST_EXPLAINED
            && let Some(ran) = rest.iter().position(|failed_call| !failed_call.scripted && *failed_call.error == *error)
        {
            let (words, error) = (words_of(&rest[ran]), String::from_utf8_lossy(error));
            let case = Case { words: &words, error: &error, keys: Some(&rest[ran].keys), ..blank };
            let lead = say(text.in_exec(), &[&(at + 1).to_string(), &case.title()]);
            paragraphs.extend(diagnose(&case).map(|advice| lead.then(advice)));
            rest = &rest[ran + 1..];
        }
    }
    paragraphs.push(say(text.no_rollback(), &[]));
    paragraphs
}

fn words_of(failed_call: &FailedCall) -> Vec<Vec<u8>> {
    failed_call.words.iter().map(|word| word.to_vec()).collect()
}

/// Advice on the call that ended a script. It offers no line, since one at the prompt would not mend the script.
fn in_script(blank: Case, call: &FailedCall) -> Advice {
    let (words, error) = (words_of(call), String::from_utf8_lossy(&call.error));
    let case = Case { words: &words, error: &error, keys: Some(&call.keys), ..blank };
    let lead = say(Text(case.language).in_script(), &[&case.title()]);
    Advice { fixes: Vec::new(), ..diagnose(&case).into_iter().fold(lead, Advice::then) }
}

fn diagnose(case: &Case) -> Option<Advice> {
    let starts = |start: &str| case.error.starts_with(start);
    if case.commands.is_empty() || case.words.is_empty() {
        return None;
    }
    // These quote the visitor's words, which must not be taken for the phrases of other errors.
    if starts("ERR unknown command") || starts("ERR wrong number") && names::is_sql(case) {
        let known = groups::misplaced(case).or_else(|| shape::punctuation(case));
        return known.or_else(|| Some(names::unknown_command(case)));
    }
    if starts("ERR unknown subcommand '") || starts("ERR wrong number") && !case.subcommands(case.name()).is_empty() {
        return shape::punctuation(case).or_else(|| names::unknown_subcommand(case));
    }
    if starts("WRONGTYPE") {
        return types::wrong_type(case);
    }
    match case.doc_of(case.words)?.group.as_str() {
        "scripting" if let Some(advice) = lua::lua(case) => return Some(advice),
        "stream" if let Some(advice) = streams::stream(case) => return Some(advice),
        _ => {}
    }
    match case.error {
        "ERR min or max is not a float" => Some(numbers::score_range(case)),
        "ERR min or max not valid string range item" => Some(numbers::lex_range(case)),
        _ if starts("ERR hash value is not") => Some(numbers::field(case)),
        _ if starts("ERR invalid longitude,latitude") => numbers::coordinates(case),
        _ if starts("ERR unsupported unit") => Some(numbers::unit(case)),
        _ if let Some(advice) = groups::by_code(case).or_else(|| rules::by_text(case)) => Some(advice),
        _ if MISFITS.into_iter().any(starts) => {
            shape::misfit(case).or_else(|| starts("ERR value is not a").then(|| numbers::unreadable(case)).flatten())
        }
        _ => None,
    }
}
