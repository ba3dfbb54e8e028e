//! CL.THROTTLE, the rate limiter of redis-cell, which uses the generic cell rate algorithm.
//!
//! Each action costs a fixed interval of time. The key holds the moment at which all actions so far will have been paid
//! for, and an action is allowed unless it would push that moment too far ahead of the clock. Times are in nanoseconds.

use super::prelude::*;
use crate::number::parse_int;

pub const ROWS: &[Command] = &[Command::new("cl.throttle", -1, throttle)
    .flags(WRITE | MODULE)
    .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
    .syntax("key max_burst:int count:int period:int [quantity:int]")
    .doc("0.1.0", "O(1)", "Rate limit an action to a count per period of seconds, with room for a burst.")];

const MICROSECOND: i128 = 1_000;
const MILLISECOND: i128 = 1_000_000;
const SECOND: i128 = 1_000_000_000;

fn failure(reason: &str, word: &[u8]) -> Error {
    Error::join(&[b"Cell error: Store error: ", reason.as_bytes(), word])
}

/// Unlike Redis, the module takes a plus sign and leading zeros.
fn integer(word: &[u8]) -> Result<i128> {
    let number = str::from_utf8(word).ok().and_then(|text| text.parse::<i64>().ok());
    number.map(i128::from).ok_or_else(|| failure("Couldn't parse as integer: ", word))
}

fn narrow(number: i128) -> Result<i64> {
    number.try_into().map_err(|_| failure("The numbers are too large", b""))
}

/// Rounds up, unless the fraction is less than a millisecond.
fn seconds(duration: i128) -> i128 {
    duration / SECOND + i128::from(duration % SECOND >= MILLISECOND)
}

/// A call's numbers.
pub struct Terms {
    /// One more than its `max_burst`.
    pub limit: i128,
    pub count: i128,
    pub period: i128,
    pub quantity: i128,
    /// What one action costs.
    pub interval: i128,
}

/// The words after the command's name: the key and the terms.
pub fn parse(mut args: Args<'_>) -> Result<(&[u8], Terms)> {
    if !matches!(args.len(), 4 | 5) {
        return Err(failure("Usage: cl.throttle <key> <max_burst> <count per period> <period> [<quantity>]", b""));
    }
    let key = args.word()?;
    let (limit, count, period) = (integer(args.word()?)? + 1, integer(args.word()?)?, integer(args.word()?)?);
    let quantity = args.next().map_or(Ok(1), integer)?;
    let interval = i128::from(((period * SECOND) as f64 / count as f64) as i64);
    if count == 0 || interval == 0 {
        return Err(failure("Zero rates are not supported", b""));
    }
    Ok((key, Terms { limit, count, period, quantity, interval }))
}

fn throttle(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    let (key, Terms { limit, quantity, interval, .. }) = parse(args)?;
    let (tolerance, cost) = (i128::from(narrow(interval * limit)?), interval * quantity);
    cx.reserve(key.len() as u64)?;

    let now = i128::from(cx.now) * MILLISECOND;
    let slot = cx.slot(key, Access::Write);
    let stored = slot.string()?.map(|text| parse_int(&text.text()).filter(|&time| time >= 0).ok_or(Error::NOT_INTEGER));
    let paid_at = stored.transpose()?.map_or(now, i128::from);
    let proposed = paid_at.max(now) + cost;
    let wait = proposed - tolerance - now;
    let limited = wait > 0;
    let debt = if limited { paid_at } else { proposed } - now;

    let room = tolerance - debt;
    let whole = (room / MICROSECOND).checked_div(interval / MICROSECOND).unwrap_or(room / interval);
    let remaining = if room > -interval { whole } else { 0 };
    let retry_after = if limited && cost <= tolerance { seconds(wait) } else { -1 };
    out.array(5);
    for number in [limited.into(), limit, remaining, retry_after, seconds(debt)] {
        out.int(narrow(number)?);
    }

    if !limited && debt >= 0 {
        let (paid_at, expiry) = (narrow(proposed)?, (proposed / MILLISECOND) as i64);
        slot.put(Value::Int(paid_at), Ttl::At(expiry), Event::NONE);
        cx.journal_as(|record| _ = record.word(b"SET").word(key).int(paid_at).word(b"PXAT").int(expiry));
    } else if !limited && slot.remove(Event::NONE).is_some() {
        cx.journal_as(|record| _ = record.word(b"DEL").word(key));
    }
    Ok(Replied)
}
