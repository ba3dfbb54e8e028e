//! XTRIM, and the trimming options that XADD shares.

use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::types::stream::{Id, References, Threshold, Trim};
use crate::types::{Stream, Text};

pub const ROWS: &[Command] = &[Command::new("xtrim", -4, xtrim)
    .flags(WRITE)
    .keys(&[Keys::at(1, RW | DELETE)])
    .tips("nondeterministic_output")
    .syntax("key <MAXLEN|MINID> [=|~] threshold [LIMIT count:int] [KEEPREF|DELREF|ACKED]")
    .doc("5.0.0", "O(N) for N entries removed", "Remove a stream's oldest entries.")];

#[derive(Default)]
pub struct TrimOptions {
    /// With whether it is approximate, and how many words follow it.
    threshold: Option<(Threshold, bool, usize)>,
    limit: Option<u64>,
    references: Option<References>,
}

impl TrimOptions {
    /// False if `option` is not one of these.
    pub fn take(&mut self, option: &[u8], args: &mut Args) -> Result<bool> {
        let natural = |args: &mut Args, error| u64::try_from(args.int()?).map_err(|_| Error::new(error));
        let has_value = args.get(0).is_some();
        match option {
            b"maxlen" | b"minid" if has_value => {
                if self.threshold.is_some() {
                    return Err(Error::new(
                        "ERR syntax error, MAXLEN and MINID options at the same time are not compatible",
                    ));
                }
                let sign = args.get(0).map(until_nul).filter(|sign| matches!(*sign, b"~" | b"=") && args.len() > 1);
                args.split(sign.is_some().into());
                let threshold = match option {
                    b"maxlen" => Threshold::MaxLen(natural(args, "ERR The MAXLEN argument must be >= 0.")?),
                    _ => Threshold::MinId(Id::parse(args.word()?)?),
                };
                self.threshold = Some((threshold, sign == Some(b"~"), args.len()));
            }
            b"limit" if has_value => self.limit = Some(natural(args, "ERR The LIMIT argument must be >= 0.")?),
            _ if self.references.is_some() => return Ok(false),
            _ => {
                self.references = References::named(option);
                return Ok(self.references.is_some());
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn finish(self, cx: &Ctx, is_required: bool) -> Result<Option<Trimming>> {
        if self.threshold.is_none() && self.limit.is_some_and(|limit| limit > 0) {
            return Err(Error::new("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy"));
        }
        if self.threshold.is_none() && is_required {
            return Err(Error::new("ERR syntax error, XTRIM must be called with a trimming strategy"));
        }
        let approximate = self.threshold.is_some_and(|(_, approximate, _)| approximate);
        // A trim that the journal has made exact still has its LIMIT.
        if self.limit.is_some() && !approximate && !cx.loading {
            return Err(Error::new("ERR syntax error, LIMIT cannot be used without the special ~ option"));
        }
        let Some((threshold, _, following)) = self.threshold else { return Ok(None) };
        let limit = match (self.limit, cx.settings.limits.stream_node_max_entries as u64) {
            _ if !approximate => u64::MAX,
            (Some(0), _) => u64::MAX,
            (Some(limit), _) => limit,
            (None, 0) => 10_000,
            (None, per_node) => (100 * per_node).min(1_000_000),
        };
        let trim = Trim { threshold, approximate, limit, references: self.references.unwrap_or_default() };
        Ok(Some(Trimming { trim, following, reached: None }))
    }
}

pub struct Trimming {
    pub trim: Trim,
    /// How many words of the command follow the threshold.
    following: usize,
    /// Where an approximate trim stopped.
    reached: Option<Threshold>,
}

impl Trimming {
    pub fn apply(&mut self, stream: &mut Stream) -> usize {
        let ((trimmed, picked), log) = (stream.trim(self.trim), &stream.log);
        // Redis always gives the length or the first node's ID. Where entries were picked out of a node, those can
        // leave a replica with more than we have.
        self.reached = self.trim.approximate.then(|| match (self.trim.threshold, picked.filter(|_| !log.is_empty())) {
            (Threshold::MaxLen(_), None) => Threshold::MaxLen(log.len() as u64),
            (Threshold::MaxLen(_), Some(last)) if last < log.first_id() => Threshold::MaxLen(log.len() as u64),
            (Threshold::MinId(_), None) => Threshold::MinId(log.nodes().front().map_or(Id::MAX, |node| node.base)),
            (_, Some(last)) => Threshold::MinId(last.next().unwrap_or(last)),
        });
        trimmed
    }
}

/// Journals a command with `~` made exact, and with the ID that was `chosen` in the place that so many words follow.
pub fn journal(cx: &mut Ctx, words: Args, chosen: Option<(usize, &[u8])>, trimming: Option<Trimming>) {
    let len = words.len();
    let placed = words.enumerate().map(move |(index, word)| (len - 1 - index, word));
    let placed = placed.map(|(place, word)| (place, chosen.filter(|(at, _)| *at == place).map_or(word, |(_, id)| id)));
    let Some(Trimming { trim, following, reached: Some(reached) }) = trimming else {
        return cx.journal_as(|record| _ = record.words(placed.map(|(_, word)| word)));
    };
    let threshold: &[u8] = match reached {
        Threshold::MaxLen(len) => &Text::digits(len as i64),
        Threshold::MinId(id) => &id.text(),
    };
    let mut exact = placed.clone().map(|(place, word)| match place.checked_sub(following) {
        Some(0) => threshold,
        Some(1) => b"=",
        Some(2) if matches!((trim.threshold, reached), (Threshold::MaxLen(_), Threshold::MinId(_))) => b"MINID",
        _ => word,
    });
    let mut write = |cx: &mut Ctx| cx.journal_as(|record| _ = record.words(&mut exact));
    // Where entries were picked out of a node, the exact form may leave other nodes.
    match trim.references {
        References::Keep => write(cx),
        _ => cx.journal_exactly(&mut placed.map(|(_, word)| word), &mut write),
    }
}

/// XTRIM's words after the key.
pub fn parse(cx: &Ctx, args: &mut Args) -> Result<Trimming> {
    let mut options = TrimOptions::default();
    while let Some(option) = args.keyword() {
        if !options.take(&option, args)? {
            return Err(Error::SYNTAX);
        }
    }
    options.finish(cx, true)?.ok_or(Error::SYNTAX)
}

fn xtrim(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (key, mut trimming) = (args.word()?, parse(cx, &mut args)?);
    let trim = |stream: &mut Stream, _: &Limits| Ok(Edit::counted(trimming.apply(stream), Event::stream("xtrim")));
    let trimmed = cx.update(key, trim)?.unwrap_or(0);
    if trimmed > 0 {
        journal(cx, args.whole(), None, Some(trimming));
    }
    Ok(out.count(trimmed))
}
