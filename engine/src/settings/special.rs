//! The parameters that have a format of their own. Each function takes the new value and the old.

use super::Settings;
use super::format::{Format, Parsed, parse_memory};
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

/// A number in `format` that is then moved into a narrower range.
fn clamped(format: Format, value: &[u8], min: i64, max: i64) -> Parsed {
    let number = format.parse(value, b"")?.0.clamp(min, max);
    Ok((number, number.to_string().into()))
}

pub fn hz(value: &[u8], _: &[u8]) -> Parsed {
    clamped(Format::Int(0, i32::MAX.into()), value, 1, 500)
}

pub fn backlog_size(value: &[u8], _: &[u8]) -> Parsed {
    clamped(Format::Memory(1, i64::MAX), value, 16 << 10, i64::MAX)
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

/// Its number says whether it tracks memory.
pub fn slot_stats(value: &[u8], _: &[u8]) -> Parsed {
    let flags = flags(value, &["yes", "cpu", "net", "mem"], "no")
        .ok_or("argument(s) must be one of the following: no, yes, cpu, net, mem")?;
    let text = if flags[0] == "yes" || flags.len() == 3 { "yes".into() } else { flags.join(" ") };
    Ok(((text == "yes" || text.ends_with("mem")).into(), text.into()))
}

pub fn untracked(tracks_memory: i64) -> Result<(), &'static str> {
    if tracks_memory == 0 { Ok(()) } else { Err("memory tracking cannot be enabled at runtime") }
}

pub fn without_tls(settings: &Settings) -> Result<(), &'static str> {
    let is_off = ["tls-cluster", "tls-port", "tls-replication"].iter().all(|name| settings.number(name) == 0);
    if is_off { Ok(()) } else { Err("Unable to update TLS configuration. Check server logs.") }
}

pub fn title_template(value: &[u8], _: &[u8]) -> Parsed {
    const VARIABLES: [&str; 7] =
        ["title}", "listen-addr}", "server-mode}", "port}", "tls-port}", "unixsocket}", "config-file}"];
    let text = String::from_utf8_lossy(value).replace("{{", "_");
    let known = text.split('{').skip(1).all(|rest| VARIABLES.iter().any(|name| rest.starts_with(name)));
    if known && !text.trim().is_empty() {
        Ok((0, value.into()))
    } else {
        Err("template format is invalid or contains unknown variables".into())
    }
}

/// Strings are compared by their bytes, so these are the only locales.
pub fn locale(value: &[u8], _: &[u8]) -> Parsed {
    match value {
        b"" | b"C" | b"POSIX" | b"C.UTF-8" | b"C.utf8" => Ok((0, value.into())),
        _ => Err("Invalid locale name".into()),
    }
}

/// A host and a port, or `no one`.
pub fn primary(value: &[u8], _: &[u8]) -> Parsed {
    match words(value)[..] {
        _ if value.is_empty() || value.eq_ignore_ascii_case(b"no one") => Ok((0, Vec::new())),
        [host, port] if !host.is_empty() => {
            let port = loose_int(port).filter(|port| (0..=65535).contains(port)).ok_or("Invalid master port")?;
            joined(vec![String::from_utf8_lossy(host).into(), port.to_string()])
        }
        _ => Err("wrong number of arguments".into()),
    }
}

/// An address, or else a name.
pub fn host(value: &[u8], old: &[u8]) -> Parsed {
    let is_address = value.contains(&b':') && value.iter().all(|byte| byte.is_ascii_hexdigit() || b":.".contains(byte));
    if is_address { Ok((0, value.into())) } else { hostname(value, old) }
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
    if !value.iter().all(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"-./_`".contains(byte)) {
        return Err("Announced human node name contained invalid character".into());
    }
    Ok((0, value.into()))
}
