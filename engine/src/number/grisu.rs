//! Grisu2, from Loitsch's "Printing Floating-Point Numbers Quickly and Accurately with Integers" (2010).
//!
//! Every real number between the midpoints to a double's two neighbours reads back as that double. Scale that interval
//! by a power of ten into 64-bit fixed point, narrow it by the error of doing so, and emit digits of its upper end
//! until what is left over fits inside it. The narrowing costs the shortest form about once in a thousand values, and
//! Redis prints those longer forms, so the standard library's printer will not do.

/// `mantissa × 2^exponent`, with the top bit of the mantissa set.
#[derive(Clone, Copy)]
struct Power {
    mantissa: u64,
    exponent: i16,
}

const FIRST_POWER: i32 = -348;
const POWER_STEP: i32 = 8;
/// A scaled value has at most this many bits after the point, which leaves room to multiply them by ten.
const MAX_FRACTION_BITS: i32 = 60;

/// Every eighth power of ten, worked out with 60 spare bits and then rounded.
static POWERS: [Power; 87] = {
    let mut powers = [Power { mantissa: 0, exponent: 0 }; 87];
    let mut index = 0;
    while index < powers.len() {
        let (mut mantissa, mut exponent) = (1u128 << 123, -123);
        let mut left = FIRST_POWER + POWER_STEP * index as i32;
        while left != 0 {
            (mantissa, exponent) =
                if left > 0 { (mantissa * 10, exponent) } else { (mantissa * 16 / 10, exponent - 4) };
            let excess = 4 - mantissa.leading_zeros();
            (mantissa, exponent) = (mantissa >> excess, exponent + excess as i16);
            left -= left.signum();
        }
        powers[index] = Power { mantissa: ((mantissa + (1 << 59)) >> 60) as u64, exponent: exponent + 60 };
        index += 1;
    }
    powers
};

const HIDDEN_BIT: u64 = 1 << 52;

/// A positive finite value as `mantissa × 2^exponent`.
pub fn binary(value: f64) -> (u64, i32) {
    let (stored, biased) = (value.to_bits() % HIDDEN_BIT, (value.to_bits() / HIDDEN_BIT) as i32);
    if biased == 0 { (stored, -1074) } else { (stored + HIDDEN_BIT, biased - 1075) }
}

/// A positive finite value as `digits × 10^exponent`.
pub fn decimal(value: f64) -> (u64, i32) {
    let (mantissa, exponent) = binary(value);

    // In quarters of the last place, because the neighbour below a power of two is half as far away.
    let (exact, upper) = (4 * mantissa, 4 * mantissa + 2);
    let lower = exact - if mantissa == HIDDEN_BIT { 1 } else { 2 };
    let shift = upper.leading_zeros();
    let exponent = exponent - 2 - shift as i32;

    let fraction_bits = |power: &Power| -(exponent + i32::from(power.exponent) + 64);
    let index = POWERS.partition_point(|power| fraction_bits(power) > MAX_FRACTION_BITS);
    let power = POWERS[index];
    let scale = |number: u64| ((u128::from(number << shift) * u128::from(power.mantissa) + (1 << 63)) >> 64) as u64;
    let (digits, place) = generate(scale(lower) + 1, scale(exact), scale(upper) - 1, fraction_bits(&power) as u32);
    (digits, place - (FIRST_POWER + POWER_STEP * index as i32))
}

/// The fewest digits that land in `lower..=upper`, and the power of ten of the last one.
fn generate(lower: u64, exact: u64, upper: u64, point: u32) -> (u64, i32) {
    let (mut width, mut distance) = (upper - lower, upper - exact);
    let (mut digits, mut rest) = (upper >> point, upper & ((1 << point) - 1));
    let (mut unit, mut place) = (1u64 << point, 0);
    if rest <= width {
        while digits >= 10 && rest + digits % 10 * unit <= width {
            (digits, rest, unit, place) = (digits / 10, rest + digits % 10 * unit, unit * 10, place + 1);
        }
    } else {
        while rest >= width {
            (rest, width, distance, place) = (rest * 10, width * 10, distance * 10, place - 1);
            (digits, rest) = (digits * 10 + (rest >> point), rest & (unit - 1));
        }
    }
    // Several last digits may fit: step down to the one nearest the exact value.
    while rest < distance
        && width - rest >= unit
        && (rest + unit < distance || distance - rest > rest + unit - distance)
    {
        (digits, rest) = (digits - 1, rest + unit);
    }
    (digits, place)
}
