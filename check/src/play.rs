//! Plays the blocks that share a server, as someone would who follows the page.
//!
//! Pages seldom name their clients. When redis-cli is blocked or listening, a reader types the next command in
//! another terminal, and what then reaches the first is printed under the command that waited. So does this.

use crate::block::{Block, Step};
use crate::order::{self, Order};
use crate::page::Kind;
use crate::session::repeated;
use crate::{Arrivals, Finding, Report, Session, Severity, compare, diff, rewrite, word};
use glasskey_protocol::format::Escapes;
use glasskey_protocol::paste::is_among;
use glasskey_protocol::resp::Value;
use glasskey_protocol::transcript::{Action, CLOSED, Match, NO_REPLY, split_indices};
use std::collections::BTreeMap;

const BLOCKING: &str = "blpop brpop brpoplpush blmove blmpop bzpopmin bzpopmax bzmpop xread xreadgroup wait waitaof";
/// redis-cli answers the first two itself. The others turn the connection into a replica's, or end the engine.
const NOT_SENT: &str = "help clear sync psync debug|segfault debug|panic";

#[derive(Default)]
struct Terminal<'a> {
    /// The database that its last prompt showed.
    db: u32,
    /// For the commands of an open transaction.
    queued: Vec<Order>,
    is_blocked: bool,
    is_listening: bool,
    /// A step that shows more than has come so far.
    unfinished: Option<Turn<'a>>,
    unread: Arrivals,
}

struct Turn<'a> {
    block: &'a Block<'a>,
    step: &'a Step<'a>,
    order: Order,
    arrivals: Arrivals,
}

struct Player<'a> {
    page: &'a str,
    session: Session,
    /// To the session, a terminal's name is its index.
    terminals: Vec<Terminal<'a>>,
    clients: BTreeMap<&'a str, usize>,
    report: &'a mut Report,
}

pub fn play<'a>(page: &'a str, blocks: &[&'a Block<'a>], session: Session, report: &'a mut Report) {
    let mut player = Player { page, session, terminals: Vec::new(), clients: BTreeMap::new(), report };
    for block in blocks {
        if block.source.reconnects {
            player.clients.clear();
        }
        _ = block.steps.iter().enumerate().all(|(at, step)| player.take(block, step, at == 0));
    }
    (0..player.terminals.len()).for_each(|terminal| player.finish(terminal));
}

impl<'a> Player<'a> {
    /// Whether the rest of the block can be checked.
    fn take(&mut self, block: &'a Block<'a>, step: &'a Step<'a>, is_first: bool) -> bool {
        self.session.wait(step.wait);
        let (name, is_shown) = (word(step.args(), 0), !step.reply.is_empty());
        if is_among(&name, NOT_SENT) || is_among(&format!("{name}|{}", word(step.args(), 1)), NOT_SENT) {
            return true;
        }
        match step.action {
            Action::Wait(_) => self.session.perform("", &step.action),
            Action::Receive => self.receive(block, step),
            Action::Close => self.leave(&step.client),
            _ if name == "exit" || name == "quit" && !is_shown => self.leave(&step.client),
            _ => return self.run(block, step, is_first),
        }
        true
    }

    fn leave(&mut self, client: &str) {
        if let Some(terminal) = self.clients.remove(client) {
            self.collect(terminal);
            self.session.close(&terminal.to_string());
        }
    }

    fn collect(&mut self, terminal: usize) -> &mut Terminal<'a> {
        let (arrivals, terminal) = (self.session.receive(&terminal.to_string()), &mut self.terminals[terminal]);
        terminal.is_blocked &= arrivals.is_empty();
        terminal.unread.append(arrivals);
        terminal
    }

    fn receive(&mut self, block: &'a Block<'a>, step: &'a Step<'a>) {
        let Some(&terminal) = self.clients.get(&*step.client) else {
            let message = format!("{}\nthis client has sent no command", step.line.text.trim());
            return self.report.add(step.line.number, Severity::Error, message);
        };
        if let Some(turn) = self.terminals[terminal].unfinished.take() {
            self.judge(turn);
        }
        if step.reply.first().is_some_and(|line| line.text.trim() != NO_REPLY) {
            self.time_out(terminal);
        }
        let arrivals = std::mem::take(&mut self.collect(terminal).unread);
        self.judge(Turn { block, step, order: Order::Fixed, arrivals });
    }

    fn time_out(&mut self, terminal: usize) {
        if self.collect(terminal).is_blocked {
            let arrivals = self.session.time_out(&terminal.to_string());
            self.terminals[terminal].is_blocked = arrivals.is_empty();
            self.terminals[terminal].unread.append(arrivals);
        }
    }

    /// Judges the step that the terminal waited at, with as much of what has come since as the page shows.
    fn finish(&mut self, terminal: usize) {
        let Some(mut turn) = self.terminals[terminal].unfinished.take() else { return };
        self.time_out(terminal);
        let mut lines = if turn.arrivals.is_empty() { 0 } else { turn.arrivals.print(&[], Escapes::Ascii).len() };
        for value in std::mem::take(&mut self.terminals[terminal].unread).values {
            if lines < turn.step.reply.len() {
                let later = Arrivals { values: vec![value], closed: false };
                lines += later.print(&[], Escapes::Ascii).len();
                turn.arrivals.append(later);
            }
        }
        self.judge(turn);
    }

    /// The terminal that a command is typed in.
    fn terminal_for(&mut self, step: &'a Step<'a>, is_first: bool) -> usize {
        if let Some(&terminal) = self.clients.get(&*step.client).filter(|_| step.launch.is_none()) {
            let (name, is_named) = (word(step.args(), 0), !step.client.is_empty());
            if is_named {
                self.time_out(terminal);
            }
            let shows_error = step.reply.first().is_some_and(|line| line.text.trim().starts_with("(error)"));
            let suits_listener = name.ends_with("subscribe") || name == "ping" || shows_error;
            let stays = is_named || step.says_subscribed || name.ends_with("unsubscribe") || name == "reset";
            let Terminal { is_blocked, is_listening, .. } = *self.collect(terminal);
            if !is_blocked && (!is_listening || stays || suits_listener && !is_first) {
                self.finish(terminal);
                self.terminals[terminal].unread = Arrivals::default();
                return terminal;
            }
        }
        let terminal = self.terminals.len();
        self.terminals.push(Terminal::default());
        self.clients.insert(&step.client, terminal);
        if step.launch == Some(3) {
            self.send_unseen(terminal, &["HELLO", "3"]);
        }
        terminal
    }

    fn send_unseen(&mut self, terminal: usize, args: &[impl AsRef<[u8]>]) {
        self.session.send(&terminal.to_string(), args);
        self.session.receive(&terminal.to_string());
    }

    fn run(&mut self, block: &'a Block<'a>, step: &'a Step<'a>, is_first: bool) -> bool {
        let index = self.terminal_for(step, is_first);
        if let Some(db) = step.db.filter(|&db| db != std::mem::replace(&mut self.terminals[index].db, db)) {
            self.send_unseen(index, &["SELECT", &db.to_string()]);
        }
        let (connection, args) = (index.to_string(), repeated(step.args()).map_or(step.args(), |(_, rest)| rest));
        match &step.action {
            Action::Command(words) => self.session.enter(&connection, words),
            action => self.session.perform(&connection, action),
        }
        let (name, shown) = (word(args, 0), step.reply.first().map(|line| line.text.trim()));
        let (mut arrivals, may_block) = (self.session.receive(&connection), is_among(&name, BLOCKING));
        if let ("debug", "sleep", Ok(seconds)) = (&*name, &*word(args, 1), word(args, 2).parse::<f64>()) {
            self.session.wait((seconds * 1000.0) as u32);
        }
        let shows_timeout = shown.map_or(block.is_list, |line| line.starts_with("(nil)") || name.starts_with("wait"));
        if arrivals.is_empty() && (shows_timeout || !may_block && shown != Some(NO_REPLY)) {
            arrivals = self.session.time_out(&connection);
        }
        if let Some(Value::Error(error)) = arrivals.values.first()
            && let Some((_, note)) = String::from_utf8_lossy(error).split_once("(this command belongs to ")
        {
            let owner = note.trim_end_matches(')');
            let message = format!("{}\nthe block is not checked from here: this needs {owner}", step.line.text.trim());
            self.report.add(step.line.number, Severity::Warning, message);
            return false;
        }
        if arrivals.closed {
            self.clients.remove(&*step.client);
        }
        let terminal = &mut self.terminals[index];
        terminal.is_blocked = may_block && arrivals.is_empty();
        let order = terminal.follow(&name, args, &arrivals);
        let turn = Turn { block, step, order, arrivals };
        let shows_more = || turn.arrivals.print(args, Escapes::Ascii).len() < step.reply.len();
        if terminal.is_blocked && shown.is_some_and(|line| line != NO_REPLY) || terminal.is_listening && shows_more() {
            terminal.unfinished = Some(turn);
        } else {
            self.judge(turn);
        }
        if step.is_interrupted && self.terminals[index].unfinished.is_none() {
            self.leave(&step.client);
        }
        true
    }

    fn judge(&mut self, Turn { block, step, order, mut arrivals }: Turn) {
        let (typed, shown) = (step.line.text.trim(), rewrite::shown(step).1);
        let Some(first) = step.reply.first() else {
            if let Some(Value::Error(error)) = arrivals.values.first() {
                let severity = if block.source.kind == Kind::Setup { Severity::Error } else { Severity::Warning };
                let message =
                    format!("{typed}\nfails, and the page does not say so: {}", String::from_utf8_lossy(error));
                self.report.add(step.line.number, severity, message);
            }
            return;
        };
        self.report.replies += 1;
        arrivals.closed &= arrivals.values.is_empty() || shown.contains(&CLOSED);
        let is_escaped = shown.iter().any(|line| line.contains("\\x"));
        let printed = arrivals.print(step.args(), if is_escaped { Escapes::Ascii } else { Escapes::Readable });
        if compare::accepts(step.matching, &order, &shown, &printed.iter().map(|line| &line[..]).collect::<Vec<_>>()) {
            return;
        }
        let mut message = format!("{typed}\n{}", diff(&shown, &rewrite::mended(&shown, &printed)));
        if step.matching == Match::Exact && order::varies(step.args()) {
            let name = word(step.args(), 0).to_uppercase();
            message += &format!("If it varies from run to run, put <!-- glasskey: varies {name} --> before the block.");
        }
        // A slip in the command is likelier than a page that means to show its error.
        let is_error = |line: &str| split_indices(line).1.trim_start().starts_with("(error)");
        let newly_fails = printed.iter().any(|line| is_error(line)) && !shown.iter().any(|line| is_error(line));
        if newly_fails {
            message +=
                "The command fails. If it is meant to, write (error) as its reply, and --update will fill that in.";
        }
        let edits = if newly_fails { Vec::new() } else { rewrite::edits(self.page, block, step, &printed) };
        let finding =
            Finding { line: first.number, severity: Severity::Wrong, message, can_be_mended: !edits.is_empty() };
        self.report.findings.push(finding);
        self.report.edits.extend(edits);
    }
}

impl Terminal<'_> {
    /// Notes what a command did to the connection, and returns the order of its reply.
    fn follow(&mut self, name: &str, args: &[Vec<u8>], arrivals: &Arrivals) -> Order {
        match (name, arrivals.values.last()) {
            (_, Some(Value::Status(status))) if status == b"QUEUED" => self.queued.push(order::of(args)),
            ("exec", _) => return Order::Each(std::mem::take(&mut self.queued)),
            ("multi", Some(Value::Status(_))) => self.queued.clear(),
            ("monitor" | "reset", Some(Value::Status(_))) => self.is_listening = name == "monitor",
            (_, Some(reply))
                if let ([_, _, Value::Integer(count)], true) = (reply.items(), name.ends_with("subscribe")) =>
            {
                self.is_listening = *count > 0;
            }
            _ => {}
        }
        order::of(args)
    }
}
