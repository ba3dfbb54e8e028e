//! A set that keeps no members: it can say "surely not" or "probably", in about ten bits for each. As in RedisBloom.
//!
//! An item sets a few bits, chosen by its hash; it is probably present if all of them are set. A full filter would say
//! so too often, so it gains a layer that is larger and twice as strict, and the layers' errors add up to less than the
//! rate that was asked for.
//!
//! ```text
//! layer 0  │0100101101│                      full     errs at half the rate
//! layer 1  │00101100010110100011│            full     at a quarter
//! layer 2  │0000100000000010000000100000000000010000│  takes new items
//! ```

mod chunks;
mod layer;

use super::{Encoding, murmur};
use crate::number::format_significant;
pub use chunks::BadChunk;
pub use layer::{Layer, Sizing};

/// The bits of a filter's options.
const EXACT_SIZE: u32 = 1;
const WIDE_HASH: u32 = 4;
const NON_SCALING: u32 = 8;
const KNOWN_OPTIONS: u32 = 15;

/// What RedisBloom's own structures take on a 64-bit server. BF.INFO reports it.
const FILTER_OVERHEAD: usize = 32;
const LAYER_OVERHEAD: usize = 64;

/// What a new filter is to be.
#[derive(Clone, Copy)]
pub struct Plan {
    pub error_rate: f64,
    pub capacity: u64,
    pub growth: u32,
    pub non_scaling: bool,
}

/// Why a filter cannot be made, or take an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It does not scale.
    Full,
    /// It would need more memory than it may have.
    NoRoom,
    /// The layer's capacity or error rate is past what a number can hold.
    Unsizable,
}

#[derive(Clone, Default)]
pub struct Bloom {
    /// Oldest first.
    layers: Vec<Layer>,
    options: u32,
    growth: u32,
    /// In all the layers' bits.
    bytes: usize,
}

impl Bloom {
    /// `room` is the most memory that it may take.
    pub fn new(plan: Plan, room: usize) -> Result<Self, Refusal> {
        let scales = !plan.non_scaling && plan.growth > 0;
        let options = EXACT_SIZE | WIDE_HASH | if scales { 0 } else { NON_SCALING };
        let mut filter = Self { options, growth: plan.growth, ..Self::default() };
        filter.grow(plan.capacity, if scales { plan.error_rate / 2.0 } else { plan.error_rate }, room)?;
        Ok(filter)
    }

    /// A filter from outside, if its parts agree.
    pub fn from_parts(items: u64, options: u64, growth: u64, layers: Vec<Layer>) -> Option<Self> {
        let options = u32::try_from(options).ok().filter(|&options| options <= KNOWN_OPTIONS)?;
        let bytes = layers.iter().map(|layer| layer.bits().len()).sum();
        let filter = Self { layers, options, growth: growth.try_into().ok()?, bytes };
        (!filter.layers.is_empty() && filter.items() == items).then_some(filter)
    }

    fn grow(&mut self, capacity: u64, error_rate: f64, room: usize) -> Result<(), Refusal> {
        let (sizing, bytes) = Sizing::of(capacity, error_rate).ok_or(Refusal::Unsizable)?;
        let bytes = within(bytes, (self.memory() + LAYER_OVERHEAD) as u64, room).ok_or(Refusal::NoRoom)?;
        self.layers.push(Layer::new(sizing, 0, vec![0; bytes]).ok_or(Refusal::Unsizable)?);
        self.bytes += bytes;
        Ok(())
    }

    /// Two hashes, from which come as many as a layer needs.
    pub fn hash(&self, item: &[u8]) -> (u64, u64) {
        if self.hash_width() == 64 {
            let first = murmur::hash64(item, murmur::MULTIPLIER);
            return (first, murmur::hash64(item, first));
        }
        let first = murmur::hash32(item, 0x9747_b28c);
        (first.into(), murmur::hash32(item, first).into())
    }

    fn holds(&self, hash: (u64, u64)) -> bool {
        self.layers.iter().rev().any(|layer| layer.holds(hash))
    }

    pub fn contains(&self, item: &[u8]) -> bool {
        self.holds(self.hash(item))
    }

    /// False if the item seemed present. `room` is the most memory that the whole filter may take.
    pub fn insert(&mut self, item: &[u8], room: usize) -> Result<bool, Refusal> {
        let hash = self.hash(item);
        if self.holds(hash) {
            return Ok(false);
        }
        if let Some(full) = self.layers.last().filter(|layer| layer.items() >= layer.sizing().capacity) {
            let Sizing { capacity, error_rate, .. } = *full.sizing();
            let growth = self.expansion().ok_or(Refusal::Full)?;
            self.grow(capacity.checked_mul(growth.into()).ok_or(Refusal::Unsizable)?, error_rate / 2.0, room)?;
        }
        self.layers.last_mut().ok_or(Refusal::Full)?.insert(hash);
        Ok(true)
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// How many items were taken for new.
    pub fn items(&self) -> u64 {
        self.layers.iter().map(Layer::items).fold(0, u64::wrapping_add)
    }

    pub fn capacity(&self) -> u64 {
        self.layers.iter().map(|layer| layer.sizing().capacity).fold(0, u64::wrapping_add)
    }

    /// Each layer's capacity over the last one's; None if it does not scale.
    pub fn expansion(&self) -> Option<u32> {
        (self.options & NON_SCALING == 0).then_some(self.growth)
    }

    /// Only filters from early versions of RedisBloom use 32 bits.
    fn hash_width(&self) -> u32 {
        if self.options & WIDE_HASH == 0 { 32 } else { 64 }
    }

    /// One of its layers, in the words of BF.DEBUG.
    pub fn describe(&self, layer: &Layer) -> Vec<u8> {
        let Sizing { capacity, error_rate, hashes, .. } = *layer.sizing();
        let (bytes, bits, width, items) = (layer.bits().len(), layer.bit_count(), self.hash_width(), layer.items());
        let line =
            format!("bytes:{bytes} bits:{bits} hashes:{hashes} hashwidth:{width} capacity:{capacity} size:{items}");
        [line.as_bytes(), b" ratio:", &format_significant(error_rate, 6)].concat()
    }

    /// Its options and growth factor, as they are saved.
    pub fn saved_options(&self) -> [u32; 2] {
        [self.options, self.growth]
    }

    pub fn encoding(&self) -> Encoding {
        Encoding::Raw
    }

    pub fn memory(&self) -> usize {
        FILTER_OVERHEAD + LAYER_OVERHEAD * self.layers.len() + self.bytes
    }
}

/// `bytes`, if so many can join those `taken` without passing `room`, or what wasm32 can allocate.
fn within(bytes: u64, taken: u64, room: usize) -> Option<usize> {
    (bytes.saturating_add(taken) <= room.min(i32::MAX as usize) as u64).then_some(bytes as usize)
}
