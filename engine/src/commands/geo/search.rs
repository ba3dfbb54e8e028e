//! Searching an area, and replying with what is there or storing it.

use super::query::{Form, Query};
use super::{write_distance, write_point};
use crate::commands::prelude::*;
use crate::commands::sorted_set::{sort_by_score, store};
use crate::types::SortedSet;
use crate::types::geo::{Hit, Point, Search, sort_nearest};

const COST: &str = "O(log N + M) for M places in the cells around the area, and more to sort them";

pub const ROWS: &[Command] = &[
    Command::new("geosearch", -7, geosearch)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax(
            "key <FROMMEMBER member|FROMLONLAT longitude:float latitude:float> \
             <BYRADIUS radius:float <M|KM|FT|MI>|BYBOX width:float height:float <M|KM|FT|MI>> \
             [ASC|DESC] [COUNT count:int [ANY]] [WITHCOORD] [WITHDIST] [WITHHASH]",
        )
        .doc("6.2.0", COST, "Find the places inside a circle or a box."),
    Command::new("geosearchstore", -8, geosearchstore)
        .flags(WRITE | DENYOOM)
        .keys(&[Keys::at(1, OW | UPDATE), Keys::at(2, RO | ACCESS)])
        .syntax(
            "destination:key source:key <FROMMEMBER member|FROMLONLAT longitude:float latitude:float> \
             <BYRADIUS radius:float <M|KM|FT|MI>|BYBOX width:float height:float <M|KM|FT|MI>> \
             [ASC|DESC] [COUNT count:int [ANY]] [STOREDIST]",
        )
        .doc("6.2.0", COST, "Store the places inside a circle or a box."),
    Command::new("georadius", -6, georadius)
        .flags(WRITE | DENYOOM)
        .keys(&[
            Keys::at(1, RO | ACCESS),
            Keys::after("STORE", 6, OW | UPDATE),
            Keys::after("STOREDIST", 6, OW | UPDATE),
        ])
        .syntax(
            "key longitude:float latitude:float radius:float <M|KM|FT|MI> \
             [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC] [STORE key|STOREDIST key]",
        )
        .replaced("6.2.0", "GEOSEARCH or GEOSEARCHSTORE with BYRADIUS")
        .doc("3.2.0", COST, "Find or store the places near a point."),
    Command::new("georadius_ro", -6, georadius_ro)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax(
            "key longitude:float latitude:float radius:float <M|KM|FT|MI> \
             [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC]",
        )
        .replaced("6.2.0", "GEOSEARCH with BYRADIUS")
        .doc("3.2.10", COST, "Find the places near a point."),
    Command::new("georadiusbymember", -5, georadiusbymember)
        .flags(WRITE | DENYOOM)
        .keys(&[
            Keys::at(1, RO | ACCESS),
            Keys::after("STORE", 5, OW | UPDATE),
            Keys::after("STOREDIST", 5, OW | UPDATE),
        ])
        .syntax(
            "key member radius:float <M|KM|FT|MI> \
             [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC] [STORE key|STOREDIST key]",
        )
        .replaced("6.2.0", "GEOSEARCH or GEOSEARCHSTORE with FROMMEMBER and BYRADIUS")
        .doc("3.2.0", COST, "Find or store the places near a member."),
    Command::new("georadiusbymember_ro", -5, georadiusbymember_ro)
        .flags(READONLY)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax(
            "key member radius:float <M|KM|FT|MI> \
             [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count:int [ANY]] [ASC|DESC]",
        )
        .replaced("6.2.0", "GEOSEARCH with FROMMEMBER and BYRADIUS")
        .doc("3.2.10", COST, "Find the places near a member."),
];

fn geosearch(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("geosearch"))
}

fn geosearchstore(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("geosearchstore"))
}

fn georadius(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("georadius"))
}

fn georadius_ro(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("georadius_ro"))
}

fn georadiusbymember(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("georadiusbymember"))
}

fn georadiusbymember_ro(cx: &mut Ctx, args: Args, out: &mut Reply) -> Outcome {
    search(cx, args, out, Form::of("georadiusbymember_ro"))
}

fn search(cx: &mut Ctx, mut args: Args, out: &mut Reply, form: Form) -> Outcome {
    if form.stores && form.fixed.is_none() {
        args.word()?;
    }
    let limits = cx.settings.limits.clone();
    let set = cx.read::<SortedSet>(args.word()?)?;
    let query = Query::parse(args, form, set)?;
    let mut result = SortedSet::default();
    if let Some((set, search)) = set.zip(query.search()) {
        let hits = find(set, &search, &query);
        if query.destination.is_none() {
            return Ok(write_hits(&hits, search.unit, &query, out));
        }
        let distance = |hit: &Hit| search.centre.careful_distance(Point::from_score(hit.score)) / search.unit;
        let scored = hits.iter().map(|hit| (hit.member, if query.store_distance { distance(hit) } else { hit.score }));
        let mut scored: Vec<_> = scored.collect();
        sort_by_score(&mut scored);
        // Where the cells wrap round the map, a place can be found twice.
        scored.dedup();
        result = SortedSet::from_sorted(&scored, &limits);
    }
    let Some(destination) = query.destination else { return Ok(out.array(0)) };
    let (len, event) = (result.len(), if form.fixed.is_some() { "georadiusstore" } else { "geosearchstore" });
    let replied = store(cx, destination, result, Event::zset(event), out)?;
    // Unlike the other commands that store, these count each member as a change.
    cx.stats.changes += len.saturating_sub(1) as u64;
    Ok(replied)
}

pub fn find<'a>(set: &'a SortedSet, search: &Search, query: &Query) -> Vec<Hit<'a>> {
    let count = query.count.unwrap_or(usize::MAX);
    let mut hits = search.run(set, if query.any { count } else { usize::MAX });
    // COUNT without ANY means the nearest.
    if query.descending.is_some() || (query.count.is_some() && !query.any) {
        sort_nearest(&mut hits, count, query.descending == Some(true));
    }
    hits
}

fn write_hits(hits: &[Hit], unit: f64, query: &Query, out: &mut Reply) -> Replied {
    out.array(hits.len());
    for hit in hits {
        if query.details() > 0 {
            out.array(1 + query.details());
        }
        out.element(hit.member);
        if query.with_distance {
            write_distance(hit.distance / unit, out);
        }
        if query.with_hash {
            out.int(hit.score as i64);
        }
        if query.with_point {
            write_point(Point::from_score(hit.score), out);
        }
    }
    Replied
}
