//! Copying a filter in pieces. An iterator of 1 goes with the header; a later one is one past the end of its chunk.

use super::NOT_FOUND;
use crate::commands::prelude::*;
use crate::types::Bloom;
use crate::types::bloom::BadChunk;

pub const ROWS: &[Command] = &[
    Command::new("bf.scandump", 3, scandump)
        .flags(READONLY | MODULE | FAST)
        .keys(&[Keys::at(1, RO | ACCESS)])
        .syntax("key iterator:int")
        .doc("1.0.0", "O(N) for N bytes returned", "Get the next piece of a Bloom filter, starting from iterator 0."),
    Command::new("bf.loadchunk", 4, loadchunk)
        .flags(WRITE | DENYOOM | MODULE)
        .keys(&[Keys::at(1, RW | UPDATE)])
        .syntax("key iterator:int data")
        .doc("1.0.0", "O(N) for N bytes loaded", "Load a piece of a Bloom filter that BF.SCANDUMP gave."),
];

fn scandump(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let filter = cx.read::<Bloom>(args.word()?)?.ok_or(NOT_FOUND)?;
    let iterator = args.int().map_err(|_| Error::new("Second argument must be numeric"))?;
    out.array(2);
    if iterator == 0 {
        out.int(1);
        return Ok(out.bulk(&filter.header()));
    }
    let chunk = u64::try_from(iterator).ok().and_then(|iterator| filter.chunk(iterator - 1));
    out.int(chunk.map_or(0, |chunk| iterator + chunk.len() as i64));
    Ok(out.bulk(chunk.unwrap_or_default()))
}

fn loadchunk(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let key = args.word()?;
    let iterator = args.int().map_err(|_| Error::new("ERR Second argument must be numeric"))?;
    let data = args.word()?;
    let loaded = cx.update(key, |filter: &mut Bloom, _| {
        let start =
            u64::try_from(iterator).ok().filter(|&end| end > 0).and_then(|end| end.checked_sub(data.len() as u64));
        let loaded = start.ok_or(BadChunk::Malformed).and_then(|start| filter.load_chunk(start.wrapping_sub(1), data));
        Ok(Edit::changes(loaded, loaded.is_ok().into(), Event::NONE))
    })?;
    let loaded = match loaded {
        Some(loaded) => loaded,
        None if iterator == 1 => Bloom::from_header(data, cx.room()).map(|filter| cx.store(key, filter, Event::NONE)),
        None => return Err(NOT_FOUND),
    };
    loaded.map(|()| out.ok()).map_err(|fault| match fault {
        BadChunk::Malformed => Error::new("ERR received bad data"),
        BadChunk::NoRoom => cx.full(),
        BadChunk::PastTheEnd => Error::new("ERR invalid offset - no link found"),
        BadChunk::TooLong => Error::new("ERR invalid chunk - Too big for current filter"),
    })
}
