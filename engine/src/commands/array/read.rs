//! Reading values and figures.

use super::{READS, index, limit, list, range};
use crate::commands::prelude::*;
use crate::types::Array;
use crate::types::array::{LAST_INDEX, Layout};

pub const ROWS: &[Command] = &[
    Command::new("arget", 3, arget).flags(READONLY | FAST).keys(READS).syntax("key index:int").doc(
        "8.8.0",
        "O(1)",
        "Read the value at an index of an array.",
    ),
    Command::new("armget", -3, armget).flags(READONLY | FAST).keys(READS).syntax("key index:int...").doc(
        "8.8.0",
        "O(1) per index",
        "Read the values at several indexes of an array.",
    ),
    Command::new("argetrange", 4, argetrange).flags(READONLY).keys(READS).syntax("key start:int end:int").doc(
        "8.8.0",
        "O(N) for the range's length",
        "Read a range of an array, with nil for each empty place.",
    ),
    Command::new("arscan", -4, arscan)
        .flags(READONLY)
        .keys(READS)
        .syntax("key start:int end:int [LIMIT limit:int]")
        .doc("8.8.0", "O(N) for the values returned", "List the indexes and values in a range, skipping the gaps."),
    Command::new("arlastitems", -3, arlastitems).flags(READONLY).keys(READS).syntax("key count:int [REV]").doc(
        "8.8.0",
        "O(N) for the count",
        "Read the newest values that ARINSERT or ARRING wrote.",
    ),
    Command::new("arlen", 2, arlen).flags(READONLY | FAST).keys(READS).syntax("key").doc(
        "8.8.0",
        "O(1)",
        "Get an array's highest index, plus one.",
    ),
    Command::new("arcount", 2, arcount).flags(READONLY | FAST).keys(READS).syntax("key").doc(
        "8.8.0",
        "O(1)",
        "Count the values in an array.",
    ),
    Command::new("arnext", 2, arnext).flags(READONLY | FAST).keys(READS).syntax("key").doc(
        "8.8.0",
        "O(1)",
        "Get the index at which ARINSERT writes next.",
    ),
    Command::new("arinfo", -2, arinfo).flags(READONLY).keys(READS).syntax("key [FULL]").doc(
        "8.8.0",
        "O(1); O(N) for the slices with FULL",
        "Describe an array and its slices.",
    ),
];

const LONGEST_RANGE: u64 = 1_000_000;

fn place(out: &mut Reply, value: Option<&[u8]>) -> Replied {
    out.element_or_null(value.map(Element::Bytes))
}

fn arget(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (array, index) = (cx.read::<Array>(args.word()?)?, index(args.word()?)?);
    Ok(place(out, array.and_then(|array| array.get(index))))
}

fn armget(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let array = cx.read::<Array>(args.word()?)?;
    out.array(args.len());
    for word in args {
        let index = index(word)?;
        place(out, array.and_then(|array| array.get(index)));
    }
    Ok(Replied)
}

fn argetrange(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, (start, end)) = (args.word()?, range(&mut args)?);
    let (array, len) = (cx.read::<Array>(key)?, start.abs_diff(end) + 1);
    if len > LONGEST_RANGE {
        return Err(format!("ERR range exceeds maximum of {LONGEST_RANGE} items").into());
    }
    out.array(len as usize);
    let mut done = 0;
    for (index, value) in array.into_iter().flat_map(|array| array.walk(start, end)) {
        (done..index.abs_diff(start)).for_each(|_| _ = out.null());
        out.bulk(value);
        done = index.abs_diff(start) + 1;
    }
    (done..len).for_each(|_| _ = out.null());
    out.room_for(0).map(|()| Replied)
}

fn arscan(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, (start, end)) = (args.word()?, range(&mut args)?);
    let most = match args.len() {
        0 => usize::MAX,
        2 if args.flag("limit") => limit(args.word()?)?,
        2 => return Err(Error::SYNTAX),
        _ => return Err(Error::arity("arscan")),
    };
    let Some(array) = cx.read::<Array>(key)? else { return Ok(out.array(0)) };
    Ok(list(out, &mut array.walk(start, end).take(most), true))
}

fn arlastitems(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, count) = (args.word()?, args.int().map_err(|_| Error::new("ERR invalid COUNT"))?);
    if count <= 0 {
        return Ok(out.array(0));
    }
    if args.len() > 1 {
        return Err(Error::arity("arlastitems"));
    }
    let newest_first = args.flag("rev");
    args.end()?;
    let Some(array) = cx.read::<Array>(key)? else { return Ok(out.array(0)) };
    let newest = if array.cursor == 0 { array.span() } else { array.cursor } - 1;
    let mut values: Vec<_> = array.backwards_from(newest).take(count.min(array.count() as i64) as usize).collect();
    if !newest_first {
        values.reverse();
    }
    out.array(values.len());
    values.into_iter().for_each(|value| _ = place(out, value));
    Ok(Replied)
}

fn arlen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.unsigned(cx.read(args.word()?)?.map_or(0, Array::span)))
}

fn arcount(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    Ok(out.count(cx.read(args.word()?)?.map_or(0, Array::count)))
}

fn arnext(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let cursor = cx.read::<Array>(args.word()?)?.map_or(0, |array| array.cursor);
    Ok(if cursor > LAST_INDEX { out.null() } else { out.unsigned(cursor) })
}

fn arinfo(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, full) = (args.word()?, args.flag("full"));
    args.end()?;
    let array = cx.read::<Array>(key)?.ok_or(Error::NO_KEY)?;
    let (directory, blocks) = array.directory();
    out.map(if full { 12 } else { 7 });
    for (name, figure) in [
        ("count", array.count() as u64),
        ("len", array.span()),
        ("next-insert-index", if array.cursor > LAST_INDEX { 0 } else { array.cursor }),
        ("slices", array.layouts().len() as u64),
        ("directory-size", directory),
        ("super-dir-entries", blocks as u64),
        ("slice-size", array.slice_size()),
    ] {
        out.str(name);
        out.unsigned(figure);
    }
    if full {
        describe_slices(array, out);
    }
    Ok(Replied)
}

fn describe_slices(array: &Array, out: &mut Reply) {
    let [mut dense, mut dense_room, mut dense_values, mut sparse, mut sparse_room] = [0; 5];
    for (layout, values) in array.layouts() {
        match layout {
            Layout::Sparse { room } => (sparse, sparse_room) = (sparse + 1, sparse_room + room as u64),
            Layout::Dense { room, .. } => {
                (dense, dense_room, dense_values) = (dense + 1, dense_room + room as u64, dense_values + values as u64);
            }
        }
    }
    for (name, count) in [("dense-slices", dense), ("sparse-slices", sparse)] {
        out.str(name);
        out.unsigned(count);
    }
    for (name, total, among) in [
        ("avg-dense-size", dense_room, dense),
        ("avg-dense-fill", dense_values, dense_room),
        ("avg-sparse-size", sparse_room, sparse),
    ] {
        out.str(name);
        out.double(total as f64 / among.max(1) as f64);
    }
}
