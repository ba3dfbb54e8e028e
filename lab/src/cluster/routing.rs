//! Whether a command's keys are this node's to serve, and if not where to send the client.

use super::message::Body;
use super::{Name, State, commands, forbidden, slot};
use glasskey_engine::clients::pubsub::Topic;
use glasskey_engine::commands::prelude::*;
use glasskey_engine::mode::Mode;
use glasskey_engine::script::flags::{ALLOW_CROSS_SLOT, NO_WRITES, UNDECLARED};
use glasskey_engine::table::Row;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy)]
enum Refusal {
    CrossSlot,
    Unserved,
    Down,
    ReadsOnly,
    /// The slot is moving, and only some of the keys are here.
    TryAgain,
    Moved(u16, Name),
    Ask(u16, Name),
}

/// A command, or a whole transaction.
#[derive(Default)]
struct Demand<'a> {
    keys: Vec<&'a [u8]>,
    writes: bool,
    /// Its keys are shard channels, which are never missing and which a replica serves too.
    is_channels: bool,
    is_migrate: bool,
    is_asking: bool,
}

impl<'a> Demand<'a> {
    fn of(cx: &Ctx, row: &Row, words: &Args<'a>) -> Self {
        let is_channels = matches!(row.name, "ssubscribe" | "spublish");
        let keys = match row.name {
            "ssubscribe" => words.clone().skip(1).collect(),
            "spublish" => words.get(1).into_iter().collect(),
            _ => row.find_keys(words.clone()).into_iter().map(|(key, _)| key).collect(),
        };
        let may_write = |flags| flags & (UNDECLARED | NO_WRITES) == 0;
        let writes = row.is(WRITE) || cx.script_flags(row, words).is_some_and(may_write);
        Self { keys, writes, is_channels, is_migrate: row.name == "migrate", is_asking: row.is(ASKING) }
    }

    fn of_transaction(cx: &'a Ctx) -> Self {
        let mut whole = Self::default();
        for (row, request) in cx.queued().unwrap_or_default() {
            let part = Self::of(cx, row, &request.args());
            whole.keys.extend(part.keys);
            whole.writes |= part.writes;
        }
        whole
    }
}

impl State {
    /// The one slot of the keys, if there are any.
    fn route(&self, cx: &Ctx, demand: &Demand<'_>) -> Result<Option<u16>, Refusal> {
        let Some((&first, rest)) = demand.keys.split_first() else { return Ok(None) };
        let own = slot(first);
        if rest.iter().any(|key| slot(key) != own) {
            return Err(Refusal::CrossSlot);
        }
        let owner = self.owners.get(own).ok_or(Refusal::Unserved)?;
        if !self.is_ok() {
            let leave = if demand.is_channels {
                "cluster-allow-pubsubshard-when-down"
            } else {
                "cluster-allow-reads-when-down"
            };
            if cx.settings.number(leave) == 0 {
                return Err(Refusal::Down);
            } else if demand.writes {
                return Err(Refusal::ReadsOnly);
            }
        }
        let client = cx.clients.current();
        let target = self.migrating.get(&own).filter(|_| owner == self.myself);
        let is_arriving = target.is_none() && self.importing.contains_key(&own);
        let missing = || demand.keys.iter().filter(|key| !demand.is_channels && cx.peek(key).is_none()).count();
        match target {
            _ if demand.is_migrate && (target.is_some() || is_arriving) => {}
            Some(&target) if missing() == demand.keys.len() => return Err(Refusal::Ask(own, target)),
            Some(_) if missing() > 0 => return Err(Refusal::TryAgain),
            None if is_arriving && (client.asking > 0 || demand.is_asking) => {
                if rest.iter().any(|&key| key != first) && missing() > 0 {
                    return Err(Refusal::TryAgain);
                }
            }
            _ if owner == self.myself => {}
            _ if (client.reads_replica || demand.is_channels) && !demand.writes && self.me().primary == Some(owner) => {
            }
            _ => return Err(Refusal::Moved(own, owner)),
        }
        Ok(Some(own))
    }

    fn explain(&self, refusal: Refusal) -> Error {
        match refusal {
            Refusal::CrossSlot => Error::new("CROSSSLOT Keys in request don't hash to the same slot"),
            Refusal::Unserved => Error::new("CLUSTERDOWN Hash slot not served"),
            Refusal::Down => Error::new("CLUSTERDOWN The cluster is down"),
            Refusal::ReadsOnly => Error::new("CLUSTERDOWN The cluster is down and only accepts read commands"),
            Refusal::TryAgain => Error::new("TRYAGAIN Multiple keys request during rehashing of slot"),
            Refusal::Moved(slot, to) => format!("MOVED {slot} {}", self.members[&to].address()).into(),
            Refusal::Ask(slot, to) => format!("ASK {slot} {}", self.members[&to].address()).into(),
        }
    }

    /// Whether a slot is its own or its primary's.
    pub(super) fn covers(&self, slot: u16) -> bool {
        self.owners.get(slot) == Some(self.head_of(self.myself))
    }

    /// Keys of any other slot stay in memory, but no command lists them.
    pub(super) fn shows(&self, slot: u16) -> bool {
        self.covers(slot) || self.importing.contains_key(&slot)
    }

    /// Ends the waits and the shard subscriptions that can no longer be served here.
    pub(super) fn turn_away_waiters(&self, cx: &mut Ctx) {
        for (client, key) in cx.blocked_on_keys() {
            let slot = slot(&key);
            let refusal = match self.owners.get(slot) {
                _ if !self.is_ok() => Refusal::Down,
                _ if self.shows(slot) => continue,
                Some(owner) => Refusal::Moved(slot, owner),
                None => Refusal::Unserved,
            };
            cx.give_up(client, Some(self.explain(refusal)));
        }
        let channels = cx.pubsub.roster(Topic::Shard).iter().map(|(channel, _)| channel);
        let gone: Vec<_> = channels.filter(|channel| !self.shows(slot(channel))).map(<[u8]>::to_vec).collect();
        gone.iter().for_each(|channel| cx.close_shard_channel(channel));
    }
}

fn explain_to_script(refusal: Refusal, command: &str) -> Error {
    let attempt = match refusal {
        Refusal::CrossSlot => {
            return format!(
                "ERR Command '{command}' in script attempted to access keys that don't hash to the same slot"
            )
            .into();
        }
        Refusal::TryAgain => {
            let cause = "undeclared keys were accessed during rehashing of the slot";
            return format!("ERR Unable to execute command '{command}' in script because {cause}").into();
        }
        Refusal::Unserved => "access a slot not served",
        Refusal::Down => "execute a command while the cluster is down",
        Refusal::ReadsOnly => "execute a write command while the cluster is down and readonly",
        Refusal::Moved(..) | Refusal::Ask(..) => "access a non local key in a cluster node",
    };
    format!("ERR Script attempted to {attempt}").into()
}

pub struct Router {
    state: Rc<RefCell<State>>,
    /// Of the command under way, to which a script is held.
    slot: Cell<Option<u16>>,
}

impl Router {
    pub fn new(state: Rc<RefCell<State>>) -> Self {
        Self { state, slot: Cell::new(None) }
    }

    fn direct(&self, cx: &Ctx, demand: &Demand<'_>) -> Result<()> {
        let state = self.state.borrow();
        self.slot.set(state.route(cx, demand).map_err(|refusal| state.explain(refusal))?);
        Ok(())
    }
}

impl Mode for Router {
    fn name(&self) -> &'static str {
        "cluster"
    }

    /// A redirected EXEC gets the redirect itself, where any other refusal would be wrapped in EXECABORT.
    fn answer(&self, cx: &mut Ctx, words: &Args<'_>, out: &mut Reply) -> bool {
        if cx.queued().is_none() {
            cx.client().asking = cx.client().asking.saturating_sub(1);
        } else if words.len() == 1
            && words.clone().flag("exec")
            && let Err(error) = self.direct(cx, &Demand::of_transaction(cx))
        {
            cx.refuse_transaction(&error, out);
            return true;
        }
        false
    }

    fn admit(&self, cx: &mut Ctx, row: &'static Row, words: &Args<'_>) -> Result<()> {
        if row.name == "exec" { Ok(()) } else { self.direct(cx, &Demand::of(cx, row, words)) }
    }

    fn admit_in_script(&self, cx: &Ctx, row: &'static Row, words: &Args<'_>, flags: u32) -> Result<()> {
        // Redis allows these, but a script's writes cannot be replicated across a change of role.
        if matches!(row.name, "cluster|replicate" | "cluster|failover" | "cluster|setslot") {
            return Err(Error::new("ERR This Redis command is not allowed from script"));
        }
        let routed = self.state.borrow().route(cx, &Demand::of(cx, row, words));
        let slot = routed.map_err(|refusal| explain_to_script(refusal, row.name))?;
        if slot.is_some() && flags & (UNDECLARED | ALLOW_CROSS_SLOT) == 0 {
            self.slot.set(self.slot.get().or(slot));
            if self.slot.get() != slot {
                return Err(Error::new("ERR Script attempted to access keys that do not hash to the same slot"));
            }
        }
        Ok(())
    }

    fn vet(&self, words: Args<'_>) -> Result<()> {
        forbidden::vet(words)
    }

    fn serve(&self, cx: &mut Ctx, args: Args<'_>, out: &mut Reply) -> Option<Outcome> {
        let mut state = self.state.borrow_mut();
        state.refresh(cx, cx.now);
        let outcome = commands::serve(&mut state, cx, args, out);
        state.judge_cluster(cx);
        Some(outcome)
    }

    fn spread(&self, topic: Topic, channel: &[u8], message: &[u8]) -> bool {
        let (mut state, is_sharded) = (self.state.borrow_mut(), topic == Topic::Shard);
        let body = Body::Publish { is_sharded, channel: channel.into(), message: message.into() };
        if is_sharded {
            let mut shard = state.others();
            shard.retain(|name| state.members[name].shard == state.me().shard);
            shard.into_iter().for_each(|name| state.send(name, &body));
        } else {
            state.broadcast(&body);
        }
        true
    }

    fn hides(&self, key: &[u8]) -> bool {
        !self.state.borrow().shows(slot(key))
    }
}
