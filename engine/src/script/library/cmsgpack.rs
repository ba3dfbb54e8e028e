//! The `cmsgpack` library: MessagePack, less its binary and extension types.

use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::{Buffer, give_part};
use super::frame::{Frame, TableRef, Text, key_as_index};
use super::{Functions, MAX_NESTING, describe, library, numeral};
use crate::script::budget;

const FUNCTIONS: Functions = &[
    ("pack", pack),
    ("unpack", |state| unpack(state, 0, 0)),
    ("unpack_limit", |state| unpack(state, state.long(2)?, state.long_or(3, 0)?)),
    ("unpack_one", |state| unpack(state, 1, state.long_or(2, 0)?)),
];

/// A table nested deeper is packed as nil, which is how a cycle ends.
const PACKED_LEVELS: usize = 16;
const NIL: u8 = 0xc0;

pub fn open(state: &mut LuaState) -> LuaResult<TableRef> {
    let table = library(state, FUNCTIONS)?;
    describe(state, table, &[("_NAME", "cmsgpack"), ("_VERSION", "lua-cmsgpack 0.4.0")])?;
    Ok(table)
}

fn pack(state: &mut LuaState) -> LuaResult<u32> {
    state.require(state.count() > 0, 0, "MessagePack pack needs input.")?;
    state.require(state.has_room(state.count()), 0, "Too many arguments for MessagePack pack.")?;
    let mut out = Buffer::default();
    for n in 1..=state.count() {
        pack_value(state, state.arg(n), 0, &mut out)?;
    }
    out.finish(state)
}

/// Adds a tag and the last `size` bytes of a number.
fn put(state: &mut LuaState, tag: u8, bits: u64, size: usize, out: &mut Buffer) -> LuaResult<()> {
    out.add(state, &[tag])?;
    out.add(state, &bits.to_be_bytes()[8 - size..])
}

/// Adds a length: within the `short` tag if it is below `limit`, and otherwise after `wide` or the next tag.
fn put_length(state: &mut LuaState, length: usize, [short, limit, wide]: [u8; 3], out: &mut Buffer) -> LuaResult<()> {
    let (tag, size) = match length {
        _ if length < limit.into() => (short | length as u8, 0),
        ..=0xffff => (wide, 2),
        _ => (wide + 1, 4),
    };
    put(state, tag, length as u64, size, out)
}

fn pack_value(state: &mut LuaState, value: Val, level: usize, out: &mut Buffer) -> LuaResult<()> {
    match value {
        Val::Bool(truth) => out.add(state, &[0xc2 + u8::from(truth)]),
        Val::Num(number) => {
            let (tag, bits, size) = number_form(number);
            put(state, tag, bits, size, out)
        }
        Val::Str(text) => {
            match state.bytes(text).len() {
                length @ 32..=0xff => out.add(state, &[0xd9, length as u8])?,
                length => put_length(state, length, [0xa0, 32, 0xda], out)?,
            }
            out.add_value(state, value).map(drop)
        }
        Val::Table(table) if level < PACKED_LEVELS => pack_table(state, table, level + 1, out),
        _ => out.add(state, &[NIL]),
    }
}

fn number_form(number: f64) -> (u8, u64, usize) {
    let whole = numeral::to_long(number);
    if whole as f64 != number {
        let narrow = number as f32;
        return if f64::from(narrow) == number {
            (0xca, narrow.to_bits().into(), 4)
        } else {
            (0xcb, number.to_bits(), 8)
        };
    }
    if (-32..128).contains(&whole) {
        return (whole as u8, 0, 0);
    }
    let (first_tag, bits) =
        if whole < 0 { (0xd0, 65 - whole.leading_ones()) } else { (0xcc, 64 - whole.leading_zeros()) };
    let size = bits.div_ceil(8).next_power_of_two();
    (first_tag + size.ilog2() as u8, whole as u64, size as usize)
}

fn pack_table(state: &mut LuaState, table: TableRef, level: usize, out: &mut Buffer) -> LuaResult<()> {
    let (mut count, mut highest, mut last) = (0, 0f64, Val::Nil);
    while let Some((key, _)) = state.entry_after(table, last)? {
        highest = highest.max(key_as_index(key).unwrap_or(f64::INFINITY));
        (count, last) = (count + 1, key);
    }
    if highest == count as f64 {
        put_length(state, count, [0x90, 16, 0xdc], out)?;
        return (1..=count as i32).try_for_each(|index| pack_value(state, state.item(table, index), level, out));
    }
    put_length(state, count, [0x80, 16, 0xde], out)?;
    last = Val::Nil;
    while let Some((key, value)) = state.entry_after(table, last)? {
        // The table may be weak.
        state.give(&[key, value])?;
        pack_value(state, key, level, out)?;
        pack_value(state, value, level, out)?;
        state.top -= 2;
        last = key;
    }
    Ok(())
}

/// With neither a limit nor an offset it gives every value. Otherwise the next offset comes first, or -1 at the end.
fn unpack(state: &mut LuaState, limit: i64, offset: i64) -> LuaResult<u32> {
    let data = state.text(1)?;
    let (length, wants_all) = (state.bytes(data).len(), limit == 0 && offset == 0);
    // Redis prints only the low half of the offset, and the length where it means the limit.
    let shown = offset as i32;
    if offset < 0 || limit < 0 {
        return Err(runtime_error(format!("Invalid request to unpack with offset of {shown} and limit of {length}.")));
    }
    if offset > length as i64 {
        return Err(runtime_error(format!("Start offset {shown} greater than input length {length}.")));
    }
    state.set_count(1);
    let mut reader = Reader { data, at: offset as usize };
    while reader.at < length && (wants_all || state.count() as i64 <= limit) {
        reader.push_value(state, 0)?;
    }
    state.stack[state.base] = Val::Num(if reader.at < length { reader.at as f64 } else { -1.0 });
    Ok(state.count() as u32 - u32::from(wants_all))
}

struct Reader {
    data: Text,
    at: usize,
}

impl Reader {
    fn take(&mut self, state: &LuaState, size: u64) -> LuaResult<std::ops::Range<usize>> {
        if size > (state.bytes(self.data).len() - self.at) as u64 {
            return Err(runtime_error("Missing bytes in input."));
        }
        self.at += size as usize;
        Ok(self.at - size as usize..self.at)
    }

    fn integer(&mut self, state: &LuaState, size: u64) -> LuaResult<u64> {
        let part = self.take(state, size)?;
        Ok(state.bytes(self.data)[part].iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn push_value(&mut self, state: &mut LuaState, level: usize) -> LuaResult<()> {
        let tag = self.integer(state, 1)? as u8;
        state.need_room(1, "too many return values at once; use unpack_one or unpack_limit instead.")?;
        let size = match tag {
            0xca..=0xd3 => 1 << (tag & 3),
            0xd9..=0xdb => 1 << (tag - 0xd9),
            0xdc..=0xdf => 2 << (tag & 1),
            _ => 0,
        };
        let bits = self.integer(state, size)?;
        let length = |mask: u8| if size == 0 { (tag & mask).into() } else { bits };
        let value = match tag {
            NIL => Val::Nil,
            0xc2 | 0xc3 => Val::Bool(tag == 0xc3),
            ..=0x7f | 0xe0.. => Val::Num((tag as i8).into()),
            0xca => Val::Num(f32::from_bits(bits as u32).into()),
            0xcb => Val::Num(f64::from_bits(bits)),
            // Redis reads even an unsigned integer of 64 bits as signed.
            0xcc..=0xcf => Val::Num(bits as i64 as f64),
            0xd0..=0xd3 => Val::Num(((bits as i64) << (64 - 8 * size) >> (64 - 8 * size)) as f64),
            0xa0..=0xbf | 0xd9..=0xdb => return give_part(state, self.data, self.take(state, length(31))?).map(drop),
            0x90..=0x9f | 0xdc | 0xdd => return self.push_table(state, length(15), false, level + 1),
            0x80..=0x8f | 0xde | 0xdf => return self.push_table(state, length(15), true, level + 1),
            _ => return Err(runtime_error("Bad data format in input.")),
        };
        state.push(value);
        Ok(())
    }

    fn push_table(&mut self, state: &mut LuaState, length: u64, has_keys: bool, level: usize) -> LuaResult<()> {
        if level > MAX_NESTING {
            return Err(runtime_error("stack overflow (in function mp_decode_to_lua_array)"));
        }
        let table = state.push_table();
        for index in 1..=length {
            budget::reserve(state, 0)?;
            if has_keys {
                self.push_value(state, level)?;
            } else {
                state.push_number(index as f64);
            }
            self.push_value(state, level)?;
            let (value, key) = (state.pop(), state.pop());
            state.set(table, key, value)?;
        }
        Ok(())
    }
}
