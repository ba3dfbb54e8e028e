//! CONFIG.

use super::prelude::*;
use crate::glob;
use crate::settings::{Phase, is_password};

const FLAGS: u32 = ADMIN | NOSCRIPT | LOADING | STALE;

pub const ROWS: &[Command] =
    &[Command::container("config").doc("2.0.0", "That of the subcommand", "Read and change settings.").subcommands(&[
        Command::new("config|get", -3, get).flags(FLAGS).syntax("parameter...").doc(
            "2.0.0",
            "O(N) for N settings",
            "Get the settings whose names match.",
        ),
        Command::new("config|set", -4, set).flags(FLAGS).tips(ALL_NODES).syntax("<parameter value>...").doc(
            "2.0.0",
            "O(N) for N settings",
            "Change settings, all or none.",
        ),
        Command::new("config|resetstat", 2, reset_stats).flags(FLAGS).tips(ALL_NODES).doc(
            "2.0.0",
            "O(1)",
            "Set INFO's counters back to zero.",
        ),
        Command::new("config|rewrite", 2, |cx, _, out| cx.rewrite_settings().map(|()| out.ok()))
            .flags(FLAGS)
            .tips(ALL_NODES)
            .doc("2.8.0", "O(1)", "Write the settings to the configuration file, which only a lab's server has."),
        Command::help("config|help", "5.0.0"),
    ])];

fn get(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    args.clone().try_for_each(glob::check)?;
    let (mark, mut found) = (out.mark(), 0);
    for (parameter, value) in cx.settings.iter() {
        for name in parameter.names().map(str::as_bytes) {
            // A name given in full comes back as it was spelled.
            let spelled = args.clone().find_map(|word| {
                let matches = || glob::matches(&word.to_ascii_lowercase(), name).then_some(name);
                if word.eq_ignore_ascii_case(name) {
                    Some(word)
                } else {
                    (!parameter.hidden && word.iter().any(|byte| b"*?[".contains(byte))).then(matches)?
                }
            });
            if let Some(name) = spelled {
                out.bulk(name);
                out.bulk(value);
                found += 1;
            }
        }
    }
    Ok(out.head(mark, |out| out.map(found)))
}

fn set(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    if !args.len().is_multiple_of(2) {
        return Err(Error::SYNTAX);
    }
    cx.configure(&args.clone().pairs().collect::<Vec<_>>(), Phase::Running)?;
    let kept = args.pairs().filter(|(name, _)| !is_password(name)).flat_map(<[_; 2]>::from);
    if kept.clone().next().is_some() {
        cx.journal.write(None, true, |record| _ = record.word(b"CONFIG").word(b"SET").words(kept));
    }
    cx.version += 1;
    cx.keyspace.eviction.due = cx.is_over_maxmemory() && !cx.replaying;
    Ok(out.ok())
}

fn reset_stats(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    cx.reset_stats();
    Ok(out.ok())
}
