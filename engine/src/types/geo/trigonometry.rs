//! Sines and cosines that are the same on every platform, in two grades.
//!
//! The quick ones can be off in the last bit, which four decimals never show. STOREDIST shows every bit, and the C
//! library under Redis nearly always rounds correctly, so the careful ones work in twice a double's precision.

pub trait Trigonometry {
    fn sin(angle: f64) -> f64;
    fn cos(angle: f64) -> f64;
    fn asin(sine: f64) -> f64;
}

pub struct Quick;

impl Trigonometry for Quick {
    fn sin(angle: f64) -> f64 {
        libm::sin(angle)
    }

    fn cos(angle: f64) -> f64 {
        libm::cos(angle)
    }

    fn asin(sine: f64) -> f64 {
        libm::asin(sine)
    }
}

/// For angles of half a turn at most.
pub struct Careful;

impl Trigonometry for Careful {
    fn sin(angle: f64) -> f64 {
        sine(angle).0
    }

    fn cos(angle: f64) -> f64 {
        series(angle, 0).0
    }

    /// One step of Newton's method from the quick answer, except at the top of the curve, where there is no slope.
    fn asin(target: f64) -> f64 {
        let angle = libm::asin(target);
        if target == 1.0 { angle } else { angle + sine(angle).taken_from(target).0 / libm::cos(angle) }
    }
}

fn sine(angle: f64) -> Wide {
    series(angle, 1).times(Wide(angle, 0.0))
}

/// The Taylor series of the cosine, or with `odd` at 1, of the sine over its angle.
fn series(angle: f64, odd: u32) -> Wide {
    let square = Wide::product(angle, angle);
    let divisor = |term: u32| f64::from((2 * term + odd) * (2 * term + odd - 1));
    // A plain double does for terms this small. Near a zero of the curve, where the terms cancel, that is fewer.
    let small = if angle.abs() < 1.5 { 1e-8 } else { 1e-17 };
    let (mut terms, mut large_terms, mut size) = (0, 0, 1.0);
    while size > small * f64::EPSILON {
        terms += 1;
        size *= square.0 / divisor(terms);
        large_terms += u32::from(size > small);
    }
    let tail = (large_terms + 1..terms + 1).rfold(0.0, |tail, term| (1.0 - tail) * square.0 / divisor(term));
    (1..large_terms + 1)
        .rfold(Wide::sum(1.0, -tail), |tail, term| tail.times(square).over(divisor(term)).taken_from(1.0))
}

/// A double, and what rounding to it left out: Dekker's double-length arithmetic.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

impl Wide {
    fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        let from_b = sum - a;
        Self(sum, (a - (sum - from_b)) + (b - from_b))
    }

    /// Halves of 26 bits multiply with no rounding.
    #[inline]
    fn product(a: f64, b: f64) -> Self {
        let halve = |whole: f64| {
            let scaled = whole * f64::from((1 << 27) + 1);
            let high = scaled - (scaled - whole);
            (high, whole - high)
        };
        let ((a_high, a_low), (b_high, b_low)) = (halve(a), halve(b));
        Self(a * b, a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low)
    }

    fn times(self, other: Self) -> Self {
        let Self(high, low) = Self::product(self.0, other.0);
        Self::sum(high, low + self.0 * other.1 + self.1 * other.0)
    }

    fn over(self, divisor: f64) -> Self {
        let quotient = self.0 / divisor;
        let Self(high, low) = Self::product(quotient, divisor);
        Self::sum(quotient, (self.0 - high - low + self.1) / divisor)
    }

    fn taken_from(self, whole: f64) -> Self {
        let Self(high, low) = Self::sum(whole, -self.0);
        Self::sum(high, low - self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_squares_of_a_sine_and_a_cosine_make_one_to_far_more_than_a_double_holds() {
        let mut random = Random::new(1);
        for _ in 0..2_000 {
            let angle = random.unit() * std::f64::consts::PI / f64::from(1 << random.below(24));
            let (sine, cosine) = (sine(angle), series(angle, 0));
            let (rest, square) = (cosine.times(cosine).taken_from(1.0), sine.times(sine));
            assert!(((rest.0 - square.0) + (rest.1 - square.1)).abs() < 1e-22, "{angle}");
        }
    }
}
