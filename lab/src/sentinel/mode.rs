//! Which commands a sentinel has: a few of the engine's, three that it answers differently, and SENTINEL.

use super::State;
use super::commands::{Handler, SENTINEL, SUBCOMMANDS};
use super::hello::CHANNEL;
use glasskey_engine::commands::prelude::{Args, Command, Ctx, Error, Outcome, Reply, Result};
use glasskey_engine::mode::{Mode, command_doc};
use glasskey_engine::{commands, table};
use glasskey_protocol::view::CommandDoc;
use std::cell::RefCell;
use std::rc::Rc;

const KEPT: &str =
    "acl auth client command hello info ping psubscribe publish punsubscribe role shutdown subscribe unsubscribe";
/// Those of the engine's that INFO has.
const SECTIONS: [&str; 4] = ["Server", "Clients", "Stats", "CPU"];

pub struct SentinelMode(pub Rc<RefCell<State>>);

fn is_kept(name: &[u8]) -> bool {
    KEPT.split(' ').any(|kept| name.eq_ignore_ascii_case(kept.as_bytes()))
}

impl Mode for SentinelMode {
    fn name(&self) -> &'static str {
        "sentinel"
    }

    fn answer(&self, cx: &mut Ctx, words: &Args<'_>, out: &mut Reply) -> bool {
        let mark = out.mark();
        let Some(outcome) = self.run(cx, words, out).transpose() else { return false };
        if let Err(error) = outcome {
            out.rewind(mark);
            out.error(&error);
        }
        true
    }

    fn document(&self, docs: &mut Vec<CommandDoc>) {
        docs.retain(|doc| doc.name.split('|').next().is_some_and(|name| is_kept(name.as_bytes())));
        let own = [&SENTINEL].into_iter().chain(SUBCOMMANDS.iter().map(|(row, _)| row));
        docs.extend(own.map(|row| command_doc(row, "sentinel")));
    }
}

impl SentinelMode {
    /// None leaves the command to the engine.
    fn run(&self, cx: &mut Ctx, words: &Args<'_>, out: &mut Reply) -> Result<Option<()>> {
        let (name, mut args, state) = (words.get(0).unwrap_or_default(), words.clone(), &mut *self.0.borrow_mut());
        state.mind.now = cx.now;
        args.split(1);
        let handler: Handler = match &*name.to_ascii_lowercase() {
            b"sentinel" => {
                let (row, handler) = subcommand(&mut args)?;
                admit(cx, row, words)?;
                return handler(state, args, out).map(|_| Some(()));
            }
            b"info" => {
                admit(cx, table::resolve(words)?, words)?;
                out.verbatim(info(cx, state, args).as_bytes());
                return Ok(Some(()));
            }
            b"role" => role,
            b"publish" => publish,
            _ if is_kept(name) => return Ok(None),
            _ => return Err(table::unknown_command(words.clone())),
        };
        admit(cx, table::resolve(words)?, words)?;
        handler(state, args, out).map(|_| Some(()))
    }
}

fn subcommand(args: &mut Args<'_>) -> Result<&'static (Command, Handler)> {
    let name = args.next().ok_or_else(|| Error::arity(SENTINEL.name))?;
    let found = SUBCOMMANDS.iter().find(|(row, _)| name.eq_ignore_ascii_case(row.own_name().as_bytes()));
    found.ok_or_else(|| table::try_help("unknown subcommand", name, SENTINEL.name))
}

/// The ACL knows only the engine's table, so whoever may use ROLE, which has the same categories, may use SENTINEL.
fn admit(cx: &mut Ctx, row: &Command, words: &Args<'_>) -> Result<()> {
    if !row.accepts(words.len()) {
        return Err(Error::arity(row.name));
    }
    if let Some(known) = table::find(row.name.as_bytes()).or(table::find(b"role")) {
        cx.authorize_in(None, known, words)?;
    }
    let client = cx.client();
    if client.subscriptions.any() && !client.resp3() { Err(Error::while_subscribed(row.name)) } else { Ok(()) }
}

fn role(state: &mut State, _: Args, out: &mut Reply) -> Outcome {
    out.array(2);
    out.str("sentinel");
    Ok(out.strs(Reply::array, &state.groups.iter().map(|group| &*group.name).collect::<Vec<_>>()))
}

fn publish(state: &mut State, mut args: Args, out: &mut Reply) -> Outcome {
    if args.word()? != CHANNEL.as_bytes() {
        return Err(Error::new("ERR Only HELLO messages are accepted by Sentinel instances."));
    }
    state.take_hello(args.word()?);
    Ok(out.int(1))
}

fn info(cx: &Ctx, state: &State, args: Args) -> String {
    let asked = |name: &str| args.clone().any(|word| word.eq_ignore_ascii_case(name.as_bytes()));
    let is_whole = args.is_empty() || ["default", "all", "everything"].into_iter().any(asked);
    let mut report = commands::info::report(cx, &|title| SECTIONS.contains(&title) && (is_whole || asked(title)));
    if is_whole || asked("sentinel") {
        report += if report.is_empty() { "" } else { "\r\n" };
        report += &state.section();
    }
    report
}
