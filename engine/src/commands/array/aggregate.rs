//! AROP: one figure from a range of values.

use super::{READS, range};
use crate::commands::prelude::*;
use crate::number::{LongDouble, parse_int};
use crate::types::Array;
use crate::types::array::Scalar;

pub const ROWS: &[Command] = &[Command::new("arop", -5, arop)
    .flags(READONLY)
    .keys(READS)
    .syntax("key start:int end:int <SUM|MIN|MAX|AND|OR|XOR|MATCH value|USED>")
    .doc("8.8.0", "O(N) for the values in the range", "Add up, compare or count the values in a range of an array.")];

/// Arithmetic skips the values that are not numbers.
enum Operation<'a> {
    /// The second function is the same for integers, which are exact in a long double and far quicker without one.
    Arithmetic(fn(LongDouble, LongDouble) -> LongDouble, fn(i64, i64) -> Option<i64>),
    Bitwise(fn(i64, i64) -> i64),
    Count(Option<&'a [u8]>),
}

impl<'a> Operation<'a> {
    fn parse(mut args: Args<'a>) -> Result<Self> {
        let operation = match &*Keyword::new(args.word()?) {
            b"sum" => Self::Arithmetic(|sum, next| sum + next, i64::checked_add),
            b"min" => Self::Arithmetic(|least, next| if next < least { next } else { least }, |a, b| Some(a.min(b))),
            b"max" => Self::Arithmetic(|most, next| if next > most { next } else { most }, |a, b| Some(a.max(b))),
            b"and" => Self::Bitwise(|bits, next| bits & next),
            b"or" => Self::Bitwise(|bits, next| bits | next),
            b"xor" => Self::Bitwise(|bits, next| bits ^ next),
            b"used" => Self::Count(None),
            b"match" if args.len() == 1 => Self::Count(args.next()),
            b"match" => return Err(Error::new("ERR MATCH requires a value argument")),
            _ => return Err(Error::new("ERR unknown operation")),
        };
        args.end().map(|()| operation).map_err(|_| Error::arity("arop"))
    }
}

fn number(value: &[u8]) -> Option<LongDouble> {
    match Scalar::of(value) {
        Scalar::Int(number) => Some(number.into()),
        Scalar::Float(number) => Some(number.into()),
        Scalar::Text => LongDouble::parse(value),
    }
}

fn arop(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, (start, end)) = (args.word()?, range(&mut args)?);
    let operation = Operation::parse(args)?;
    let mut values =
        cx.read::<Array>(key)?.into_iter().flat_map(|array| array.walk(start, end)).map(|(_, value)| value);
    let values: &mut dyn Iterator<Item = &[u8]> = &mut values;
    let reply = match operation {
        Operation::Count(wanted) => {
            Some(out.count(values.filter(|value| wanted.is_none_or(|it| it == *value)).count()))
        }
        Operation::Arithmetic(combine, combine_ints) => {
            let (mut values, mut whole) = (values.peekable(), None);
            while let Some(next) = values.peek().and_then(|value| parse_int(value))
                && let Some(result) = whole.map_or(Some(next), |whole| combine_ints(whole, next))
            {
                (whole, _) = (Some(result), values.next());
            }
            let numbers = whole.map(LongDouble::from).into_iter().chain(values.filter_map(number));
            numbers.reduce(combine).map(|result| out.bulk(&result.format_17_digits()))
        }
        Operation::Bitwise(combine) => {
            let whole = |value| parse_int(value).or_else(|| number(value)?.truncate());
            values.filter_map(whole).reduce(combine).map(|bits| out.int(bits))
        }
    };
    Ok(reply.unwrap_or_else(|| out.null()))
}
