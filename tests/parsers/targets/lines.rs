//! Text with commands in it. The first byte says what it is taken for: a command line, a paste, a transcript, or a
//! page of Markdown with transcripts.

use crate::material;
use glasskey_check::{Host, Markup, Server, Session};
use glasskey_engine::table;
use glasskey_protocol::paste::{self, Finding};
use glasskey_protocol::transcript::cue::{self, Cue};
use glasskey_protocol::words::{self, Escapes, SplitError};
use glasskey_protocol::{hint, repeat, syntax, transcript};

fn vocabulary(name: &[u8]) -> Option<&'static str> {
    Some(table::find_full(name)?.syntax)
}

pub fn check(input: &[u8]) {
    let Some((kind, bytes)) = input.split_first() else { return };
    let text = &String::from_utf8_lossy(bytes);
    match kind % 4 {
        0 => line(bytes, text),
        1 => paste(bytes, text),
        2 => transcript(bytes, text),
        _ => page(text),
    }
}

fn line(bytes: &[u8], text: &str) {
    for spelled in [words::quote(bytes), words::double_quoted(bytes, Escapes::Ascii), paste::spell(bytes).into()] {
        assert_eq!(words::arguments(spelled.as_bytes()), Ok(vec![bytes.into()]));
    }
    if let Ok(template) = repeat::Template::new(repeat::command(text)) {
        let mut filled = Vec::new();
        template.fill(u64::MAX, 0, &mut || u32::MAX, &mut filled);
        assert_eq!(filled.len(), words::split(repeat::command(text).as_bytes()).unwrap().len());
    }
    match words::split(bytes) {
        Ok(split) => {
            assert!(split.iter().all(|word| words::read_word(bytes, word.span.start) == (word.clone(), None)));
            let arguments: Vec<_> = split.into_iter().map(|word| word.bytes).collect();
            if let Some(notation) = arguments.first().and_then(|name| vocabulary(name)) {
                assert!(hint::hint(&syntax::parse(notation).unwrap(), &arguments[1..]).read.len() < arguments.len());
            }
            assert_eq!(words::arguments(words::join(&arguments).as_bytes()), Ok(arguments));
        }
        Err(SplitError::Unclosed(at) | SplitError::Glued(at)) => assert!(matches!(bytes[at], b'"' | b'\'')),
    }
}

fn paste(bytes: &[u8], text: &str) {
    let (mut reader, mut items) = (paste::Reader::new(bytes), 0);
    while reader.read(bytes, &vocabulary).is_some() {
        items += 1;
        assert!(items <= 2 * bytes.len() + 2, "the reader does not move on");
    }
    let Ok(tidied) = paste::tidy(text, &vocabulary) else { return };
    if let Some((index, place)) = tidied.template {
        assert!(tidied.commands[index].get(place).is_some());
    }
    if let Some(Finding::Template(place)) = paste::review(text, &vocabulary) {
        assert!(text.get(place).is_some());
    }
}

fn transcript(bytes: &[u8], text: &str) {
    let mut reader = transcript::Reader::default();
    while reader.position() < bytes.len() {
        let before = reader.position();
        if reader.read(bytes).is_err() {
            break;
        }
        assert!(reader.position() > before, "the reader does not move on");
    }
    let lines: Vec<_> = text.lines().collect();
    match transcript::parse(text) {
        Ok(steps) => {
            assert!(steps.is_sorted_by(|one, next| one.lines.end + one.reply.len() <= next.lines.start));
            cue::without_console(&steps.iter().filter_map(|step| Cue::of(step, &lines)).collect::<Vec<_>>());
            for [one, next] in steps.array_windows() {
                one.matching.accepts(&one.reply, &next.reply);
            }
        }
        Err(error) => assert!(error.line < lines.len()),
    }
}

/// Answers each write with one of a few replies. A real server would spend the time on commands, not on the page.
#[derive(Default)]
struct Parrot {
    unread: Vec<Vec<u8>>,
}

impl Server for Parrot {
    fn connect(&mut self) -> usize {
        self.unread.push(Vec::new());
        self.unread.len() - 1
    }

    fn send(&mut self, connection: usize, bytes: &[u8]) {
        const REPLIES: [&str; 5] = ["+OK", ":1", "$-1", "-ERR no", "*2\r\n$3\r\n臺\r\n*1\r\n$2\r\n`<"];
        self.unread[connection].extend([REPLIES[bytes.len() % REPLIES.len()], "\r\n"].concat().bytes());
    }

    fn read(&mut self, connection: usize, into: &mut Vec<u8>) -> bool {
        into.append(&mut self.unread[connection]);
        true
    }

    fn close(&mut self, _: usize) {}
    fn settle(&mut self) {}
    fn wait(&mut self, _: u32) {}
}

fn page(text: &str) {
    let host = Host { start: &|| Session::new(Box::<Parrot>::default()), vocabulary: &vocabulary };
    let (updated, report) =
        glasskey_check::update([Markup::Markdown, Markup::Html][usize::from(text.starts_with('<'))], text, host);
    assert!(report.findings.iter().all(|finding| finding.line > 0));
    assert!(updated == text || report.count(glasskey_check::Severity::Updated) > 0, "the page changed unreported");
}

const PASTES: &[&str] = &[
    "$ redis-cli -h db -p 6380 -a secret -n 2 SET k \"a b\" # why\nOK",
    "root@host:~# docker exec -it redis redis-cli \\\n  --raw HSET h f 'v' | cat\n$ echo $HOME",
    "```bash\n1 127.0.0.1:6379[2]> GET\u{a0}“a”\n2 (nil)\n```\nThen run `DEL a`.\n- SET <key> [value]",
    "1700000000.000001 [0 127.0.0.1:5] \"SET\" \"k\" \"\\xff\"\n\u{1b}[31m(error)\u{1b}[0m ERR no",
    "save 900 1\nsave 60 10000\nmaxmemory 1mb\nport 6379\r\n３ ＩＮＣＲ　n // 加一",
    "redis-cli <<EOF\nEVAL \"return\n1\" 0\nEOF\n5 SET k{i} {rand}{now}",
];

pub fn seeds() -> Vec<Vec<u8>> {
    let mut texts: Vec<_> = PASTES.iter().flat_map(|text| ["0", "1"].map(|kind| [kind, text].concat())).collect();
    for (index, text) in material::paragraphs().iter().step_by(7).enumerate() {
        texts.push(match index % 5 {
            0 => format!("0{}", words::join(&material::commands(text).pop().unwrap_or_default())),
            1 => format!("1{text}"),
            2 => format!("2{text}"),
            3 => format!("3# Title\n\n```redis\n{text}\n```\n"),
            _ => format!("3<glasskey-console>\n{}\n</glasskey-console>\n", text.replace('<', "&lt;")),
        });
    }
    let manual = material::texts("docs", "md");
    let examples = manual
        .iter()
        .flat_map(|page| page.split("\n\n"))
        .filter(|text| text.contains("<!--") || text.contains("<glass"));
    texts.extend(examples.map(|text| format!("3{text}")));
    texts.into_iter().map(Vec::from).collect()
}
