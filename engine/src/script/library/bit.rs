//! The `bit` library: operations on 32 bits.

use rilua::LuaResult;
use rilua::vm::state::LuaState;

use super::Functions;
use super::frame::Frame;

pub const FUNCTIONS: Functions = &[
    ("arshift", |state| shift(state, |bits, by| (bits as i32 >> by) as u32)),
    ("band", |state| fold(state, |a, b| a & b)),
    ("bnot", |state| give(state, !bits(state, 1)?)),
    ("bor", |state| fold(state, |a, b| a | b)),
    ("bswap", |state| give(state, bits(state, 1)?.swap_bytes())),
    ("bxor", |state| fold(state, |a, b| a ^ b)),
    ("lshift", |state| shift(state, |bits, by| bits << by)),
    ("rol", |state| shift(state, u32::rotate_left)),
    ("ror", |state| shift(state, u32::rotate_right)),
    ("rshift", |state| shift(state, |bits, by| bits >> by)),
    ("tobit", |state| give(state, bits(state, 1)?)),
    ("tohex", tohex),
];

fn bits(state: &LuaState, n: usize) -> LuaResult<u32> {
    // Adding 2^52 + 2^51 rounds a number to an integer in the low bits of the mantissa.
    Ok((state.number(n)? + (3u64 << 51) as f64).to_bits() as u32)
}

fn give(state: &mut LuaState, bits: u32) -> LuaResult<u32> {
    state.give_number((bits as i32).into())
}

fn shift(state: &mut LuaState, operation: fn(u32, u32) -> u32) -> LuaResult<u32> {
    give(state, operation(bits(state, 1)?, bits(state, 2)? & 31))
}

fn fold(state: &mut LuaState, operation: fn(u32, u32) -> u32) -> LuaResult<u32> {
    let mut result = bits(state, 1)?;
    // Of two bad arguments, Redis names the later.
    for n in (2..=state.count()).rev() {
        result = operation(result, bits(state, n)?);
    }
    give(state, result)
}

fn tohex(state: &mut LuaState) -> LuaResult<u32> {
    let digits = format!("{:08x}", bits(state, 1)?);
    let width = if state.count() < 2 { 8 } else { bits(state, 2)? as i32 };
    let digits = if width < 0 { digits.to_ascii_uppercase() } else { digits };
    state.give_bytes(&digits.as_bytes()[8 - width.unsigned_abs().min(8) as usize..])
}
