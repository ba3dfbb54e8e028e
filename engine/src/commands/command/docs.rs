//! A row as COMMAND DOCS gives it. redis-cli builds its hints from the arguments.

use crate::resp::Reply;
use crate::table::Row;
use crate::table::flags::MODULE;
use glasskey_protocol::syntax::{self, Kind, Node};
use std::slice;

pub fn write(row: &Row, out: &mut Reply) {
    out.str(row.name);
    let mark = out.mark();
    let (deprecated_since, replaced_by) = row.replaced.unwrap_or_default();
    let (group, module) = if row.is(MODULE) { ("module", row.group.name) } else { (row.group.name, "") };
    let about = [("summary", row.summary), ("since", row.since), ("group", group), ("complexity", row.complexity)];
    let mut fields = texts(out, &about) + texts(out, &[("module", module)]);
    fields += flags(out, "doc_flags", &[("deprecated", row.replaced.is_some())]);
    fields += texts(out, &[("deprecated_since", deprecated_since), ("replaced_by", replaced_by)]);
    if let Some(grammar) = syntax::parse(row.syntax).ok().filter(|_| !row.syntax.is_empty()) {
        fields += Arguments { out, keys: 0, runs: row.keys.len() }.list(terms(&grammar), false);
    }
    if !row.subcommands.is_empty() {
        out.str("subcommands");
        out.map(row.subcommands.len());
        row.children().iter().for_each(|child| write(child, out));
        fields += 1;
    }
    out.head(mark, |out| out.map(fields));
}

/// Writes the fields that are not empty. Like the functions below, it returns how many it wrote.
fn texts(out: &mut Reply, fields: &[(&str, &str)]) -> usize {
    fields.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| out.field(name, text.as_bytes())).count()
}

fn flags(out: &mut Reply, field: &str, flags: &[(&str, bool)]) -> usize {
    let set = flags.iter().filter(|(_, set)| *set);
    let count = set.clone().count();
    if count > 0 {
        out.str(field);
        out.set(count);
        set.for_each(|(name, _)| _ = out.status(name));
    }
    count.min(1)
}

fn terms(node: &Node) -> &[Node] {
    if let Node::Sequence(nodes) = node { nodes } else { slice::from_ref(node) }
}

fn first_word(node: &Node) -> String {
    match node {
        Node::Token(token) if token.is_empty() => "empty-string".into(),
        Node::Token(word) | Node::Argument { name: word, .. } => word.to_ascii_lowercase(),
        Node::Sequence(nodes) | Node::Choice(nodes) => nodes.first().map(first_word).unwrap_or_default(),
        Node::Optional(node) | Node::Repeat(node) => first_word(node),
    }
}

/// What Redis says of an argument with flags and a token, and the notation says with brackets and a sequence.
#[derive(Clone, Copy, Default)]
struct Modifiers<'a> {
    token: &'a str,
    optional: bool,
    multiple: bool,
    /// The token is repeated too.
    multiple_token: bool,
}

struct Arguments<'a> {
    out: &'a mut Reply,
    /// How many keys have been written. Each takes the next of the row's `runs` of keys, or else the last.
    keys: usize,
    runs: usize,
}

impl Arguments<'_> {
    fn list(&mut self, mut nodes: &[Node], alternatives: bool) -> usize {
        self.out.str("arguments");
        let (mark, mut count) = (self.out.mark(), 0);
        while !nodes.is_empty() {
            let (own, rest) = nodes.split_at(if !alternatives && Self::is_introduced(nodes) { 2 } else { 1 });
            self.write(own, Modifiers::default());
            (nodes, count) = (rest, count + 1);
        }
        self.out.head(mark, |out| out.array(count));
        1
    }

    /// Whether these begin with a token that belongs to the argument after it.
    fn is_introduced(nodes: &[Node]) -> bool {
        match nodes {
            [Node::Token(_), Node::Argument { .. } | Node::Choice(_), ..] => true,
            [Node::Token(_), Node::Repeat(node), ..] => !node.starts_with_token(),
            _ => false,
        }
    }

    /// Writes `nodes` as one argument.
    fn write(&mut self, nodes: &[Node], with: Modifiers<'_>) {
        let bare = with.token.is_empty();
        let (kind, token) = match nodes {
            [Node::Optional(node)] if bare => return self.write(terms(node), Modifiers { optional: true, ..with }),
            [Node::Repeat(node)] => return self.write(terms(node), Modifiers { multiple: true, ..with }),
            [Node::Sequence(nodes)] => return self.write(nodes, with),
            [Node::Token(token), rest @ ..] if bare && Self::is_introduced(nodes) => {
                let with = Modifiers { token, multiple_token: with.multiple, ..with };
                return self.write(rest, with);
            }
            [Node::Token(token)] if bare => ("pure-token", if token.is_empty() { "\"\"" } else { token }),
            [Node::Argument { kind, .. }] => (Self::type_name(*kind), with.token),
            [Node::Choice(_)] => ("oneof", with.token),
            _ => ("block", with.token),
        };
        let (mark, word) = (self.out.mark(), nodes.first().map(first_word).unwrap_or_default());
        let is_group = matches!(kind, "oneof" | "block");
        let (name, shown) = if is_group { (&*format!("{word}-{kind}"), "") } else { (&*word, &*word) };
        let mut fields = texts(self.out, &[("name", name), ("type", kind), ("display_text", shown)]);
        if kind == "key" && self.runs > 0 {
            self.out.int_field("key_spec_index", self.keys.min(self.runs - 1) as i64);
            (self.keys, fields) = (self.keys + 1, fields + 1);
        }
        fields += texts(self.out, &[("token", token)]);
        let set = [("optional", with.optional), ("multiple", with.multiple), ("multiple_token", with.multiple_token)];
        fields += flags(self.out, "flags", &set);
        fields += match nodes {
            [Node::Choice(alternatives)] => self.list(alternatives, true),
            _ if is_group => self.list(nodes, false),
            _ => 0,
        };
        self.out.head(mark, |out| out.map(fields));
    }

    fn type_name(kind: Kind) -> &'static str {
        match kind {
            Kind::String => "string",
            Kind::Integer => "integer",
            Kind::Float => "double",
            Kind::Time => "unix-time",
            Kind::Key => "key",
            Kind::Pattern => "pattern",
        }
    }
}
