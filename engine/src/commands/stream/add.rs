//! XADD.

use super::reply_id;
use super::trim::{TrimOptions, Trimming};
use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::types::Stream;
use crate::types::stream::Id;
use xxhash_rust::xxh3::xxh3_128;

pub const ROWS: &[Command] = &[Command::new("xadd", -5, xadd)
    .flags(WRITE | DENYOOM | FAST)
    .keys(&[Keys::at(1, RW | UPDATE)])
    .tips("nondeterministic_output")
    .syntax(
        "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMPAUTO pid|IDMP pid iid] \
         [<MAXLEN|MINID> [=|~] threshold [LIMIT count:int]] <*|id> <field value>...",
    )
    .doc("5.0.0", "O(1), plus O(N) for N entries trimmed", "Append an entry to a stream.")];

/// The ID that was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Any,
    At(u64),
    Exactly(Id),
}

impl Wanted {
    fn parse(word: &[u8]) -> Result<Self> {
        Ok(match Id::parse_open(word)? {
            (ms, None) => Self::At(ms),
            (ms, Some(seq)) => Self::Exactly(Id { ms, seq }),
        })
    }

    fn after(self, last: Id, now: i64) -> Result<Id> {
        let next = last
            .next()
            .ok_or(Error::new("ERR The stream has exhausted the last possible ID, unable to add more items"))?;
        let id = match self {
            Self::Any => next.max(Id { ms: now as u64, seq: 0 }),
            Self::At(ms) if ms == next.ms => next,
            Self::At(ms) => Id { ms, seq: 0 },
            Self::Exactly(id) => id,
        };
        if id < next {
            return Err(Error::new("ERR The ID specified in XADD is equal or smaller than the target stream top item"));
        }
        Ok(id)
    }
}

pub struct Options<'a> {
    create: bool,
    /// A producer, and its own ID for the message unless the content stands for it.
    sender: Option<(&'a [u8], Option<&'a [u8]>)>,
    pub trimming: Option<Trimming>,
    pub wanted: Wanted,
}

impl<'a> Options<'a> {
    /// Leaves `args` at the first field.
    #[inline]
    pub fn parse(cx: &Ctx, args: &mut Args<'a>) -> Result<Self> {
        let (mut create, mut sender, mut wanted, mut trim) = (true, None, Wanted::Any, TrimOptions::default());
        while let Some(word) = args.next().filter(|word| until_nul(word) != b"*") {
            // Most often it is the ID, which is not worth putting in lower case.
            match &*Keyword::new(if word.first().is_some_and(u8::is_ascii_digit) { b"" } else { word }) {
                b"nomkstream" => create = false,
                option @ (b"idmp" | b"idmpauto") if args.len() > usize::from(option == b"idmp") => {
                    if sender.is_some() {
                        return Err(Error::new("ERR syntax error, IDMP/IDMPAUTO specified multiple times"));
                    }
                    sender = Some(parse_sender(args, option == b"idmp")?);
                }
                option if trim.take(option, args)? => {}
                _ => {
                    wanted = Wanted::parse(word)?;
                    if sender.is_some() && !cx.loading {
                        return Err(Error::new(
                            "ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs",
                        ));
                    }
                    break;
                }
            }
        }
        Ok(Self { create, sender, trimming: trim.finish(cx, false)?, wanted })
    }
}

fn parse_sender<'a>(args: &mut Args<'a>, is_named: bool) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    match (args.word()?, is_named.then(|| args.word()).transpose()?) {
        (b"", None) => Err(Error::new("ERR syntax error, IDMPAUTO requires a non-empty producer ID")),
        (b"", _) => Err(Error::new("ERR syntax error, IDMP requires a non-empty producer ID")),
        (_, Some(b"")) => Err(Error::new("ERR syntax error, IDMP requires a non-empty idempotent ID")),
        sender => Ok(sender),
    }
}

/// Stands for an entry's fields and values, in whatever order. It is in DUMP's payload, so it must be Redis's own.
fn fingerprint(words: Args) -> [u8; 16] {
    let (mut sums, mut xors) = ([0u64; 2], [0u64; 2]);
    for (field, value) in words.pairs() {
        let hash = xxh3_128(&[field, &(field.len() as u64).to_le_bytes(), value].concat());
        for (half, bits) in [hash as u64, (hash >> 64) as u64].into_iter().enumerate() {
            (sums[half], xors[half]) = (sums[half].wrapping_add(bits), xors[half] ^ bits);
        }
    }
    let [low, high] = [0, 1].map(|half| u128::from(sums[half] ^ xors[1 - half].rotate_left(1)));
    (high << 64 | low).to_le_bytes()
}

enum Added {
    /// The producer has sent this before.
    Before(Id),
    Now {
        id: Id,
        trimmed: usize,
    },
}

fn xadd(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let Options { create, sender, mut trimming, wanted } = Options::parse(cx, &mut args)?;
    if args.is_empty() || args.len() % 2 == 1 {
        return Err(Error::arity("xadd"));
    }
    if wanted == Wanted::Exactly(Id::MIN) {
        return Err(Error::new("ERR The ID specified in XADD must be greater than 0-0"));
    }
    let content = if let Some((_, None)) = sender { fingerprint(args.clone()) } else { [0; 16] };
    let sender = sender.map(|(producer, message)| (producer, message.unwrap_or(&content)));
    let (now, replaying, importing) = (cx.now, cx.replaying || cx.obeys(), cx.is_importing());
    let add = |stream: &mut Stream, limits: &Limits| {
        let producers = &mut stream.producers;
        producers.start(limits);
        if !importing && (sender.is_some() || !producers.is_empty()) {
            producers.sweep(now);
        }
        // The journal gives every new entry's ID, so there `*` is a repeat, however long ago the first was.
        let earlier = sender.and_then(|(producer, message)| match replaying {
            true => (wanted == Wanted::Any).then_some(Id::MIN),
            false => producers.get(producer, message).filter(|_| wanted == Wanted::Any),
        });
        if let Some(id) = earlier {
            producers.duplicates = producers.duplicates.wrapping_add(1);
            return Ok(super::unwatched(Added::Before(id), 1, Event::NONE));
        }
        let id = wanted.after(stream.log.last_id, now)?;
        stream.log.append(id, args.clone(), limits);
        if let Some((producer, message)) = sender {
            producers.remember(producer, message, id);
        }
        let trimmed = trimming.as_mut().map_or(0, |trimming| trimming.apply(stream));
        Ok(Edit::changed(Added::Now { id, trimmed }, Event::stream("xadd")))
    };
    let (id, trimmed) = match cx.edit(key, create.then_some(|| Stream::default().into()), add, |_, _| {})? {
        None => return Ok(out.null()),
        Some(Added::Before(id)) => return Ok(reply_id(out, id)),
        Some(Added::Now { id, trimmed }) => (id, trimmed),
    };
    if trimmed > 0 {
        cx.notify(Event::stream("xtrim"), key);
    }
    cx.wake(key);
    let text = id.text();
    if cx.journal.is_recording() {
        let chosen = (!matches!(wanted, Wanted::Exactly(_))).then_some((args.len(), &*text));
        super::trim::journal(cx, args.whole(), chosen, trimming);
    }
    Ok(out.bulk(&text))
}
