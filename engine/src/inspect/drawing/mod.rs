//! Windows onto the structures. Each module has one `draw`, which serves for a key as it is now and, called just before
//! a command writes, for the key as that command found it.

mod algebra;
mod array;
mod bitmap;
mod bloom;
mod geo;
mod hyperloglog;
mod intset;
mod lens;
mod listpack;
mod packed;
mod quicklist;
mod skiplist;
mod stream;
mod string;
mod table;
mod throttle;

pub use bitmap::Census;
pub use lens::lenses;

use crate::Ctx;
use crate::resp::{Args, Request};
use crate::types::{Encoding, Object, ValueRef};
use glasskey_protocol::drawing::{Drawing, DrawingQuery, Execution, Lens};
use glasskey_protocol::later;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// What to draw, and the command to draw it for.
pub struct Subject<'a> {
    pub cx: &'a Ctx,
    pub query: &'a DrawingQuery,
    /// None for a key that does not exist, and for the table of keys.
    pub object: Option<&'a Object>,
    /// The command's name in the table, or nothing if there is none to explain.
    pub command: &'a str,
    /// All its words, with its name first; none if they were too long to keep. They are valid only at
    /// [`Moment::After`].
    pub words: Args<'a>,
    pub moment: Moment<'a>,
    /// Whether the visitor has placed the window, so that it must not move to what the command names.
    pub is_pinned: bool,
    /// Where the window starts. It stays from one look to the next.
    pub first: &'a Cell<u64>,
    /// For what is costly to work out. It is emptied when the key changes, or a command reads it, unless it is a [`Census`].
    pub kept: &'a RefCell<Option<Box<dyn Any>>>,
    /// Words of an earlier command that the key does not store, such as a limiter's rate. They last as long as the watch.
    pub recalled: &'a RefCell<Request>,
    /// Set it to be asked again, when work is done in slices.
    pub is_partial: Cell<bool>,
}

#[derive(Clone, Copy)]
pub enum Moment<'a> {
    /// The command is about to run, and waits for this: do nothing that grows with the value.
    Before,
    After(&'a Execution),
    /// The visitor asks what the command would do, or there is no command.
    Asked,
}

impl Subject<'_> {
    pub fn value(&self) -> Option<ValueRef<'_>> {
        self.object.map(Object::value)
    }

    /// As many of `len` positions as there is `room` for: where the window was, or around `named` if that misses it.
    pub fn window(&self, room: usize, len: usize, named: Option<usize>) -> Range<usize> {
        let from = |first: u64| {
            let first = first.min(len.saturating_sub(room) as u64) as usize;
            first..len.min(first + room)
        };
        let resting = from(self.first.get());
        let missed = named.filter(|at| !self.is_pinned && !resting.contains(at));
        let window = missed.map_or(resting, |at| from(at.saturating_sub(room / 2) as u64));
        self.first.set(window.start as u64);
        window
    }

    pub fn draw(&self, lens: Lens) -> Option<Drawing> {
        if lens == Lens::Structure && self.query.key.is_some() && self.object.is_none() {
            return None;
        }
        later(|| self.draw_present(lens))
    }

    fn draw_present(&self, lens: Lens) -> Option<Drawing> {
        Some(match lens {
            Lens::Algebra => Drawing::Algebra(algebra::draw(self)?.into()),
            Lens::Bitmap => Drawing::Bitmap(bitmap::draw(self)?.into()),
            Lens::Geo => Drawing::Geo(geo::draw(self)?.into()),
            Lens::HyperLogLog => Drawing::HyperLogLog(hyperloglog::draw(self)?.into()),
            Lens::Throttle => Drawing::Throttle(throttle::draw(self)?.into()),
            Lens::Structure if self.query.key.is_none() => Drawing::Table(table::draw(self)?.into()),
            Lens::Structure if matches!(self.value()?, ValueRef::Bloom(_)) => Drawing::Bloom(bloom::draw(self)?.into()),
            Lens::Structure => match self.object?.encoding() {
                Encoding::Int | Encoding::Embstr | Encoding::Raw => Drawing::String(string::draw(self)?.into()),
                Encoding::Listpack | Encoding::ListpackEx => Drawing::Listpack(listpack::draw(self)?.into()),
                Encoding::Quicklist => Drawing::Quicklist(quicklist::draw(self)?.into()),
                Encoding::Intset => Drawing::Intset(intset::draw(self)?.into()),
                Encoding::Hashtable => Drawing::Table(table::draw(self)?.into()),
                Encoding::Skiplist => Drawing::Skiplist(skiplist::draw(self)?.into()),
                Encoding::SlicedArray => Drawing::Array(array::draw(self)?.into()),
                Encoding::Stream => Drawing::Stream(stream::draw(self)?.into()),
            },
        })
    }
}
