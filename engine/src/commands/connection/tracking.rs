//! The CLIENT subcommands for client-side caching.

use super::client::either;
use super::manage::find;
use crate::clients::tracking::{Mode, Tracking};
use crate::commands::prelude::*;

pub fn tracking(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (switch, mut wanted) = (args.word()?, Tracking::default());
    let (mut broadcast, mut opt_in, mut opt_out) = (false, false, false);
    while let Some(option) = args.keyword() {
        match &*option {
            b"redirect" if let Some(id) = args.next() => {
                if wanted.redirect != 0 {
                    return Err(Error::new("ERR A client can only redirect to a single other client"));
                }
                let missing = Error::new("ERR The client ID you want redirect to does not exist");
                wanted.redirect = find(cx, int_arg(id)?).ok_or(missing)?.id;
            }
            b"prefix" => wanted.prefixes.push(args.word()?.into()),
            b"bcast" => broadcast = true,
            b"optin" => opt_in = true,
            b"optout" => opt_out = true,
            b"noloop" => wanted.no_loop = true,
            _ => return Err(Error::SYNTAX),
        }
    }
    if !either(switch, "on", "off")? {
        cx.stop_tracking(cx.clients.current().id);
        return Ok(out.ok());
    }
    if !broadcast && !wanted.prefixes.is_empty() {
        return Err(Error::new("ERR PREFIX option requires BCAST mode to be enabled"));
    }
    let old = cx.clients.current().tracking.as_deref();
    wanted.mode = choose_mode(old.map(|old| old.mode), broadcast, opt_in, opt_out)?;
    check_overlap(old.map_or(&[], |old| &old.prefixes), &wanted.prefixes)?;
    if broadcast && wanted.prefixes.is_empty() {
        wanted.prefixes.push(Vec::new());
    }
    cx.start_tracking(wanted);
    Ok(out.ok())
}

fn choose_mode(old: Option<Mode>, broadcast: bool, opt_in: bool, opt_out: bool) -> Result<Mode> {
    let switched = |what: &[u8]| {
        let advice = b" before disabling tracking for this client, and then re-enabling it with a different mode.";
        Err(Error::join(&[b"ERR You can't switch ", what, advice]))
    };
    if old.is_some_and(|old| (old == Mode::Broadcast) != broadcast) {
        return switched(b"BCAST mode on/off");
    }
    match (broadcast, opt_in, opt_out, old) {
        (true, false, false, _) => Ok(Mode::Broadcast),
        (true, ..) => Err(Error::new("ERR OPTIN and OPTOUT are not compatible with BCAST")),
        (_, true, true, _) => Err(Error::new("ERR You can't specify both OPTIN mode and OPTOUT mode")),
        (_, true, _, Some(Mode::OptOut)) | (_, _, true, Some(Mode::OptIn)) => switched(b"OPTIN/OPTOUT mode"),
        (_, true, ..) => Ok(Mode::OptIn),
        (_, _, true, _) => Ok(Mode::OptOut),
        _ => Ok(Mode::EveryRead),
    }
}

/// A key under two of a client's prefixes would be reported twice.
fn check_overlap(old: &[Vec<u8>], new: &[Vec<u8>]) -> Result<()> {
    let mut all: Vec<&[u8]> = old.iter().chain(new).map(Vec::as_slice).collect();
    all.sort_unstable();
    // In order, those that overlap are neighbours, and the shortest comes first.
    let (mut overlapping, mut rest) = (Vec::new(), &all[..]);
    while let [shortest, longer @ ..] = rest {
        let count = longer.iter().take_while(|prefix| prefix.starts_with(shortest)).count();
        if count > 0 {
            overlapping.extend_from_slice(&rest[..=count]);
        }
        rest = &longer[count..];
    }
    for (index, prefix) in new.iter().enumerate().filter(|(_, prefix)| overlapping.binary_search(&&prefix[..]).is_ok())
    {
        for (others, which) in [(old, "an existing"), (&new[index + 1..], "another provided")] {
            if let Some(other) = others.iter().find(|other| other.starts_with(prefix) || prefix.starts_with(other)) {
                let (which, rule) = (which.as_bytes(), b"'. Prefixes for a single client must not overlap.");
                return Err(Error::join(&[
                    b"ERR Prefix '",
                    prefix,
                    b"' overlaps with ",
                    which,
                    b" prefix '",
                    other,
                    rule,
                ]));
            }
        }
    }
    Ok(())
}

pub fn caching(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let tracking = cx.client().tracking.as_mut().ok_or(Error::new(
        "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled",
    ))?;
    match (either(args.word()?, "yes", "no")?, tracking.mode) {
        (true, Mode::OptIn) | (false, Mode::OptOut) => tracking.exception = true,
        (true, _) => {
            return Err(Error::new("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode."));
        }
        (false, _) => {
            return Err(Error::new("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode."));
        }
    }
    Ok(out.ok())
}

fn flags(tracking: &Tracking) -> Vec<&'static str> {
    let (name, exception) = match tracking.mode {
        Mode::EveryRead => (None, None),
        Mode::Broadcast => (Some("bcast"), None),
        Mode::OptIn => (Some("optin"), Some("caching-yes")),
        Mode::OptOut => (Some("optout"), Some("caching-no")),
    };
    let (no_loop, broken) =
        (tracking.no_loop.then_some("noloop"), tracking.broken_redirect.then_some("broken_redirect"));
    [Some("on"), name, exception.filter(|_| tracking.exception), no_loop, broken].into_iter().flatten().collect()
}

pub fn info(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let client = cx.clients.current();
    let tracking = client.tracking.as_deref();
    out.map(3);
    out.str("flags");
    out.strs(Reply::set, &tracking.map_or(vec!["off"], flags));
    out.int_field("redirect", client.redirect());
    out.str("prefixes");
    let prefixes = tracking.map_or(&[][..], |tracking| &tracking.prefixes);
    out.array(prefixes.len());
    prefixes.iter().for_each(|prefix| _ = out.bulk(prefix));
    Ok(Replied)
}
