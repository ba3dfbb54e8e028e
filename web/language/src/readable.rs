//! Names, numbers and times, written for people.

use crate::{Language, strings};
use glasskey_protocol::view::{Excerpt, KeyInfo};
use glasskey_protocol::words::{Escapes, double_quoted, is_visible};

strings! {
    seconds(seconds: u64): "{seconds}s", "{seconds}秒";
    minutes(minutes: u64, seconds: u64): "{minutes}m {seconds}s", "{minutes}分{seconds}秒";
    hours(hours: u64, minutes: u64): "{hours}h {minutes}m", "{hours}时{minutes}分";
    days(days: &str, hours: u64): "{days}d {hours}h", "{days}天{hours}时";
    byte: "byte", "字节";
    element: "element", "个元素";
    field: "field", "个字段";
    member: "member", "个成员";
    layer: "layer", "层";
}

/// `1,234,567`.
pub fn number(value: impl Into<u64>) -> String {
    let mut digits = value.into().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 member`, `2 members`: for nouns whose English plural adds an s.
pub fn counted(language: Language, count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    [number(count).as_str(), " ", noun, if count == 1 { "" } else { language.pick("s", "") }].concat()
}

/// A value's length, in the unit of its type.
pub fn length(language: Language, info: &KeyInfo) -> String {
    let text = Text(language);
    let noun = match info.kind.as_str() {
        "string" => text.byte(),
        "hash" => text.field(),
        "MBbloom--" => text.layer(),
        "set" | "zset" => text.member(),
        _ => text.element(),
    };
    counted(language, info.len, noun)
}

/// `12 B`, `1.5 kB`: to the nearest tenth.
pub fn size(bytes: impl Into<u64>) -> String {
    let bytes = bytes.into();
    let units = [(999_950_000, 100_000_000, "GB"), (999_950, 100_000, "MB"), (1000, 100, "kB")];
    match units.into_iter().find(|&(least, ..)| bytes >= least) {
        Some((_, tenth, name)) => {
            let tenths = bytes.saturating_add(tenth / 2) / tenth;
            format!("{}.{} {name}", tenths / 10, tenths % 10)
        }
        None => format!("{bytes} B"),
    }
}

/// Time left, rounded up so that a key that is alive never shows zero.
pub fn duration(language: Language, millis: f64) -> String {
    let text = Text(language);
    match (millis / 1000.0).ceil() as u64 {
        left @ ..60 => text.seconds(left),
        left @ ..3600 => text.minutes(left / 60, left % 60),
        left @ ..86_400 => text.hours(left / 3600, left / 60 % 60),
        left => text.days(&number(left / 86_400), left / 3600 % 24),
    }
}

/// Plain text as it is; anything that could mislead (nothing, outer spaces, unseen bytes) quoted as in a reply.
pub fn name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text)
            if !text.is_empty() && text.trim() == text && !text.starts_with('"') && text.chars().all(is_visible) =>
        {
            text.into()
        }
        _ => double_quoted(bytes, Escapes::Readable),
    }
}

pub fn excerpt(excerpt: &Excerpt) -> String {
    if excerpt.is_cut() { name(whole_characters(&excerpt.bytes)) + "…" } else { name(&excerpt.bytes) }
}

/// Leaves out a last character that was cut in two.
pub fn whole_characters(bytes: &[u8]) -> &[u8] {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    }
}

pub fn hex(byte: u8) -> String {
    format!("{byte:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([0u32, 999, 1000, 123_456, 1_234_567].map(number), ["0", "999", "1,000", "123,456", "1,234,567"]);
        assert_eq!([999, 1000, 12_582_912, u32::MAX].map(size), ["999 B", "1.0 kB", "12.6 MB", "4.3 GB"]);
        assert_eq!([1049u32, 1050, 999_949, 999_950].map(size), ["1.0 kB", "1.1 kB", "999.9 kB", "1.0 MB"]);
    }

    #[test]
    fn time_left_rounds_up() {
        let shown =
            [-5.0, 1.0, 59_001.0, 3_600_000.0, 2_147_483_667_000.0].map(|left| duration(Language::English, left));
        assert_eq!(shown, ["0s", "1s", "1m 0s", "1h 0m", "24,855d 3h"]);
    }

    #[test]
    fn different_names_look_different() {
        let names: [&[u8]; 6] = [b"", b"\"\"", b"a ", b"\xff", b"\\xff", "臺南 a".as_bytes()];
        assert_eq!(names.map(name), [r#""""#, r#""\"\"""#, r#""a ""#, r#""\xff""#, r"\xff", "臺南 a"]);
        assert_eq!(excerpt(&Excerpt::cut("臺南".as_bytes(), 4)), "臺…");
    }
}
