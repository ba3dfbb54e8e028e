//! Decides whether the reply on a page is the server's. Both are read back from their printed form into trees, so
//! that order can be ignored at one level and kept at the others.

use crate::order::Order;
use glasskey_protocol::paste::is_among;
use glasskey_protocol::transcript::{self, Match, split_indices};
use glasskey_protocol::words::{self, Escapes};

/// Deeper indices are compared as text.
const DEEPEST: usize = 100;
/// Matching elements with wildcards in any order takes quadratic time.
const MOST_SHUFFLED: usize = 1000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Leaf(String),
    /// The sign after each index, and the elements. A map's are its keys and values in turn.
    List(char, Vec<Node>),
    /// Runs of elements, sorted.
    Bag(char, Vec<Node>),
}

pub fn accepts(matching: Match, order: &Order, shown: &[&str], printed: &[&str]) -> bool {
    let is_error = |lines: &[&str]| lines.first().is_some_and(|line| line.trim_start().starts_with("(error)"));
    if matching == Match::Any {
        return !is_error(printed) || is_error(shown);
    }
    if shown.iter().any(|line| is_ellipsis(line)) {
        let values: Vec<_> = printed.iter().map(|line| spelled(split_indices(line).1)).collect();
        let is_there = |line: &&str| values.iter().any(|value| fits(&spelled(split_indices(line).1), value));
        return matching == Match::Varies && !is_error(printed)
            || shown.iter().filter(|line| !is_ellipsis(line)).all(is_there);
    }
    let [mut shown, mut printed] = [shown, printed].map(parse);
    if matching == Match::Varies {
        return shapes(&shown) == shapes(&printed);
    }
    for values in [&mut shown, &mut printed] {
        for (at, value) in values.iter_mut().enumerate() {
            let is_scan = matches!(value, Node::List(_, items) if matches!(items[..], [Node::Leaf(_), Node::List(..)]));
            match matching {
                Match::Unordered(run) => loosen(value, &if is_scan { Order::Scan(run) } else { Order::Runs(run) }),
                _ => loosen(value, if at == 0 { order } else { &Order::Fixed }),
            }
        }
    }
    all_alike(&shown, &printed)
}

fn is_ellipsis(line: &str) -> bool {
    matches!(split_indices(line).1.trim(), "..." | "…" | "......" | "[...]" | "(...)")
}

/// Whether a line can stay as it is when those around it are rewritten.
pub fn is_same_line(shown: &str, printed: &str) -> bool {
    let ((shown_at, shown), (printed_at, printed)) = (split_indices(shown), split_indices(printed));
    shown_at == printed_at && fits(&spelled(shown), &spelled(printed))
}

fn fits(shown: &str, printed: &str) -> bool {
    // Redis's own command reference puts a status in quotes: `"OK"`.
    let is_quoted_status = shown.strip_prefix('"').and_then(|shown| shown.strip_suffix('"')) == Some(printed)
        && printed.starts_with(char::is_alphabetic);
    shown == printed
        || is_quoted_status
        || (shown.contains("{*}") || shown.contains("..")) && transcript::fits(shown, printed)
}

/// The length of the quoted string that a text begins with.
fn quoted_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let length = text.strip_prefix('"')?.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    Some(length + 2)
}

/// The remark that a writer put after a value, with the space before it.
pub fn remark(value: &str) -> &str {
    let is_short = ["OK", "PONG", "QUEUED", "(integer)", "(nil)", "(empty", "(double)", "(true)", "(false)"];
    let from = match quoted_length(value) {
        Some(length) => length,
        None if is_short.iter().any(|start| value.starts_with(start)) => 0,
        // An error or a report can hold anything, so there a remark must stand well apart.
        None if let Some(gap) = value.find("  ") => gap,
        None => return "",
    };
    let starts_remark = |at: &usize| ["#", "//", "<-", "←", "-- "].iter().any(|sign| value[*at..].starts_with(sign));
    let spaces = value[from..].char_indices().filter(|(_, c)| c.is_whitespace());
    let start = spaces.map(|(at, space)| from + at + space.len_utf8()).find(starts_remark);
    start.map_or("", |start| &value[value[..start].trim_end().len()..])
}

/// A value in one spelling of the several that mean the same.
fn spelled(value: &str) -> String {
    let value = value.trim();
    let value = &value[..value.len() - remark(value).len()];
    if quoted_length(value) == Some(value.len())
        && let Ok([bytes]) = words::arguments(value.as_bytes()).as_deref()
    {
        return words::double_quoted(bytes, Escapes::Readable);
    }
    match &*value.split_whitespace().collect::<Vec<_>>().join(" ") {
        "(empty list or set)" => "(empty array)".into(),
        value => value.into(),
    }
}

/// A list that is still being read.
struct Open {
    sign: char,
    /// That of the sign.
    column: usize,
    count: usize,
    items: Vec<Node>,
}

#[derive(Default)]
struct Parser {
    open: Vec<Open>,
    values: Vec<Node>,
    /// The last line ended in `=>`.
    awaits_value: bool,
}

fn parse(lines: &[&str]) -> Vec<Node> {
    let mut parser = Parser::default();
    lines.iter().for_each(|line| parser.read(line));
    parser.close_to(0);
    parser.values
}

/// The number and the sign that a text begins with, and what follows them.
fn index(text: &str) -> Option<(usize, char, &str)> {
    let text = text.trim_start();
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let after =
        rest.strip_prefix([')', '~', '#']).filter(|after| after.chars().next().is_none_or(char::is_whitespace))?;
    Some((digits.parse().ok()?, rest.chars().next()?, after))
}

impl Parser {
    fn push(&mut self, node: Node) {
        self.open.last_mut().map_or(&mut self.values, |list| &mut list.items).push(node);
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(list) = self.open.pop()
        {
            self.push(Node::List(list.sign, list.items));
        }
    }

    fn read(&mut self, line: &str) {
        let (mut rest, mut is_inside) = (line, std::mem::take(&mut self.awaits_value));
        while let Some((number, sign, after)) = index(rest).filter(|_| !is_inside || self.open.len() < DEEPEST) {
            let column = line[..line.len() - after.len()].chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
            // Pages lose and gain indentation, so it only chooses among the lists that expect this number.
            let expecting = self
                .open
                .iter()
                .enumerate()
                .filter(|(_, list)| (list.count.checked_add(1), list.sign) == (Some(number), sign));
            match expecting.min_by_key(|(_, list)| list.column.abs_diff(column)).filter(|_| !is_inside) {
                Some((depth, _)) => {
                    self.close_to(depth + 1);
                    self.open[depth].count = number;
                }
                None => {
                    self.close_to(if is_inside { self.open.len() } else { 0 });
                    let misnumbered = (number != 1).then(|| Node::Leaf(number.to_string()));
                    self.open.push(Open { sign, column, count: number, items: Vec::from_iter(misnumbered) });
                }
            }
            (rest, is_inside) = (after.trim_start(), true);
            let key_end = quoted_length(rest).unwrap_or(0);
            if let Some(arrow) = rest[key_end..].find("=>").filter(|_| sign == '#') {
                self.push(Node::Leaf(spelled(&rest[..key_end + arrow])));
                rest = &rest[key_end + arrow + 2..];
                if rest.trim().is_empty() {
                    return self.awaits_value = true;
                }
            }
        }
        if !is_inside {
            self.close_to(0);
        }
        self.push(Node::Leaf(spelled(rest)));
    }
}

fn loosen(node: &mut Node, order: &Order) {
    let Node::List(sign, items) = node else { return };
    if *order == Order::Greeting {
        for pair in items.chunks_exact_mut(2) {
            if matches!(&pair[0], Node::Leaf(name) if is_among(name.trim_matches('"'), "server version id modules")) {
                pair[1] = Node::Leaf(String::new());
            }
        }
    }
    for (at, item) in items.iter_mut().enumerate() {
        match order {
            Order::Scan(run) if at == 1 => loosen(item, &Order::Runs(*run)),
            Order::Each(orders) => loosen(item, orders.get(at).unwrap_or(&Order::Fixed)),
            _ => loosen(item, &Order::Fixed),
        }
    }
    let run = match (*sign, order) {
        ('#', _) => 2,
        ('~', _) => 1,
        // RESP3 has already put each pair in a list.
        (_, Order::Runs(_)) if items.iter().all(|item| !matches!(item, Node::Leaf(_))) => 1,
        (_, Order::Runs(run)) => *run,
        _ => return,
    };
    let mut runs: Vec<_> = items.chunks(run).map(|run| Node::List(' ', run.to_vec())).collect();
    runs.sort();
    *node = Node::Bag(*sign, runs);
}

fn all_alike(shown: &[Node], printed: &[Node]) -> bool {
    shown.len() == printed.len() && shown.iter().zip(printed).all(|(shown, printed)| is_alike(shown, printed))
}

fn is_alike(shown: &Node, printed: &Node) -> bool {
    match (shown, printed) {
        (Node::Leaf(shown), Node::Leaf(printed)) => fits(shown, printed),
        (Node::List(a, shown), Node::List(b, printed)) => a == b && all_alike(shown, printed),
        (Node::Bag(a, shown), Node::Bag(b, printed)) if a == b && shown.len() == printed.len() => {
            all_alike(shown, printed) || shown.len() <= MOST_SHUFFLED && can_be_paired(shown, printed)
        }
        _ => false,
    }
}

/// Equal runs pair off first, so that a wildcard does not take another's partner.
fn can_be_paired(shown: &[Node], printed: &[Node]) -> bool {
    let mut left: Vec<_> = printed.iter().collect();
    let mut take = |is_partner: &dyn Fn(&Node) -> bool| {
        left.iter().position(|run| is_partner(run)).map(|at| left.remove(at)).is_some()
    };
    let loose: Vec<_> = shown.iter().filter(|&run| !take(&|other| other == run)).collect();
    loose.iter().all(|run| take(&|other| is_alike(run, other)))
}

/// Each value with only its type left. A report of any length counts as one value.
fn shapes(nodes: &[Node]) -> Vec<Node> {
    let shape = |node: &Node| match node {
        Node::Leaf(value) => Node::Leaf(transcript::type_label(value).into()),
        Node::List(sign, items) | Node::Bag(sign, items) => Node::List(*sign, shapes(items)),
    };
    let mut shapes: Vec<_> = nodes.iter().map(shape).collect();
    shapes.dedup_by(|a, b| a == b && *a == Node::Leaf(String::new()));
    shapes
}
