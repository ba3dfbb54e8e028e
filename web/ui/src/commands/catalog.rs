//! The table in order: what the words of a line name, and what HELP has to say.

use glasskey_protocol::syntax::{self, Node};
use glasskey_protocol::view::CommandDoc;

/// The commands that the console runs by itself.
pub const LOCAL: [&str; 2] = ["CLEAR", "HELP"];
/// Those that open the course and turn its pages.
pub const COURSE: [&str; 3] = ["NEXT", "PREV", "TUTORIAL"];

#[derive(Default)]
pub struct Catalog {
    /// In the order to suggest them: current before deprecated, short before long.
    commands: Vec<CommandDoc>,
}

/// `OBJECT ENCODING` for `object|encoding`.
pub fn title(command: &CommandDoc) -> String {
    command.name.replace('|', " ").to_ascii_uppercase()
}

/// A command's arguments as redis-cli shows them.
pub fn usage(command: &CommandDoc) -> String {
    syntax::parse(&command.syntax).map(|grammar| grammar.to_string()).unwrap_or_default()
}

impl Catalog {
    pub fn new(mut commands: Vec<CommandDoc>) -> Self {
        let rank = |command: &CommandDoc| (command.replaced_by.is_some(), command.name.len());
        commands.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| a.name.cmp(&b.name)));
        Self { commands }
    }

    pub fn all(&self) -> &[CommandDoc] {
        &self.commands
    }

    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    fn named(&self, words: &[&[u8]]) -> Option<&CommandDoc> {
        let name = words.join(&b'|');
        self.commands.iter().find(|command| command.name.as_bytes().eq_ignore_ascii_case(&name))
    }

    /// The arguments of `get` or `object|encoding`, in the table's notation.
    pub fn notation(&self, name: &[u8]) -> Option<&str> {
        let command = self.commands.iter().find(|command| command.name.as_bytes().eq_ignore_ascii_case(name))?;
        Some(&command.syntax)
    }

    pub fn groups(&self) -> Vec<&str> {
        let mut groups = Vec::new();
        for command in &self.commands {
            if let Err(at) = groups.binary_search(&command.group.as_str()) {
                groups.insert(at, command.group.as_str());
            }
        }
        groups
    }

    /// The commands that `HELP topic` describes, by name: a `@group`, or a command with its subcommands.
    pub fn about(&self, topic: &str) -> Vec<&CommandDoc> {
        let topic = topic.to_ascii_lowercase().replace(' ', "|");
        let mut found: Vec<&CommandDoc> = Vec::new();
        for command in &self.commands {
            let is_under =
                command.name.strip_prefix(&topic).is_some_and(|rest| rest.is_empty() || rest.starts_with('|'));
            if is_under || topic.strip_prefix('@') == Some(&command.group) {
                found.insert(found.partition_point(|earlier| earlier.name < command.name), command);
            }
        }
        found
    }

    /// The command that `words` begin with, its grammar, and the words after its name.
    pub fn resolve<'w, 'b>(&self, words: &'w [&'b [u8]]) -> Option<(&CommandDoc, Node, &'w [&'b [u8]])> {
        [2, 1].into_iter().find_map(|length| {
            let (name, args) = words.split_at_checked(length)?;
            let command = self.named(name)?;
            Some((command, syntax::parse(&command.syntax).ok()?, args))
        })
    }

    /// The subcommands of `parent`, each with its own name; or the commands, if it is empty.
    pub fn under(&self, parent: &[u8]) -> impl Iterator<Item = (&str, &CommandDoc)> {
        self.commands.iter().filter_map(move |command| {
            let (above, name) = command.name.split_once('|').unwrap_or(("", &command.name));
            above.as_bytes().eq_ignore_ascii_case(parent).then_some((name, command))
        })
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn catalog() -> Catalog {
        let row = |(name, group, syntax): (&str, &str, &str)| CommandDoc {
            name: name.into(),
            group: group.into(),
            syntax: syntax.into(),
            summary: String::new(),
            complexity: String::new(),
            since: String::new(),
            replaced_by: (name == "setex").then(|| "SET".into()),
        };
        let rows = [
            ("setex", "string", "key"),
            ("setrange", "string", "key"),
            ("set", "string", "key value [NX|XX] [EX seconds:int]"),
            ("object|encoding", "generic", "key"),
            ("object", "generic", ""),
            ("hget", "hash", "key field"),
            ("xreadgroup", "stream", "GROUP group consumer STREAMS key... id..."),
            ("config|set", "server", "<parameter value>..."),
        ];
        Catalog::new(rows.map(row).into())
    }

    #[test]
    fn help_finds_groups_and_subcommands() {
        let catalog = catalog();
        let titles = |topic| catalog.about(topic).into_iter().map(title).collect::<Vec<_>>();
        assert_eq!(titles("@String"), ["SET", "SETEX", "SETRANGE"]);
        assert_eq!(titles("set"), ["SET"]);
        assert_eq!(titles("OBJECT"), ["OBJECT", "OBJECT ENCODING"]);
    }
}
