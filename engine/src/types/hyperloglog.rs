//! Counting distinct elements in 12 kB at most, with a standard error of 0.81%.
//!
//! An element's hash picks one of 16,384 registers, and the rest of the hash is read as tosses of a coin. The register
//! keeps the longest wait for heads that it has seen. Long waits are rare, so together they tell how many elements came.
//!
//! ```text
//! ┌──────┬─────────────┬──────────┬──────────────────────────────────┬───────────────────────────┐
//! │ HYLL │ 0 is dense, │ 3 unused │ the last count, in 8 bytes;      │ the registers: 6 bits     │
//! │      │ 1 is sparse │ bytes    │ its top bit says it is stale     │ each, or runs of them     │
//! └──────┴─────────────┴──────────┴──────────────────────────────────┴───────────────────────────┘
//! ```
//!
//! It is an ordinary string, which SET can fill with anything, so nothing here trusts it.

mod dense;
mod estimate;
pub mod self_test;
pub mod sparse;

use super::vector::Vector;
use super::{Sds, murmur};
use estimate::Histogram;

const INDEX_BITS: u32 = 14;
pub const REGISTERS: usize = 1 << INDEX_BITS;
const TOSSES: usize = 64 - INDEX_BITS as usize;

pub const HEADER: usize = 16;
const ENCODING: usize = 4;
const CACHE: usize = 8;
const STALE: u8 = 0x80;
const DENSE: u8 = 0;
const SPARSE: u8 = 1;
pub const DENSE_SIZE: usize = HEADER + dense::SIZE;

/// One run of 16,384 zeros.
pub const EMPTY: &[u8] = b"HYLL\x01\0\0\0\0\0\0\0\0\0\0\0\x7f\xff";

/// The runs of a sparse HyperLogLog do not add up to its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corrupt;

/// What an element asks of the registers: that this one be at least so high.
#[derive(Clone, Copy)]
pub struct Observation {
    pub index: usize,
    pub value: u8,
}

impl Observation {
    #[inline]
    pub fn hash(element: &[u8]) -> u64 {
        murmur::hash64(element, 0xadc8_3b19)
    }

    #[inline]
    pub fn of(element: &[u8]) -> Self {
        let hash = Self::hash(element);
        let tails = (hash >> INDEX_BITS | 1 << TOSSES).trailing_zeros();
        Self { index: hash as usize % REGISTERS, value: tails as u8 + 1 }
    }
}

/// A string with a HyperLogLog's header, to read.
#[derive(Clone, Copy)]
pub struct HyperLogLog<'a> {
    header: &'a [u8; HEADER],
    body: Body<'a>,
}

#[derive(Clone, Copy)]
enum Body<'a> {
    Dense(&'a dense::Packed),
    Sparse(&'a [u8]),
}

impl<'a> HyperLogLog<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (header, body) = bytes.split_first_chunk().filter(|(header, _)| header.starts_with(b"HYLL"))?;
        let body = match header[ENCODING] {
            DENSE => Body::Dense(body.try_into().ok()?),
            SPARSE => Body::Sparse(body),
            _ => return None,
        };
        Some(Self { header, body })
    }

    /// None if it is dense.
    pub fn runs(self) -> Option<sparse::Runs<'a>> {
        if let Body::Sparse(body) = self.body { Some(sparse::Runs(body)) } else { None }
    }

    pub fn is_dense(self) -> bool {
        matches!(self.body, Body::Dense(_))
    }

    /// Whether one look shows that this would change nothing, as nearly every element of a large set does.
    #[inline]
    pub fn plainly_covers(self, seen: Observation) -> bool {
        matches!(self.body, Body::Dense(packed) if dense::get(packed, seen.index) >= seen.value)
    }

    pub fn cached_count(self) -> Option<i64> {
        self.header.last_chunk().map(|&count| i64::from_le_bytes(count)).filter(|&count| count >= 0)
    }

    pub fn count(self) -> Result<i64, Corrupt> {
        let Body::Sparse(body) = self.body else {
            let mut registers = Registers::default();
            return registers.merge(self).map(|()| registers.count());
        };
        let mut histogram = Histogram::default();
        sparse::visit(body, &mut |indexes, value| histogram.add(value, indexes.len()))?;
        Ok(histogram.estimate())
    }
}

/// A byte for each register: the form in which HyperLogLogs are merged.
pub struct Registers(pub [u8; REGISTERS]);

impl Default for Registers {
    fn default() -> Self {
        Self([0; REGISTERS])
    }
}

impl Registers {
    /// The union of two sets has the higher of each pair of registers.
    pub fn merge(&mut self, other: HyperLogLog) -> Result<(), Corrupt> {
        match other.body {
            Body::Dense(packed) => {
                dense::merge(packed, &mut self.0);
                Ok(())
            }
            Body::Sparse(body) => sparse::visit(body, &mut |indexes, value| {
                if value > 0 {
                    self.0[indexes].iter_mut().for_each(|own| *own = value.max(*own));
                }
            }),
        }
    }

    pub fn count(&self) -> i64 {
        Histogram::like(&self.0).estimate()
    }
}

/// A string with a HyperLogLog's header, to change.
pub struct Editor<'a> {
    text: &'a mut Sds,
    /// `hll-sparse-max-bytes`.
    sparse_limit: usize,
    bookmark: sparse::Bookmark,
}

impl<'a> Editor<'a> {
    #[inline]
    pub fn new(text: &'a mut Sds, sparse_limit: usize) -> Option<Self> {
        HyperLogLog::new(text).is_some().then_some(Self { text, sparse_limit, bookmark: Default::default() })
    }

    #[inline]
    fn packed(&mut self) -> Option<&mut dense::Packed> {
        if self.text[ENCODING] == DENSE { self.text.last_chunk_mut() } else { None }
    }

    /// Whether a register rose.
    #[inline]
    pub fn observe(&mut self, seen: Observation) -> Result<bool, Corrupt> {
        let rose = match self.packed() {
            Some(packed) => dense::raise(packed, seen),
            None => self.observe_sparse(seen)?,
        };
        if rose {
            self.forget_count();
        }
        Ok(rose)
    }

    fn observe_sparse(&mut self, seen: Observation) -> Result<bool, Corrupt> {
        if let Some(rose) = sparse::raise(self.text, seen, self.sparse_limit, &mut self.bookmark)? {
            return Ok(rose);
        }
        self.make_dense()?;
        self.observe(seen)
    }

    /// Whether it was sparse.
    pub fn make_dense(&mut self) -> Result<bool, Corrupt> {
        let Some(old) = HyperLogLog::new(self.text).filter(|old| !old.is_dense()) else { return Ok(false) };
        let mut registers = Registers::default();
        registers.merge(old)?;
        self.set_dense(&registers);
        Ok(true)
    }

    fn set_dense(&mut self, registers: &Registers) {
        if self.text.len() != DENSE_SIZE {
            *self.text = [&self.text[..HEADER], &[0; dense::SIZE]].concat().into();
        }
        self.text[ENCODING] = DENSE;
        dense::pack(&registers.0, &mut self.text[HEADER..]);
    }

    /// Takes on a union that it is part of. Unless that is to be `dense`, it grows as if element by element.
    pub fn become_union(&mut self, union: &Registers, dense: bool) -> Result<(), Corrupt> {
        self.forget_count();
        if dense {
            self.set_dense(union);
            return Ok(());
        }
        for (nth, values) in union.0.as_chunks().0.iter().enumerate().filter(|(_, values)| Vector::new(**values).any())
        {
            for (index, &value) in (16 * nth..).zip(values).filter(|&(_, &value)| value > 0) {
                self.observe(Observation { index, value })?;
            }
        }
        Ok(())
    }

    pub fn cache_count(&mut self, count: i64) {
        self.text[CACHE..HEADER].copy_from_slice(&count.to_le_bytes());
    }

    #[inline]
    pub fn forget_count(&mut self) {
        self.text[HEADER - 1] |= STALE;
    }
}
