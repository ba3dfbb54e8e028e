//! The arguments that describe a new filter.

use crate::commands::prelude::*;
use crate::number::{parse_double, parse_int};
use crate::settings::bloom::{MAX_CAPACITY, MAX_GROWTH, error_rate};
use crate::types::bloom::Plan;

/// The `bf-*` settings.
pub fn defaults(cx: &Ctx) -> Plan {
    Plan {
        error_rate: f64::from_bits(cx.settings.number("bf-error-rate").cast_unsigned()),
        capacity: cx.settings.number("bf-initial-size").cast_unsigned(),
        growth: cx.settings.number("bf-expansion-factor") as u32,
        non_scaling: false,
    }
}

fn capacity(number: i64) -> Option<u64> {
    (1..=MAX_CAPACITY).contains(&number).then_some(number.cast_unsigned())
}

fn growth(number: i64) -> Option<u32> {
    (0..=MAX_GROWTH).contains(&number).then_some(number as u32)
}

/// BF.RESERVE looks for its keywords among all its arguments, even the key, and ignores other words.
pub fn for_reserve(mut plan: Plan, args: Args) -> Result<Plan> {
    if args.len() > 6 {
        return Err(Error::arity("bf.reserve"));
    }
    let rate = parse_double(args.named(2)).ok_or(Error::new("ERR bad error rate"))?;
    plan.error_rate = error_rate(rate).ok_or(Error::new("ERR error rate must be in the range (0.000000, 1.000000)"))?;
    let size = parse_int(args.named(3)).ok_or(Error::new("ERR bad capacity"))?;
    plan.capacity = capacity(size).ok_or(Error::new("ERR capacity must be in the range [1, 1073741824]"))?;

    let find = |keyword: &[u8]| args.clone().position(|word| word.eq_ignore_ascii_case(keyword));
    plan.non_scaling = find(b"nonscaling").is_some();
    if let Some(at) = find(b"expansion") {
        let factor = args.get(at + 1).ok_or(Error::new("ERR no expansion"))?;
        let factor = parse_int(factor).ok_or(Error::new("ERR bad expansion"))?;
        if plan.non_scaling && factor != 0 {
            return Err(Error::new("Nonscaling filters cannot expand"));
        }
        plan.growth = growth(factor).ok_or(Error::new("ERR expansion must be in the range [0, 32768]"))?;
    }
    Ok(plan)
}

/// Reads up to the items. None if no filter is to be made. BF.INSERT knows its keywords by a letter or two.
pub fn for_insert(mut plan: Plan, args: &mut Args) -> Result<Option<Plan>> {
    let mut next = || args.next().ok_or_else(|| Error::arity("bf.insert"));
    let mut create = true;
    loop {
        match &*Keyword::new(next()?) {
            [b'i', ..] => break,
            [b'c', ..] => plan.capacity = parse_int(next()?).and_then(capacity).ok_or(Error::new("Bad capacity"))?,
            [b'e', b'r', ..] => {
                plan.error_rate = parse_double(next()?).and_then(error_rate).ok_or(Error::new("Bad error rate"))?;
            }
            [b'e', ..] => plan.growth = parse_int(next()?).and_then(growth).ok_or(Error::new("Bad expansion"))?,
            [b'n', _, b'c', ..] => create = false,
            [b'n', ..] => plan.non_scaling = true,
            _ => return Err(Error::new("Unknown argument received")),
        }
    }
    if Args::is_empty(args) { Err(Error::arity("bf.insert")) } else { Ok(create.then_some(plan)) }
}
