//! Setting, reading and clearing the expiry times of fields. Each command answers with a number for every field.

use super::options::{self, after_type_check, final_block};
use crate::commands::expiry::Unit;
use crate::commands::prelude::*;
use crate::keyspace::field_expiry::{Fate, FieldEditor};
use crate::types::Hash;

pub const ROWS: &[Command] = &[
    Command::new("hexpire", -6, |cx, args, out| expire(cx, args, out, Unit::Seconds, "hexpire"))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key seconds:int [NX|XX|GT|LT] FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Make fields expire after some seconds."),
    Command::new("hpexpire", -6, |cx, args, out| expire(cx, args, out, Unit::Millis, "hpexpire"))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key milliseconds:int [NX|XX|GT|LT] FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Make fields expire after some milliseconds."),
    Command::new("hexpireat", -6, |cx, args, out| expire(cx, args, out, Unit::UnixSeconds, "hexpireat"))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key unix-time-seconds:time [NX|XX|GT|LT] FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Make fields expire at a Unix time in seconds."),
    Command::new("hpexpireat", -6, |cx, args, out| expire(cx, args, out, Unit::UnixMillis, "hpexpireat"))
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key unix-time-milliseconds:time [NX|XX|GT|LT] FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Make fields expire at a Unix time in milliseconds."),
    Command::new("hpersist", -5, hpersist)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Stop fields from expiring."),
    Command::new("httl", -5, |cx, args, out| read_times(cx, args, out, Unit::Seconds))
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Ask how many seconds fields have left."),
    Command::new("hpttl", -5, |cx, args, out| read_times(cx, args, out, Unit::Millis))
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .tips("nondeterministic_output")
        .syntax("key FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Ask how many milliseconds fields have left."),
    Command::new("hexpiretime", -5, |cx, args, out| read_times(cx, args, out, Unit::UnixSeconds))
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Ask when fields expire, in Unix seconds."),
    Command::new("hpexpiretime", -5, |cx, args, out| read_times(cx, args, out, Unit::UnixMillis))
        .flags(READONLY | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key FIELDS numfields:int field...")
        .doc("7.4.0", "O(1) per field", "Ask when fields expire, in Unix milliseconds."),
];

const NO_FIELD: i64 = -2;
const NO_EXPIRY: i64 = -1;
const REFUSED: i64 = 0;
const DONE: i64 = 1;
const DELETED: i64 = 2;

const NX: u8 = 1;
const XX: u8 = 2;
const GT: u8 = 4;
const LT: u8 = 8;

struct Expire<'a> {
    when: i64,
    /// One of NX, XX, GT and LT, or zero.
    condition: u8,
    names: Args<'a>,
    /// The words between the time and the count of fields, and those after the fields.
    before: Args<'a>,
    after: Args<'a>,
}

impl<'a> Expire<'a> {
    fn parse(mut args: Args<'a>, unit: Unit, now: i64, command: &str) -> Result<Self> {
        let when = options::deadline(args.word()?, unit, now, command)?;
        let (mut all, mut condition, mut block) = (args.clone(), 0, None);
        while let Some(option) = args.keyword() {
            match &*option {
                b"fields" if block.is_some() => return Err(options::REPEATED_FIELDS),
                b"fields" if args.len() < 2 => {
                    return Err(Error::new("ERR FIELDS requires at least numfields and one field argument"));
                }
                b"fields" => {
                    let before = all.split(all.len() - args.len()).unwrap_or_default();
                    let names =
                        options::inner_block(&mut args, 1, "ERR Parameter `numFields` should be greater than 0")?;
                    block = Some((before, names, args.clone()));
                }
                b"nx" => condition |= NX,
                b"xx" => condition |= XX,
                b"gt" => condition |= GT,
                b"lt" => condition |= LT,
                _ => return Err(options::unknown(&option)),
            }
        }
        let (before, names, after) = block.ok_or(options::MISSING_FIELDS)?;
        if condition.count_ones() > 1 {
            return Err(Error::new("ERR Multiple condition flags specified"));
        }
        Ok(Self { when, condition, names, before, after })
    }

    /// Redis does not ask whether the field has expired, so one that nothing has deleted yet can be revived.
    fn apply(&self, editor: &mut FieldEditor<'_, 'a>, name: &'a [u8]) -> i64 {
        let Some(field) = editor.hash.get(name) else { return NO_FIELD };
        let current = field.expiry.unwrap_or(i64::MAX);
        let allowed = match self.condition {
            NX => field.expiry.is_none(),
            XX => field.expiry.is_some(),
            GT => self.when > current,
            LT => self.when < current,
            _ => true,
        };
        match allowed.then(|| editor.expire(name, self.when)) {
            None => REFUSED,
            Some(Fate::Lapsed) => DELETED,
            Some(_) => DONE,
        }
    }
}

fn no_fields(names: Args, out: &mut Reply) {
    names.for_each(|_| _ = out.int(NO_FIELD));
}

fn expire(cx: &mut Ctx, mut args: Args, out: &mut Reply, unit: Unit, command: &str) -> Outcome {
    let key = args.word()?;
    let expire = after_type_check(cx, key, Expire::parse(args, unit, cx.now, command))?;
    let replied = out.array(expire.names.len());
    let existed = cx.edit_fields(
        key,
        false,
        &mut |editor| {
            editor.hash.allow_expiry();
            expire.names.clone().for_each(|name| _ = out.int(expire.apply(editor, name)));
        },
        &|record, log| {
            record.word(b"HPEXPIREAT").word(key).int(expire.when).words(expire.before.clone());
            record.int(log.names(Fate::Timed).count() as i64).words(log.names(Fate::Timed)).words(expire.after.clone());
        },
    )?;
    if !existed {
        no_fields(expire.names, out);
    }
    Ok(replied)
}

fn hpersist(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (words, key) = (args.clone(), args.word()?);
    let names = after_type_check(cx, key, final_block(args))?;
    let replied = out.array(names.len());
    // The clock counts during replay too, or an expired field that was passed over would be revived.
    let now = if cx.is_importing() { i64::MIN } else { cx.now };
    let existed = cx.edit_fields(
        key,
        false,
        &mut |editor| {
            editor.max_changes = 1;
            for name in names.clone() {
                let live = editor.hash.get(name).filter(|field| !field.is_expired(now));
                let answer = live.map_or(NO_FIELD, |field| field.expiry.map_or(NO_EXPIRY, |_| DONE));
                if answer == DONE {
                    editor.persist(name);
                }
                out.int(answer);
            }
        },
        &|record, _| _ = record.word(b"HPERSIST").words(words.clone()),
    )?;
    if !existed {
        no_fields(names, out);
    }
    Ok(replied)
}

fn read_times(cx: &mut Ctx, mut args: Args, out: &mut Reply, unit: Unit) -> Outcome {
    let now = cx.now;
    let hash = cx.read::<Hash>(args.word()?)?;
    let names = final_block(args)?;
    let replied = out.array(names.len());
    for name in names {
        out.int(match hash.and_then(|hash| hash.get(name)).map(|field| field.expiry) {
            Some(None) => NO_EXPIRY,
            // A field in its last millisecond can still be read, but has no time left to report.
            Some(Some(when)) if when > now => match unit {
                Unit::Seconds => (when - now + 999) / 1000,
                Unit::Millis => when - now,
                Unit::UnixSeconds => (when + 999) / 1000,
                Unit::UnixMillis => when,
            },
            _ => NO_FIELD,
        });
    }
    Ok(replied)
}
