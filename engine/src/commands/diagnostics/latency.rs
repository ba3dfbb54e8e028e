//! LATENCY.

use crate::commands::prelude::*;
use crate::meters::spikes::Series;
use crate::table::{self, Row};
use std::fmt::Write;

const FLAGS: u32 = ADMIN | NOSCRIPT | LOADING | STALE;

const fn report(name: &'static str, arity: i32, handler: table::Handler) -> Command {
    Command::new(name, arity, handler)
        .flags(FLAGS)
        .tips("nondeterministic_output request_policy:all_nodes response_policy:special")
}

pub const ROWS: &[Command] = &[Command::container("latency")
    .doc("2.8.13", "That of the subcommand", "See how long commands and background work have taken.")
    .subcommands(&[
        report("latency|doctor", 2, doctor).doc(
            "2.8.13",
            "O(1)",
            "Explain the latency spikes, and what to do about them.",
        ),
        report("latency|graph", 3, graph).syntax("event").doc("2.8.13", "O(1)", "Draw an event's spikes as text."),
        report("latency|histogram", -2, histogram).syntax("[command...]").doc(
            "7.0.0",
            "O(N) for N commands",
            "Count each command's calls by how long they took.",
        ),
        report("latency|history", 3, history).syntax("event").doc(
            "2.8.13",
            "O(1)",
            "Get the time and milliseconds of each of an event's spikes.",
        ),
        report("latency|latest", 2, latest).doc("2.8.13", "O(1)", "Get each event's latest spike, and its worst."),
        Command::new("latency|reset", -2, reset)
            .flags(FLAGS)
            .tips("request_policy:all_nodes response_policy:agg_sum")
            .syntax("[event...]")
            .doc("2.8.13", "O(1)", "Forget the spikes of some events, or of all."),
        Command::help("latency|help", "2.8.13"),
    ])];

fn series<'a>(cx: &'a Ctx, event: &[u8]) -> Option<&'a Series> {
    cx.meters.spikes.iter().find(|series| series.event.as_bytes() == event)
}

fn ints(out: &mut Reply, numbers: &[i64]) {
    numbers.iter().for_each(|&number| _ = out.int(number));
}

fn latest(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    out.array(cx.meters.spikes.len());
    for series in &cx.meters.spikes {
        let last = series.samples[series.samples.len() - 1];
        out.array(4);
        out.str(series.event);
        ints(out, &[last.time, last.millis as i64, series.worst as i64]);
    }
    Ok(Replied)
}

fn history(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let samples = series(cx, args.word()?).map_or(&[][..], |series| &series.samples);
    out.array(samples.len());
    for sample in samples {
        out.array(2);
        ints(out, &[sample.time, sample.millis as i64]);
    }
    Ok(Replied)
}

fn reset(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let is_kept = |series: &mut Series| !args.is_empty() && args.clone().all(|event| event != series.event.as_bytes());
    Ok(out.count(cx.meters.spikes.extract_if(.., |series| !is_kept(series)).count()))
}

/// A command and its subcommands, or one subcommand such as `config|get`.
fn rows_named(name: &[u8]) -> impl Iterator<Item = &'static Row> {
    let row = table::find_full(name);
    row.into_iter().flat_map(|row| [row].into_iter().chain(row.children()))
}

fn histogram(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let rows: Vec<&Row> =
        if args.is_empty() { table::rows().iter().collect() } else { args.flat_map(rows_named).collect() };
    let found: Vec<_> = rows.into_iter().filter(|row| cx.meters.calls.of(row).histogram.count() > 0).collect();
    out.map(found.len());
    for row in found {
        let calls = cx.meters.calls.of(row);
        out.str(row.name);
        out.map(2);
        out.str("calls");
        out.int(calls.histogram.count() as i64);
        out.str("histogram_usec");
        let steps = calls.histogram.doublings();
        out.map(steps.len());
        steps.into_iter().for_each(|(micros, count)| ints(out, &[micros as i64, count as i64]));
    }
    Ok(Replied)
}

/// A column for each spike, over its age written downwards.
fn graph(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    const HEIGHT: u64 = 4;
    const WIDTH: usize = 80;
    let event = args.word()?;
    let Series { event, samples, worst } =
        series(cx, event).ok_or_else(|| Error::join(&[b"ERR No samples available for event '", event, b"'"]))?;
    let (low, high) =
        samples.iter().fold((u64::MAX, 0), |(low, high), spike| (spike.millis.min(low), spike.millis.max(high)));
    let mut text = format!("{event} - high {high} ms, low {low} ms (all time high {worst} ms)\n{:-<WIDTH$}\n", "");
    for spikes in samples.chunks(WIDTH) {
        for level in (0..HEIGHT).rev() {
            let cell = |millis| if (millis - low) * (HEIGHT - 1) >= level * (high - low).max(1) { '#' } else { ' ' };
            text.extend(spikes.iter().map(|spike| cell(spike.millis)).chain(['\n']));
        }
        let ages: Vec<_> = spikes.iter().map(|spike| age(cx.now / 1000 - spike.time)).collect();
        for line in 0..ages.iter().map(String::len).max().unwrap_or(0) {
            text.extend(ages.iter().map(|age| age.chars().nth(line).unwrap_or(' ')).chain(['\n']));
        }
    }
    Ok(out.verbatim(text.as_bytes()))
}

fn age(seconds: i64) -> String {
    match seconds {
        ..60 => format!("{seconds}s"),
        60..3600 => format!("{}m", seconds / 60),
        3600..86400 => format!("{}h", seconds / 3600),
        _ => format!("{}d", seconds / 86400),
    }
}

fn doctor(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    let mut text = String::from(match (cx.meters.spikes.is_empty(), cx.settings.spike_threshold) {
        (true, 0) => {
            "Latency monitoring is disabled. Turn it on with CONFIG SET latency-monitor-threshold <milliseconds>.\n"
        }
        (true, _) => "Nothing has taken as long as latency-monitor-threshold.\n",
        (false, _) => "One thread runs everything, so every client waited during these spikes.\n",
    });
    for Series { event, samples, worst } in &cx.meters.spikes {
        let advice = match *event {
            "command" => "SLOWLOG GET names the commands. Read big keys in parts, and use SCAN in place of KEYS.",
            "fast-command" => "These commands are quick for each element, so look for one with very many arguments.",
            "expire-cycle" => "Many keys, or a big one, expired at once. Spread their expiry times out.",
            _ => "Many keys, or a big one, were evicted at once. Lower maxmemory in smaller steps.",
        };
        let (count, total) = (samples.len() as u64, samples.iter().map(|spike| spike.millis).sum::<u64>());
        _ = write!(
            text,
            "\n{event}: {count} latency spikes, average {} ms, worst {worst} ms.\n{advice}\n",
            total / count
        );
    }
    Ok(out.verbatim(text.as_bytes()))
}
