//! What a list command asks of one of its keys, for a drawing.

use super::elements::{position, side, signed_count, unlimited_if_zero};
use super::parse_end;
use crate::commands::counts::{multi_pop, span};
use crate::resp::Args;
use crate::types::End;
use std::ops::Range;

pub enum Call<'a> {
    Push(End, Args<'a>),
    Pop(End),
    /// An element comes from the list named: this one, if `from` is given.
    Receive {
        source: &'a [u8],
        taken: End,
        from: Option<End>,
        to: End,
    },
    Index(usize),
    Range(Range<usize>),
    /// LPOS, with no options.
    Find(&'a [u8]),
    Set(usize, &'a [u8]),
    Insert {
        side: End,
        pivot: &'a [u8],
        value: &'a [u8],
    },
    Remove {
        from: End,
        limit: usize,
        value: &'a [u8],
    },
    Trim(Range<usize>),
}

impl<'a> Call<'a> {
    /// From all of a command's words, for a list of `len` elements.
    pub fn parse(command: &str, mut words: Args<'a>, key: &[u8], len: usize) -> Option<Self> {
        words.next();
        if command.ends_with("lmpop") {
            words.split(usize::from(command == "blmpop"))?;
            return Some(Self::Pop(multi_pop(words, parse_end).ok()?.1));
        }
        let source = words.next()?;
        Some(match command {
            "lpush" | "lpushx" => Self::Push(End::Head, words),
            "rpush" | "rpushx" => Self::Push(End::Tail, words),
            "lpop" | "blpop" => Self::Pop(End::Head),
            "rpop" | "brpop" => Self::Pop(End::Tail),
            "lmove" | "blmove" | "rpoplpush" | "brpoplpush" => {
                let destination = words.next()?;
                let mut end =
                    |usual| if command.ends_with("move") { parse_end(words.next()?).ok() } else { Some(usual) };
                let (taken, to) = (end(End::Tail)?, end(End::Head)?);
                let from = (source == key).then_some(taken);
                if destination == key { Self::Receive { source, taken, from, to } } else { Self::Pop(taken) }
            }
            "lindex" => Self::Index(position(words.int().ok()?, len)),
            "lrange" => Self::Range(span(words.int().ok()?, words.int().ok()?, len)),
            "ltrim" => Self::Trim(span(words.int().ok()?, words.int().ok()?, len)),
            "lpos" if words.len() == 1 => Self::Find(words.next()?),
            "lset" => Self::Set(position((words.int().ok()? as i32).into(), len), words.next()?),
            "linsert" => Self::Insert { side: side(words.next()?).ok()?, pivot: words.next()?, value: words.next()? },
            "lrem" => {
                let (from, limit) = signed_count(words.next()?).ok()?;
                Self::Remove { from, limit: unlimited_if_zero(limit), value: words.next()? }
            }
            _ => return None,
        })
    }
}
