//! The parameters that have a format of their own. Each function takes the new value and the old.

use super::format::{Parsed, parse_memory};
use crate::number::{parse_double, parse_int};

fn words(value: &[u8]) -> Vec<&[u8]> {
    if value.is_empty() { Vec::new() } else { value.split(|&byte| byte == b' ').collect() }
}

fn joined(words: Vec<String>) -> Parsed {
    Ok((0, words.join(" ").into()))
}

/// An integer as C reads it, with any sign or leading zeros. An empty word is zero.
fn loose_int(word: &[u8]) -> Option<i64> {
    if word.is_empty() { Some(0) } else { str::from_utf8(word).ok()?.parse().ok() }
}

/// Pairs of seconds and changes.
pub fn save_points(value: &[u8], _: &[u8]) -> Parsed {
    let number =
        |(at, word): (usize, &[u8])| Some(loose_int(word).filter(|&n| n >= i64::from(at % 2 == 0))?.to_string());
    let numbers: Option<Vec<_>> = words(value).into_iter().enumerate().map(number).collect();
    joined(numbers.filter(|numbers| numbers.len() % 2 == 0).ok_or("Invalid save parameters")?)
}

/// A class of client, a hard limit, a soft limit and its seconds, repeated. A class left out keeps its limits.
pub fn output_limits(value: &[u8], old: &[u8]) -> Parsed {
    let mut limits: Vec<String> = words(old).into_iter().map(|word| String::from_utf8_lossy(word).into()).collect();
    limits.resize(12, String::new());
    let given = words(value);
    let (classes, []) = given.as_chunks() else {
        return Err("Wrong number of arguments in buffer limit configuration.".into());
    };
    for [class, hard, soft, seconds] in classes {
        let (at, class) = match &*class.to_ascii_lowercase() {
            b"normal" => (0, "normal"),
            b"slave" | b"replica" => (4, "slave"),
            b"pubsub" => (8, "pubsub"),
            _ => return Err("Invalid client class specified in buffer limit configuration.".into()),
        };
        limits[at] = class.into();
        let numbers = [parse_memory(hard), parse_memory(soft), loose_int(seconds).filter(|&n| n >= 0)];
        for (limit, number) in limits[at + 1..].iter_mut().zip(numbers) {
            let number = number.ok_or("Error in hard, soft or soft_seconds setting in buffer limit configuration.")?;
            *limit = number.cast_unsigned().to_string();
        }
    }
    joined(limits)
}

pub fn percentiles(value: &[u8], _: &[u8]) -> Parsed {
    let mut texts = Vec::new();
    for word in words(value) {
        let percentile = parse_double(word).ok_or("Invalid latency-tracking-info-percentiles parameters")?;
        if !(0.0..=100.0).contains(&percentile) {
            return Err("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]".into());
        }
        let millionths = (percentile * 1e6).round() as u64;
        let text = format!("{}.{:06}", millionths / 1_000_000, millionths % 1_000_000);
        texts.push(text.trim_end_matches('0').trim_end_matches('.').into());
    }
    joined(texts)
}

pub fn oom_scores(value: &[u8], _: &[u8]) -> Parsed {
    let scores = words(value);
    if scores.len() != 3 {
        return Err("wrong number of arguments".into());
    }
    let score = |word| Some(loose_int(word).filter(|score| (-2000..=2000).contains(score))?.to_string());
    let scores: Option<_> = scores.into_iter().map(score).collect();
    joined(scores.ok_or("Invalid oom-score-adj-values, elements must be between -2000 and 2000.")?)
}

/// A percentage comes out as a negative number.
pub fn memory_or_percent(value: &[u8], _: &[u8]) -> Parsed {
    let percent = || value.strip_suffix(b"%").and_then(parse_int).filter(|&percent| percent >= 0).map(|n| -n);
    match parse_memory(value).or_else(percent).ok_or("argument must be a memory or percent value")? {
        ..-100 => Err("percentage argument must be less or equal to 100".into()),
        number @ ..0 => Ok((number, format!("{}%", -number).into())),
        number => Ok((number, number.to_string().into())),
    }
}

/// Any of `all`, printed in that order. With none of them, it is `none`.
fn flags(value: &[u8], all: &[&str], none: &str) -> Option<Vec<String>> {
    let given = words(value);
    let is = |word: &[u8], flag: &str| word.eq_ignore_ascii_case(flag.as_bytes());
    let known = given.iter().all(|word| is(word, none) || all.iter().any(|flag| is(word, flag)));
    let set: Vec<_> = all.iter().filter(|flag| given.iter().any(|word| is(word, flag))).map(|&f| f.into()).collect();
    (known && !given.is_empty()).then(|| if set.is_empty() { vec![none.into()] } else { set })
}

pub fn shutdown_flags(value: &[u8], _: &[u8]) -> Parsed {
    let flags = flags(value, &["save", "nosave", "now", "force"], "default")
        .ok_or("argument(s) must be one of the following: default, save, nosave, now, force")?;
    if flags.get(1).is_some_and(|flag| flag == "nosave") {
        return Err("shutdown options SAVE and NOSAVE can't be used simultaneously".into());
    }
    joined(flags)
}

/// Strings are compared by their bytes, so these are the only locales.
pub fn locale(value: &[u8], _: &[u8]) -> Parsed {
    match value {
        b"" | b"C" | b"POSIX" | b"C.UTF-8" | b"C.utf8" => Ok((0, value.into())),
        _ => Err("Invalid locale name".into()),
    }
}

pub fn hostname(value: &[u8], _: &[u8]) -> Parsed {
    if value.len() >= 256 {
        return Err("Hostnames must be less than 256 characters".into());
    }
    if !value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(byte)) {
        return Err("Hostnames may only contain alphanumeric characters, hyphens or dots".into());
    }
    Ok((0, value.into()))
}

pub fn node_name(value: &[u8], _: &[u8]) -> Parsed {
    if !value.iter().all(|byte| byte.is_ascii_alphanumeric() || !b"!#$%&()*+:;<>?@[]^{|}~".contains(byte)) {
        return Err("Announced human node name contained invalid character".into());
    }
    Ok((0, value.into()))
}
