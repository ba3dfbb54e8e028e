//! The CLIENT subcommands that look at connections, or act on others.

use super::client::either;
use crate::clients::{Class, Client, ClientId};
use crate::commands::prelude::*;
use crate::number::parse_int;
use crate::table;

fn class(word: &[u8]) -> Result<Class> {
    match &*Keyword::new(word) {
        b"normal" => Ok(Class::Normal),
        b"slave" | b"replica" => Ok(Class::Replica),
        b"pubsub" => Ok(Class::PubSub),
        b"master" => Ok(Class::Primary),
        _ => Err(Error::join(&[b"ERR Unknown client type '", word, b"'"])),
    }
}

pub(super) fn find(cx: &Ctx, id: i64) -> Option<&Client> {
    cx.clients.get(ClientId::try_from(id).ok()?).filter(|client| !client.closing)
}

fn describe(cx: &Ctx, clients: &[&Client], args: &Args, out: &mut Reply) -> Outcome {
    let mut lines = Vec::new();
    // An id may be asked for any number of times.
    out.enforce_limit(true);
    for client in clients {
        let running = if client.id == cx.clients.current().id { args.whole() } else { Args::default() };
        lines.append(&mut client.describe(cx.now, running));
        lines.push(b'\n');
        out.room_for(lines.len() as u64)?;
    }
    Ok(out.verbatim(&lines))
}

pub fn info(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    describe(cx, &[cx.clients.current()], &args, out)
}

pub fn list(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let mut clients = Vec::new();
    if args.len() >= 2 && args.flag("id") {
        for word in args.clone() {
            clients.extend(find(cx, parse_int(word).ok_or(Error::new("ERR Invalid client ID"))?));
        }
    } else {
        let class = if args.len() == 2 && args.flag("type") { Some(class(args.word()?)?) } else { None };
        args.end()?;
        clients.extend(cx.clients.open().filter(|client| class.is_none_or(|class| class == client.class())));
    }
    describe(cx, &clients, &args, out)
}

#[derive(Default)]
struct Filter<'a> {
    id: Option<i64>,
    class: Option<Class>,
    user: Option<&'a [u8]>,
    address: Option<&'a [u8]>,
    local_address: Option<&'a [u8]>,
    min_age: i64,
    spared: Option<ClientId>,
}

impl<'a> Filter<'a> {
    fn parse(cx: &Ctx, mut args: Args<'a>) -> Result<Self> {
        let caller = cx.clients.current().id;
        let mut filter = Self { spared: Some(caller), ..Self::default() };
        while let Some(option) = args.keyword() {
            let word = args.word()?;
            match &*option {
                b"id" => {
                    let id = parse_int(word).filter(|&id| id > 0);
                    filter.id = Some(id.ok_or(Error::new("ERR client-id should be greater than 0"))?);
                }
                b"maxage" => {
                    filter.min_age =
                        parse_int(word).ok_or(Error::new("ERR maxage is not an integer or out of range"))?;
                    if filter.min_age <= 0 {
                        return Err(Error::new("ERR maxage should be greater than 0"));
                    }
                }
                b"type" => filter.class = Some(class(word)?),
                b"addr" => filter.address = Some(word),
                b"laddr" => filter.local_address = Some(word),
                b"user" if cx.acl.user(word).is_some() => filter.user = Some(word),
                b"user" => return Err(Error::join(&[b"ERR No such user '", word, b"'"])),
                b"skipme" => filter.spared = either(word, "yes", "no")?.then_some(caller),
                _ => return Err(Error::SYNTAX),
            }
        }
        Ok(filter)
    }

    fn matches(&self, client: &Client, now: i64) -> bool {
        self.spared != Some(client.id)
            && self.id.is_none_or(|id| id == client.id.into())
            && self.class.is_none_or(|class| class == client.class())
            && self.user.is_none_or(|user| user == client.login.user)
            && self.address.is_none_or(|address| address == client.address().as_bytes())
            && self.local_address.is_none_or(|address| address == client.local_address().as_bytes())
            && client.traffic.seconds(now).0 >= self.min_age
    }
}

pub fn kill(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (now, by_address) = (cx.now, args.len() == 1);
    let filter =
        if by_address { Filter { address: args.get(0), ..Filter::default() } } else { Filter::parse(cx, args)? };
    match cx.hang_up_all(&|client| filter.matches(client, now)) {
        0 if by_address => Err(Error::new("ERR No such client")),
        _ if by_address => Ok(out.ok()),
        killed => Ok(out.count(killed)),
    }
}

pub fn pause(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 2 {
        return Err(table::subcommand_misused(&args, "client"));
    }
    let millis = args.word()?;
    let all = args.next().map_or(Ok(true), |mode| either(mode, "all", "write"));
    let all = all.map_err(|_| Error::new("ERR CLIENT PAUSE mode must be WRITE or ALL"))?;
    let until = Timeout::millis(millis, cx.now)?.deadline();
    if until.is_some() || cx.is_paused() {
        cx.pause(until.unwrap_or(cx.now), all);
    }
    Ok(out.ok())
}

pub fn unpause(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.unpause();
    Ok(out.ok())
}

pub fn unblock(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if args.len() > 2 {
        return Err(table::subcommand_misused(&args, "client"));
    }
    let id = args.word()?;
    let fails = args.next().map_or(Ok(false), |reason| either(reason, "error", "timeout"));
    let fails = fails.map_err(|_| Error::new("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR"))?;
    let blocked = find(cx, int_arg(id)?).filter(|client| client.blocked.is_some()).map(|client| client.id);
    if let Some(id) = blocked {
        cx.give_up(id, fails.then_some(Error::new("UNBLOCKED client unblocked via CLIENT UNBLOCK")));
    }
    Ok(out.flag(blocked.is_some()))
}
