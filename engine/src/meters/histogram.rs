//! Durations, counted in buckets that widen as they grow, so that each is known to within one percent.
//!
//! Up to 255 nanoseconds a bucket is one wide. From there, every doubling has 128 buckets.

/// Anything longer, in microseconds, counts as this.
const LONGEST: u64 = 1_000_000;
const PER_DOUBLING: u32 = 128;

#[derive(Clone, Default)]
pub struct Histogram {
    buckets: Vec<u64>,
    count: u64,
}

#[inline]
fn bucket(nanos: u32) -> usize {
    let shift = (nanos | PER_DOUBLING).ilog2() - PER_DOUBLING.ilog2();
    (shift * PER_DOUBLING + (nanos >> shift)) as usize
}

/// The most nanoseconds that fall in a bucket.
fn ceiling(bucket: usize) -> u64 {
    let shift = (bucket as u32 / PER_DOUBLING).saturating_sub(1);
    (u64::from(bucket as u32 - shift * PER_DOUBLING + 1) << shift) - 1
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, micros: u64) {
        let bucket = bucket((micros.min(LONGEST) as u32 * 1000).max(1));
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
        self.count += 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The nanoseconds that this percentage of the durations do not exceed.
    pub fn percentile(&self, percent: f64) -> u64 {
        let (rank, mut seen) = (((percent / 100.0 * self.count() as f64).round() as u64).max(1), 0);
        let reaches_rank = |count: &u64| {
            seen += count;
            seen >= rank
        };
        self.buckets.iter().position(reaches_rank).map_or(0, ceiling)
    }

    /// For each doubling that adds some: its microseconds, and how many durations do not exceed it.
    pub fn doublings(&self) -> Vec<(u64, u64)> {
        let (mut steps, mut count, mut from) = (Vec::new(), 0, 0);
        for bucket in (10..=30).map(|power| bucket(1 << power)) {
            let to = self.buckets.len().min(bucket + 1);
            let added: u64 = self.buckets[std::mem::replace(&mut from, to)..to].iter().sum();
            count += added;
            if added > 0 {
                steps.push((ceiling(bucket) / 1000, count));
            }
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are a real server's, for the same durations.
    #[test]
    fn rounds_as_redis_does() {
        let mut histogram = Histogram::default();
        [2, 6, 135, 5_667_045].into_iter().for_each(|micros| histogram.add(micros));
        let percentiles = [0.0, 50.0, 75.0, 99.9].map(|percent| histogram.percentile(percent));
        assert_eq!(percentiles, [2007, 6015, 135_167, 1_002_438_655]);
        assert_eq!(histogram.doublings()[..3], [(2, 1), (8, 2), (264, 3)]);
    }
}
