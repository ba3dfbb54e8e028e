//! An array: some of its slices, some cells of one of them, and the way from an index to its cell.

use crate::view::Excerpt;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArrayView {
    /// How many of an index's bits are its offset in a slice.
    pub shift: u32,
    pub count: u32,
    /// One more than the highest index in use.
    pub span: u64,
    /// Where ARINSERT writes next.
    pub cursor: u64,
    pub slice_count: u32,
    /// Neighbours, in order.
    pub slices: Vec<Slice>,
    /// The numbers of the stored slices on either side of those.
    pub earlier: Option<u64>,
    pub later: Option<u64>,
    /// The index whose slice is drawn open, and the position that its cell has or would have there.
    pub focus: u64,
    pub position: u32,
    /// Those within [`ArrayView::cells_across`] of that position.
    pub cells: Vec<Cell>,
    /// How the command reaches the focus, if it names it.
    pub way: Option<Way>,
    /// The first of the stretches that the command names: the lowest and highest index of each.
    pub named: Vec<(u64, u64)>,
}

impl ArrayView {
    pub fn cells_across(room: u32) -> u32 {
        (room.saturating_sub(40) / 56).clamp(3, 24)
    }

    /// An index's slice and offset.
    pub fn locate(&self, index: u64) -> (u64, u32) {
        (index >> self.shift, (index & ((1 << self.shift) - 1)) as u32)
    }

    /// The focus's slice, unless that is not stored.
    pub fn open(&self) -> Option<&Slice> {
        self.slices.iter().find(|slice| slice.number == self.locate(self.focus).0)
    }

    /// The cell at an offset of the open slice.
    pub fn cell(&self, offset: u32) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.offset == offset)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub number: u64,
    pub len: u32,
    /// As C Redis would have it: the offset that a dense slice's window starts at, and the room in the window or list.
    pub window: Option<u32>,
    pub room: u32,
    /// How many values are in each of some equal stretches of it.
    pub density: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub position: u32,
    pub offset: u32,
    pub value: Excerpt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Way {
    NoSlice,
    /// No gap comes before the offset, so a subtraction finds its cell.
    Direct,
    /// The offset is past the slice's last.
    Beyond,
    /// A binary search, and the offsets that it compared.
    Search(Vec<u32>),
    /// The command walks a range that starts here.
    Walk,
}
