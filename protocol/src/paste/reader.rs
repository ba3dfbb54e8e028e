//! Says of each line whether it is a command, in the light of the lines before it.

mod commands;

use super::lines::{Cursor, Start, without_colours};
use super::odd::{self, Class};
use super::{Account, Doubt, Kind, Statement, Vocabulary, conf, first_word, is_among, looks, shell};
use crate::transcript::{self, Directive, Prompt};
use crate::words::SplitError;
use std::collections::VecDeque;

/// How many bytes at the start decide whether the text is an article or a plain list.
const SURVEYED: usize = 64 << 10;

pub enum Item<'a> {
    Command {
        statement: &'a Statement,
        /// The name in its prompt; empty for the default client.
        client: &'a str,
        /// It was a line of redis.conf.
        is_setting: bool,
    },
    /// This client's connection ends.
    Close(&'a str),
    /// QUIT without a prompt, where redis-cli would stop reading a file.
    Exit,
    /// A line that holds no command, and which a careful reader may want to hear of.
    Unread(Kind),
    NotUtf8,
    /// A blank line, or one that the account explains.
    Nothing,
}

/// What a line came to, before the reader is borrowed to show it.
enum Verdict {
    Command,
    Close,
    Exit,
    Unread(Kind),
    NotUtf8,
    Nothing,
}

/// What the line above was.
#[derive(Clone, Copy, Default, PartialEq)]
enum Above {
    #[default]
    Gap,
    /// A command without a prompt, or its reply.
    Bare,
    /// A command after a prompt, or its reply.
    Prompted,
    /// A program, or its output.
    Program,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Fence {
    #[default]
    Outside,
    Commands,
    OtherLanguage,
}

/// A place in a text. Every call must be given the same text.
#[derive(Default)]
pub struct Reader {
    pub account: Account,
    cursor: Cursor,
    /// The first line of the last item, from 1.
    line: usize,
    statement: Statement,
    client: String,
    is_setting: bool,
    /// Commands that are still to be given for the last line.
    waiting: VecDeque<String>,
    /// The last line's own command, which comes after those.
    held: Option<Statement>,
    above: Above,
    fence: Fence,
    /// Then a lone CR between quotes is data.
    has_line_feeds: bool,
    has_fences: bool,
    has_prompts: bool,
    /// Whether the first command had no prompt.
    is_list: Option<bool>,
    /// The database that the commands so far have chosen, and whether a prompt or an option has shown it since.
    db: Option<u32>,
    is_db_shown: bool,
    /// The word that ends a here-document.
    until: Option<String>,
    /// No quote that opens before this byte is continued: one has already been followed that far in vain.
    searched: usize,
}

impl Reader {
    pub fn new(text: &[u8]) -> Self {
        let (mut reader, mut cursor) = (Self::default(), Cursor::default());
        let start = &text[..text.len().min(SURVEYED)];
        reader.has_line_feeds = start.contains(&b'\n');
        while let Some(line) = cursor.next(start) {
            let line = line.unwrap_or_default().trim_start();
            reader.has_fences |= looks::fence(line).is_some();
            reader.has_prompts |=
                Prompt::split(line).is_some_and(|(prompt, _)| prompt.has_server) || line.starts_with("> ");
        }
        reader
    }

    /// For a text that was written to be run: a bare command under a prompted one is not taken for its reply.
    pub fn for_script(text: &[u8]) -> Self {
        Self { is_list: Some(true), ..Self::new(text) }
    }

    /// How many bytes it has read.
    pub fn position(&self) -> usize {
        self.cursor.byte
    }

    /// Whether it is in the text of a Markdown document, or in its code in another language.
    pub fn is_in_article(&self) -> bool {
        self.has_fences && self.fence != Fence::Commands
    }

    /// Reads a line, or the lines of one command, and gives the number of the first, from 1. None at the end.
    pub fn read(&mut self, text: &[u8], vocabulary: Vocabulary) -> Option<(usize, Item<'_>)> {
        let verdict = if let Some(command) = self.waiting.pop_front() {
            self.statement.set(&command, vocabulary);
            Verdict::Command
        } else if let Some(statement) = self.held.take() {
            self.statement = statement;
            Verdict::Command
        } else {
            let line = self.cursor.next(text)?;
            (self.line, self.is_setting) = (self.cursor.line, false);
            self.client.clear();
            line.map_or(Verdict::NotUtf8, |line| self.take_line(line, text, vocabulary))
        };
        let item = match verdict {
            Verdict::Command => {
                Item::Command { statement: &self.statement, client: &self.client, is_setting: self.is_setting }
            }
            Verdict::Close => Item::Close(&self.client),
            Verdict::Exit => Item::Exit,
            Verdict::Unread(kind) => Item::Unread(kind),
            Verdict::NotUtf8 => Item::NotUtf8,
            Verdict::Nothing => Item::Nothing,
        };
        Some((self.line, item))
    }

    fn note(&mut self, kind: Kind) -> Verdict {
        self.account.add(kind, self.line);
        match kind {
            Kind::Prose | Kind::ShellOnly | Kind::FixedSetting => Verdict::Unread(kind),
            _ => Verdict::Nothing,
        }
    }

    fn is_among_prose(&self) -> bool {
        self.fence != Fence::Commands && (self.has_fences || self.has_prompts) && self.until.is_none()
    }

    /// Nearly every line of a long script is decided here: one more in a list, which none of the rules would touch.
    fn is_plain_command(&self, line: &str, vocabulary: Vocabulary) -> bool {
        let (name, rest) = line.as_bytes().split_at(line.bytes().take_while(u8::is_ascii_uppercase).count());
        self.above == Above::Bare
            && !(self.has_fences || self.has_prompts || self.cursor.is_in_gutter())
            && matches!(rest, [b' ', .., last] if last.is_ascii_alphanumeric() || *last == b'"')
            && name != b"SAVE"
            && !rest.contains(&0x1b)
            && vocabulary(name).is_some()
    }

    fn take_line(&mut self, raw: &str, text: &[u8], vocabulary: Vocabulary) -> Verdict {
        if self.is_plain_command(raw, vocabulary) {
            self.statement.set(raw, vocabulary);
            return self.take_listed(raw, text, vocabulary);
        }
        let plain = without_colours(raw);
        if plain.len() < raw.len() {
            self.note(Kind::Colour);
        }
        let is_blank = |c: char| c.is_whitespace() || Class::of(c) == Some(Class::Invisible);
        let mut line = plain.trim_start_matches(is_blank);
        if let Some(odd) = plain[..plain.len() - line.len()].chars().find(|&c| !c.is_ascii() && c != '\u{feff}') {
            self.note(Kind::Odd(odd));
        }
        let in_reply = matches!(self.above, Above::Prompted | Above::Program);
        let begins = |rest: &str| match rest {
            _ if prompt(rest, vocabulary).is_some() || shell::strip_prompt(rest).is_some() => Start::Prompt,
            _ if in_reply || looks::is_reply(rest) || rest.starts_with('"') => Start::Reply,
            _ if is_command(looks::without_markup(rest).unwrap_or(rest), vocabulary) => Start::Command,
            _ => Start::Other,
        };
        if line.starts_with(|c: char| c.is_ascii_digit()) {
            if let Some(rest) =
                self.cursor.follow_gutter(line).or_else(|| self.cursor.begin_gutter(line, text, &begins))
            {
                self.note(Kind::Gutter);
                line = rest.trim_start_matches(is_blank);
            }
        } else {
            self.cursor.follow_gutter(line);
        }
        if line.is_empty() {
            let in_report = in_reply && self.statement.is("info") && transcript::is_heading(self.cursor.peek(text));
            self.above = if in_report { self.above } else { Above::Gap };
            return Verdict::Nothing;
        }
        if !in_reply && is_command(line, vocabulary) && !is_among(first_word(line).0, "save echo") {
            return self.take_bare(line, text, vocabulary);
        }
        self.take_framed(line, text, vocabulary).unwrap_or_else(|| self.take_unframed(line, text, vocabulary))
    }

    /// A line whose first characters say what it is, whatever is above it.
    fn take_framed(&mut self, line: &str, text: &[u8], vocabulary: Vocabulary) -> Option<Verdict> {
        let in_reply = matches!(self.above, Above::Prompted | Above::Program);
        if let Some(language) = looks::fence(line) {
            self.fence = match self.fence {
                _ if looks::is_other_language(language) => Fence::OtherLanguage,
                Fence::Commands | Fence::OtherLanguage if language.is_empty() => Fence::Outside,
                _ => Fence::Commands,
            };
            (self.above, self.has_fences) = (Above::Gap, true);
            return Some(self.note(Kind::Markup));
        }
        if self.until.take_if(|until| until == line.trim_end()).is_some() {
            return Some(Verdict::Nothing);
        }
        if let Some((prompt, rest)) = prompt(line, vocabulary) {
            return Some(self.take_prompted(prompt, rest, text, vocabulary));
        }
        // A comment, unless it is root's prompt: then something answers it.
        let next = self.cursor.peek(text).trim();
        let is_answered = || {
            looks::is_reply(next)
                || prompt(next, vocabulary).is_some()
                || self.line == 1 && self.cursor.byte == text.len()
        };
        let as_root = line
            .strip_prefix('#')
            .map(str::trim_start)
            .filter(|rest| shell::is_line(rest) && !looks::has_common_words(rest) && is_answered());
        if let Some(rest) = as_root.or_else(|| shell::strip_prompt(line).filter(|_| !is_command(line, vocabulary))) {
            if is_command(rest, vocabulary) && !shell::is_homonym(first_word(rest).0) {
                return Some(self.take_prompted(Prompt::default(), rest, text, vocabulary));
            }
            return Some(self.take_shell(rest, Above::Program, text));
        }
        if in_reply && self.statement.is("info") && transcript::is_heading(line) {
            return Some(self.note(Kind::Reply));
        }
        if transcript::is_remark(line) || line.starts_with("-- ") {
            // A comment may come between a command and its reply, but only what looks like a reply is then one.
            self.above = Above::Gap;
            return Some(self.note(Kind::Comment));
        }
        if transcript::receiver(line).is_some() {
            self.above = Above::Prompted;
            return Some(self.note(Kind::Prompt));
        }
        let directive = Directive::parse(line.trim_end().strip_prefix('@')?);
        self.above = Above::Gap;
        self.note(Kind::Directive);
        Some(match directive {
            Some(Directive::Close(client)) => {
                self.client.push_str(client);
                Verdict::Close
            }
            Some(Directive::Raw) | None => Verdict::Unread(Kind::Directive),
            Some(_) => Verdict::Nothing,
        })
    }

    /// A line that is a reply if it comes under a prompt.
    fn take_unframed(&mut self, line: &str, text: &[u8], vocabulary: Vocabulary) -> Verdict {
        if matches!(self.above, Above::Prompted | Above::Program) {
            let (name, rest) = first_word(line.trim_end());
            let is_listed = self.is_list == Some(true) && !rest.is_empty()
                || self.above == Above::Program && !name.contains(char::is_lowercase);
            if !(is_listed && is_command(line, vocabulary) && !looks::is_reply(line.trim_end())) {
                return self.note(Kind::Reply);
            }
        }
        if let Some((db, client, command)) = looks::monitored(line) {
            // The script that made this call will make it again.
            if client == "lua" {
                return self.note(Kind::Reply);
            }
            self.note(Kind::Timestamp);
            self.statement.set(command, vocabulary);
            return self.accept(Some(db), true);
        }
        let line = match looks::without_markup(line.trim_end()) {
            Some(inner) if is_command(inner, vocabulary) || shell::is_line(inner) => {
                self.note(Kind::Markup);
                inner
            }
            _ => line,
        };
        if shell::is_piped(line) || shell::is_line(line) && !looks::is_sentence(line.trim_end(), true, true) {
            return self.take_shell(line, Above::Gap, text);
        }
        if let Some(is_changeable) = conf::is_setting(first_word(line).0) {
            self.statement.set(line, &|_| Some("value"));
            if let Some(command) = conf::command(self.statement.text()) {
                if !is_changeable {
                    return self.note(Kind::FixedSetting);
                }
                if self.statement.had_comment {
                    self.note(Kind::TrailingComment);
                }
                self.note(Kind::Setting);
                self.statement.set(&command, vocabulary);
                (self.is_setting, self.above) = (true, Above::Gap);
                return Verdict::Command;
            }
        }
        self.take_bare(line, text, vocabulary)
    }

    fn take_bare(&mut self, line: &str, text: &[u8], vocabulary: Vocabulary) -> Verdict {
        let (trimmed, among_prose) = (line.trim_end(), self.is_among_prose());
        let (name, rest) = first_word(trimmed);
        let is_known = is_command(line, vocabulary);
        let is_shouted = !name.contains(|c: char| !c.is_ascii_uppercase());
        let follows = self.above == Above::Bare;
        if !(is_known && is_shouted) {
            // `"PING"` is a command only among others that MONITOR has quoted.
            let is_quoted_too = is_known && (!follows || self.statement.text().starts_with('"'));
            let is_type = follows
                && rest.is_empty()
                && self.statement.is("type")
                && is_among(name, "string list set zset hash stream none");
            if is_type || looks::is_reply(trimmed) && !is_quoted_too {
                return self.note(Kind::Reply);
            }
        }
        if self.fence == Fence::OtherLanguage {
            return self.note(Kind::Prose);
        }
        self.statement.set(line, vocabulary);
        let code = self.statement.text();
        let is_prose = if !is_known {
            let is_foreign = name.contains('.') && !rest.is_empty() || !among_prose && (is_shouted || !rest.is_empty());
            !(is_foreign && looks::is_name(name)) || looks::is_sentence(code, false, !is_shouted || among_prose)
        } else if let Some(Doubt::Quote(SplitError::Unclosed(at))) = self.statement.doubt
            && code[..at].ends_with(' ')
        {
            false
        } else if rest.is_empty() && !is_shouted && name.starts_with(char::is_uppercase) {
            // A page's Copy button is often selected with its code.
            among_prose || !self.statement.fits(vocabulary)
        } else if among_prose && self.statement.len() == 1 {
            // A lone name is more often a heading.
            let next = self.cursor.peek(text).trim();
            !(follows
                || looks::is_reply(next)
                || is_shouted && is_command(next, vocabulary) && !next.starts_with(name)
                || is_among(name, "multi exec discard"))
        } else {
            looks::is_sentence(code, false, among_prose)
                && looks::is_sentence(code, self.statement.fits(vocabulary), among_prose)
        };
        if is_prose {
            self.above = Above::Gap;
            return self.note(Kind::Prose);
        }
        self.take_listed(line, text, vocabulary)
    }

    fn take_listed(&mut self, line: &str, text: &[u8], vocabulary: Vocabulary) -> Verdict {
        self.is_list.get_or_insert(true);
        self.above = Above::Bare;
        self.finish(line, false, text, vocabulary).unwrap_or_else(|| self.accept(None, false))
    }

    fn take_prompted(&mut self, prompt: Prompt, rest: &str, text: &[u8], vocabulary: Vocabulary) -> Verdict {
        let is_known = is_command(rest, vocabulary);
        if !prompt.has_server && (shell::is_line(rest) || shell::is_piped(rest)) {
            return self.take_shell(rest, Above::Program, text);
        }
        self.statement.set(rest, vocabulary);
        // Markdown quotes its prose with the same mark.
        let is_name = is_known || looks::is_name(first_word(rest).0) || rest.is_empty() || transcript::is_remark(rest);
        let is_quotation =
            !prompt.has_server && self.fence != Fence::Commands && !looks::is_reply(self.cursor.peek(text).trim());
        let code = self.statement.text();
        if is_quotation
            && (!is_name
                || looks::is_sentence(code, false, false)
                    && looks::is_sentence(code, self.statement.fits(vocabulary), false))
        {
            self.above = Above::Gap;
            return self.note(Kind::Prose);
        }
        self.note(Kind::Prompt);
        self.has_prompts = true;
        if transcript::is_remark(rest) {
            self.above = Above::Gap;
            return if rest.is_empty() { Verdict::Nothing } else { self.note(Kind::Comment) };
        }
        self.is_list.get_or_insert(false);
        self.above = Above::Prompted;
        self.client.push_str(prompt.client);
        // In a transaction a SELECT would only be queued, and the prompt does not follow one.
        let db = prompt.db.or((prompt.has_server && self.is_db_shown).then_some(0)).filter(|_| !prompt.in_transaction);
        self.finish(rest, true, text, vocabulary).unwrap_or_else(|| self.accept(db, false))
    }
}

/// Whether a line begins with a command's name, which may be quoted or come after a repeat count.
fn is_command(line: &str, vocabulary: Vocabulary) -> bool {
    let is_named = |text: &str| {
        let name = first_word(text).0.trim_matches(['"', '\'']);
        let mended = (!name.is_ascii()).then(|| odd::mend(name, true).0);
        let name = mended.as_deref().map_or(name, |name| name.trim_matches('"'));
        vocabulary(name.as_bytes()).is_some() || is_among(name, "exit help clear")
    };
    let after_count = line.trim_start_matches(|c: char| c.is_ascii_digit());
    is_named(if after_count.len() < line.len() && after_count.starts_with(' ') {
        after_count.trim_start()
    } else {
        line
    })
}

/// As [`Prompt::split`], but text may touch the `>` only if it is a command, and a prompt may be quoted in Markdown.
fn prompt<'a>(line: &'a str, vocabulary: Vocabulary) -> Option<(Prompt<'a>, &'a str)> {
    let line = line.strip_prefix("> ").filter(|rest| transcript::strip_prompt(rest).is_some()).unwrap_or(line);
    let (prompt, rest) = Prompt::split(line)?;
    let is_spaced = rest.is_empty() || rest.starts_with(char::is_whitespace);
    let rest = rest.trim_start_matches('>').trim_start();
    (is_spaced || is_command(rest, vocabulary) || !prompt.has_server && shell::is_line(rest)).then_some((prompt, rest))
}
