//! The DEBUG subcommands that compare the data, reload it, or disturb its replication.

use crate::commands::prelude::*;
use crate::persistence::digest::Digest;
use crate::script::Policy;

pub const ROWS: &[Command] = &[
    Command::new("digest", 2, |cx, _, out| Ok(out.status(&cx.digest().hex())))
        .summary("Get a fingerprint of all the data, to compare with another server's."),
    Command::new("digest-value", -2, digest_value).syntax("[key...]").summary("Get a fingerprint of each key's value."),
    Command::new("reload", -2, reload).syntax("[NOSAVE] [NOFLUSH] [MERGE]").summary(
        "Write an RDB file and load it in place of the data. NOSAVE loads the last one; NOFLUSH MERGE loads it on top.",
    ),
    Command::new("loadaof", -2, |cx, _, out| cx.reload_aof().map(|()| out.ok()))
        .summary("Load the append-only file in place of the data."),
    Command::new("change-repl-id", 2, change_id).summary("Change the replication id, so that no replica can resume."),
    Command::new("replicate", -3, replicate).syntax("word...").summary("Send replicas a command without running it."),
];

fn digest_value(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    out.array(args.len());
    for key in args {
        let mut digest = Digest::default();
        cx.keys().get(key).map(|object| digest.value(object));
        out.status(&digest.hex());
    }
    Ok(Replied)
}

fn reload(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (mut save, mut flush, mut clash) = (true, true, Policy::Append);
    while let Some(option) = args.keyword() {
        match &*option {
            b"nosave" => save = false,
            b"noflush" => flush = false,
            b"merge" => clash = Policy::Replace,
            _ => return Err(Error::new("ERR DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.")),
        }
    }
    cx.reload_rdb(save, if flush { Policy::Flush } else { clash })?;
    Ok(out.ok())
}

fn change_id(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.change_replication_id();
    Ok(out.ok())
}

fn replicate(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    cx.journal.write_for_replicas(None, |record| _ = record.words(args));
    Ok(out.ok())
}
