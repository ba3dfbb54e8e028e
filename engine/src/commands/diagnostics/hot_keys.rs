//! HOTKEYS.

use crate::commands::prelude::*;
use crate::meters::hot_keys::{HotKeys, Tally};
use crate::number::parse_int;

const FLAGS: u32 = ADMIN | NOSCRIPT;
const ONE_NODE: &str = "request_policy:special";

pub const ROWS: &[Command] = &[Command::container("hotkeys")
    .doc("8.6.0", "That of the subcommand", "Find the keys that cost the most time or traffic.")
    .subcommands(&[
        Command::new("hotkeys|get", 2, get)
            .flags(FLAGS)
            .tips("nondeterministic_output request_policy:special response_policy:special")
            .doc("8.6.0", "O(K) for K keys reported", "Get the hottest keys since tracking started."),
        Command::new("hotkeys|reset", 2, reset).flags(FLAGS).tips(ONE_NODE).doc(
            "8.6.0",
            "O(1)",
            "Forget the results, once tracking has stopped.",
        ),
        Command::new("hotkeys|start", -2, start)
            .flags(FLAGS)
            .tips(ONE_NODE)
            .syntax("METRICS count:int [CPU] [NET] [COUNT k:int] [DURATION seconds:int] [SAMPLE ratio:int]")
            .doc("8.6.0", "O(1)", "Start tracking keys by time, by traffic or by both."),
        Command::new("hotkeys|stop", 2, stop).flags(FLAGS).tips(ONE_NODE).doc(
            "8.6.0",
            "O(1)",
            "Stop tracking, and keep the results.",
        ),
        Command::help("hotkeys|help", "8.6.1"),
    ])];

fn active(cx: &mut Ctx) -> Option<&mut HotKeys> {
    cx.meters.hot_keys.as_mut().filter(|hot| hot.is_active(cx.now))
}

fn up_to(word: &[u8], most: i32, error: &'static str) -> Result<usize> {
    Ok(parse_int(word).filter(|number| (1..=most.into()).contains(number)).ok_or(Error::new(error))? as usize)
}

fn start(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    if active(cx).is_some() {
        return Err(Error::new("ERR hotkey tracking session already in progress"));
    }
    if args.len() < 2 || !args.flag("metrics") {
        return Err(Error::new("ERR METRICS parameter is required"));
    }
    let mut hot = HotKeys { count: 10, sample: 1, start: cx.now, end: i64::MAX, ..HotKeys::default() };
    let count = up_to(args.word()?, 2, "ERR METRICS count must be > 0 and <= 2")?;
    let mut metrics =
        args.split(count).ok_or(Error::new("ERR METRICS count does not match number of metric types provided"))?;
    while let Some(metric) = metrics.keyword() {
        let (tally, repeated) = match &*metric {
            b"cpu" => (&mut hot.by_time, "ERR METRICS CPU defined more than once!"),
            b"net" => (&mut hot.by_bytes, "ERR METRICS NET defined more than once!"),
            _ => continue,
        };
        if tally.replace(Tally::default()).is_some() {
            return Err(Error::new(repeated));
        }
    }
    if hot.by_time.is_none() && hot.by_bytes.is_none() {
        return Err(Error::new("ERR METRICS no valid metrics passed. Supported: CPU|NET"));
    }
    while let Some(option) = args.keyword() {
        match (&*option, args.word()?) {
            (b"count", word) => hot.count = up_to(word, 64, "ERR COUNT must be between 1 and 64")?,
            (b"duration", word) => {
                hot.end = cx.now + 1000 * up_to(word, 1_000_000, "ERR DURATION must be between 1 and 1000000")? as i64;
            }
            (b"sample", word) => hot.sample = up_to(word, i32::MAX, "ERR SAMPLE ratio must be positive")?,
            (b"slots", _) => return Err(Error::new("ERR SLOTS parameter cannot be used in non-cluster mode")),
            _ => return Err(Error::SYNTAX),
        }
    }
    cx.meters.hot_keys = Some(hot);
    cx.tune_meters();
    Ok(out.ok())
}

fn stop(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let now = cx.now;
    let Some(hot) = active(cx) else { return Ok(out.null()) };
    (hot.end, hot.stopped) = (now, true);
    Ok(out.ok())
}

fn reset(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if active(cx).is_some() {
        return Err(Error::new("ERR hotkey tracking session in progress, stop tracking first"));
    }
    cx.meters.hot_keys = None;
    cx.tune_meters();
    Ok(out.ok())
}

fn get(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let Some(hot) = &cx.meters.hot_keys else { return Ok(out.null()) };
    let fields = |out: &mut Reply, fields: &[(&str, i64)]| {
        fields.iter().for_each(|&(name, number)| _ = out.int_field(name, number));
    };
    out.array(1);
    out.map(7 + 3 * usize::from(hot.by_time.is_some()) + 2 * usize::from(hot.by_bytes.is_some()));
    fields(out, &[("tracking-active", hot.is_active(cx.now).into()), ("sample-ratio", hot.sample as i64)]);
    out.str("selected-slots");
    out.array(1);
    out.array(2);
    out.int(0);
    out.int(16383);
    fields(
        out,
        &[
            ("all-commands-all-slots-us", hot.micros as i64),
            ("net-bytes-all-commands-all-slots", hot.bytes as i64),
            ("collection-start-time-unix-ms", hot.start),
            ("collection-duration-ms", cx.now.min(hot.end) - hot.start),
        ],
    );
    if hot.by_time.is_some() {
        fields(out, &[("total-cpu-time-user-ms", hot.micros as i64 / 1000), ("total-cpu-time-sys-ms", 0)]);
    }
    if hot.by_bytes.is_some() {
        fields(out, &[("total-net-bytes", hot.bytes as i64)]);
    }
    for (name, tally) in [("by-cpu-time-us", &hot.by_time), ("by-net-bytes", &hot.by_bytes)] {
        let Some(keys) = tally.as_ref().map(|tally| tally.heaviest(hot.count)) else { continue };
        out.str(name);
        out.array(2 * keys.len());
        for (total, key) in keys {
            out.bulk(key);
            out.int(total as i64);
        }
    }
    Ok(Replied)
}
