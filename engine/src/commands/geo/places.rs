//! Adding places, and asking about them by name.

use super::{parse_point, parse_unit, write_distance, write_point};
use crate::commands::prelude::*;
use crate::commands::sorted_set::zadd;
use crate::resp::Request;
use crate::types::SortedSet;
use crate::types::geo::Point;

pub const ROWS: &[Command] = &[
    Command::new("geoadd", -5, geoadd)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key [NX|XX] [CH] <longitude:float latitude:float member>...")
        .doc("3.2.0", "O(log N) per member", "Add places to a sorted set, with their geohashes as scores."),
    Command::new("geopos", -2, geopos).flags(READONLY).keys(&[Keys::at(1, RO | ACCESS)]).syntax("key [member...]").doc(
        "3.2.0",
        "O(1) per member",
        "Get the longitude and latitude of places.",
    ),
    Command::new("geohash", -2, geohash)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key [member...]")
        .doc("3.2.0", "O(1) per member", "Get the standard geohash strings of places."),
    Command::new("geodist", -4, geodist)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key member1 member2 [M|KM|FT|MI]")
        .doc("3.2.0", "O(1)", "Get the distance between two places."),
];

/// It runs as a ZADD, and replicas get that.
fn geoadd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let mut request = Request::from_iter([b"zadd", args.word()?]);
    let (mut only_new, mut only_existing) = (false, false);
    while let Some(option) = args.get(0).map(Keyword::new).filter(|word| matches!(&**word, b"nx" | b"xx" | b"ch")) {
        only_new |= &*option == b"nx";
        only_existing |= &*option == b"xx";
        request.push(args.word()?);
    }
    if !args.len().is_multiple_of(3) || (only_new && only_existing) {
        return Err(Error::SYNTAX);
    }
    while !args.is_empty() {
        request.push(itoa::Buffer::new().format(parse_point(&mut args)?.score()).as_bytes());
        request.push(args.word()?);
    }
    let mut words = request.args();
    words.next();
    let replied = zadd(cx, words, out)?;
    if cx.call.wrote {
        cx.journal_as(|record| _ = record.words(request.args()));
    }
    Ok(replied)
}

pub fn locate(set: &SortedSet, member: &[u8]) -> Option<Point> {
    set.score(member).map(Point::from_score)
}

fn each_place(
    cx: &mut Ctx,
    mut args: Args,
    out: &mut Reply,
    write: fn(Option<Point>, &mut Reply) -> Replied,
) -> Outcome {
    let set = cx.read::<SortedSet>(args.word()?)?;
    out.array(args.len());
    args.for_each(|member| _ = write(set.and_then(|set| locate(set, member)), out));
    Ok(Replied)
}

fn geopos(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    each_place(cx, args, out, |point, out| match point {
        Some(point) => write_point(point, out),
        None => out.null_array(),
    })
}

fn geohash(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    each_place(cx, args, out, |point, out| match point {
        Some(point) => out.bulk(&point.geohash()),
        None => out.null(),
    })
}

fn geodist(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, from, to, unit) = (args.word()?, args.word()?, args.word()?, args.next());
    args.end()?;
    let unit = unit.map_or(Ok(1.0), parse_unit)?;
    Ok(match cx.read::<SortedSet>(key)?.and_then(|set| locate(set, from).zip(locate(set, to))) {
        Some((from, to)) => write_distance(from.distance(to) / unit, out),
        None => out.null(),
    })
}
