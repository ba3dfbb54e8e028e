//! A row as COMMAND INFO gives it.

use crate::resp::Reply;
use crate::table::flags::*;
use crate::table::{Begin, Keys, Row};

pub fn flag_set(out: &mut Reply, prefix: &str, bits: u32, names: &'static [&'static str]) {
    out.set(names_of(bits, names).count());
    names_of(bits, names).for_each(|name| _ = out.status(&[prefix, name].concat()));
}

/// The first key, last key and step that clients used before key specifications; and whether those miss some keys.
fn simple_range(runs: &[Keys]) -> ([i64; 3], bool) {
    let (mut range, mut movable) = (None::<[i64; 3]>, false);
    for run in runs {
        let (Begin::At(first), false) = (run.begin, run.counted) else {
            movable = true;
            continue;
        };
        let (first, last, step) = (i64::from(first), i64::from(run.last), i64::from(run.step));
        let last = if last < 0 { last } else { first + last };
        match &mut range {
            None => range = Some([first, last, step]),
            Some([_, end, 1]) if *end + 1 == first && step == 1 => *end = last,
            Some(_) => movable = true,
        }
        movable |= run.flags & INCOMPLETE != 0;
    }
    (range.unwrap_or_default(), movable)
}

pub fn write(row: &Row, out: &mut Reply) {
    let (range, movable) = simple_range(row.keys);
    out.array(10);
    out.str(row.name);
    out.int(row.arity.into());
    flag_set(out, "", row.flags | if movable { MOVABLEKEYS } else { 0 }, FLAG_NAMES);
    range.into_iter().for_each(|number| _ = out.int(number));
    flag_set(out, "@", row.categories(), acl::NAMES);
    out.strs(Reply::set, &row.tips.split_whitespace().collect::<Vec<_>>());
    out.set(row.keys.len());
    row.keys.iter().for_each(|run| specification(run, out));
    match row.children() {
        [] => out.set(0),
        children => out.array(children.len()),
    };
    row.children().iter().for_each(|child| write(child, out));
}

fn specification(run: &Keys, out: &mut Reply) {
    out.map(3);
    out.str("flags");
    flag_set(out, "", run.flags, KEY_FLAG_NAMES);
    out.str("begin_search");
    match run.begin {
        Begin::At(index) => method(out, "index", None, &[("index", index.into())]),
        Begin::After(keyword, from) => method(out, "keyword", Some(keyword), &[("startfrom", from.into())]),
        Begin::Unknown => method(out, "unknown", None, &[]),
    }
    out.str("find_keys");
    let step = ("keystep", run.step.into());
    match run.begin {
        Begin::Unknown => method(out, "unknown", None, &[]),
        _ if run.counted => method(out, "keynum", None, &[("keynumidx", 0), ("firstkey", 1), step]),
        _ => method(out, "range", None, &[("lastkey", run.last.into()), step, ("limit", run.share.into())]),
    }
}

fn method(out: &mut Reply, kind: &str, keyword: Option<&str>, numbers: &[(&str, i64)]) {
    out.map(2);
    out.field("type", kind.as_bytes());
    out.str("spec");
    out.map(numbers.len() + usize::from(keyword.is_some()));
    keyword.map(|keyword| out.field("keyword", keyword.as_bytes()));
    numbers.iter().for_each(|&(name, number)| _ = out.int_field(name, number));
}
