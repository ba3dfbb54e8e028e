//! The `math` library.

use std::f64::consts::PI;

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::frame::{Frame, TableRef};
use super::{Functions, library};

const FUNCTIONS: Functions = &[
    ("abs", |state| unary(state, f64::abs)),
    ("acos", |state| partial(state, libm::acos)),
    ("asin", |state| partial(state, libm::asin)),
    ("atan", |state| unary(state, libm::atan)),
    ("atan2", |state| binary(state, libm::atan2)),
    ("ceil", |state| unary(state, f64::ceil)),
    ("cos", |state| unary(state, libm::cos)),
    ("cosh", |state| unary(state, libm::cosh)),
    ("deg", |state| unary(state, |x| x / (PI / 180.0))),
    ("exp", |state| unary(state, libm::exp)),
    ("floor", |state| unary(state, f64::floor)),
    ("fmod", fmod),
    ("frexp", frexp),
    ("ldexp", ldexp),
    ("log", |state| partial(state, libm::log)),
    ("log10", |state| partial(state, libm::log10)),
    ("max", |state| extreme(state, f64::gt)),
    ("min", |state| extreme(state, f64::lt)),
    ("mod", fmod),
    ("modf", modf),
    ("pow", |state| binary(state, f64::powf)),
    ("rad", |state| unary(state, |x| x * (PI / 180.0))),
    ("random", random),
    ("randomseed", |state| state.int(1).map(|number| seed(state, number as u32)).map(|()| 0)),
    ("sin", |state| unary(state, libm::sin)),
    ("sinh", |state| unary(state, libm::sinh)),
    ("sqrt", |state| unary(state, f64::sqrt)),
    ("tan", |state| unary(state, libm::tan)),
    ("tanh", |state| unary(state, libm::tanh)),
];

pub fn open(state: &mut LuaState) -> LuaResult<TableRef> {
    // Redis 8.8 seeds its generator once, with the default of `lrand48`, and not for each script.
    seed(state, 0x1234_ABCD);
    let math = library(state, FUNCTIONS)?;
    state.set_field(math, "pi", Val::Num(PI))?;
    state.set_field(math, "huge", Val::Num(f64::INFINITY))?;
    Ok(math)
}

fn unary(state: &mut LuaState, function: fn(f64) -> f64) -> LuaResult<u32> {
    state.give_number(function(state.number(1)?))
}

/// Outside its domain such a function gives a NaN that prints without a sign.
fn partial(state: &mut LuaState, function: fn(f64) -> f64) -> LuaResult<u32> {
    let x = state.number(1)?;
    let y = function(x);
    state.give_number(if y.is_nan() && !x.is_nan() { y.abs() } else { y })
}

fn binary(state: &mut LuaState, function: fn(f64, f64) -> f64) -> LuaResult<u32> {
    // C evaluates the last argument first.
    let y = state.number(2)?;
    state.give_number(function(state.number(1)?, y))
}

fn fmod(state: &mut LuaState) -> LuaResult<u32> {
    binary(state, |x, y| x % y)
}

fn extreme(state: &mut LuaState, beats: fn(&f64, &f64) -> bool) -> LuaResult<u32> {
    let mut best = state.number(1)?;
    for n in 2..=state.count() {
        best = Some(state.number(n)?).filter(|number| beats(number, &best)).unwrap_or(best);
    }
    state.give_number(best)
}

fn modf(state: &mut LuaState) -> LuaResult<u32> {
    let x = state.number(1)?;
    state.give(&[x.trunc(), if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x)].map(Val::Num))
}

fn frexp(state: &mut LuaState) -> LuaResult<u32> {
    let (fraction, exponent) = libm::frexp(state.number(1)?);
    state.give(&[fraction, exponent.into()].map(Val::Num))
}

fn ldexp(state: &mut LuaState) -> LuaResult<u32> {
    let exponent = state.int(2)?;
    state.give_number(libm::ldexp(state.number(1)?, exponent))
}

fn seed(state: &mut LuaState, seed: u32) {
    state.rng_state = u64::from(seed) << 16 | 0x330E;
}

/// Draws from POSIX's `lrand48`.
fn random(state: &mut LuaState) -> LuaResult<u32> {
    const MAX: u64 = i32::MAX as u64;
    state.rng_state = state.rng_state.wrapping_mul(0x5_DEEC_E66D).wrapping_add(11) % (1 << 48);
    let fraction = ((state.rng_state >> 17) % MAX) as f64 / MAX as f64;
    let (low, high) = match state.count() {
        0 => return state.give_number(fraction),
        1 => (1, state.int(1)?),
        2 => (state.int(1)?, state.int(2)?),
        _ => return Err(runtime_error("wrong number of arguments")),
    };
    state.require(low <= high, state.count(), "interval is empty")?;
    state.give_number((fraction * f64::from(high.wrapping_sub(low).wrapping_add(1))).floor() + f64::from(low))
}
