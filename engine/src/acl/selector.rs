//! One set of permissions: commands, keys and channels.

use crate::clients::pubsub::Topic;
use crate::error::until_nul;

use crate::resp::Keyword;
use crate::table::flags::{self, acl};
use crate::table::{self, Row};
use crate::{NameMap, glob};

/// Why a rule is refused.
pub(super) type Refusal = &'static str;

pub(super) const SYNTAX: Refusal = "Syntax error";
const UNKNOWN: Refusal = "Unknown command or category name in ACL";

const READ: u8 = 1;
const WRITE: u8 = 2;

#[derive(Clone, PartialEq)]
enum Target {
    Category(u32),
    /// A row's id. A container stands for its subcommands too.
    Command(usize),
    /// A command, but only with this first argument.
    FirstArgument(usize, Vec<u8>),
}

#[derive(Clone, PartialEq)]
struct Rule {
    allows: bool,
    target: Target,
}

#[derive(Clone, Default, PartialEq)]
pub struct Selector {
    /// What holds for a command that no rule mentions.
    all_commands: bool,
    /// By name, in lower case and without its sign. The last that mentions a command decides.
    rules: NameMap<Rule>,
    all_keys: bool,
    /// Each pattern's rights.
    keys: NameMap<u8>,
    all_channels: bool,
    channels: NameMap<()>,
}

pub fn category_named(name: &[u8]) -> Option<u32> {
    acl::NAMES.iter().position(|own| own.as_bytes().eq_ignore_ascii_case(until_nul(name))).map(|bit| 1 << bit)
}

/// A user is described in words between spaces, so nothing in one may have a space.
pub(super) fn one_word(word: &[u8]) -> Result<&[u8], Refusal> {
    if word.iter().any(|byte| matches!(byte, 0 | b'\t'..=b'\r' | b' ')) { Err(SYNTAX) } else { Ok(word) }
}

fn target(name: &[u8], allows: bool) -> Result<Target, Refusal> {
    if let Some(category) = name.strip_prefix(b"@") {
        return category_named(category).map(Target::Category).ok_or(UNKNOWN);
    }
    if let Some(bar) = name.iter().rposition(|&byte| byte == b'|').filter(|_| allows) {
        let (command, argument) = (table::find_full(&name[..bar]).ok_or(UNKNOWN)?, &name[bar + 1..]);
        if command.depth > 1 {
            return Err("Allowing first-arg of a subcommand is not supported");
        }
        if argument.is_empty() {
            return Err(SYNTAX);
        }
        if command.subcommands.is_empty() {
            return Ok(Target::FirstArgument(command.id, one_word(argument)?.into()));
        }
    }
    table::find_full(name).map(|row| Target::Command(row.id)).ok_or(UNKNOWN)
}

impl Selector {
    pub(super) fn new(all_channels: bool) -> Self {
        Self { all_channels, ..Self::default() }
    }

    pub(super) fn unrestricted() -> Self {
        Self { all_commands: true, all_keys: true, ..Self::new(true) }
    }

    pub(super) fn apply(&mut self, rule: &[u8]) -> Result<(), Refusal> {
        match (&*Keyword::new(rule), rule) {
            (word @ (b"allkeys" | b"~*" | b"resetkeys"), _) => {
                (self.all_keys, self.keys) = (word != b"resetkeys", NameMap::default());
            }
            (word @ (b"allchannels" | b"&*" | b"resetchannels"), _) => {
                (self.all_channels, self.channels) = (word != b"resetchannels", NameMap::default());
            }
            (b"allcommands" | b"+@all", _) => (self.all_commands, self.rules) = (true, NameMap::default()),
            (b"nocommands" | b"-@all", _) => (self.all_commands, self.rules) = (false, NameMap::default()),
            (_, [b'~' | b'%', ..]) => self.add_keys(rule)?,
            (_, [b'&', pattern @ ..]) => self.add_channels(pattern)?,
            (_, [sign @ (b'+' | b'-'), name @ ..]) => self.add_rule(*sign == b'+', name)?,
            _ => return Err(SYNTAX),
        }
        Ok(())
    }

    fn add_keys(&mut self, rule: &[u8]) -> Result<(), Refusal> {
        if self.all_keys {
            return Err("Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not have \
                        any effect. Try 'resetkeys' to start with an empty list of patterns");
        }
        let mut parts = rule.splitn(2, |&byte| byte == b'~');
        let rights = match &*parts.next().unwrap_or_default().to_ascii_uppercase() {
            b"" | b"%RW" | b"%WR" => READ | WRITE,
            b"%R" => READ,
            b"%W" => WRITE,
            _ => return Err(SYNTAX),
        };
        let pattern = one_word(parts.next().unwrap_or_default())?;
        *self.keys.entry(pattern.into()).or_default() |= rights;
        Ok(())
    }

    fn add_channels(&mut self, pattern: &[u8]) -> Result<(), Refusal> {
        if self.all_channels {
            return Err("Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does not \
                        have any effect. Try 'resetchannels' to start with an empty list of channels");
        }
        self.channels.insert(one_word(pattern)?.into(), ());
        Ok(())
    }

    /// A rule replaces the earlier ones for the same thing, or for its subcommands.
    fn add_rule(&mut self, allows: bool, name: &[u8]) -> Result<(), Refusal> {
        let name = until_nul(name).to_ascii_lowercase();
        let target = target(&name, allows)?;
        if !name.contains(&b'|') || self.rules.contains_key(&*name) {
            self.rules.retain(|earlier, _| !matches!(earlier.strip_prefix(&*name), Some([] | [b'|', ..])));
        }
        self.rules.insert(name.into(), Rule { allows, target });
        Ok(())
    }

    pub(super) fn may_run(&self, row: &Row, first: Option<&[u8]>) -> bool {
        let container = row.container();
        let mentions = |rule: &&Rule| match &rule.target {
            Target::Category(category) => (row.categories() | container.categories()) & category != 0,
            Target::Command(id) => [row.id, container.id].contains(id),
            Target::FirstArgument(id, own) => *id == row.id && first.is_some_and(|word| word.eq_ignore_ascii_case(own)),
        };
        row.is(flags::NO_AUTH) || self.rules.values().rfind(mentions).map_or(self.all_commands, |rule| rule.allows)
    }

    /// One pattern must give every right that these key flags need. A key that is only looked at needs either.
    pub(super) fn may_use(&self, key: &[u8], key_flags: u32) -> bool {
        let needs = |mask, right| if key_flags & mask != 0 { right } else { 0 };
        let needed = needs(flags::ACCESS, READ) | needs(flags::INSERT | flags::UPDATE | flags::DELETE, WRITE);
        self.all_keys
            || self.keys.iter().any(|(pattern, rights)| rights & needed == needed && glob::matches(pattern, key))
    }

    pub(super) fn may_read_everything(&self) -> bool {
        self.all_keys || self.keys.get(&b"*"[..]).is_some_and(|rights| rights & READ != 0)
    }

    /// A subscriber's pattern is allowed only if it is, letter for letter, one of the selector's.
    pub(super) fn may_hear(&self, name: &[u8], topic: Topic) -> bool {
        self.all_channels
            || match topic {
                Topic::Pattern => self.channels.contains_key(name),
                _ => self.channels.keys().any(|pattern| glob::matches(pattern, name)),
            }
    }

    pub fn command_rules(&self) -> Vec<Vec<u8>> {
        let signed = |allows, name: &[u8]| [if allows { b"+" } else { b"-" }, name].concat();
        let rules = self.rules.iter().map(|(name, rule)| signed(rule.allows, name));
        [signed(self.all_commands, b"@all")].into_iter().chain(rules).collect()
    }

    pub fn key_rules(&self) -> Vec<Vec<u8>> {
        self.spell_keys("~")
    }

    fn spell_keys(&self, both: &str) -> Vec<Vec<u8>> {
        let spell = |pattern, rights: u8| [["%R~", "%W~", both][usize::from(rights - 1)].as_bytes(), pattern].concat();
        let rules = self.keys.iter().map(|(pattern, &rights)| spell(pattern, rights));
        if self.all_keys { vec![b"~*".into()] } else { rules.collect() }
    }

    pub fn channel_rules(&self) -> Vec<Vec<u8>> {
        let rules = self.channels.keys().map(|pattern| [b"&", &**pattern].concat());
        if self.all_channels { vec![b"&*".into()] } else { rules.collect() }
    }

    /// The rules that make it. Redis prints `%RW~*` as `~*`, after which it would refuse another pattern; so what is
    /// to be read back spells `both` rights out.
    pub(super) fn all_rules(&self, both: &str) -> Vec<Vec<u8>> {
        let mut rules = self.spell_keys(both);
        rules.extend((!self.all_channels).then(|| b"resetchannels".into()));
        rules.append(&mut self.channel_rules());
        rules.append(&mut self.command_rules());
        rules
    }
}
