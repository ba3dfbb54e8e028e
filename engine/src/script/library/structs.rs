//! The `struct` library, with the sizes of a little-endian 64-bit machine.

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::{Buffer, give_part};
use super::frame::{Frame, Text};
use super::{Functions, errors, numeral};
use crate::script::budget;

pub const FUNCTIONS: Functions = &[("pack", pack), ("size", size), ("unpack", unpack)];

const MAX_INTEGER: usize = 32;

/// A cursor over a format, and the modes that it has set so far.
struct Format {
    text: Text,
    at: usize,
    big_endian: bool,
    alignment: u64,
}

impl Format {
    fn new(state: &mut LuaState) -> LuaResult<Self> {
        Ok(Self { text: state.text(1)?, at: 0, big_endian: false, alignment: 1 })
    }

    /// The next option and its size.
    fn next(&mut self, state: &LuaState) -> LuaResult<Option<(u8, usize)>> {
        budget::spend(1)?;
        let Some(&option @ 1..) = state.bytes(self.text).get(self.at) else { return Ok(None) };
        self.at += 1;
        let size = match option {
            b'b' | b'B' | b'x' => 1,
            b'h' | b'H' => 2,
            b'f' => 4,
            b'l' | b'L' | b'T' | b'd' => 8,
            b'c' => self.number(state, 1)?,
            b'i' | b'I' => match self.number(state, 4)? {
                size @ ..=MAX_INTEGER => size,
                size => return Err(runtime_error(format!("integral size {size} is larger than limit of 32"))),
            },
            _ => 0,
        };
        Ok(Some((option, size)))
    }

    fn number(&mut self, state: &LuaState, default: usize) -> LuaResult<usize> {
        let text = state.bytes(self.text);
        let digits = &text[self.at..numeral::skip(text, self.at, &|byte| byte.is_ascii_digit())];
        self.at += digits.len();
        let number = digits.iter().try_fold(0i32, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        let number = number.ok_or_else(|| runtime_error("integral size overflow"))?;
        Ok(if digits.is_empty() { default } else { number as usize })
    }

    /// Obeys an option that is not a field.
    fn set_mode(&mut self, state: &mut LuaState, option: u8) -> LuaResult<()> {
        match option {
            b' ' => {}
            b'<' | b'>' => self.big_endian = option == b'>',
            b'!' => match self.number(state, 8)? {
                alignment if alignment.is_power_of_two() => self.alignment = alignment as u64,
                other => return Err(runtime_error(format!("alignment {other} is not a power of 2"))),
            },
            _ => return errors::invalid(state, 1, "format option", &[option]),
        }
        Ok(())
    }

    fn padding(&self, offset: u64, option: u8, size: usize) -> u64 {
        let unit = self.alignment.min(size as u64);
        if unit == 0 || option == b'c' { 0 } else { (unit - (offset & (unit - 1))) & (unit - 1) }
    }

    /// Turns little-endian bytes into the format's order, or back.
    fn order(&self, bytes: &mut [u8]) {
        if self.big_endian {
            bytes.reverse();
        }
    }
}

fn is_number(option: u8) -> bool {
    b"bBhHlLTiIfd".contains(&option)
}

fn pack(state: &mut LuaState) -> LuaResult<u32> {
    let (mut format, mut out, mut n) = (Format::new(state)?, Buffer::default(), 1);
    // Redis calls a missing argument nil.
    state.push(Val::Nil);
    while let Some((option, size)) = format.next(state)? {
        let mut bytes = [0; MAX_INTEGER];
        out.add(state, &bytes[..format.padding(out.bytes().len() as u64, option, size) as usize])?;
        match option {
            b'x' => out.add(state, &[0])?,
            b'c' | b's' => {
                n += 1;
                let text = state.text(n)?;
                let length = state.bytes(text).len();
                // Redis names the argument after the one at fault.
                state.require(size <= length, n + 1, "string too short")?;
                out.add_part(state, text, 0..if size == 0 { length } else { size })?;
                out.add(state, if option == b's' { &[0] } else { &[] })?;
            }
            _ if is_number(option) => {
                n += 1;
                let bits = match (option, state.number(n)?) {
                    (b'f', number) => (number as f32).to_bits().into(),
                    (b'd', number) => number.to_bits(),
                    (_, number) => numeral::to_unsigned(number),
                };
                bytes[..8].copy_from_slice(&bits.to_le_bytes());
                format.order(&mut bytes[..size]);
                out.add(state, &bytes[..size])?;
            }
            _ => format.set_mode(state, option)?,
        }
    }
    out.finish(state)
}

fn unpack(state: &mut LuaState) -> LuaResult<u32> {
    let (mut format, data, offset) = (Format::new(state)?, state.text(2)?, state.long_or(3, 1)?);
    state.require(offset != 0, 3, "offset must be 1 or greater")?;
    let (mut offset, length, results) = (offset.wrapping_sub(1) as u64, state.bytes(data).len() as u64, state.top);
    let field = |state: &LuaState, offset: u64, size: u64| {
        state.require(size <= length && offset <= length - size, 2, "data string too short")?;
        LuaResult::Ok(offset as usize..(offset + size) as usize)
    };
    while let Some((option, size)) = format.next(state)? {
        offset = offset.wrapping_add(format.padding(offset, option, size));
        let mut part = field(state, offset, size as u64)?;
        state.need_room(2, "too many results")?;
        match option {
            b'x' => {}
            b'c' => {
                if size == 0 {
                    let previous = if state.top > results { state.pop() } else { Val::Nil };
                    let size = state.to_number(previous)?;
                    let size = size.ok_or_else(|| runtime_error("format 'c0' needs a previous size"))?;
                    part = field(state, offset, numeral::to_unsigned(size))?;
                }
                give_part(state, data, part.clone())?;
            }
            b's' => {
                let nul = state.bytes(data)[part.start..].iter().position(|&byte| byte == 0);
                part.end += nul.ok_or_else(|| runtime_error("unfinished string in data"))? + 1;
                give_part(state, data, part.start..part.end - 1)?;
            }
            _ if is_number(option) => {
                let mut bytes = [0; MAX_INTEGER];
                bytes[..size].copy_from_slice(&state.bytes(data)[part.clone()]);
                format.order(&mut bytes[..size]);
                state.push_number(read_number(option, size, u64::from_le_bytes(bytes.as_chunks().0[0])));
            }
            _ => format.set_mode(state, option)?,
        }
        offset = part.end as u64;
    }
    state.push_number(offset.wrapping_add(1) as i64 as f64);
    Ok((state.top - results) as u32)
}

fn read_number(option: u8, size: usize, bits: u64) -> f64 {
    // The processor takes a shift modulo 64, which shows in integers of more than eight bytes.
    let sign = u64::MAX.wrapping_shl((size as u32 * 8).wrapping_sub(1));
    match option {
        b'f' => f32::from_bits(bits as u32).into(),
        b'd' => f64::from_bits(bits),
        b'A'..=b'Z' => bits as f64,
        _ => (if bits & sign == 0 { bits } else { bits | sign }) as i64 as f64,
    }
}

fn size(state: &mut LuaState) -> LuaResult<u32> {
    let (mut format, mut total) = (Format::new(state)?, 0);
    while let Some((option, size)) = format.next(state)? {
        state.require(option != b's', 1, "option 's' has no fixed size")?;
        state.require((option, size) != (b'c', 0), 1, "option 'c0' has no fixed size")?;
        total += format.padding(total, option, size) + size as u64;
        if !option.is_ascii_alphanumeric() {
            format.set_mode(state, option)?;
        }
    }
    state.give_number(total as f64)
}
