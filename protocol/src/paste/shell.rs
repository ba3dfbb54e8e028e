//! Lines for a shell, and the commands that their calls of redis-cli would send.

use super::{Kind, first_word, is_among};
use crate::words;

/// Lines that begin with one of these are the shell's even without its prompt.
const PROGRAMS: &str = "sudo docker docker-compose podman kubectl brew apt apt-get yum dnf snap systemctl service wget \
    curl tar make cd ls cat vi vim nano mkdir ps npm pip git ssh telnet nc export";
/// After a shell's prompt, these are not the Redis commands of the same name.
const HOMONYMS: &str = "echo time sort watch type shutdown sync reset";
const VALUED_OPTIONS: &str = "-h -p -s -t -i -d -D --host --port --user --sni --cacert --cacertdir --cert --key \
    --tls-ciphers --tls-ciphersuites --show-pushes --name";
const FLAGS: &str = "-c -e -2 -3 -4 -6 --raw --no-raw --csv --json --quoted-json --tls --insecure --askpass \
    --no-auth-warning --verbose";

/// What follows a shell's prompt: `$`, `ann@box:~$`, `[root@box bin]#`, `PS C:\>`, `➜ ~`. A lone `#` is left to the caller.
pub fn strip_prompt(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix('➜') {
        let rest = rest.trim_start();
        return Some(if is_line(rest) { rest } else { first_word(rest).1 });
    }
    let (at, mark) = line.char_indices().take(120).find(|(_, c)| "$#%>❯".contains(*c))?;
    let (head, rest) = (&line[..at], &line[at + mark.len_utf8()..]);
    let is_spaced = rest.is_empty() || rest.starts_with(char::is_whitespace);
    let is_place = head.contains(['@', '~', '/']) || head.contains("sh-") || head.contains(':') && !head.contains(' ');
    let is_prompt = match mark {
        '>' => head == "PS" || head.starts_with("PS ") || head.get(1..3) == Some(":\\"),
        '#' | '$' | '%' if !head.is_empty() => {
            is_place && head.split(' ').count() <= 3 && !is_line(head) && (is_spaced || is_line(rest))
        }
        '#' => false,
        _ => is_spaced || is_line(rest),
    };
    is_prompt.then(|| rest.trim_start())
}

fn program(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe")
}

fn is_client(word: &str) -> bool {
    is_among(program(word), "redis-cli valkey-cli keydb-cli iredis")
}

/// Whether a line without a prompt is for the shell.
pub fn is_line(line: &str) -> bool {
    let word = first_word(line).0;
    let is_tool = ["redis-", "valkey-"].iter().any(|start| program(word).starts_with(start));
    is_tool || is_client(word) || word.starts_with("./") || PROGRAMS.split(' ').any(|known| known == word)
}

pub fn is_homonym(name: &str) -> bool {
    HOMONYMS.split(' ').any(|known| known == name)
}

/// Whether `echo ... | redis-cli`, rather than Redis's ECHO.
pub fn is_piped(line: &str) -> bool {
    line.starts_with("echo ")
        && line.rsplit_once('|').is_some_and(|(_, call)| is_client(first_word(call.trim_start()).0))
}

/// One program with its arguments.
#[derive(Default)]
struct Call {
    words: Vec<String>,
    /// The last word that the shell would have expanded.
    expanded: Option<usize>,
    is_piped_into: bool,
    reads_file: bool,
    /// The word that ends its here-document.
    until: Option<String>,
}

/// A quote is open, or the line ends in a continuation mark.
pub struct Unfinished;

fn calls(line: &str) -> Result<Vec<Call>, Unfinished> {
    let (mut calls, mut call, mut word) = (Vec::new(), Call::default(), None::<String>);
    // After `>`, `<` or `<<` the next word is not an argument.
    let mut redirection = "";
    let mut characters = line.chars().chain([';']).peekable();
    while let Some(character) = characters.next() {
        let is_apart = word.is_none();
        let is_continued = matches!(character, '\\' | '`' | '^') && (is_apart || character == '\\');
        if is_continued && characters.next_if_eq(&'\n').is_some() {
            continue;
        }
        let is_last = characters.peek().is_none();
        match character {
            '#' if is_apart => while characters.next_if(|_| true).is_some() {},
            '\'' | '"' => {
                let text = word.get_or_insert_default();
                let is_ansi = character == '\'' && text.ends_with('$') && text.pop().is_some();
                if quotation(character, is_ansi, &mut characters, text)? {
                    call.expanded = Some(call.words.len());
                }
                continue;
            }
            // A Windows path keeps its backslashes.
            '\\' if let Some(escaped) = characters.next_if(|c| !c.is_alphanumeric()) => {
                characters.peek().ok_or(Unfinished)?;
                word.get_or_insert_default().push(escaped);
                continue;
            }
            '`' | '^' if is_apart && characters.clone().eq([';']) => return Err(Unfinished),
            // `<key>` is a placeholder.
            '<' if characters.clone().take(40).take_while(|c| !c.is_whitespace()).any(|c| c == '>') => {
                let name = std::iter::from_fn(|| characters.next_if(|&c| c != '>'));
                word.get_or_insert_default().extend(['<'].into_iter().chain(name).chain(['>']));
                characters.next();
                continue;
            }
            ';' | '&' | '|' | '<' | '>' => {}
            _ if character.is_whitespace() => {}
            _ => {
                if expands(character, characters.peek()) {
                    call.expanded = Some(call.words.len());
                }
                word.get_or_insert_default().push(character);
                continue;
            }
        }
        if let Some(word) = word.take().filter(|word| character != '>' || word != "2") {
            match std::mem::take(&mut redirection) {
                "" => call.words.push(word),
                "<<" => call.until = Some(word.trim_start_matches('-').into()),
                "<" => call.reads_file = true,
                _ => {}
            }
        }
        match character {
            '<' => redirection = if redirection == "<" { "<<" } else { "<" },
            '>' => redirection = ">",
            '&' if redirection == ">" => {}
            _ if ";&|#".contains(character) || is_last => {
                let is_piped_into = character == '|' && characters.next_if_eq(&'|').is_none();
                calls.push(std::mem::replace(&mut call, Call { is_piped_into, ..Call::default() }));
            }
            _ => {}
        }
    }
    calls.retain(|call| !call.words.is_empty());
    Ok(calls)
}

fn expands(character: char, next: Option<&char>) -> bool {
    character == '`' || character == '$' && next.is_some_and(|&c| c.is_ascii_alphabetic() || "({_".contains(c))
}

/// Appends a quotation's text. True if the shell would expand something in it.
fn quotation(quote: char, is_ansi: bool, characters: &mut Characters, text: &mut String) -> Result<bool, Unfinished> {
    let mut expanded = false;
    loop {
        let character = characters.next().ok_or(Unfinished)?;
        match character {
            _ if character == quote => return Ok(expanded),
            '\\' if is_ansi => text.push(match characters.next().ok_or(Unfinished)? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                other => {
                    expanded |= other.is_alphanumeric();
                    other
                }
            }),
            '\\' if quote == '"'
                && let Some(escaped) = characters.next_if(|&c| "\"\\$`\n".contains(c)) =>
            {
                text.extend((escaped != '\n').then_some(escaped));
            }
            _ => {
                expanded |= quote == '"' && expands(character, characters.peek());
                text.push(character);
            }
        }
    }
}

type Characters<'a> = std::iter::Peekable<std::iter::Chain<std::str::Chars<'a>, std::array::IntoIter<char, 1>>>;

/// What a shell line comes to.
#[derive(Default)]
pub struct Outcome {
    /// Each with its database, if an option chose one.
    pub commands: Vec<(Option<u32>, String)>,
    pub removed: Vec<Kind>,
    /// redis-cli goes on to read the lines that follow, in this database if an option chose one.
    pub session: Option<Option<u32>>,
    pub until: Option<String>,
}

pub fn read(line: &str) -> Result<Outcome, Unfinished> {
    let (calls, mut outcome) = (calls(line)?, Outcome::default());
    let names_server = line.contains("redis") || line.contains("valkey");
    let mut previous: &[String] = &[];
    for call in &calls {
        let mentions = |list| call.words.iter().any(|word| is_among(program(word), list));
        let is_launcher = is_among(&call.words[0], "sudo docker docker-compose podman kubectl ssh time wsl")
            || call.words[0].contains('=');
        let client = call.words.iter().take(if is_launcher { usize::MAX } else { 1 }).rposition(|word| is_client(word));
        let echoed = previous.split_first().filter(|(program, _)| *program == "echo" && call.is_piped_into);
        if let Some(at) = client {
            if run_client(call, at, echoed.map(|(_, words)| words), &mut outcome).is_none() {
                outcome.removed.push(Kind::ShellOnly);
            }
        } else if mentions("redis-cli") {
            outcome.removed.push(Kind::ShellOnly);
        } else if mentions("redis-server valkey-server redis-stack-server")
            || mentions("run start restart install up enable")
                && (names_server || mentions("docker docker-compose podman"))
        {
            outcome.removed.push(Kind::Server);
        }
        previous = &call.words;
    }
    if outcome.removed.is_empty() {
        outcome.removed.push(Kind::Shell);
    }
    Ok(outcome)
}

/// None if only a shell could do what this call does.
fn run_client(call: &Call, at: usize, echoed: Option<&[String]>, outcome: &mut Outcome) -> Option<()> {
    let (mut rest, mut db, mut repeat) = (&call.words[at + 1..], None, None);
    while let [option, after @ ..] = rest
        && option.starts_with('-')
    {
        rest = after;
        if FLAGS.split(' ').any(|flag| flag == option) {
            continue;
        }
        let value = rest.split_off_first()?;
        match option.as_str() {
            "-n" => db = Some(value.parse().ok()?),
            "-r" => repeat = Some(value.parse::<u32>().ok()?),
            "-a" | "--pass" => outcome.removed.push(Kind::Password),
            "-u" => {
                let (user, place) = value.rsplit_once('@').unwrap_or(("", value));
                outcome.removed.extend((!user.is_empty()).then_some(Kind::Password));
                db = place.rsplit_once('/').and_then(|(_, db)| db.parse().ok()).or(db);
            }
            _ => _ = VALUED_OPTIONS.split(' ').find(|known| known == option)?,
        }
    }
    let is_expanded = call.expanded.is_some_and(|index| index >= call.words.len() - rest.len());
    match echoed {
        _ if is_expanded || call.reads_file => return None,
        _ if !rest.is_empty() => {
            let count = repeat.map(|count| count.to_string() + " ").unwrap_or_default();
            let spelled: Vec<_> = rest.iter().map(|word| spell(word)).collect();
            outcome.commands.push((db, count + &spelled.join(" ")));
        }
        Some(words) if !words.iter().any(|word| word.contains('$')) => {
            let (has_escapes, words) = words
                .split_first()
                .filter(|(first, _)| *first == "-e")
                .map_or((false, words), |(_, rest)| (true, rest));
            let text =
                if has_escapes { words.join(" ").replace("\\r", "").replace("\\n", "\n") } else { words.join(" ") };
            outcome.commands.extend(text.lines().filter(|line| !line.is_empty()).map(|line| (db, line.into())));
        }
        _ if call.is_piped_into => return None,
        _ => (outcome.session, outcome.until) = (Some(db), call.until.clone()),
    }
    outcome.removed.push(Kind::Client);
    Some(())
}

/// A script keeps its lines, and a placeholder stays one.
fn spell(word: &str) -> String {
    if word.starts_with(['<', '[']) {
        return words::quote(word.as_bytes());
    }
    let lines: Vec<_> =
        word.split('\n').map(|line| words::double_quoted(line.as_bytes(), words::Escapes::Readable)).collect();
    if lines.len() == 1 {
        return super::spell(word.as_bytes()).into();
    }
    ["\"", &lines.iter().map(|line| &line[1..line.len() - 1]).collect::<Vec<_>>().join("\n"), "\""].concat()
}
