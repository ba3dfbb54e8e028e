//! The DEBUG subcommands that describe how data is stored. None of them counts as a use of a key, or expires one.

use super::at_most;
use crate::DATABASES;
use crate::commands::info::Hundredths;
use crate::commands::prelude::*;
use crate::rdb::Writer;
use crate::types::dict::{Node, chain};
use crate::types::quicklist::{self, Quicklist};
use crate::types::{Dict, Encoding, Hash, List, Listpack, Object, Sds, Set, SortedSet, ValueRef};
use glasskey_protocol::words::quote;
use std::fmt::Write;

pub const ROWS: &[Command] = &[
    Command::new("object", 3, object).syntax("key").summary("Describe how a key is stored."),
    Command::new("sdslen", 3, sdslen).syntax("key").summary("Get a string's length, and the spare room after it."),
    Command::new("listpack", 3, listpack).syntax("key").summary("In a console, list a listpack's entries."),
    Command::new("quicklist", -3, quicklist)
        .syntax("key [full:int]")
        .summary("In a console, list a quicklist's nodes; with 1, their entries too."),
    Command::new("htstats", -3, htstats)
        .syntax("db:int [FULL]")
        .summary("Describe a database's hash table; with FULL, its chains too."),
    Command::new("htstats-key", -3, htstats_key).syntax("key [FULL]").summary("Describe the hash table inside a key."),
];

/// How many entries or nodes a listing shows.
const LISTED: usize = 1000;

fn find<'a>(cx: &'a Ctx, args: &mut Args) -> Result<&'a Object> {
    cx.keys().get(args.word()?).ok_or(Error::NO_KEY)
}

fn as_quicklist(object: &Object) -> Option<&Quicklist> {
    if let List::Quicklist(list) = object.get()? { Some(list) } else { None }
}

/// An address would differ from one platform to another, so it is zero.
fn object(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (object, mut serialized) = (find(cx, &mut args)?, Vec::new());
    Writer::new(&mut serialized, cx.settings.rdb_compression).value(object.value());
    let mut text = format!(
        "Value at:0x0 refcount:1 encoding:{} serializedlength:{} lru:{} lru_seconds_idle:{}",
        object.encoding().name(),
        serialized.len(),
        object.access(),
        cx.idle_seconds(object),
    );
    if let Some(list) = as_quicklist(object) {
        let (nodes, fill) = (list.nodes(), list.fill());
        let (entries, bytes) =
            nodes.iter().fold((0, 0), |sum, node| (sum.0 + node.len(), sum.1 + node.as_bytes().len()));
        _ = write!(
            text,
            " ql_nodes:{} ql_avg_node:{} ql_listpack_max:{} ql_compressed:0 ql_uncompressed_size:{bytes}",
            nodes.len(),
            Hundredths(entries as u64, nodes.len() as u64),
            fill.entries.map_or(11 - fill.bytes.ilog2() as i32, i32::from),
        );
    }
    Ok(out.status(&text))
}

fn sdslen(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let object = find(cx, &mut args)?;
    let string = object.string().filter(|_| object.encoding() != Encoding::Int);
    let len = string.ok_or(Error::new("ERR Not an sds encoded string."))?.text().len();
    let (spare, apart) = object.get::<Sds>().map_or((0, 0), |text| (text.spare(), text.memory()));
    Ok(out.status(&format!(
        "key_sds_len:{}, key_sds_avail:0, key_zmalloc: {}, val_sds_len:{len}, val_sds_avail:{spare}, val_zmalloc: {apart}",
        object.key().len(),
        object.memory() - apart,
    )))
}

/// Redis prints these on its own terminal. A console is the only terminal here.
fn print(cx: &Ctx, out: &mut Reply, name: &str, listing: &dyn Fn(&mut String)) -> Outcome {
    if cx.clients.current().label.is_none() {
        return Ok(out.status(&format!("{name} structure printed on stdout")));
    }
    let mut text = String::new();
    listing(&mut text);
    Ok(out.verbatim(text.as_bytes()))
}

fn list_entries(text: &mut String, pack: &Listpack) {
    let mut at = pack.seek(0);
    for _ in 0..pack.len().min(LISTED) {
        let (element, next) = (pack.get(at), pack.next(at));
        let (kind, bytes) = (if matches!(element, Element::Int(_)) { "int" } else { "str" }, element.text());
        _ = writeln!(text, "  offset {at}, {} bytes, {kind} {}", next - at, quote(&bytes[..bytes.len().min(40)]));
        at = next;
    }
}

fn listpack(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let (ValueRef::List(List::Listpack(pack))
    | ValueRef::Set(Set::Listpack(pack))
    | ValueRef::SortedSet(SortedSet::Listpack(pack))
    | ValueRef::Hash(Hash::Listpack(pack) | Hash::ListpackEx(pack))) = find(cx, &mut args)?.value()
    else {
        return Err(Error::new("ERR Not a listpack encoded object."));
    };
    print(cx, out, "Listpack", &|text| {
        _ = writeln!(text, "listpack: {} entries, {} bytes", pack.len(), pack.size());
        list_entries(text, pack);
    })
}

fn quicklist(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    at_most(&args, 2)?;
    let list = as_quicklist(find(cx, &mut args)?).ok_or(Error::new("ERR Not a quicklist encoded object."))?;
    let full = args.int().is_ok_and(|full| full != 0);
    print(cx, out, "Quicklist", &|text| {
        _ = writeln!(text, "quicklist: {} nodes", list.nodes().len());
        let mut entries = 0;
        for (index, node) in list.nodes().iter().take(LISTED).enumerate() {
            _ = writeln!(text, "node {index}: {} entries, {} bytes", node.len(), node.as_bytes().len());
            if let quicklist::Node::Packed(pack) = node
                && full
                && entries < LISTED
            {
                list_entries(text, pack);
                entries += pack.len();
            }
        }
    })
}

/// For each table, oldest first: how many buckets have each length of chain.
fn chains<N: Node>(dict: &Dict<N>) -> Vec<Vec<u64>> {
    let (main, old, _) = dict.tables();
    let count = |table: &[Option<N>]| {
        let mut buckets = Vec::new();
        for len in table.iter().map(|bucket| chain(bucket).count()) {
            buckets.resize(buckets.len().max(len + 1), 0);
            buckets[len] += 1;
        }
        buckets
    };
    [old, main].into_iter().filter(|table| !table.is_empty()).map(count).collect()
}

fn describe_tables(tables: &[Vec<u64>], full: bool) -> String {
    let mut text = String::new();
    for (number, buckets) in tables.iter().enumerate() {
        _ = writeln!(text, "Hash table {number} stats ({}):", ["main hash table", "rehashing target"][number]);
        let (size, len) = (0..).zip(buckets).fold((0, 0), |sum, (len, count)| (sum.0 + count, sum.1 + len * count));
        if len == 0 {
            text += "No stats available for empty dictionaries\n";
            continue;
        }
        _ = write!(text, " table size: {size}\n number of elements: {len}\n");
        if full {
            let (used, longest) = (size - buckets[0], buckets.len() - 1);
            let mean = Hundredths(len, used);
            _ = write!(
                text,
                " different slots: {used}\n max chain length: {longest}\n avg chain length (counted): {mean}\n"
            );
            _ = write!(text, " avg chain length (computed): {mean}\n Chain length distribution:\n");
            for (len, &count) in buckets.iter().enumerate().filter(|(_, count)| **count > 0) {
                _ = writeln!(text, "   {len}: {count} ({}%)", Hundredths(count * 100, size));
            }
        }
    }
    text
}

fn htstats(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let db = usize::try_from(args.int()?)
        .ok()
        .filter(|&db| db < DATABASES)
        .ok_or(Error::new("ERR Out of range database"))?;
    let keys = describe_tables(&chains(cx.keyspace.keys(db)), args.flag("full"));
    let mut text = format!("[Dictionary HT]\n{keys}[Expires HT]\n");
    if let volatile @ 1.. = cx.keyspace.volatile(db) {
        _ = write!(text, "Expiry times are kept in a heap:\n number of elements: {volatile}\n");
    }
    Ok(out.verbatim(text.as_bytes()))
}

fn htstats_key(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let tables = match find(cx, &mut args)?.value() {
        ValueRef::Set(Set::Hashtable(table)) => chains(table.dict()),
        ValueRef::Hash(Hash::Table(table)) => chains(table.dict()),
        ValueRef::SortedSet(SortedSet::Skiplist(list)) => chains(list.dict()),
        _ => {
            return Err(Error::new("ERR The value stored at the specified key is not represented using an hash table"));
        }
    };
    Ok(out.verbatim(describe_tables(&tables, args.flag("full")).as_bytes()))
}
