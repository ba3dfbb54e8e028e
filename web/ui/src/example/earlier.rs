//! Puts the commands of other examples before an example's own, as one transcript.

use super::comments::runnable;
use crate::console::play::{Cue, CueKind, clients};
use crate::console::{MOST_CONSOLES, cues};
use glasskey_protocol::paste::{Vocabulary, first_word, is_among};

const BLOCKING: &str = "blpop brpop brpoplpush blmove blmpop bzpopmin bzpopmax bzmpop wait waitaof";
const LISTENING: &str = "subscribe psubscribe ssubscribe monitor";

fn is_named(cue: &Cue, names: &str) -> bool {
    matches!(&cue.kind, CueKind::Enter(line) if is_among(first_word(line).0, names))
}

fn may_block(cue: &Cue) -> bool {
    let asks = matches!(&cue.kind, CueKind::Enter(line) if line.split(' ').any(|word| is_among(word, "block")));
    is_named(cue, BLOCKING) || asks && is_named(cue, "xread xreadgroup")
}

/// What these blocks do, but for those that cannot be run, and for a wait that the page shows to time out.
pub fn read(texts: &[String], vocabulary: Vocabulary) -> Vec<Cue> {
    let mut all = Vec::new();
    for text in texts {
        let lines: Vec<_> = text.lines().collect();
        let times_out =
            |cue: &Cue| may_block(cue) && lines.get(cue.line).is_some_and(|line| line.trim().starts_with("(nil)"));
        let cues = runnable(text, &cues::read(text, vocabulary).unwrap_or_default(), vocabulary);
        all.extend(cues.into_iter().filter(|cue| !times_out(cue)));
    }
    all
}

/// A command of `before` that would hold its console up is left waiting in one of its own, as it would be in another
/// terminal. When consoles run short the last such commands get them, and the others do not wait.
pub fn joined(before: &[Cue], own: &[Cue]) -> Vec<Cue> {
    let mut queuing = Vec::new();
    let asides = before.iter().map(|cue| {
        queuing.extend(is_named(cue, "multi").then_some(&cue.client));
        queuing.retain(|client| **client != cue.client || !is_named(cue, "exec discard reset"));
        (may_block(cue) || cue.client.is_empty() && is_named(cue, LISTENING)) && !queuing.contains(&&cue.client)
    });
    let asides: Vec<_> = asides.collect();
    let mut seats = clients(own);
    for Cue { client, .. } in before {
        if !seats.contains(client) && seats.len() < MOST_CONSOLES {
            seats.push(client.clone());
        }
    }
    let (mut left, mut all) = (asides.iter().filter(|aside| **aside).count(), Vec::new());
    for (cue, stands_aside) in before.iter().zip(asides) {
        let client = if seats.contains(&cue.client) { &cue.client } else { &seats[0] };
        let mut add = |client: &str, kind| all.push(Cue { client: client.into(), line: 0, kind });
        if !stands_aside {
            add(client, cue.kind.clone());
            continue;
        }
        if left + seats.len() <= MOST_CONSOLES {
            add(&format!("waiting{left}"), cue.kind.clone());
        } else if may_block(cue) {
            for kind in [CueKind::Enter("MULTI".into()), cue.kind.clone(), CueKind::Enter("EXEC".into())] {
                add(client, kind);
            }
        }
        left -= 1;
    }
    all.extend_from_slice(own);
    all
}

/// Examples have connections of their own, and the playground one for each client's name. So this adds a SELECT wherever
/// an example would find itself in another's database, and at the end for the `last`.
pub fn on_one_connection(log: Vec<(u32, Cue)>, last: u32) -> Vec<(u32, Cue)> {
    let mut all: Vec<(u32, Cue)> = Vec::new();
    // The SELECT that each example's client ran last, and the one that its console in the playground did.
    let (mut own, mut shared) = (Vec::<((u32, String), String)>::new(), Vec::<(String, String)>::new());
    let ending = Cue { client: String::new(), line: 0, kind: CueKind::Enter(String::new()) };
    for (member, cue) in log.into_iter().chain([(last, ending)]) {
        if let CueKind::Enter(line) = &cue.kind {
            let seat = (member, cue.client.clone());
            let wanted = if is_named(&cue, "select") { line.clone() } else { selected(&own, &seat) };
            if wanted != selected(&shared, &cue.client) {
                all.extend(
                    (wanted != *line).then(|| (member, Cue { kind: CueKind::Enter(wanted.clone()), ..cue.clone() })),
                );
                shared.push((cue.client.clone(), wanted.clone()));
            }
            own.extend((wanted == *line).then_some((seat, wanted)));
        }
        all.push((member, cue));
    }
    all.pop();
    all
}

fn selected<K: PartialEq>(selects: &[(K, String)], by: &K) -> String {
    selects.iter().rfind(|(key, _)| key == by).map_or("SELECT 0", |(_, line)| line).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::play::write;

    #[test]
    fn each_example_keeps_its_database() {
        let log = [(1, "SET a 1"), (2, "SELECT 1"), (2, "SET b 1"), (3, "GET a"), (2, "GET b")];
        let log =
            log.map(|(member, line)| (member, Cue { client: "".into(), line: 0, kind: CueKind::Enter(line.into()) }));
        let cues: Vec<_> = on_one_connection(log.into(), 3).into_iter().map(|(_, cue)| cue).collect();
        assert_eq!(write(&cues), "SET a 1\nSELECT 1\nSET b 1\nSELECT 0\nGET a\nSELECT 1\nGET b\nSELECT 0");
    }

    #[test]
    fn nothing_before_an_example_holds_it_up() {
        let cues = |texts: &[&str]| {
            read(&texts.iter().map(|text| text.to_string()).collect::<Vec<_>>(), &|name| {
                is_among(&String::from_utf8_lossy(name), "blpop subscribe get multi exec").then_some("key...")
            })
        };
        let before = cues(&["BLPOP a 0", "> BLPOP b 1\n(nil)", "GET \"", "SUBSCRIBE c", "bob> BLPOP d 0"]);
        assert_eq!(
            write(&joined(&before, &cues(&["GET e"]))),
            "> MULTI\n> BLPOP a 0\n> EXEC\nwaiting2> SUBSCRIBE c\nwaiting1> BLPOP d 0\n> GET e"
        );
        assert_eq!(write(&joined(&cues(&["MULTI", "BLPOP a 0\nEXEC"]), &[])), "MULTI\nBLPOP a 0\nEXEC");
    }
}
