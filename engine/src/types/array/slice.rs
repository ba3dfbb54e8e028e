//! One slice of an array: its values, in order of offset.
//!
//! Redis lays out a slice in one of two ways. A few values are a sorted list (sparse); more get a window of cells, one
//! for each offset, which doubles until it covers them (dense). Here both are the sorted list, in which a run with no
//! gaps is indexed as directly as a window, and eleven scattered values do not cost 4,096 cells. The [`Layout`] follows
//! what Redis would do.

use crate::types::Limits;
use std::ops::Range;

const FIRST_ROOM: usize = 4;
const SMALLEST_WINDOW: usize = 8;
/// The longest value that is stored in its cell.
const INLINE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Sparse { room: usize },
    Dense { start: usize, room: usize },
}

impl Default for Layout {
    fn default() -> Self {
        Self::Sparse { room: 0 }
    }
}

#[derive(Clone)]
enum Cell {
    Inline(u8, [u8; INLINE]),
    Boxed(Box<[u8]>),
}

impl Cell {
    fn new(value: &[u8]) -> Self {
        let mut bytes = [0; INLINE];
        let Some(front) = bytes.get_mut(..value.len()) else { return Self::Boxed(value.into()) };
        front.copy_from_slice(value);
        Self::Inline(value.len() as u8, bytes)
    }

    fn value(&self) -> &[u8] {
        match self {
            Self::Inline(len, bytes) => &bytes[..usize::from(*len)],
            Self::Boxed(bytes) => bytes,
        }
    }

    fn memory(&self) -> usize {
        const WITH_OFFSET: usize = 16;
        WITH_OFFSET + if let Self::Boxed(bytes) = self { bytes.len() } else { 0 }
    }
}

#[derive(Clone, Default)]
pub struct Slice {
    cells: Vec<(u16, Cell)>,
    cell_memory: usize,
    layout: Layout,
}

impl Slice {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn memory(&self) -> usize {
        /// With its share of the tree.
        const HEADER: usize = 56;
        HEADER + self.cell_memory
    }

    pub fn first_offset(&self) -> u16 {
        self.cells.first().map_or(0, |cell| cell.0)
    }

    pub fn last_offset(&self) -> u16 {
        self.cells.last().map_or(0, |cell| cell.0)
    }

    /// Where the offset's cell is, or else where it would go.
    fn find(&self, offset: u16) -> Result<usize, usize> {
        self.search(offset, |_| {})
    }

    /// The same, telling `compare` the offsets that a binary search looks at, if it comes to one.
    #[inline]
    pub fn search(&self, offset: u16, mut compare: impl FnMut(u16)) -> Result<usize, usize> {
        let guess = usize::from(offset.wrapping_sub(self.first_offset()));
        match self.cells.get(guess) {
            Some(cell) if cell.0 == offset => Ok(guess),
            _ if offset > self.last_offset() => Err(self.len()),
            _ => self.cells.binary_search_by_key(&offset, |cell| {
                compare(cell.0);
                cell.0
            }),
        }
    }

    /// The offset and the value of the cell at a position.
    pub fn at(&self, position: usize) -> (u16, &[u8]) {
        let (offset, cell) = &self.cells[position];
        (*offset, cell.value())
    }

    pub fn positions(&self, (low, high): (u16, u16)) -> Range<usize> {
        self.find(low).unwrap_or_else(|at| at)..self.find(high).map_or_else(|at| at, |at| at + 1)
    }

    pub fn get(&self, offset: u16) -> Option<&[u8]> {
        self.find(offset).ok().map(|at| self.cells[at].1.value())
    }

    pub fn within(&self, offsets: (u16, u16)) -> impl DoubleEndedIterator<Item = (u16, &[u8])> {
        self.cells[self.positions(offsets)].iter().map(|(offset, cell)| (*offset, cell.value()))
    }

    /// Whether the place was empty. The slice has `size` places.
    pub fn set(&mut self, offset: u16, value: &[u8], size: usize, limits: &Limits) -> bool {
        let (cell, place) = (Cell::new(value), self.find(offset));
        self.cell_memory += cell.memory();
        match place {
            Ok(at) => self.cell_memory -= std::mem::replace(&mut self.cells[at].1, cell).memory(),
            Err(at) => {
                self.layout = self.layout_with(offset, size, limits.array_sparse_kmax);
                self.cells.reserve_exact(usize::from(self.cells.is_empty()));
                self.cells.insert(at, (offset, cell));
            }
        }
        place.is_err()
    }

    /// Redis turns a slice dense ahead of a run of values that would overfill it, which gives it another window.
    pub fn expect(&mut self, (low, high): (u16, u16), size: usize, limits: &Limits) {
        let added = usize::from(high).min(size - 1) - usize::from(low) + 1 - self.positions((low, high)).len();
        if matches!(self.layout, Layout::Sparse { .. }) && self.len() + added > limits.array_sparse_kmax {
            let (start, room) = self.tightest_window(size);
            self.layout = Layout::Dense { start, room };
        }
    }

    fn tightest_window(&self, size: usize) -> (usize, usize) {
        let span = usize::from(self.last_offset() - self.first_offset()) + 1;
        let room = span.next_power_of_two().max(SMALLEST_WINDOW);
        (usize::from(self.first_offset()).min(size - room), room)
    }

    fn layout_with(&self, offset: u16, size: usize, most_sparse: usize) -> Layout {
        let (mut start, mut room) = match self.layout {
            Layout::Dense { start, room } => (start, room),
            Layout::Sparse { room } if self.len() < most_sparse => {
                let doubled = if room == 0 { FIRST_ROOM } else { room * 2 };
                return Layout::Sparse { room: if self.len() < room { room } else { doubled.min(most_sparse) } };
            }
            Layout::Sparse { .. } if self.cells.is_empty() => (offset.into(), SMALLEST_WINDOW),
            Layout::Sparse { .. } => self.tightest_window(size),
        };
        loop {
            start = start.min(size - room);
            if usize::from(offset) < start {
                start = start.saturating_sub(room);
            } else if usize::from(offset) < start + room {
                return Layout::Dense { start, room };
            }
            room *= 2;
        }
    }

    /// Returns how many values it removed.
    pub fn remove(&mut self, offsets: (u16, u16), limits: &Limits) -> usize {
        let positions = self.positions(offsets);
        let removed = positions.len();
        self.cell_memory -= self.cells.drain(positions).map(|(_, cell)| cell.memory()).sum::<usize>();
        if self.len() <= self.cells.capacity() / 4 {
            self.cells.shrink_to_fit();
        }
        // Redis goes back to a list only where that saves most of the window.
        let fewest = limits.array_sparse_kmin;
        let is_wasteful =
            matches!(self.layout, Layout::Dense { room, .. } if room > SMALLEST_WINDOW && room >= 4 * fewest);
        if removed > 0 && is_wasteful && limits.array_sparse_kmax > 0 && self.len() <= fewest {
            self.layout = Layout::Sparse { room: fewest };
        }
        removed
    }
}
