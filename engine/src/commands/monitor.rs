//! MONITOR.

use super::prelude::*;

pub const ROWS: &[Command] = &[Command::new("monitor", 1, monitor).flags(ADMIN | NOSCRIPT | LOADING | STALE).doc(
    "1.0.0",
    "O(1), and then a line for every command",
    "Watch every command that the server runs, as it runs.",
)];

fn monitor(cx: &mut Ctx, _: Args, out: &mut Reply) -> Outcome {
    if !cx.may_block {
        return Err(Error::new("ERR MONITOR isn't allowed for DENY BLOCKING client"));
    }
    // Redis does not answer a second MONITOR.
    Ok(if cx.start_monitoring() { out.ok() } else { Replied })
}
