//! Lines entered before. All of a workspace's consoles share them, and a saved workspace keeps them between visits.

use super::starts_with;
use crate::preferences;
use glasskey_protocol::{repeat, words};

const MOST_LINES: usize = 300;
/// Longer lines are recalled during this visit only.
const LONGEST_SAVED: usize = 2000;

const MOST_MATCHES: usize = 50;

pub struct History {
    /// Oldest first.
    pub lines: Vec<String>,
    saved_as: Option<String>,
}

impl History {
    pub fn load(workspace: Option<&str>) -> Self {
        let saved_as = workspace.map(preferences::history);
        Self { lines: saved_as.as_deref().map(read).unwrap_or_default(), saved_as }
    }

    pub fn add(&mut self, lines: &[&str]) {
        let lines = &lines[lines.len().saturating_sub(MOST_LINES)..];
        append(&mut self.lines, &mut lines.iter());
        if let Some(name) = &self.saved_as {
            // Another tab may have added lines since this one loaded.
            let mut saved = read(name);
            append(&mut saved, &mut lines.iter().filter(|line| line.len() <= LONGEST_SAVED && !has_password(line)));
            preferences::save(name, &words::join(&saved));
        }
    }

    /// The latest line that goes on from `typed`, whatever the case of the command's name. It is shown unasked, so it
    /// never has a password.
    pub fn suggest(&self, typed: &str) -> Option<&str> {
        let (name, args) = typed.split_at(typed.find(' ').unwrap_or(typed.len()));
        let goes_on = |line: &&str| {
            let parts =
                line.split_at_checked(name.len()).filter(|_| (typed.len() + 1..=LONGEST_SAVED).contains(&line.len()));
            parts.is_some_and(|(start, rest)| start.eq_ignore_ascii_case(name) && rest.starts_with(args))
        };
        self.lines.iter().rev().map(String::as_str).filter(goes_on).find(|line| !name.is_empty() && !has_password(line))
    }

    /// The lines without passwords that have `wanted` in any case, each once and with its place, newest first.
    pub fn search(&self, wanted: &str) -> Vec<(&str, usize)> {
        let (wanted, mut found) = (wanted.to_ascii_lowercase(), Vec::new());
        for line in self.lines.iter().rev() {
            let start = &line[..line.floor_char_boundary(LONGEST_SAVED)];
            if found.len() < MOST_MATCHES
                && let Some(at) = start.to_ascii_lowercase().find(&wanted)
                && !found.contains(&(&**line, at))
                && !has_password(start)
            {
                found.push((line, at));
            }
        }
        found
    }
}

fn read(name: &str) -> Vec<String> {
    let lines = words::arguments(preferences::load(name).unwrap_or_default().as_bytes()).unwrap_or_default();
    lines.into_iter().filter_map(|line| String::from_utf8(line).ok()).collect()
}

fn append(history: &mut Vec<String>, lines: &mut dyn Iterator<Item = &&str>) {
    history.extend(lines.map(|&line| line.into()));
    history.dedup();
    history.drain(..history.len().saturating_sub(MOST_LINES));
}

pub fn has_password(line: &str) -> bool {
    // A line with an odd space or a broken quote did not run, but its password is still in it.
    let spaced = line.replace(char::is_whitespace, " ");
    let line = repeat::command(&spaced);
    let loosely = || line.split([' ', '"', '\'']).filter(|word| !word.is_empty()).map(Vec::from).collect();
    let args = words::arguments(line.as_bytes()).unwrap_or_else(|_| loosely());
    let is = |words: &[&str]| starts_with(&args, words);
    let mentions = |parts: &[&str]| {
        args.iter()
            .map(|arg| arg.to_ascii_lowercase())
            .any(|arg| parts.iter().any(|part| arg.ends_with(part.as_bytes())))
    };
    // A shell's line or one of redis.conf is refused, but has been typed all the same.
    let is_secret_option = |arg: &Vec<u8>| arg == b"-a" || arg.starts_with(b"redis") && arg.contains(&b'@');
    let is_shell = mentions(&["redis-cli", "valkey-cli", "redis-server"]);
    is_shell && (args.iter().any(is_secret_option) || mentions(&["pass", "auth", "setuser"]))
        || is(&["requirepass"])
        || is(&["masterauth"])
        || is(&["auth"])
        || is(&["acl", "setuser"])
        || (is(&["hello"]) || is(&["migrate"])) && mentions(&["auth", "auth2"])
        || (is(&["config", "set"]) || is(&["sentinel"])) && mentions(&["pass", "masterauth"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_spell_a_password_is_noticed() {
        for line in [
            "auth secret",
            "2 AUTH secret",
            "0 auth 'secret",
            "AUTH\u{3000}secret",
            "\"AUTH\" ann 'secret",
            "\"\\x41UTH\" secret",
            "HELLO 3 AUTH ann secret",
            "ACL setuser ann on >secret",
            "CONFIG SET maxmemory 0 RequirePass secret",
            "CONFIG SET masterauth secret",
            "MIGRATE h 1 k 0 5 AUTH2 ann secret",
            "SENTINEL SET m auth-pass secret",
            "redis-cli -h db -a secret GET k",
            "$ redis-cli --user ann --pass secret",
            "docker exec db redis-cli -u rediss://ann:secret@db",
            "redis-cli AUTH secret",
            "redis-server --requirepass secret",
            "requirepass secret",
        ] {
            assert!(has_password(line), "{line}");
        }
        for line in
            ["GET auth", "HELLO 3", "CONFIG GET requirepass", "AUTHOR", "redis-cli -h db GET k", "SET flag -a", ""]
        {
            assert!(!has_password(line), "{line}");
        }
    }

    #[test]
    fn suggestions_and_searches_prefer_the_latest_and_leave_out_passwords() {
        let mut history = History::load(None);
        history.add(&["GET a:1", "get a:2", "GET B", "GET a:1", "AUTH a:secret", "SET 键 v"]);
        assert_eq!(
            ["get a", "GET b", "GET a:1", "AU", "se", ""].map(|typed| history.suggest(typed)),
            [Some("GET a:1"), None, None, None, Some("SET 键 v"), None]
        );
        assert_eq!(history.search("A:"), [("GET a:1", 4), ("get a:2", 4)]);
        assert_eq!(history.search("").len(), 4);
    }

    #[test]
    fn repeats_and_old_lines_are_dropped() {
        let mut history = History::load(None);
        (0..400).for_each(|n| history.add(&[&n.to_string()]));
        history.add(&["399", "a", "a"]);
        assert_eq!(history.lines.len(), MOST_LINES);
        assert_eq!(history.lines[MOST_LINES - 3..], ["398", "399", "a"]);
    }
}
