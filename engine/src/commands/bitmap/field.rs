//! BITFIELD: a string as an array of integers of any width.

use super::bit::{SETBIT, bit_offset};
use crate::commands::prelude::*;
use crate::commands::string::size::{reserve_len, text_or_empty};
use crate::error::until_nul;
use crate::number::parse_int;
use crate::types::{Sds, bits};
use glasskey_protocol::drawing::bitmap::Overflow;

pub const ROWS: &[Command] = &[
    Command::new("bitfield", -2, bitfield)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE | VARIABLE_FLAGS)])
        .syntax(
            "key [<GET encoding offset:int|[OVERFLOW <WRAP|SAT|FAIL>] <SET encoding offset:int value:int|INCRBY \
             encoding offset:int increment:int>>...]",
        )
        .doc("3.2.0", "O(1) per operation", "Read, set and add to integers of any width inside a string."),
    Command::new("bitfield_ro", -2, bitfield_ro)
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key [GET encoding offset:int]...")
        .doc("6.0.0", "O(1) per operation", "Read integers of any width inside a string."),
];

#[derive(Clone, Copy)]
pub struct Field {
    pub signed: bool,
    pub width: u32,
    pub offset: u64,
}

#[derive(Clone, Copy)]
pub enum Change {
    Set(i64),
    Add(i64),
}

pub struct Operation {
    pub field: Field,
    /// None for GET.
    pub change: Option<Change>,
    pub overflow: Overflow,
}

impl Field {
    fn parse(cx: &Ctx, encoding: &[u8], offset: &[u8]) -> Result<Self> {
        let encoding = until_nul(encoding).split_first().map(|(&sign, width)| (sign, parse_int(width)));
        let (signed, width) = match encoding {
            Some((b'i', Some(width @ 1..=64))) => (true, width),
            Some((b'u', Some(width @ 1..=63))) => (false, width),
            _ => {
                return Err(Error::new(
                    "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.",
                ));
            }
        };
        let offset = match offset {
            // The product wraps around in Redis too.
            [b'#', index @ ..] => parse_int(index).map(|index| index.wrapping_mul(width)),
            _ => parse_int(offset),
        };
        Ok(Self { signed, width: width as u32, offset: bit_offset(cx, offset)? })
    }

    /// The number that the low bits of `raw` spell in this field.
    pub fn wrap(self, raw: u64) -> i64 {
        let spare = 64 - self.width;
        if self.signed { (raw << spare) as i64 >> spare } else { (raw << spare >> spare) as i64 }
    }

    fn read(self, bitmap: &[u8]) -> i64 {
        self.wrap(bits::read_field(bitmap, self.offset, self.width))
    }

    /// The field's next value, unless it overflows and that is to fail.
    pub fn changed(self, old: i64, change: Change, overflow: Overflow) -> Option<i64> {
        let max = (1i128 << (self.width - u32::from(self.signed))) - 1;
        let min = if self.signed { -max - 1 } else { 0 };
        let exact = match change {
            Change::Add(amount) => i128::from(old) + i128::from(amount),
            // Redis takes these as too large, not too small: any negative number for an unsigned field, and for a
            // signed one a number whose distance from the maximum overflows.
            Change::Set(value)
                if i128::from(value) < min && (!self.signed || (max as i64).checked_sub(value).is_none()) =>
            {
                (value as u64).into()
            }
            Change::Set(value) => value.into(),
        };
        match overflow {
            Overflow::Wrap => Some(self.wrap(exact as u64)),
            Overflow::Saturate => Some(exact.clamp(min, max) as i64),
            Overflow::Fail => (min..=max).contains(&exact).then_some(exact as i64),
        }
    }
}

pub fn parse(cx: &Ctx, mut args: Args) -> Result<Vec<Operation>> {
    let (mut operations, mut overflow) = (Vec::with_capacity(args.len() / 3), Overflow::Wrap);
    while let Some(name) = args.keyword() {
        let change: Option<fn(i64) -> Change> = match (&*name, args.len()) {
            (b"get", 2..) => None,
            (b"set", 3..) => Some(Change::Set),
            (b"incrby", 3..) => Some(Change::Add),
            (b"overflow", _) => {
                overflow = match &*Keyword::new(args.word()?) {
                    b"wrap" => Overflow::Wrap,
                    b"sat" => Overflow::Saturate,
                    b"fail" => Overflow::Fail,
                    _ => return Err(Error::new("ERR Invalid OVERFLOW type specified")),
                };
                continue;
            }
            _ => return Err(Error::SYNTAX),
        };
        let field = Field::parse(cx, args.word()?, args.word()?)?;
        let change = change.map(|change| args.int().map(change)).transpose()?;
        operations.push(Operation { field, change, overflow });
    }
    Ok(operations)
}

fn bitfield(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, operations) = (args.word()?, parse(cx, args)?);
    let writes = operations.iter().filter(|operation| operation.change.is_some());
    match writes.map(|Operation { field, .. }| field.offset + u64::from(field.width)).max() {
        Some(end) => write(cx, key, &operations, end.div_ceil(8), out),
        None => read(cx, key, &operations, out),
    }
}

fn bitfield_ro(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, operations) = (args.word()?, parse(cx, args)?);
    if operations.iter().any(|operation| operation.change.is_some()) {
        return Err(Error::new("ERR BITFIELD_RO only supports the GET subcommand"));
    }
    read(cx, key, &operations, out)
}

fn read(cx: &mut Ctx, key: &[u8], operations: &[Operation], out: &mut Reply) -> Outcome {
    let bitmap = text_or_empty(cx.read_string(key)?);
    out.array(operations.len());
    operations.iter().for_each(|operation| _ = out.int(operation.field.read(&bitmap)));
    Ok(Replied)
}

fn write(cx: &mut Ctx, key: &[u8], operations: &[Operation], len: u64, out: &mut Reply) -> Outcome {
    let len = reserve_len(cx, key, len)?;
    out.array(operations.len());
    let only_grew = cx.upsert(key, |bitmap: &mut Sds, _| {
        let grew = bitmap.grow(len);
        let mut changes = 0;
        for &Operation { field, change, overflow } in operations {
            let old = field.read(bitmap);
            let Some(change) = change else {
                out.int(old);
                continue;
            };
            let Some(new) = field.changed(old, change, overflow) else {
                out.null();
                continue;
            };
            bits::write_field(bitmap, field.offset, field.width, new as u64);
            changes += usize::from(grew || new != old);
            out.int(if let Change::Set(_) = change { old } else { new });
        }
        Ok(if grew && changes == 0 { Edit::unannounced(true) } else { Edit::changes(false, changes, SETBIT) })
    })?;
    // Redis pads the string even if every write then fails, and tells nobody.
    if only_grew {
        cx.journal_padding(key, len);
    }
    Ok(Replied)
}
