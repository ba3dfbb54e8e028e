//! Builds a case: a few dozen commands from the table's syntax, spread over several clients.

use super::scripted;
use super::subjects::{self, FAMILIES, Family, Subject, THRESHOLDS};
use super::words::Words;
use glasskey_engine::random::Random;
use glasskey_engine::table::flags;
use glasskey_protocol::hint::hint;
use glasskey_protocol::syntax::Node;

const COMMANDS_PER_CASE: usize = 60;
const MAIN: &str = "";
pub const LISTENER: &str = "events";

pub type Command = Vec<Vec<u8>>;

#[derive(Clone, Debug)]
pub enum Step {
    Send(&'static str, Command),
    /// Sets a TTL of a millisecond and outwaits it, leaving the next command to find out.
    Lapse(Command),
}

pub fn command(line: &str) -> Command {
    line.split(' ').map(Vec::from).collect()
}

pub fn case(seed: u64, pool: &[&'static Subject], events: &str) -> Vec<Step> {
    let mut builder = Builder { words: Words::new(Random::new(seed).fork()), steps: Vec::new() };
    // A case that dwells on one group gets its keys into states that a uniform mix would keep wiping out.
    let group = builder.words.pick(pool).row.group.name;
    let focus: Vec<_> = pool.iter().copied().filter(|subject| subject.row.group.name == group).collect();
    builder.set_up(events);
    for _ in 0..COMMANDS_PER_CASE {
        let from = if builder.words.chance(80) { &focus } else { pool };
        builder.scene(from);
    }
    builder.steps
}

struct Builder {
    words: Words,
    steps: Vec<Step>,
}

impl Builder {
    fn say(&mut self, client: &'static str, line: &str) {
        self.steps.push(Step::Send(client, command(line)));
    }

    fn set_up(&mut self, events: &str) {
        self.say(MAIN, &format!("CONFIG SET notify-keyspace-events {events}"));
        self.say(LISTENER, "PSUBSCRIBE __*");
        let lowered = *self.words.pick(&[0, 30, 70]);
        for (name, values) in THRESHOLDS {
            if self.words.chance(lowered) {
                let value = self.words.pick(values);
                self.say(MAIN, &format!("CONFIG SET {name} {value}"));
            }
        }
        for client in [MAIN, "ann", "sub"] {
            if self.words.chance(50) {
                self.say(client, "HELLO 3");
            }
        }
        self.say(scripted::RESP3_CLIENT, "HELLO 3");
        for family in FAMILIES {
            for key in family.keys {
                if self.words.chance(70) {
                    self.fill(family.fill, key);
                }
            }
        }
    }

    fn fill(&mut self, name: &str, key: &str) {
        let Some(subject) = subjects::subject(name) else { return };
        if name == "xadd" {
            return self.fill_stream(key);
        }
        self.words.distinct_members = self.words.chance(3);
        let size = if self.words.distinct_members {
            *self.words.pick(&[40, 127, 128, 511])
        } else {
            1 + self.words.random.below(7)
        };
        let mut leaves = Vec::new();
        self.expand(&subject.grammar, 0, Some(size), &mut leaves);
        let mut args = self.spell(subject, &leaves);
        args[1] = key.into();
        self.words.distinct_members = false;
        self.steps.push(Step::Send(MAIN, args));
    }

    /// Entries, and groups that are part of the way through them.
    fn fill_stream(&mut self, key: &str) {
        for index in 1..2 + self.words.random.below(9) {
            let (fields, value) = (self.words.pick(&["a", "a", "a", "b", "a 1 b"]), self.words.random.below(200));
            self.say(MAIN, &format!("XADD {key} {}-* {fields} {value}", 1 + index / 4 + index / 8));
        }
        if self.words.chance(15) {
            self.say(MAIN, &format!("XADD {key} {}000-* a 1", super::words::FUTURE_SECONDS));
        }
        for (group, percent) in [("g", 90), ("h", 40)] {
            if self.words.chance(percent) {
                let count = self.words.random.below(7);
                self.say(MAIN, &format!("XGROUP CREATE {key} {group} 0"));
                self.say(MAIN, &format!("XREADGROUP GROUP {group} ann COUNT {count} STREAMS {key} >"));
            }
        }
    }

    /// One command, or a few that belong together.
    fn scene(&mut self, pool: &[&'static Subject]) {
        let subject = *self.words.pick(pool);
        let key = self.words.key(subject);
        match self.words.random.below(100) {
            ..10 => self.fill(Family::of(key).fill, key),
            10..14 => {
                self.say(MAIN, "MULTI");
                for _ in 0..=self.words.random.below(4) {
                    let subject = *self.words.pick(pool);
                    let args = self.call(subject);
                    self.steps.push(Step::Send(MAIN, args));
                }
                self.say(MAIN, "EXEC");
            }
            14..17 => self.say(MAIN, &format!("EXPIREAT {key} {}", super::words::FUTURE_SECONDS + 1)),
            roll => {
                let args = self.call(subject);
                let named: Vec<_> = subjects::keys_in(&args).collect();
                let key = if named.is_empty() { key } else { self.words.pick(&named) };
                let client = self.client_for(subject);
                // A client's own change breaks its WATCH too, and that takes no extra round trips.
                let watcher = if client == MAIN && self.words.chance(80) { MAIN } else { "watcher" };
                let watched = self.words.chance(30);
                if watched {
                    self.say(watcher, &format!("WATCH {key}"));
                }
                if roll < 20 && subject.row.group.name == "hash" {
                    let fields = [self.words.pick(&args).clone(), self.words.member().into()];
                    self.steps
                        .push(Step::Lapse([command(&format!("HPEXPIRE {key} 1 FIELDS 2")), fields.into()].concat()));
                } else if (20..23).contains(&roll) {
                    self.steps.push(Step::Lapse(command(&format!("PEXPIRE {key} 1"))));
                }
                self.steps.push(Step::Send(client, args));
                if watched {
                    self.say(watcher, "MULTI");
                    self.say(watcher, "EXEC");
                }
            }
        }
    }

    fn client_for(&mut self, subject: &Subject) -> &'static str {
        let in_script = !subject.row.is(flags::NOSCRIPT) && self.words.chance(15);
        match subject.row.name {
            _ if in_script => self.words.pick(scripted::CLIENTS).0,
            _ if subject.row.is(flags::BLOCKING) => self.words.pick::<&str>(&["ann", "ann", "bob", "cy"]),
            name if name.ends_with("subscribe") => self.words.pick::<&str>(&["sub", "sub", "sub2"]),
            _ if subject.row.group.name == "transactions" => "sub2",
            _ => self.words.pick::<&str>(&[[MAIN; 29].as_slice(), &["sub"]].concat()),
        }
    }

    fn call(&mut self, subject: &Subject) -> Command {
        let mut leaves = Vec::new();
        let optional_percent = *self.words.pick(&[15, 40, 70]);
        self.expand(&subject.grammar, optional_percent, None, &mut leaves);
        let mut args = self.spell(subject, &leaves);
        // Two faults at once show which error wins.
        for _ in 0..*self.words.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2]) {
            self.damage(&mut args, subject.row.depth);
        }
        defuse(subject, &mut args);
        args
    }

    /// Chooses a path through the grammar. A count such as `numkeys` comes out as a token of the right number.
    fn expand(&mut self, node: &Node, optional_percent: usize, times: Option<usize>, out: &mut Vec<Node>) {
        match node {
            Node::Token(_) | Node::Argument { .. } => out.push(node.clone()),
            Node::Choice(nodes) => {
                let chosen = self.words.pick(nodes);
                self.expand(chosen, optional_percent, times, out);
            }
            Node::Optional(inner) => {
                // An option given twice is either a repetition or a conflict.
                let twice = inner.starts_with_token() && self.words.chance(8);
                for _ in 0..usize::from(self.words.chance(optional_percent)) << usize::from(twice) {
                    self.expand(inner, optional_percent, times, out);
                }
            }
            Node::Repeat(inner) => {
                for _ in 0..times.unwrap_or_else(|| self.repetitions()) {
                    self.expand(inner, optional_percent, None, out);
                }
            }
            Node::Sequence(nodes) => {
                let mut times = times;
                for node in self.shuffle_options(nodes) {
                    if matches!(node, Node::Token(token) if token == "STREAMS") {
                        times = Some(self.repetitions().min(2));
                    }
                    if node.is_count() && self.words.chance(93) {
                        let count = *times.insert(self.repetitions());
                        out.push(Node::Token(count.to_string()));
                    } else {
                        self.expand(node, optional_percent, times, out);
                    }
                }
            }
        }
    }

    fn repetitions(&mut self) -> usize {
        *self.words.pick(&[1, 1, 1, 2, 2, 2, 3, 3, 5])
    }

    fn shuffle_options<'a>(&mut self, nodes: &'a [Node]) -> Vec<&'a Node> {
        let is_option = |node: &Node| matches!(node, Node::Optional(_)) && node.starts_with_token();
        let mut order: Vec<_> = nodes.iter().collect();
        for run in order.chunk_by_mut(|a, b| is_option(a) && is_option(b)) {
            for at in 1..run.len() {
                run.swap(at, self.words.random.below(at + 1));
            }
        }
        order
    }

    fn spell(&mut self, subject: &Subject, leaves: &[Node]) -> Command {
        let tokens: Vec<&str> = leaves
            .iter()
            .filter_map(|leaf| if let Node::Token(token) = leaf { Some(&token[..]) } else { None })
            .collect();
        let name = command(&subject.row.name.to_uppercase().replace('|', " "));
        let lower_case = self.words.chance(10);
        let words = leaves.iter().map(|leaf| match leaf {
            Node::Argument { name, kind } => self.words.argument(subject, &tokens, name, *kind),
            token if lower_case => token.to_string().to_lowercase().into(),
            token => token.to_string().into(),
        });
        name.into_iter().chain(words).collect()
    }

    /// The first `fixed` words name the command and stay, so that damage cannot reach one that must not be sent.
    fn damage(&mut self, args: &mut Command, fixed: usize) {
        let Some(last) = args.len().checked_sub(1).filter(|&last| last >= fixed) else {
            return args.push(self.words.junk().into());
        };
        let [at, other] = [(); 2].map(|()| fixed + self.words.random.below(last + 1 - fixed));
        match self.words.random.below(7) {
            0 => drop(args.remove(at)),
            1 => args.truncate(at),
            2 => args.swap(at, other),
            3 => args.insert(at, args[other].clone()),
            4 => args.push(self.words.junk().into()),
            5 => args[at..].rotate_left(1 + usize::from(at < last)),
            _ => args[at] = self.words.junk().into(),
        }
    }
}

/// Replaces the numbers that would race the clock, or make the real server allocate or print without end.
pub fn defuse(subject: &Subject, args: &mut Command) {
    let name = subject.row.name;
    // Redis forgets a message with an old ID within a second.
    if let ("xidmprecord", [_, _, _, _, id]) = (name, &mut args[..])
        && id.iter().any(u8::is_ascii_digit)
        && !id.starts_with(super::words::FUTURE_SECONDS.to_string().as_bytes())
    {
        *id = "4102444800000".into();
    }
    for at in subject.row.depth..args.len() {
        let text = String::from_utf8_lossy(&args[at]);
        let Ok(number) = text.trim_start_matches('#').parse::<f64>() else { continue };
        let replacement = match name {
            "setrange" | "setbit" | "bitfield" if (20_000.0..4_294_967_296.0).contains(&number) => "1000",
            _ if name.contains("rand") && number < -1000.0 && text != i64::MIN.to_string() => "-30",
            _ if subject.row.is(flags::BLOCKING) && number.abs() < 1.0 && number != 0.0 => "900",
            _ if (1.0..100_000.0).contains(&number) && is_duration(subject, args, at) => "100000",
            _ => continue,
        };
        args[at] = replacement.into();
    }
}

fn is_duration(subject: &Subject, args: &Command, at: usize) -> bool {
    const DURATIONS: &[&str] = &["seconds", "milliseconds", "ttl", "min-idle-time", "ms"];
    let is_named = |node: &&Node| matches!(node, Node::Argument { name, .. } if DURATIONS.contains(&&name[..]));
    // Redis takes a repeated EX, which the grammar does not.
    ["EX", "PX", "BLOCK", "CLAIM", "IDLE"].iter().any(|token| args[at - 1].eq_ignore_ascii_case(token.as_bytes()))
        || hint(&subject.grammar, &args[subject.row.depth..at]).next.iter().any(is_named)
}
