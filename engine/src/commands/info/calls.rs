//! The sections of INFO about commands.

use super::{Hundredths, Report};
use crate::Ctx;
use crate::meters::calls::{CommandCalls, SlowCalls};
use crate::number::parse_double;
use std::fmt::Write;

pub fn commands(cx: &Ctx, report: &mut Report) {
    for (row, &CommandCalls { count, micros, rejected, failed, slow, .. }) in cx.meters.calls.iter() {
        if count + rejected + failed == 0 {
            continue;
        }
        let mean = Hundredths(micros, count);
        let mut line =
            format!("calls={count},usec={micros},usec_per_call={mean},rejected_calls={rejected},failed_calls={failed}");
        if let SlowCalls { count: count @ 1.., micros, longest } = slow {
            let (sum, max) = (Hundredths(micros, 1000), Hundredths(longest, 1000));
            _ = write!(line, ",slowlog_count={count},slowlog_time_ms_sum={sum},slowlog_time_ms_max={max}");
        }
        report.field(&format!("cmdstat_{}", row.name), &line);
    }
}

pub fn errors(cx: &Ctx, report: &mut Report) {
    for (code, count) in &cx.meters.calls.error_codes {
        let code = String::from_utf8_lossy(code).replace(['#', ':', '\n', '\r'], "_");
        report.field(&format!("errorstat_{code}"), &format_args!("count={count}"));
    }
}

pub fn latencies(cx: &Ctx, report: &mut Report) {
    let percentiles = String::from_utf8_lossy(cx.settings.text("latency-tracking-info-percentiles"));
    let shown = cx.settings.latency_tracking && !percentiles.is_empty();
    for (row, calls) in cx.meters.calls.iter().filter(|(_, calls)| shown && calls.histogram.count() > 0) {
        let mut line = String::new();
        for percentile in percentiles.split(' ') {
            let nanos = calls.histogram.percentile(parse_double(percentile.as_bytes()).unwrap_or(0.0));
            _ = write!(line, ",p{percentile}={}.{:03}", nanos / 1000, nanos % 1000);
        }
        report.field(&format!("latency_percentiles_usec_{}", row.name), &&line[1..]);
    }
}

pub fn hot_keys(cx: &Ctx, report: &mut Report) {
    if let Some(hot) = &cx.meters.hot_keys {
        report.counts(&[
            ("hotkeys-tracking-active", hot.is_active(cx.now).into()),
            ("hotkeys-cmd-cpu-time", hot.micros / 1000),
        ]);
    }
}
