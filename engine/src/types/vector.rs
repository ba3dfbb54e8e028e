//! Sixteen bytes at a time: wasm's SIMD instructions, and the same in plain Rust elsewhere.
//!
//! The engine is compiled for size, and the compiler then makes no vector loops of its own.

pub use lanes::Vector;

#[cfg(target_arch = "wasm32")]
mod lanes {
    use core::arch::wasm32::*;

    #[derive(Clone, Copy)]
    pub struct Vector(v128);

    /// The plain versions say what each of these does.
    impl Vector {
        #[inline]
        pub const fn new(bytes: [u8; 16]) -> Self {
            // SAFETY: both are sixteen bytes with no invalid values.
            Self(unsafe { std::mem::transmute::<[u8; 16], v128>(bytes) })
        }

        #[inline]
        pub fn bytes(self) -> [u8; 16] {
            // SAFETY: as in `new`.
            unsafe { std::mem::transmute::<v128, [u8; 16]>(self.0) }
        }

        #[inline]
        pub fn and(self, other: Self) -> Self {
            Self(v128_and(self.0, other.0))
        }

        #[inline]
        pub fn or(self, other: Self) -> Self {
            Self(v128_or(self.0, other.0))
        }

        #[inline]
        pub fn xor(self, other: Self) -> Self {
            Self(v128_xor(self.0, other.0))
        }

        #[inline]
        pub fn any(self) -> bool {
            v128_any_true(self.0)
        }

        #[inline]
        pub fn max(self, other: Self) -> Self {
            Self(u8x16_max(self.0, other.0))
        }

        #[inline]
        pub fn minus(self, other: Self) -> Self {
            Self(u8x16_sub(self.0, other.0))
        }

        #[inline]
        pub fn pick(self, indexes: Self) -> Self {
            Self(u8x16_swizzle(self.0, indexes.0))
        }

        #[inline]
        pub fn up(self, bits: u32) -> Self {
            Self(u32x4_shl(self.0, bits))
        }

        #[inline]
        pub fn down(self, bits: u32) -> Self {
            Self(u32x4_shr(self.0, bits))
        }

        #[inline]
        pub fn plus_pairs(self, bytes: Self) -> Self {
            Self(u16x8_add(self.0, u16x8_extadd_pairwise_u8x16(bytes.0)))
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod lanes {
    use std::array::from_fn;

    #[derive(Clone, Copy)]
    pub struct Vector(u128);

    /// A 1 at the bottom of each group of four bytes.
    const GROUPS: u128 = u128::MAX / u32::MAX as u128;

    impl Vector {
        pub const fn new(bytes: [u8; 16]) -> Self {
            Self(u128::from_le_bytes(bytes))
        }

        pub fn bytes(self) -> [u8; 16] {
            self.0.to_le_bytes()
        }

        pub fn and(self, other: Self) -> Self {
            Self(self.0 & other.0)
        }

        pub fn or(self, other: Self) -> Self {
            Self(self.0 | other.0)
        }

        pub fn xor(self, other: Self) -> Self {
            Self(self.0 ^ other.0)
        }

        /// Whether any bit is set.
        pub fn any(self) -> bool {
            self.0 != 0
        }

        pub fn max(self, other: Self) -> Self {
            self.by_bytes(other, u8::max)
        }

        /// Each byte wraps round by itself.
        pub fn minus(self, other: Self) -> Self {
            self.by_bytes(other, u8::wrapping_sub)
        }

        /// Its bytes at these indexes, and zero for an index past the end.
        pub fn pick(self, indexes: Self) -> Self {
            let bytes = self.bytes();
            Self::new(indexes.bytes().map(|index| if index < 16 { bytes[usize::from(index)] } else { 0 }))
        }

        /// Shifts each group of four bytes, of which the first is the lowest.
        pub fn up(self, bits: u32) -> Self {
            Self(self.0 << bits & (GROUPS * u128::from(u32::MAX << bits)))
        }

        pub fn down(self, bits: u32) -> Self {
            Self(self.0 >> bits & (GROUPS * u128::from(u32::MAX >> bits)))
        }

        /// Adds each pair of `bytes` to one of eight 16-bit totals, which must not overflow.
        pub fn plus_pairs(self, bytes: Self) -> Self {
            const EVEN: u128 = u128::MAX / 0x101;
            Self(self.0 + (bytes.0 & EVEN) + (bytes.0 >> 8 & EVEN))
        }

        fn by_bytes(self, other: Self, operation: fn(u8, u8) -> u8) -> Self {
            let (left, right) = (self.bytes(), other.bytes());
            Self::new(from_fn(|at| operation(left[at], right[at])))
        }
    }
}

impl Vector {
    pub const ZERO: Self = Self::all(0);

    #[inline]
    pub const fn all(byte: u8) -> Self {
        Self::new([byte; 16])
    }

    /// A constant for a loop. V8 builds a literal afresh each time round, but keeps what it has loaded.
    #[inline]
    pub fn held(self) -> Self {
        std::hint::black_box(self)
    }

    /// The sum of the totals that `plus_pairs` keeps.
    pub fn total(self) -> u32 {
        self.bytes().as_chunks().0.iter().map(|&pair| u32::from(u16::from_le_bytes(pair))).sum()
    }
}
