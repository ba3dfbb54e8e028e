//! INCREX: a counter with bounds and an expiry, which makes a rate limiter one command.

use super::counters::{INCRBY, INCRBYFLOAT, float_value, int_value, journal_float};
use super::options::{Lifetime, journal_set, stillborn};
use crate::commands::expiry::Unit;
use crate::commands::prelude::*;
use crate::number::{LongDouble, parse_int};
use crate::types::Text;

pub const ROWS: &[Command] = &[Command::new("increx", -2, increx)
    .flags(WRITE | DENYOOM | FAST)
    .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
    .syntax(
        "key [BYFLOAT float:float|BYINT integer:int] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] [EX \
             seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT \
             unix-time-milliseconds:time|PERSIST] [ENX]",
    )
    .doc("8.8.0", "O(1)", "Add to a number within bounds, and set its expiry in the same step.")];

/// What INCREX needs of an integer or a float.
trait Number: Copy + PartialOrd {
    const ZERO: Self;
    const COMPLAINT: &[u8];

    fn limits() -> (Self, Self);
    fn parse(text: &[u8]) -> Option<Self>;
    fn stored(value: Option<Element<'_>>) -> Result<Self>;
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Result<Self>;
    fn reply(self, out: &mut Reply) -> Replied;
    fn store(self, cx: &mut Ctx, key: &[u8], ttl: Ttl);

    fn argument(name: &str, text: &[u8]) -> Result<Self> {
        Self::parse(text).ok_or_else(|| Error::join(&[b"ERR ", name.as_bytes(), Self::COMPLAINT]))
    }
}

impl Number for i64 {
    const ZERO: Self = 0;
    const COMPLAINT: &[u8] = b" is not an integer or out of range";

    fn limits() -> (Self, Self) {
        (Self::MIN, Self::MAX)
    }

    fn parse(text: &[u8]) -> Option<Self> {
        parse_int(text)
    }

    fn stored(value: Option<Element<'_>>) -> Result<Self> {
        int_value(value)
    }

    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn minus(self, other: Self) -> Result<Self> {
        self.checked_sub(other).ok_or(Error::new("ERR applied increment would overflow"))
    }

    fn reply(self, out: &mut Reply) -> Replied {
        out.int(self)
    }

    fn store(self, cx: &mut Ctx, key: &[u8], ttl: Ttl) {
        cx.slot(key, Access::Quiet).revise(Value::Int(self), ttl, INCRBY);
        journal_set(cx, b"SET", key, &Text::digits(self), ttl);
    }
}

impl Number for LongDouble {
    const ZERO: Self = Self::ZERO;
    const COMPLAINT: &[u8] = b" is not a valid float";

    fn limits() -> (Self, Self) {
        (Self::largest(true), Self::largest(false))
    }

    fn parse(text: &[u8]) -> Option<Self> {
        Self::parse(text)
    }

    fn stored(value: Option<Element<'_>>) -> Result<Self> {
        finite(float_value(value)?, "ERR value cannot be Infinity")
    }

    fn plus(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|sum| sum.is_finite())
    }

    fn minus(self, other: Self) -> Result<Self> {
        finite(self - other, "ERR applied increment would be Infinity")
    }

    fn reply(self, out: &mut Reply) -> Replied {
        out.decimal(&self.format())
    }

    fn store(self, cx: &mut Ctx, key: &[u8], ttl: Ttl) {
        let text = self.format();
        cx.slot(key, Access::Quiet).revise(Value::Text((*text).into()), ttl, INCRBYFLOAT);
        journal_float(cx, key, &text, ttl);
    }
}

fn finite(number: LongDouble, complaint: &'static str) -> Result<LongDouble> {
    if number.is_finite() { Ok(number) } else { Err(Error::new(complaint)) }
}

#[derive(Clone, Copy)]
enum Step {
    Int(i64),
    Float(LongDouble),
}

#[derive(Default)]
struct Options<'a> {
    step: Option<Step>,
    /// The bounds are read once the step has said what kind of number they are.
    lower: Option<&'a [u8]>,
    upper: Option<&'a [u8]>,
    saturate: bool,
    lifetime: Option<Lifetime<'a>>,
    /// ENX: an expiry that the key already has is kept.
    keep_expiry: bool,
}

impl<'a> Options<'a> {
    /// Unlike SET's, none may be repeated.
    fn parse(mut args: Args<'a>) -> Result<Self> {
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            match (&*option, options.lifetime) {
                (b"byint", _) if options.step.is_none() => {
                    options.step = Some(Step::Int(i64::argument("Increment", args.word()?)?));
                }
                (b"byfloat", _) if options.step.is_none() => {
                    let step = LongDouble::argument("Increment", args.word()?)?;
                    options.step = Some(Step::Float(finite(step, "ERR BYFLOAT increment cannot be Infinity")?));
                }
                (b"lbound", _) if options.lower.is_none() => options.lower = Some(args.word()?),
                (b"ubound", _) if options.upper.is_none() => options.upper = Some(args.word()?),
                (b"saturate", _) if !options.saturate => options.saturate = true,
                (b"enx", None | Some(Lifetime::Until(..))) if !options.keep_expiry => options.keep_expiry = true,
                (b"persist", None) if !options.keep_expiry => options.lifetime = Some(Lifetime::Persist),
                (name, None) => {
                    options.lifetime =
                        Some(Lifetime::Until(Unit::from_option(name).ok_or(Error::SYNTAX)?, args.word()?));
                }
                _ => return Err(Error::SYNTAX),
            }
        }
        Ok(options)
    }

    fn ttl(&self, now: i64) -> Result<Ttl> {
        match self.lifetime {
            Some(lifetime) => lifetime.ttl(now, "increx"),
            None if self.keep_expiry => Err(Error::new("ERR ENX flag requires an expiration")),
            None => Ok(Ttl::Keep),
        }
    }
}

fn increx(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let options = Options::parse(args)?;
    match options.step.unwrap_or(Step::Int(1)) {
        Step::Int(step) => advance(cx, key, step, &options, out),
        Step::Float(step) => advance(cx, key, step, &options, out),
    }
}

fn advance<N: Number>(cx: &mut Ctx, key: &[u8], step: N, options: &Options, out: &mut Reply) -> Outcome {
    let (min, max) = N::limits();
    let lower = options.lower.map_or(Ok(min), |text| N::argument("LBOUND", text))?;
    let upper = options.upper.map_or(Ok(max), |text| N::argument("UBOUND", text))?;
    if lower > upper {
        return Err(Error::new("ERR LBOUND can't be greater than UBOUND"));
    }
    let ttl = options.ttl(cx.now)?;
    let slot = cx.slot(key, Access::Write);
    let old = N::stored(slot.string()?)?;
    let had_expiry = slot.object().is_some_and(|object| object.expiry().is_some());
    out.array(2);
    let new = match old.plus(step) {
        Some(sum) if (lower..=upper).contains(&sum) => sum,
        _ if !options.saturate => {
            old.reply(out);
            return Ok(N::ZERO.reply(out));
        }
        Some(sum) if sum < lower => lower,
        None if step < N::ZERO => lower,
        _ => upper,
    };
    let applied = new.minus(old)?;
    let (ttl, event) = match ttl {
        Ttl::At(_) if had_expiry && options.keep_expiry => (Ttl::Keep, Event::NONE),
        Ttl::At(_) => (ttl, Event::EXPIRE),
        Ttl::Clear if had_expiry => (ttl, Event::PERSIST),
        Ttl::Clear | Ttl::Keep => (ttl, Event::NONE),
    };
    if matches!(ttl, Ttl::At(when) if cx.is_past(when)) {
        stillborn(cx, key);
    } else {
        new.store(cx, key, ttl);
        cx.notify(event, key);
    }
    new.reply(out);
    Ok(applied.reply(out))
}
