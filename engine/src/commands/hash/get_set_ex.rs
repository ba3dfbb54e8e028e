//! Reading or writing fields, and deciding how long they live, in one step.

use super::options::{self, after_type_check, final_block};
use crate::commands::expiry::Unit;
use crate::commands::prelude::*;
use crate::journal::Record;
use crate::keyspace::field_expiry::FieldEditor;

pub const ROWS: &[Command] = &[
    Command::new("hgetdel", -5, hgetdel)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | DELETE)])
        .syntax("key FIELDS numfields:int field...")
        .doc("8.0.0", "O(1) per field", "Read fields and remove them."),
    Command::new("hgetex", -5, hgetex)
        .flags(WRITE | FAST)
        .keys(&[Keys::at(1, RW | ACCESS | UPDATE)])
        .syntax("key [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT unix-time-milliseconds:time|PERSIST] FIELDS numfields:int field...")
        .doc("8.0.0", "O(1) per field", "Read fields, and set or clear their expiry."),
    Command::new("hsetex", -6, hsetex)
        .flags(WRITE | DENYOOM | FAST)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key [FNX|FXX] [EX seconds:int|PX milliseconds:int|EXAT unix-time-seconds:time|PXAT unix-time-milliseconds:time|KEEPTTL] FIELDS numfields:int <field value>...")
        .doc("8.0.0", "O(1) per field", "Set fields together with their expiry, all or none."),
];

/// The options of HGETEX and HSETEX, which may come in any order.
struct Options<'a> {
    ttl: Option<Ttl>,
    /// Where there is a time that the journal must turn into PXAT: how many words from the end its option is.
    time_option: Option<usize>,
    /// FXX or FNX.
    must_exist: Option<bool>,
    fields: Args<'a>,
}

impl<'a> Options<'a> {
    fn parse(mut args: Args<'a>, now: i64, sets: bool) -> Result<Self> {
        let (command, timeless) = if sets { ("hsetex", "KEEPTTL") } else { ("hgetex", "PERSIST") };
        let (mut ttl, mut time_option, mut must_exist, mut fields) = (None, None, None, None);
        while let Some(option) = args.keyword() {
            let unit = Unit::from_option(&option);
            match &*option {
                b"fields" if fields.is_some() => return Err(options::REPEATED_FIELDS),
                b"fields" if args.is_empty() => return Err(Error::arity(command)),
                b"fields" => {
                    let width = if sets { 2 } else { 1 };
                    fields = Some(options::inner_block(&mut args, width, "ERR invalid number of fields")?);
                }
                b"fnx" | b"fxx" if sets => {
                    if must_exist.replace(&*option == b"fxx").is_some() {
                        return Err(Error::new("ERR Only one of FXX or FNX arguments can be specified"));
                    }
                }
                word if unit.is_none() && !word.eq_ignore_ascii_case(timeless.as_bytes()) => {
                    return Err(options::unknown(&option));
                }
                _ if ttl.is_some() => {
                    return Err(
                        format!("ERR Only one of EX, PX, EXAT, PXAT or {timeless} arguments can be specified").into()
                    );
                }
                _ => {
                    ttl = Some(if sets { Ttl::Keep } else { Ttl::Clear });
                    if let Some(unit) = unit {
                        time_option = (unit != Unit::UnixMillis).then_some(args.len() + 1);
                        let amount = args.next().ok_or(Error::new("ERR missing expire time"))?;
                        ttl = Some(Ttl::At(options::deadline(amount, unit, now, command)?));
                    }
                }
            }
        }
        Ok(Self { ttl, time_option, must_exist, fields: fields.ok_or(options::MISSING_FIELDS)? })
    }
}

/// Replies with the value of each field, and does `then` to those that exist.
fn get_and<'a>(
    cx: &mut Ctx,
    key: &[u8],
    names: &Args<'a>,
    out: &mut Reply,
    ttl: Option<Ttl>,
    then: &dyn Fn(&mut FieldEditor<'_, 'a>, &'a [u8]),
    journal: &dyn Fn(&mut Record),
) -> Outcome {
    let replied = out.array(names.len());
    let mut edit = |editor: &mut FieldEditor<'_, 'a>| {
        if ttl.is_some() {
            editor.hash.allow_expiry();
        }
        for name in names.clone() {
            if let Some(field) = editor.get(name) {
                out.element(field.value);
                then(editor, name);
            } else {
                out.null();
            }
        }
    };
    if !cx.edit_fields(key, false, &mut edit, &|record, _| journal(record))? {
        names.clone().for_each(|_| _ = out.null());
    }
    Ok(replied)
}

fn hgetdel(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let names = after_type_check(cx, key, final_block(args))?;
    let journal = |record: &mut Record| _ = record.word(b"HDEL").word(key).words(names.clone());
    get_and(cx, key, &names, out, None, &|editor, name| editor.delete(name), &journal)
}

fn hgetex<'a>(cx: &mut Ctx, mut args: Args<'a>, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let Options { ttl, fields, .. } = after_type_check(cx, key, Options::parse(args, cx.now, false))?;
    // A field may be repeated, so the data bounds the reply only when the fields are deleted.
    out.enforce_limit(!matches!(ttl, Some(Ttl::At(when)) if when <= cx.now));
    let journal = |record: &mut Record| {
        match ttl {
            Some(Ttl::At(when)) => record.word(b"HPEXPIREAT").word(key).int(when),
            _ => record.word(b"HPERSIST").word(key),
        };
        record.word(b"FIELDS").int(fields.len() as i64).words(fields.clone());
    };
    let retime = &|editor: &mut FieldEditor<'_, 'a>, name| match ttl {
        Some(Ttl::At(when)) => _ = editor.expire(name, when),
        Some(Ttl::Clear) if editor.hash.get(name).is_some_and(|field| field.expiry.is_some()) => editor.persist(name),
        _ => {}
    };
    get_and(cx, key, &fields, out, ttl, retime, &journal)
}

fn hsetex(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let Options { ttl, time_option, must_exist, fields } = Options::parse(args.clone(), cx.now, true)?;
    let mut allowed = false;
    cx.edit_fields(
        key,
        must_exist != Some(true),
        &mut |editor| {
            let mut names = fields.clone().step_by(2);
            allowed = must_exist.is_none_or(|must_exist| names.all(|name| editor.get(name).is_some() == must_exist));
            if allowed {
                editor.set_all(fields.clone(), ttl.unwrap_or(Ttl::Clear));
            }
        },
        &|record, _| {
            let mut words = args.clone();
            record.word(b"HSETEX").word(key);
            if let (Some(Ttl::At(when)), Some(left)) = (ttl, time_option) {
                record.words(words.split(words.len() - left).unwrap_or_default()).word(b"PXAT").int(when);
                words.split(2);
            }
            record.words(words);
        },
    )?;
    Ok(out.flag(allowed))
}
