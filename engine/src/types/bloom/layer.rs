//! One plain Bloom filter.

/// ln 2 and its square, to the digits that RedisBloom's sizes depend on.
#[expect(clippy::approx_constant)]
const LN_2: f64 = 0.693_147_180_559_945;
const LN_2_SQUARED: f64 = 0.480_453_013_918_201;

/// More than the smallest error rate needs.
const MAX_HASHES: u32 = 2048;

#[derive(Clone, Copy)]
pub struct Sizing {
    pub capacity: u64,
    pub error_rate: f64,
    pub bits_per_item: f64,
    pub hashes: u32,
    /// If not zero, only two to this power of the bits are used, as in early versions of RedisBloom.
    pub exponent: u8,
}

impl Sizing {
    /// The best shape for so many items at this error rate, and its size in bytes.
    pub(super) fn of(capacity: u64, error_rate: f64) -> Option<(Self, u64)> {
        let bits_per_item = -libm::log(error_rate) / LN_2_SQUARED;
        let sizing = Self { capacity, error_rate, bits_per_item, hashes: hashes_for(bits_per_item), exponent: 0 };
        let bits = (capacity as f64 * bits_per_item) as u64;
        sizing.is_sound().then_some((sizing, bits.max(1).div_ceil(64) * 8))
    }

    fn is_sound(&self) -> bool {
        self.capacity > 0
            && (self.error_rate > 0.0 && self.error_rate < 1.0)
            && (1..=MAX_HASHES).contains(&self.hashes)
            && self.hashes == hashes_for(self.bits_per_item)
    }
}

fn hashes_for(bits_per_item: f64) -> u32 {
    (LN_2 * bits_per_item).ceil() as u32
}

#[derive(Clone)]
pub struct Layer {
    sizing: Sizing,
    items: u64,
    /// Lowest bit first.
    pub(super) bits: Box<[u8]>,
}

impl Layer {
    /// None unless the sizing makes sense, and for these bits.
    pub fn new(sizing: Sizing, items: u64, bits: Vec<u8>) -> Option<Self> {
        let layer = Self { sizing, items, bits: bits.into() };
        let fits = layer.bit_count().checked_ilog2().is_some_and(|most| u32::from(sizing.exponent) <= most);
        (fits && sizing.is_sound()).then_some(layer)
    }

    pub fn sizing(&self) -> &Sizing {
        &self.sizing
    }

    pub fn items(&self) -> u64 {
        self.items
    }

    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    pub fn bit_count(&self) -> u64 {
        self.bits.len() as u64 * 8
    }

    /// How many of its bits an item can choose.
    pub fn modulus(&self) -> u64 {
        if self.sizing.exponent == 0 { self.bit_count() } else { 1 << self.sizing.exponent }
    }

    /// An item's bits.
    pub fn probes(&self, (start, stride): (u64, u64)) -> impl Iterator<Item = u64> + use<> {
        let modulus = self.modulus();
        (0..self.sizing.hashes).map(move |nth| start.wrapping_add(stride.wrapping_mul(nth.into())) % modulus)
    }

    pub fn is_set(&self, bit: u64) -> bool {
        self.bits[(bit / 8) as usize] & 1 << (bit % 8) != 0
    }

    pub fn holds(&self, hash: (u64, u64)) -> bool {
        self.probes(hash).all(|bit| self.is_set(bit))
    }

    pub(super) fn insert(&mut self, hash: (u64, u64)) {
        self.probes(hash).for_each(|bit| self.bits[(bit / 8) as usize] |= 1 << (bit % 8));
        self.items += 1;
    }
}
