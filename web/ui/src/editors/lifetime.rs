//! Times to live, as people write them: `90`, `1h 30m`, `1.5 days`, `2小时`.

use glasskey_protocol::paste::odd::narrowed;

const DAY: u64 = 86_400_000;
/// A thousand years, which even a hash field's expiry has room for.
const LONGEST: u64 = 365_000 * DAY;

/// Milliseconds, and the names of a unit of that many.
const UNITS: [(u64, &str); 7] = [
    (1, "ms millisecond milliseconds 毫秒"),
    (1000, "s sec secs second seconds 秒 秒钟"),
    (60_000, "m min mins minute minutes 分 分钟"),
    (3_600_000, "h hr hrs hour hours 时 小时"),
    (DAY, "d day days 天"),
    (7 * DAY, "w week weeks 周"),
    (365 * DAY, "y year years 年"),
];

/// In milliseconds. A number alone is in seconds. Zero is refused, since that TTL deletes the key.
pub fn parse(text: &str) -> Option<u64> {
    let is_figure = |character: char| character.is_ascii_digit() || character == '.';
    let text: String = text.chars().map(narrowed).collect();
    let (mut rest, mut total) = (text.trim(), 0.0);
    while !rest.is_empty() {
        let (figure, after) = rest.split_at(rest.find(|character| !is_figure(character)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_figure).unwrap_or(after.len()));
        let unit = if figure == text.trim() { "s" } else { unit.trim() };
        let (millis, _) =
            UNITS.iter().find(|(_, names)| names.split(' ').any(|name| name.eq_ignore_ascii_case(unit)))?;
        let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
        let digits: u64 = [whole, fraction].concat().parse().ok()?;
        total += fraction.bytes().fold(digits as f64 * *millis as f64, |scaled, _| scaled / 10.0);
        rest = after;
    }
    Some(total.round() as u64).filter(|millis| (1..=LONGEST).contains(millis))
}

/// Time left, to the next second, in a form that [`parse`] reads.
pub fn spell(millis: f64) -> String {
    let seconds = (millis / 1000.0).ceil().max(1.0) as u64;
    let parts = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")];
    parts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, unit)| format!("{count}{unit}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn friendly_units_are_read() {
        let texts = ["90", " 1h 30m", "1.5 Hours", "1小时30分", "250ms", "0.5", "2147483667"];
        assert_eq!(texts.map(parse), [90_000, 5_400_000, 5_400_000, 5_400_000, 250, 500, 2_147_483_667_000].map(Some));
        assert_eq!(parse("１。５小时"), Some(5_400_000));
        assert_eq!(parse(&spell(2_147_483_666_001.0)), Some(2_147_483_667_000));
    }

    #[test]
    fn what_would_delete_or_mislead_is_refused() {
        for text in ["", "0", "0.1ms", "-1", "h", "1h 30", "1 month", "1e3", "1.2.3", "1001y", "99999999999999999999"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
