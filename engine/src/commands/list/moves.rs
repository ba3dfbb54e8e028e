//! Moving an element from one list to another.

use super::{parse_end, popped, pushed};
use crate::commands::prelude::*;
use crate::types::{End, List};

pub const ROWS: &[Command] = &[
    Command::new("lmove", 5, lmove)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, RW | INSERT)])
        .syntax("source:key destination:key <LEFT|RIGHT> <LEFT|RIGHT>")
        .doc("6.2.0", "O(1)", "Move an element from an end of one list to an end of another."),
    Command::new("blmove", 6, blmove)
        .flags(WRITE | DENYOOM | BLOCKING)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, RW | INSERT)])
        .syntax("source:key destination:key <LEFT|RIGHT> <LEFT|RIGHT> timeout:float")
        .doc("6.2.0", "O(1)", "Move an element from one list to another, or wait for one to move."),
    Command::new("rpoplpush", 3, rpoplpush)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, RW | INSERT)])
        .syntax("source:key destination:key")
        .replaced("6.2.0", "LMOVE with RIGHT LEFT")
        .doc("1.2.0", "O(1)", "Move the tail of one list to the head of another."),
    Command::new("brpoplpush", 4, brpoplpush)
        .flags(WRITE | DENYOOM | BLOCKING)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE), Keys::at(2, RW | INSERT)])
        .syntax("source:key destination:key timeout:float")
        .replaced("6.2.0", "BLMOVE with RIGHT LEFT")
        .doc("2.2.0", "O(1)", "Move the tail of one list to the head of another, or wait for one."),
];

struct Move<'a> {
    source: &'a [u8],
    destination: &'a [u8],
    from: End,
    to: End,
}

impl<'a> Move<'a> {
    fn tail_to_head(args: &mut Args<'a>) -> Result<Self> {
        Ok(Self { source: args.word()?, destination: args.word()?, from: End::Tail, to: End::Head })
    }

    fn with_ends(args: &mut Args<'a>) -> Result<Self> {
        let keys = Self::tail_to_head(args)?;
        Ok(Self { from: parse_end(args.word()?)?, to: parse_end(args.word()?)?, ..keys })
    }

    /// Returns the element, or nothing if there is no source. Redis announces the push before the pop.
    fn run(&self, cx: &mut Ctx) -> Result<Option<Vec<u8>>> {
        let source = cx.lookup_as::<List>(self.source, Access::Quiet)?;
        let Some(element) = source.and_then(|list| list.peek(self.from)) else { return Ok(None) };
        let value = element.text().to_vec();
        // A list that is rotated must not be seen empty, or it would be deleted.
        let rotates = self.source == self.destination;
        cx.upsert(self.destination, |list: &mut List, limits| {
            if rotates {
                list.rotate(self.from, self.to, &value, limits);
            } else {
                list.push(self.to, &value, limits);
            }
            Ok(Edit::changed((), pushed(self.to)))
        })?;
        cx.update(self.source, |list: &mut List, limits| {
            if !rotates {
                list.discard(self.from, 1, limits);
            }
            Ok(Edit::unjournalled((), popped(self.from)))
        })?;
        Ok(Some(value))
    }

    fn reply(&self, cx: &mut Ctx, out: &mut Reply) -> Outcome {
        Ok(out.element_or_null(self.run(cx)?.as_deref().map(Element::Bytes)))
    }

    /// `args` are the command's own, ending with the timeout. It is journalled without that, as `plain_name`.
    fn reply_or_block(&self, cx: &mut Ctx, mut args: Args, out: &mut Reply, plain_name: &[u8]) -> Outcome {
        let timeout = Timeout::seconds(args.next_back().ok_or(Error::SYNTAX)?, cx.now)?;
        if let Some(value) = self.run(cx)? {
            cx.journal_as(|record| _ = record.word(plain_name).words(args));
            return Ok(out.bulk(&value));
        }
        let source = args.split(1).ok_or(Error::SYNTAX)?;
        Ok(if cx.block(source, Kind::List, timeout) { Replied } else { out.null() })
    }
}

fn lmove(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Move::with_ends(&mut args)?.reply(cx, out)
}

fn blmove(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Move::with_ends(&mut args.clone())?.reply_or_block(cx, args, out, b"LMOVE")
}

fn rpoplpush(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Move::tail_to_head(&mut args)?.reply(cx, out)
}

fn brpoplpush(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    Move::tail_to_head(&mut args.clone())?.reply_or_block(cx, args, out, b"RPOPLPUSH")
}
