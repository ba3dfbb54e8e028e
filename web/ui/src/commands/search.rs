//! Finds commands by name, by group, and by the words that describe them.

use super::{GROUPS, Group};
use glasskey_protocol::spelling::closest;
use glasskey_protocol::view::CommandDoc;

/// Past this many bytes, a query is cut.
const LONGEST_QUERY: usize = 100;
const MOST_RELATED: usize = 10;
/// Of the many commands whose summaries have a word such as "delete", the ones that a newcomer is after.
const EVERYDAY: &str = "del expire ttl keys scan exists flushall flushdb set get incr hset hget hgetall hdel rpush lpush \
    lpop lrange sadd smembers srem zadd zrange zrem xadd publish subscribe";

/// How a command matches, best first.
#[derive(Clone, Copy)]
enum Rank {
    Exact,
    Prefix,
    InName,
    InGroup,
    InSummary,
    Misspelt,
    Option,
    InUses,
    /// Chinese has no spaces to split a phrase at, so half of its characters will do.
    InPart,
}

/// The indexes in `commands` of those that match, best first. `other` is the same table in another language, or empty.
/// A query that starts with `@group` looks only there.
pub fn search(query: &str, commands: &[CommandDoc], other: &[CommandDoc]) -> Vec<usize> {
    let query = query[..query.floor_char_boundary(LONGEST_QUERY)].to_ascii_lowercase();
    let mut words: Vec<_> = query.split_whitespace().collect();
    let within = words.first().copied().filter(|word| word.starts_with('@')).inspect(|_| _ = words.remove(0));
    let (name, phrase) = (words.join("|"), words.join(" "));
    let is_known = commands.iter().any(|command| command.name.starts_with(&name));
    let meant = if is_known {
        Vec::new()
    } else {
        closest(name.as_bytes(), &mut commands.iter().map(|command| &*command.name))
    };
    let translation = |at: usize| other.get(at).map_or("", |other| other.summary.as_str());
    let lacked = |at: usize| {
        let has =
            |sign: char| !sign.is_ascii() && (commands[at].summary.contains(sign) || translation(at).contains(sign));
        phrase.chars().filter(|&sign| !has(sign)).count()
    };
    let rank = |at: usize, command: &CommandDoc| {
        let group = Group::of(&command.group)?;
        if within.is_some_and(|within| !group.is_called(within) && !group.id.starts_with(&within[1..])) {
            return None;
        }
        let translated = translation(at);
        let has_all = |texts: &[&str]| words.iter().all(|word| texts.iter().any(|text| mentions(text, word)));
        let ([english, chinese], summary) = (group.names, &*command.summary);
        Some(match () {
            () if command.name == name => Rank::Exact,
            () if command.name.starts_with(&name) => Rank::Prefix,
            () if command.name.contains(&name) => Rank::InName,
            () if group.is_called(&phrase) => Rank::InGroup,
            () if has_all(&[&command.name, summary, translated]) => Rank::InSummary,
            () if meant.contains(&&*command.name) => Rank::Misspelt,
            () if command.syntax.split(['[', ']', '<', '>', '|', ' ']).any(|word| is_option(word, &phrase)) => {
                Rank::Option
            }
            () if has_all(&[&command.name, summary, translated, english, chinese, group.uses[0], group.uses[1]]) => {
                Rank::InUses
            }
            () if !phrase.is_ascii() && lacked(at) * 2 <= phrase.chars().count() => Rank::InPart,
            () => return None,
        })
    };
    let mut found: Vec<(usize, &str, usize)> = Vec::new();
    for (at, command) in commands.iter().enumerate() {
        let Some(rank) = rank(at, command) else { continue };
        // A whole group reads best in alphabetical order; matches, with the everyday commands first.
        let group = GROUPS.iter().position(|group| group.id == command.group).unwrap_or(0);
        let order = match rank {
            _ if words.is_empty() => group,
            Rank::Prefix | Rank::InName => command.name.len() * GROUPS.len() + group,
            Rank::InGroup => group,
            _ => {
                let everyday = EVERYDAY.split(' ').position(|name| name == command.name);
                let missed = if matches!(rank, Rank::InPart) { lacked(at) } else { 0 };
                missed << 7 | everyday.unwrap_or(64 + group)
            }
        };
        let is_minor = !words.is_empty() && (command.replaced_by.is_some() || command.name.ends_with("|help"));
        let entry = ((rank as usize) << 16 | usize::from(is_minor) << 15 | order, &*command.name, at);
        found.insert(found.partition_point(|earlier| *earlier < entry), entry);
    }
    found.iter().map(|entry| entry.2).collect()
}

fn is_option(word: &str, typed: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_uppercase()) && word.eq_ignore_ascii_case(typed)
}

/// Whether a word of `text` starts like `word`, less its ending. Chinese has no spaces, so it may be anywhere.
fn mentions(text: &str, word: &str) -> bool {
    let stem = ["ation", "ing", "es", "ed", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    let stem = stem.filter(|stem| stem.len() > 3).unwrap_or(word).as_bytes();
    let text = text.as_bytes();
    text.windows(stem.len()).enumerate().any(|(at, part)| {
        part.eq_ignore_ascii_case(stem) && (at == 0 || !word.is_ascii() || !text[at - 1].is_ascii_alphabetic())
    })
}

/// Commands worth a look beside `command`: what replaces it or holds it, its namesakes, and those in its example.
pub fn related<'a>(command: &CommandDoc, commands: &'a [CommandDoc], example: &[&str]) -> Vec<&'a CommandDoc> {
    let name = &*command.name;
    let parent = name.split_once('|').map(|(parent, _)| parent);
    let replaces = |new: &CommandDoc, old: &CommandDoc| {
        let note = old.replaced_by.as_deref().unwrap_or_default().to_ascii_lowercase().replace(' ', "|");
        new.group == old.group && format!("|{note}|").contains(&format!("|{}|", new.name))
    };
    let is_used = |other: &CommandDoc| {
        let title = other.name.replace('|', " ") + " ";
        example.iter().any(|line| format!("{line} ").to_ascii_lowercase().starts_with(&title))
    };
    let is_namesake = |other: &CommandDoc| {
        let shared = other.name.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        let is_alike = other.name.contains(name)
            || name.contains(&other.name)
            || shared >= 4
            || other.name.get(1..) == name.get(1..);
        other.group == command.group
            && other.replaced_by.is_none()
            && parent.is_none()
            && !other.name.contains('|')
            && is_alike
    };
    let ties: [&dyn Fn(&CommandDoc) -> bool; 4] = [
        &|other| replaces(other, command) || parent == Some(&other.name),
        &|other| is_used(other) && other.name.split('|').next() != Some(name),
        &is_namesake,
        &|other| replaces(command, other),
    ];
    let mut found: Vec<&CommandDoc> = Vec::new();
    for is_tied in ties {
        for other in commands.iter().filter(|other| other.name != name && is_tied(other)) {
            if found.len() < MOST_RELATED && found.iter().all(|known| known.name != other.name) {
                found.push(other);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(chinese: bool) -> Vec<CommandDoc> {
        let rows = [
            ("pexpire", "generic", "Make a key expire.", "让键过期。"),
            ("expireat", "generic", "Make a key expire.", "让键过期。"),
            ("expire", "generic", "Make a key expire.", "让键过期。"),
            ("persist", "generic", "Remove a key's expiry.", "清除过期时间。"),
            ("object|encoding", "generic", "Name the structure.", "查看编码。"),
            ("zrevrange", "sorted-set", "List members.", "列出成员。"),
            ("zrange", "sorted-set", "List members.", "列出排行榜的成员。"),
            ("zcard", "sorted-set", "Count members.", "统计成员。"),
        ];
        let row = |(name, group, english, translated): (&str, &str, &str, &str)| CommandDoc {
            name: name.into(),
            group: group.into(),
            syntax: if name == "zrange" { "key [BYSCORE|BYLEX]" } else { "key" }.into(),
            summary: if chinese { translated } else { english }.into(),
            complexity: String::new(),
            since: String::new(),
            replaced_by: (name == "zrevrange").then(|| "ZRANGE with REV".into()),
        };
        rows.map(row).into()
    }

    fn found(query: &str) -> Vec<String> {
        let commands = table(false);
        search(query, &commands, &table(true)).into_iter().map(|at| commands[at].name.clone()).collect()
    }

    #[test]
    fn ranks_names_before_text() {
        assert_eq!(found("EXPIRE")[..4], ["expire", "expireat", "pexpire", "persist"]);
        assert_eq!(found("object enc"), ["object|encoding"]);
        assert_eq!(found("counting member"), ["zcard"]);
        assert_eq!(found("bylex"), ["zrange"]);
    }

    #[test]
    fn finds_slips_groups_and_the_other_language() {
        assert_eq!(found("zrnge"), ["zrange"]);
        assert_eq!(found("排行"), ["zrange", "zcard", "zrevrange"]);
        assert_eq!(found("过期")[0], "expire");
        assert_eq!(found("怎么清除过期")[0], "persist");
        assert_eq!(found("@zset"), ["zcard", "zrange", "zrevrange"]);
        assert_eq!(found("@sorted list"), ["zrange", "zrevrange"]);
        assert_eq!(found("leaderboard").len(), 3);
        for query in ["@nothing", "qqqq", "\u{0}", &"龙".repeat(500)] {
            assert!(found(query).is_empty(), "{query}");
        }
    }

    #[test]
    fn relates_replacements_namesakes_and_the_example() {
        let commands = table(false);
        let names = |at: usize, example| {
            related(&commands[at], &commands, example).iter().map(|other| &*other.name).collect::<Vec<_>>()
        };
        assert_eq!(names(5, &["ZCARD k"]), ["zrange", "zcard"]);
        assert_eq!(names(2, &[]), ["pexpire", "expireat"]);
    }
}
