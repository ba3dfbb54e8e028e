//! Scores and stream IDs that look like times.

/// From 2001 to 2100, in Unix seconds.
const PLAUSIBLE: std::ops::Range<u64> = 1_000_000_000..4_102_444_800;

/// In Unix milliseconds, from a score in seconds or milliseconds.
pub fn of_score(score: &[u8]) -> Option<u64> {
    let whole = leading(score, '.').filter(|_| !score.contains(&b'e'))?;
    [whole.checked_mul(1000)?, whole].into_iter().find(|millis| PLAUSIBLE.contains(&(millis / 1000)))
}

pub fn of_id(id: &[u8]) -> Option<u64> {
    leading(id, '-').filter(|millis| PLAUSIBLE.contains(&(millis / 1000)))
}

fn leading(text: &[u8], end: char) -> Option<u64> {
    str::from_utf8(text).ok()?.split(end).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plausible_times_are_taken_for_times() {
        for score in ["1700000000", "1700000000.25", "1700000000000"] {
            assert_eq!(of_score(score.as_bytes()), Some(1_700_000_000_000));
        }
        for score in ["42", "-1700000000", "inf", "1.7e+30", "3471579339700058", "99999999999999999"] {
            assert_eq!(of_score(score.as_bytes()), None);
        }
        assert_eq!([&b"1700000000000-3"[..], b"1700000000-0"].map(of_id), [Some(1_700_000_000_000), None]);
    }
}
