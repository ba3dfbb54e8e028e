//! SORT: ordering a collection, perhaps by other keys, and fetching other keys in that order.

mod pattern;

use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::number::parse_double;
use crate::resp::Request;
use crate::types::{Encoding, End, List, Text, ValueRef};
use pattern::Pattern;
use std::cmp::Ordering;
use std::ops::Range;

pub const ROWS: &[Command] = &[
    Command::new("sort", -2, |cx, args, out| sort(cx, args, out, true))
        .flags(WRITE | DENYOOM)
        .acl(acl::DANGEROUS | acl::LIST | acl::SET | acl::SORTEDSET)
        .keys(&[
            Keys::at(1, RO | ACCESS),
            Keys::unknown(RO | ACCESS),
            Keys::unknown(OW | UPDATE).found_by(find_destination),
        ])
        .syntax(
            "key [BY pattern] [LIMIT offset:int count:int] [GET pattern]... [ASC|DESC] [ALPHA] [STORE destination:key]",
        )
        .doc(
            "1.0.0",
            "O(N log N) in the elements; O(N) if BY has no *",
            "Sort a list, set or sorted set, perhaps by other keys, and return or store the result.",
        ),
    Command::new("sort_ro", -2, |cx, args, out| sort(cx, args, out, false))
        .flags(READONLY)
        .acl(acl::DANGEROUS | acl::LIST | acl::SET | acl::SORTEDSET)
        .keys(&[Keys::at(1, RO | ACCESS), Keys::unknown(RO | ACCESS)])
        .syntax("key [BY pattern] [LIMIT offset:int count:int] [GET pattern]... [ASC|DESC] [ALPHA]")
        .doc(
            "7.0.0",
            "O(N log N) in the elements; O(N) if BY has no *",
            "Sort a list, set or sorted set, perhaps by other keys, without storing anything.",
        ),
];

/// The position of the last STORE's destination, even among options that make no sense.
fn find_destination(words: &Args) -> Option<usize> {
    let (mut at, mut found) = (2, None);
    while let Some(word) = words.get(at) {
        at += 1;
        match &*Keyword::new(word) {
            b"limit" => at += 2,
            b"by" | b"get" => at += 1,
            b"store" if at < words.len() => found = Some(at),
            _ => {}
        }
    }
    found
}

#[derive(Default)]
struct Options<'a> {
    by: Option<Pattern<'a>>,
    /// Some BY had no star.
    unsorted: bool,
    alpha: bool,
    descending: bool,
    limit: Option<(i64, i64)>,
    gets: Vec<Pattern<'a>>,
    store: Option<&'a [u8]>,
}

impl<'a> Options<'a> {
    fn parse(mut args: Args<'a>, may_store: bool, may_read_any: bool) -> Result<Self> {
        let denied =
            |option| Error::join(&[b"ERR ", option, b" option of SORT denied due to insufficient ACL permissions."]);
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            match &*option {
                b"asc" => options.descending = false,
                b"desc" => options.descending = true,
                b"alpha" => options.alpha = true,
                b"limit" if args.len() >= 2 => options.limit = Some((args.int()?, args.int()?)),
                b"store" if may_store => options.store = Some(args.word()?),
                b"get" if !may_read_any && !args.is_empty() => return Err(denied(b"GET")),
                b"get" => options.gets.push(Pattern::new(args.word()?)),
                b"by" => match Pattern::new(args.word()?) {
                    Pattern::Key { .. } if !may_read_any => return Err(denied(b"BY")),
                    pattern @ Pattern::Key { .. } => options.by = Some(pattern),
                    Pattern::Element | Pattern::Nothing => options.unsorted = true,
                },
                _ => return Err(Error::SYNTAX),
            }
        }
        if options.gets.is_empty() {
            options.gets.push(Pattern::Element);
        }
        Ok(options)
    }

    /// The places that LIMIT keeps, out of `len`.
    fn window(&self, len: usize) -> Range<usize> {
        let (offset, count) = self.limit.unwrap_or((0, -1));
        let start = offset.clamp(0, len as i64) as usize;
        start..start + usize::try_from(count).unwrap_or(len).min(len - start)
    }
}

fn sort(cx: &mut Ctx, mut args: Args, out: &mut Reply, may_store: bool) -> Outcome {
    cx.vet_in_mode(&args)?;
    let key = args.word()?;
    let may_read_any = cx.may_read_any_key(&args.whole());
    let mut options = Options::parse(args, may_store, may_read_any)?;
    let source = cx.lookup(key, Access::Read).map(|object| (object.kind(), object.encoding()));
    match source {
        None | Some((Kind::List, _)) => {}
        Some((Kind::SortedSet, _)) => cx.recode(key, Encoding::Skiplist)?,
        // A set's own order would differ on a replica.
        Some((Kind::Set, _)) if options.unsorted && (options.store.is_some() || cx.scripts.running) => {
            (options.unsorted, options.alpha, options.by) = (false, true, None);
        }
        Some((Kind::Set, _)) => {}
        Some(_) => return Err(Error::WRONG_TYPE),
    }
    let copied = cx.peek(key).map(|object| elements(object.value(), &options)).unwrap_or_default();
    let mut elements: Vec<_> = copied.args().collect();
    if !options.unsorted {
        // Redis leaves ties in the hash table's order. A reload changes that, so here the members settle them.
        let settle_ties = !options.alpha || source == Some((Kind::Set, Encoding::Hashtable));
        elements = arrange(cx, &elements, &options, settle_ties)?;
    }
    let wanted = elements.iter().flat_map(|element| options.gets.iter().map(move |pattern| (pattern, element)));
    let mut name = Vec::new();
    let Some(destination) = options.store else {
        out.enforce_limit(true);
        out.array(elements.len().saturating_mul(options.gets.len()));
        for (pattern, element) in wanted {
            out.element_or_null(pattern.look_up(cx, element, &mut name));
            out.room_for(0)?;
        }
        return Ok(Replied);
    };
    let limits = cx.settings.limits.clone();
    let mut list = List::quicklist(&limits);
    for (pattern, element) in wanted {
        let value = pattern.look_up(cx, element, &mut name).unwrap_or(Element::Bytes(b""));
        list.push(End::Tail, &value.text(), &limits);
        cx.reserve(list.memory() as u64)?;
    }
    list.shrink_to_listpack(&limits);
    let len = list.len();
    cx.store(destination, list, Event::list("sortstore"));
    cx.stats.changes += len.saturating_sub(1) as u64;
    Ok(out.count(len))
}

/// A copy of the elements, since looking up other keys changes the keyspace. With no sorting to do, only those to return.
fn elements(source: ValueRef, options: &Options) -> Request {
    let window = |len| if options.unsorted { options.window(len) } else { 0..len };
    let backwards = options.unsorted && options.descending;
    let mut copy = Request::default();
    let mut take = |all: &mut dyn Iterator<Item = Element>, places: Range<usize>| {
        all.skip(places.start).take(places.len()).for_each(|element| copy.push(&element.text()));
    };
    match source {
        ValueRef::List(list) => {
            take(&mut list.iter_at(if backwards { End::Tail } else { End::Head }), window(list.len()))
        }
        ValueRef::Set(set) => take(&mut set.iter(), window(set.len())),
        ValueRef::SortedSet(set) => {
            let Range { start, end } = window(set.len());
            let ranks = if backwards { set.len() - end..set.len() - start } else { start..end };
            take(&mut set.range(ranks, backwards).map(|(member, _)| member), 0..end - start);
        }
        _ => {}
    }
    copy
}

/// Sorts the elements, and keeps those within LIMIT.
fn arrange<'e>(cx: &mut Ctx, elements: &[&'e [u8]], options: &Options, settle_ties: bool) -> Result<Vec<&'e [u8]>> {
    let (by, mut name) = (options.by.unwrap_or(Pattern::Element), Vec::new());
    let (mut scores, mut all_numbers) = (Vec::new(), true);
    for element in elements {
        let weight = by.look_up(cx, element, &mut name);
        if !options.alpha {
            let score = weight.map_or(Some(0.0), |weight| parse_double(&weight.text()));
            all_numbers &= score.is_some();
            scores.push(score);
        }
    }
    if !all_numbers {
        return Err(Error::new("ERR One or more scores can't be converted into double"));
    }
    let mut texts: Vec<Option<Text>> = Vec::new();
    if options.alpha {
        texts.extend(elements.iter().map(|element| by.peek(cx, element, &mut name).map(Element::text)));
    }
    // A reply is collated as C strings are, and a stored result byte by byte.
    let collated = |text| if options.store.is_some() { text } else { until_nul(text) };
    let texts: Vec<Option<&[u8]>> = texts.iter().map(|text| text.as_deref().map(collated)).collect();
    let mut order: Vec<usize> = (0..elements.len()).collect();
    order.sort_unstable_by(|&left, &right| {
        let by_weight = if options.alpha {
            texts[left].cmp(&texts[right])
        } else {
            scores[left].partial_cmp(&scores[right]).unwrap_or(Ordering::Equal)
        };
        let ascending =
            by_weight.then_with(|| if settle_ties { elements[left].cmp(elements[right]) } else { by_weight });
        if options.descending { ascending.reverse() } else { ascending }.then(left.cmp(&right))
    });
    Ok(order[options.window(elements.len())].iter().map(|&index| elements[index]).collect())
}
