//! ACL: users and their permissions.

use super::prelude::*;
use crate::acl::{DEFAULT_USER, Selector, User, category_named, hex};
use crate::{glob, table};

const OPEN: u32 = NOSCRIPT | LOADING | STALE;
const GUARDED: u32 = ADMIN | OPEN;

pub const ROWS: &[Command] = &[Command::container("acl")
    .doc("6.0.0", "That of the subcommand", "Manage users and what they may do.")
    .subcommands(&[
        Command::new("acl|cat", -2, categories).flags(OPEN).syntax("[category]").doc(
            "6.0.0",
            "O(1)",
            "List the categories, or the commands in one.",
        ),
        Command::new("acl|deluser", -3, delete_users).flags(GUARDED).tips(ALL_NODES).syntax("username...").doc(
            "6.0.0",
            "O(N) for N connections",
            "Delete users, and close their connections.",
        ),
        Command::new("acl|dryrun", -4, dry_run).flags(GUARDED).syntax("username command [arg...]").doc(
            "7.0.0",
            "O(N) for N rules",
            "Ask whether a user may run a command, without running it.",
        ),
        Command::new("acl|genpass", -2, generate_password).flags(OPEN).syntax("[bits:int]").doc(
            "6.0.0",
            "O(1)",
            "Make a random password, of 256 bits unless told otherwise.",
        ),
        Command::new("acl|getuser", 3, get_user).flags(GUARDED).syntax("username").doc(
            "6.0.0",
            "O(N) for N rules",
            "Get a user's flags, password hashes and permissions.",
        ),
        Command::new("acl|list", 2, |cx, _, out| each_user(cx, out, User::describe)).flags(GUARDED).doc(
            "6.0.0",
            "O(N) for N users",
            "List the users, each with the rules that would make it again.",
        ),
        Command::new("acl|load", 2, no_file).flags(GUARDED).doc(
            "6.0.0",
            "O(1)",
            "Read the users from the ACL file, which this server does not have.",
        ),
        Command::new("acl|log", -2, log).flags(GUARDED).syntax("[count:int|RESET]").doc(
            "6.0.0",
            "O(N) for N entries",
            "List the latest refused commands and logins, or forget them.",
        ),
        Command::new("acl|save", 2, no_file).flags(GUARDED).tips(ALL_NODES).doc(
            "6.0.0",
            "O(1)",
            "Write the users to the ACL file, which this server does not have.",
        ),
        Command::new("acl|setuser", -3, set_user).flags(GUARDED).tips(ALL_NODES).syntax("username [rule...]").doc(
            "6.0.0",
            "O(N) for N rules",
            "Create or change a user, with rules such as on >password ~key:* +get.",
        ),
        Command::new("acl|users", 2, |cx, _, out| each_user(cx, out, |user| user.name.clone())).flags(GUARDED).doc(
            "6.0.0",
            "O(N) for N users",
            "List the users' names.",
        ),
        Command::new("acl|whoami", 2, |cx, _, out| Ok(out.bulk(&cx.client().login.user))).flags(OPEN).doc(
            "6.0.0",
            "O(1)",
            "Get the name of this connection's user.",
        ),
        Command::help("acl|help", "6.0.0"),
    ])];

/// The argument of a subcommand that takes at most one.
fn optional<'a>(args: &Args<'a>) -> Result<Option<&'a [u8]>> {
    if args.len() > 1 { Err(table::subcommand_misused(args, "acl")) } else { Ok(args.get(0)) }
}

fn categories(_: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let Some(name) = optional(&args)? else { return Ok(out.strs(Reply::array, acl::NAMES)) };
    let unknown = || Error::join(&[b"ERR Unknown category '", &name[..name.len().min(128)], b"'"]);
    let category = category_named(name).ok_or_else(unknown)?;
    super::command::list_names(out, &|row| row.categories() & category != 0)
}

fn delete_users(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    if args.clone().any(|name| name == DEFAULT_USER) {
        return Err(Error::new("ERR The 'default' user cannot be removed"));
    }
    Ok(out.count(args.filter(|name| cx.remove_user(name)).count()))
}

fn dry_run(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let name = args.word()?;
    let user = cx.acl.user(name).ok_or_else(|| Error::join(&[b"ERR User '", name, b"' not found"]))?;
    let row = table::resolve(&args).map_err(|_| Error::join(&[b"ERR Command '", args.named(3), b"' not found"]))?;
    if !row.accepts(args.len()) {
        return Err(Error::arity(row.name));
    }
    Ok(match user.denial(row, &args) {
        Some(denial) => out.bulk(&denial.explain(name)),
        None => out.ok(),
    })
}

fn generate_password(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let bits = optional(&args)?.map_or(Ok(256), int_arg)?;
    if !(1..=4096).contains(&bits) {
        return Err(Error::new(
            "ERR ACL GENPASS argument must be the number of bits for the output password, a positive number up to 4096",
        ));
    }
    let mut bytes: Vec<u8> = (0..(bits as usize).div_ceil(8)).map(|_| cx.random.bits() as u8).collect();
    (cx.acl.entropy)(&mut bytes);
    Ok(out.bulk(&hex(&bytes)[..(bits as usize).div_ceil(4)]))
}

fn permissions(selector: &Selector, out: &mut Reply) {
    let fields = [
        ("commands", selector.command_rules()),
        ("keys", selector.key_rules()),
        ("channels", selector.channel_rules()),
    ];
    for (field, rules) in fields {
        out.str(field);
        out.bulk(&rules.join(&b' '));
    }
}

fn get_user(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let Some(user) = cx.acl.user(args.word()?) else { return Ok(out.null()) };
    out.map(6);
    out.str("flags");
    out.strs(Reply::set, &user.flags());
    out.str("passwords");
    out.array(user.hashes.len());
    user.hashes.keys().for_each(|hash| _ = out.bulk(hash));
    permissions(&user.selectors[0], out);
    out.str("selectors");
    out.array(user.selectors.len() - 1);
    for selector in &user.selectors[1..] {
        out.map(3);
        permissions(selector, out);
    }
    Ok(Replied)
}

fn each_user(cx: &Ctx, out: &mut Reply, line: fn(&User) -> Vec<u8>) -> Outcome {
    out.array(cx.acl.users().len());
    cx.acl.users().iter().for_each(|user| _ = out.bulk(&line(user)));
    Ok(Replied)
}

fn no_file(_: &mut Ctx, _: Args, _: &mut Reply) -> Outcome {
    Err(Error::new(
        "ERR This Redis instance is not configured to use an ACL file. You may want to specify users via the ACL \
         SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) in order \
         to store users in the Redis configuration.",
    ))
}

fn log(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (count, entries) = (optional(&args)?, &mut cx.acl.log.entries);
    if args.flag("reset") {
        entries.clear();
        return Ok(out.ok());
    }
    let count = count.map_or(Ok(10), int_arg)?.clamp(0, entries.len() as i64) as usize;
    out.array(count);
    for entry in entries.iter().take(count) {
        out.map(10);
        out.int_field("count", entry.count);
        out.field("reason", entry.reason.name().as_bytes());
        out.field("context", entry.context.name().as_bytes());
        out.field("object", &entry.object);
        out.field("username", &entry.user);
        out.str("age-seconds");
        out.double((cx.now - entry.updated) as f64 / 1000.0);
        out.field("client-info", &entry.client);
        out.int_field("entry-id", entry.id);
        out.int_field("timestamp-created", entry.created);
        out.int_field("timestamp-last-updated", entry.updated);
    }
    Ok(Replied)
}

fn set_user(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (name, all_channels) = (args.word()?, cx.settings.clients.all_channels);
    let mut user = cx.acl.user(name).cloned().map_or_else(|| User::new(name, all_channels), Ok)?;
    if !cx.replaying {
        args.clone().filter(|rule| !matches!(rule, [b'>' | b'<', ..])).try_for_each(glob::check)?;
    }
    user.apply_all(args, all_channels)?;
    cx.put_user(user);
    Ok(out.ok())
}
