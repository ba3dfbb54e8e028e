//! What a cluster's node will not do: it has one database, and its role is the cluster's to decide.

use super::slot;
use super::slots::hash_tag;
use glasskey_engine::commands::prelude::*;

/// A mistake that the command would report first is left for it to report.
pub fn vet(mut words: Args<'_>) -> Result<()> {
    let Some(command) = words.keyword() else { return Ok(()) };
    Err(Error::new(match &*command {
        b"select" if int_arg_in(words.word()?, i32::MIN.into()..=i32::MAX.into())? != 0 => {
            "ERR SELECT is not allowed in cluster mode"
        }
        b"move" => "ERR MOVE is not allowed in cluster mode",
        b"swapdb" => "ERR SWAPDB is not allowed in cluster mode",
        b"replicaof" | b"slaveof" => "ERR REPLICAOF not allowed in cluster mode.",
        b"failover" => "ERR FAILOVER not allowed in cluster mode. Use CLUSTER FAILOVER command instead.",
        b"copy" => return vet_copy(words),
        b"sort" | b"sort_ro" => return vet_sort(words),
        _ => return Ok(()),
    }))
}

fn vet_copy(mut args: Args<'_>) -> Result<()> {
    args.split(2);
    while let Some(option) = args.keyword() {
        match &*option {
            b"replace" => {}
            b"db" => match int_arg_in(args.word()?, i32::MIN.into()..=i32::MAX.into())? {
                0 => {}
                _ => return Err(Error::new("ERR DB index is out of range")),
            },
            _ => break,
        }
    }
    Ok(())
}

/// The slot of every key that a pattern can spell, if that is one slot.
fn pattern_slot(pattern: &[u8]) -> Option<u16> {
    let fixed = hash_tag(pattern).map_or(pattern, |(_, end)| &pattern[..end]);
    (!fixed.iter().any(|byte| b"*?[\\".contains(byte))).then(|| slot(pattern))
}

fn vet_sort(mut args: Args<'_>) -> Result<()> {
    let own = Some(slot(args.word()?));
    while let Some(option) = args.keyword() {
        let (name, pattern) = match &*option {
            b"by" => ("BY", args.next().filter(|pattern| pattern.contains(&b'*'))),
            b"get" => ("GET", args.next().filter(|&pattern| pattern != b"#")),
            b"limit" if args.int().and(args.int()).is_ok() => continue,
            b"store" if args.next().is_some() => continue,
            b"asc" | b"desc" | b"alpha" => continue,
            _ => break,
        };
        if pattern.is_some_and(|pattern| pattern_slot(pattern) != own) {
            let cause = "when keys formed by the pattern may be in different slots";
            return Err(format!("ERR {name} option of SORT denied in Cluster mode {cause}.").into());
        }
    }
    Ok(())
}
