//! Moving and reading a workspace's clock.

use serde::{Deserialize, Serialize};

/// The year 2200. CL.THROTTLE keeps nanoseconds in 64 bits, which run out in 2262.
pub const LATEST: i64 = 7_258_118_400_000;
/// The highest rate: a day in a second.
pub const FASTEST: u32 = 86_400;

/// Times are Unix milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ClockChange {
    Pause,
    /// A paused clock goes on at the rate of real time, and a running one keeps its rate.
    Resume,
    /// By this many milliseconds.
    Advance(i64),
    /// To this time, which may be in the past.
    Set(i64),
    /// Back to real time, and running.
    Reset,
    /// At this rate, up to [`FASTEST`], from the time that it shows.
    Run(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockReading {
    /// Unix milliseconds.
    pub time: i64,
    /// The milliseconds that pass for each real one: 0 while it is paused.
    pub rate: u32,
}

/// A clock that read `time` when the real time was `real`. From it a page can tell the time without asking again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub real: i64,
    pub time: i64,
    pub rate: u32,
}

impl Default for Anchor {
    fn default() -> Self {
        Self::REAL
    }
}

impl Anchor {
    pub const REAL: Self = Self { real: 0, time: 0, rate: 1 };

    pub fn is_real(self) -> bool {
        self.rate == 1 && self.real == self.time
    }

    /// A fast clock stops at [`LATEST`], and does not multiply a step back of the computer's own clock.
    #[inline]
    pub fn read(self, real: i64) -> i64 {
        let passed = real.wrapping_sub(self.real);
        if self.rate <= 1 {
            return self.time.wrapping_add(passed.wrapping_mul(self.rate.into()));
        }
        self.time.saturating_add(passed.max(passed.saturating_mul(self.rate.into()))).clamp(0, LATEST)
    }

    /// The real time at which it comes to `time`, if it ever does.
    #[inline]
    pub fn reaches(self, time: i64) -> Option<i64> {
        let ahead = time.saturating_sub(self.time);
        match i64::from(self.rate) {
            0 => None,
            2.. if time > LATEST => None,
            rate => Some(self.real.saturating_add(ahead.min(ahead.saturating_add(rate - 1) / rate))),
        }
    }

    pub fn reading(self, real: i64) -> ClockReading {
        let time = self.read(real);
        ClockReading { time, rate: if self.rate > 1 && time == LATEST { 0 } else { self.rate } }
    }

    /// How far it runs between two real times. What came before the anchor is unknown, and counts for nothing.
    pub fn elapsed(self, from: i64, to: i64) -> i64 {
        self.read(to.max(self.real)) - self.read(from.max(self.real))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAST: Anchor = Anchor { real: 1000, time: 50_000, rate: 60 };

    #[test]
    fn a_deadline_is_the_first_real_millisecond_that_shows_its_time() {
        for anchor in [FAST, Anchor { rate: 1, ..FAST }, Anchor { rate: FASTEST, ..FAST }] {
            for time in [49_000, 50_000, 50_001, 50_060, 50_061, LATEST] {
                let real = anchor.reaches(time).unwrap();
                assert!(anchor.read(real - 1) < time && time <= anchor.read(real), "{anchor:?} {time}");
            }
        }
    }

    #[test]
    fn a_fast_clock_stays_within_its_years() {
        let fastest = Anchor { rate: FASTEST, ..FAST };
        assert_eq!(fastest.reading(i64::MAX), ClockReading { time: LATEST, rate: 0 });
        assert_eq!(fastest.reaches(LATEST + 1), None);
        assert_eq!([fastest.read(0), fastest.read(-100_000)], [49_000, 0]);
    }

    #[test]
    fn time_elapses_at_the_rate_and_only_since_the_anchor() {
        assert_eq!([FAST.elapsed(1010, 1020), FAST.elapsed(0, 1020), FAST.elapsed(0, 900)], [600, 1200, 0]);
        assert_eq!([Anchor { rate: 0, ..FAST }.elapsed(1010, 1020), Anchor::REAL.elapsed(1010, 1020)], [0, 10]);
    }
}
