//! Decides whether a block is a transcript, and reads it.
//!
//! Each line is first put as [`transcript`] would have it, or left blank, so that the lines keep their places.

use crate::page::{Kind, Line, Source, fence};
use crate::{Report, Severity};
use glasskey_protocol::paste::{Doubt, Statement, Vocabulary, after_shell_prompt, first_word, is_among, is_reply};
use glasskey_protocol::transcript::{self, Action, Fault, Match, Prompt, Reader};
use glasskey_protocol::words::{self, SplitError};

const CLIENTS: &str = "redis-cli valkey-cli";
const OURS: &str = "redis redis-cli rediscli valkey valkey-cli";
/// The first is no language at all.
const PLAIN: &str = " text txt plain plaintext none nohighlight output";
const SHELLS: &str = "sh bash zsh shell console shell-session shellsession terminal";
/// A prompt in one of these belongs to an example of how to write a page.
const MARKUP: &str = "md markdown mdx html";

pub struct Block<'a> {
    pub source: &'a Source,
    pub steps: Vec<Step<'a>>,
    /// Its commands have no prompts.
    pub is_list: bool,
}

pub struct Step<'a> {
    pub line: &'a Line,
    pub client: String,
    pub action: Action,
    /// The database, if the prompt is one that would show it.
    pub db: Option<u32>,
    pub says_subscribed: bool,
    /// The shell started redis-cli for it, with this protocol.
    pub launch: Option<u8>,
    /// The milliseconds that pass before it.
    pub wait: u32,
    pub matching: Match,
    /// Without what redis-cli adds of its own.
    pub reply: Vec<&'a Line>,
    /// Ctrl-C ends it.
    pub is_interrupted: bool,
}

impl Step<'_> {
    pub fn args(&self) -> &[Vec<u8>] {
        if let Action::Command(args) = &self.action { args } else { &[] }
    }
}

/// A line for the transcript's reader, and what that would not tell.
#[derive(Default)]
struct Tidy {
    text: String,
    db: Option<u32>,
    says_subscribed: bool,
    launch: Option<u8>,
    is_template: bool,
}

fn is_known(command: &str, vocabulary: Vocabulary) -> bool {
    vocabulary(first_word(command.trim_start()).0.as_bytes()).is_some()
}

/// Copied text may have no-break spaces in a prompt, or no space after it.
fn prompt<'a>(line: &'a str, vocabulary: Vocabulary) -> Option<(Prompt<'a>, &'a str)> {
    let (prompt, rest) = Prompt::split(line)?;
    let is_apart = rest.is_empty() || rest.starts_with(char::is_whitespace);
    (is_apart || prompt.has_server || is_known(rest, vocabulary)).then(|| (prompt, rest.trim_start()))
}

/// Whether the commands after bare prompts are Redis's. Node, Windows and quoted mail have such prompts too.
fn has_bare_prompts(lines: &[Line], vocabulary: Vocabulary) -> bool {
    let prompted = lines.iter().filter_map(|line| prompt(&line.text, vocabulary));
    let commands: Vec<_> = prompted.filter(|(prompt, rest)| prompt.client.is_empty() && !rest.is_empty()).collect();
    let is_sound = |command| is_known(command, vocabulary) && Statement::new(command, vocabulary).fits(vocabulary);
    let sound: Vec<_> = commands.iter().map(|command| command.1).filter(|&command| is_sound(command)).collect();
    let known = commands.iter().filter(|command| is_known(command.1, vocabulary)).count();
    let is_shouted = |command: &&str| !first_word(command).0.contains(char::is_lowercase);
    let is_answered = lines.iter().any(|line| is_reply(line.text.trim()) && line.text.trim().parse::<f64>().is_err());
    !sound.is_empty() && known * 2 >= commands.len() && (is_answered || sound.iter().any(is_shouted))
}

fn is_transcript(source: &Source, vocabulary: Vocabulary, report: &mut Report) -> bool {
    let (Kind::Code(language) | Kind::Pre(language)) = &source.kind else { return true };
    let names_server = |line: &Line| prompt(&line.text, vocabulary).is_some_and(|(prompt, _)| prompt.has_server);
    // Other programs have prompts like addresses too: `hbase:001:0>`.
    let is_ours = |line: &Line| match prompt(&line.text, vocabulary) {
        Some((_, command)) => is_known(command, vocabulary),
        None => line.text.trim() == "OK" || line.text.trim().starts_with("(error)"),
    };
    let is_session = source.lines.iter().any(names_server) && source.lines.iter().any(is_ours);
    if is_among(language, OURS) || is_session && !is_among(language, MARKUP) {
        return true;
    }
    let is_launched = || source.lines.iter().any(|line| shell_line(line.text.trim()).and_then(launch).is_some());
    if is_among(language, SHELLS) && has_bare_prompts(&source.lines, vocabulary) {
        if is_launched() {
            return true;
        }
        let message = format!("not checked: `> ` in a {language} fence may be any prompt. Mark it `redis`, or `skip`");
        report.add(
            source.lines[0].number - usize::from(matches!(source.kind, Kind::Code(_))),
            Severity::Warning,
            message,
        );
    }
    is_among(language, PLAIN) && has_bare_prompts(&source.lines, vocabulary)
}

/// What was typed at a shell's prompt.
fn shell_line(line: &str) -> Option<&str> {
    // INFO has fields such as `used_memory_peak_perc:99.5%`.
    let typed = after_shell_prompt(line).filter(|_| !is_reply(line) && !line.starts_with('"') && !line.ends_with('%'));
    typed.or(is_among(first_word(line).0, CLIENTS).then_some(line))
}

/// The arguments of a call of redis-cli, which may be in a container.
fn launch(command: &str) -> Option<&str> {
    CLIENTS.split(' ').find_map(|client| Some(command.split_once(client)?.1.trim_start()))
}

struct Tidier<'a> {
    vocabulary: Vocabulary<'a>,
    is_list: bool,
    /// The quote that the last command left open.
    quote: Option<u8>,
    /// The protocol of a redis-cli that has been started and has had no command.
    launch: Option<u8>,
    /// The lines are a program's output, until the next prompt.
    is_in_shell: bool,
    is_after_type: bool,
}

impl Tidier<'_> {
    fn tidy(&mut self, line: &str) -> Tidy {
        let (trimmed, kept) = (line.trim(), |text: &str| Tidy { text: text.into(), ..Tidy::default() });
        if let Some(quote) = self.quote.take().filter(|_| transcript::strip_prompt(line).is_none()) {
            let rest = [&[quote], line.as_bytes()].concat();
            if let Err(SplitError::Unclosed(at)) = words::split(&rest) {
                self.quote = Some(rest[at]);
            }
            return kept(line);
        }
        let is_after_type = std::mem::take(&mut self.is_after_type);
        if let Some((prompt, command)) = prompt(line, self.vocabulary) {
            let shows_db = prompt.db.is_some() || prompt.has_server && line[..line.len() - command.len()].contains(':');
            let says_subscribed = line[..line.len() - command.len()].contains("(subscribed mode)");
            let db = (shows_db && !prompt.in_transaction).then(|| prompt.db.unwrap_or(0));
            return Tidy { db, says_subscribed, ..self.command(prompt.client, command) };
        }
        if let Some(typed) = shell_line(trimmed).filter(|_| !is_known(trimmed, self.vocabulary)) {
            let arguments = launch(typed);
            self.launch = arguments.map(|words| if words.split(' ').any(|word| word == "-3") { 3 } else { 2 });
            self.is_in_shell = true;
            let is_plain =
                |command: &&str| is_known(command, self.vocabulary) && !command.contains(['|', '$', '<', '\\']);
            return arguments.filter(is_plain).map_or(kept(""), |command| self.command("", command));
        }
        let is_ours = trimmed.starts_with('@') || transcript::receiver(line).is_some();
        if fence(trimmed).is_some() || trimmed.starts_with("-- ") || self.is_in_shell && !self.is_list && !is_ours {
            return kept("");
        }
        let is_type = is_after_type && !trimmed.contains(' ') && !trimmed.contains(char::is_uppercase);
        if self.is_list
            && !(is_ours || is_type || transcript::is_remark(line) || is_reply(trimmed) || is_aside(trimmed))
        {
            return self.command("", trimmed);
        }
        kept(line)
    }

    fn command(&mut self, client: &str, text: &str) -> Tidy {
        self.is_in_shell = false;
        if transcript::is_remark(text) {
            return Tidy::default();
        }
        let statement = Statement::new(text, self.vocabulary);
        if let Some(Doubt::Quote(SplitError::Unclosed(at))) = statement.doubt {
            self.quote = statement.text().as_bytes().get(at).copied();
        }
        self.is_after_type = is_among(first_word(text).0, "type");
        Tidy {
            text: format!("{client}> {}", statement.text()),
            launch: self.launch.take(),
            is_template: statement.placeholder().is_some(),
            ..Tidy::default()
        }
    }
}

/// What redis-cli or the terminal prints of its own: a banner, a slow command's duration, Ctrl-C.
fn is_aside(line: &str) -> bool {
    let seconds = line.strip_prefix('(').and_then(|line| line.strip_suffix("s)"));
    line.starts_with("Reading messages...")
        || line.starts_with("^C")
        || seconds.is_some_and(|s| s.parse::<f64>().is_ok())
}

/// None if it is not a transcript.
pub fn read<'a>(source: &'a Source, vocabulary: Vocabulary, report: &mut Report) -> Option<Block<'a>> {
    if !is_transcript(source, vocabulary, report) {
        return None;
    }
    let first =
        source.lines.iter().find(|line| prompt(&line.text, vocabulary).is_some() || is_known(&line.text, vocabulary));
    let may_be_list = !matches!(&source.kind, Kind::Code(language) | Kind::Pre(language) if !is_among(language, OURS));
    let is_list = may_be_list && first.is_none_or(|line| prompt(&line.text, vocabulary).is_none());
    let mut tidier =
        Tidier { vocabulary, is_list, quote: None, launch: None, is_in_shell: false, is_after_type: false };
    let (mut tidied, mut lines) = (Vec::new(), source.lines.iter());
    while let Some(line) = lines.next() {
        // Writers break a long command with a backslash, as they would a shell's.
        let (mut text, mut joined) = (line.text.clone(), 0);
        while tidier.quote.is_none()
            && text.ends_with(" \\")
            && let Some(next) = lines.next()
        {
            text.pop();
            text.push_str(&next.text);
            joined += 1;
        }
        tidied.push(tidier.tidy(&text));
        tidied.extend((0..joined).map(|_| Tidy::default()));
    }
    // The empty prompt tells the reader that this is no plain list.
    let text = tidied.iter().fold(String::from(">\n"), |text, line| text + &line.text + "\n");

    let (mut reader, mut steps, mut commands) = (Reader::default(), Vec::<Step>::new(), 0);
    let mut is_reply_due = false;
    while reader.position() < text.len() {
        match reader.read(text.as_bytes()) {
            Ok(None) => {}
            Ok(Some(read)) => {
                let (line, tidy) = (&source.lines[read.lines.start - 1], &tidied[read.lines.start - 1]);
                is_reply_due = matches!(read.action, Action::Command(_)) && !tidy.is_template;
                if tidy.is_template && read.reply.is_empty() {
                    continue;
                }
                let mut step = Step {
                    line,
                    client: read.client.into(),
                    action: read.action,
                    db: tidy.db,
                    says_subscribed: tidy.says_subscribed,
                    launch: tidy.launch,
                    wait: 0,
                    matching: read.matching,
                    reply: Vec::new(),
                    is_interrupted: false,
                };
                if matches!(step.action, Action::Command(_)) {
                    commands += 1;
                    step.wait = source.marks.wait(commands, step.args());
                    let marked = source.marks.matching(commands, step.args());
                    step.matching = marked.filter(|_| step.matching == Match::Exact).unwrap_or(step.matching);
                }
                source.lines[read.lines.end - 1..][..read.reply.len()].iter().for_each(|line| show(&mut step, line));
                steps.push(step);
            }
            Err(error) => {
                let line = &source.lines[error.line - 1];
                let message = match error.fault {
                    // A blank line or a comment may come before a reply, or between its elements.
                    Fault::StrayText | Fault::NotUtf8 => {
                        let is_shown = tidied[error.line - 1].text == line.text && is_reply(line.text.trim());
                        is_reply_due &= is_shown;
                        steps.last_mut().filter(|_| is_reply_due).into_iter().for_each(|step| show(step, line));
                        continue;
                    }
                    Fault::Quote(SplitError::Unclosed(_)) => "a quote is never closed",
                    Fault::Quote(SplitError::Glued(_)) => "a closing quote must be followed by a space",
                    Fault::UnknownDirective => {
                        "unknown mark. They are @varies, @any, @unordered, @wait, @close and @raw"
                    }
                };
                is_reply_due = false;
                // A page may show how redis-cli refuses a line.
                if source.lines.get(error.line).is_none_or(|next| next.text.trim() != "Invalid argument(s)") {
                    let typed = line.text.trim();
                    report.add(line.number, Severity::Error, format!("{typed}\n{message}"));
                }
            }
        }
    }
    report.transcripts += usize::from(source.kind != Kind::Setup && !steps.is_empty());
    Some(Block { source, steps, is_list })
}

fn show<'a>(step: &mut Step<'a>, line: &'a Line) {
    step.is_interrupted |= line.text.trim().starts_with("^C");
    if !is_aside(line.text.trim()) {
        step.reply.push(line);
    }
}
