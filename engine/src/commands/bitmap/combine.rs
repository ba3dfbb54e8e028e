//! BITOP: set algebra on whole bitmaps.

use crate::commands::prelude::*;
use crate::commands::string::size::text_or_empty;
use crate::types::bits::{self, Operator};

pub const ROWS: &[Command] = &[Command::new("bitop", -4, bitop)
    .flags(WRITE | DENYOOM)
    .keys(&[Keys::at(2, OW | UPDATE), Keys::at(3, RO | ACCESS).through(-1)])
    .syntax("<AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE> destkey:key key...")
    .doc("2.6.0", "O(N) for N bytes in all", "Combine bitmaps bit by bit, and store the result.")];

/// From its name in lower case.
pub fn operator(name: &[u8]) -> Result<Operator> {
    Ok(match name {
        b"and" => Operator::And,
        b"or" => Operator::Or,
        b"xor" => Operator::Xor,
        b"not" => Operator::Not,
        b"diff" => Operator::Diff,
        b"diff1" => Operator::Diff1,
        b"andor" => Operator::AndOr,
        b"one" => Operator::One,
        _ => return Err(Error::SYNTAX),
    })
}

fn bitop(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (name, destination) = (Keyword::new(args.word()?), args.word()?);
    let operator = operator(&name)?;
    match (operator, args.len()) {
        (Operator::Not, 2..) => return Err(Error::new("ERR BITOP NOT must be called with a single source key.")),
        (Operator::Diff | Operator::Diff1 | Operator::AndOr, 1) => {
            let complaint = b" must be called with at least two source keys.";
            return Err(Error::join(&[b"ERR BITOP ", &name.to_ascii_uppercase(), complaint]));
        }
        _ => {}
    }
    let mut len = 0;
    for key in args.clone() {
        len = len.max(text_or_empty(cx.read_string(key)?).len());
    }
    if len == 0 {
        cx.store_nothing(destination);
        return Ok(out.count(0));
    }
    cx.reserve(len as u64)?;
    let mut sources = args.map(|key| text_or_empty(cx.peek(key).and_then(|object| object.string())));
    let result = bits::combine(operator, &mut sources, len);
    cx.slot(destination, Access::Write).put(Value::Raw(result.into()), Ttl::Clear, Event::string("set"));
    Ok(out.count(len))
}
