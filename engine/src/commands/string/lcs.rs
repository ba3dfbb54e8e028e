//! LCS: the longest common subsequence of two strings.

use super::size::text_or_empty;
use crate::commands::prelude::*;

pub const ROWS: &[Command] = &[Command::new("lcs", -3, lcs)
    .flags(READONLY)
    .keys(&[Keys::at(1, RO | ACCESS).through(1)])
    .syntax("key1:key key2:key [LEN] [IDX] [MINMATCHLEN min-match-len:int] [WITHMATCHLEN]")
    .doc("7.0.0", "O(N*M) for strings of N and M bytes", "Find the longest subsequence that two strings share.")];

fn lcs(cx: &mut Ctx, mut args: Args, out: &mut Reply) -> Outcome {
    let keys = [args.word()?, args.word()?];
    if keys.map(|key| cx.read_string(key).is_err()).contains(&true) {
        return Err(Error::new("ERR The specified keys must contain string values"));
    }
    let (mut only_len, mut indexes, mut with_len, mut min_len) = (false, false, false, 0);
    while let Some(option) = args.keyword() {
        match &*option {
            b"len" => only_len = true,
            b"idx" => indexes = true,
            b"withmatchlen" => with_len = true,
            b"minmatchlen" => min_len = args.int()?,
            _ => return Err(Error::SYNTAX),
        }
    }
    if only_len && indexes {
        return Err(Error::new("ERR If you want both the length and indexes, please just use IDX."));
    }
    let [left, right] = keys.map(|key| text_or_empty(cx.peek(key).and_then(|object| object.string())));
    check_size(cx, left.len() as u64, right.len() as u64)?;
    let runs = Table::new(&left, &right).runs();
    let len = runs.iter().map(|run| run.len).sum();
    if only_len {
        return Ok(out.count(len));
    }
    if !indexes {
        return Ok(
            out.bulk(&runs.iter().rev().flat_map(|run| &left[run.left..][..run.len]).copied().collect::<Vec<_>>())
        );
    }
    let shown = runs.iter().filter(|run| run.len as i64 >= min_len);
    out.map(2);
    out.str("matches");
    out.array(shown.clone().count());
    for run in shown {
        out.array(2 + usize::from(with_len));
        for start in [run.left, run.right] {
            out.array(2);
            out.count(start);
            out.count(start + run.len - 1);
        }
        if with_len {
            out.count(run.len);
        }
    }
    out.str("len");
    Ok(out.count(len))
}

/// Refuses what Redis refuses, whose table takes four bytes a cell, and then whatever ours has no room for.
fn check_size(cx: &Ctx, left: u64, right: u64) -> Result<()> {
    const COMPLAINT: &str = "ERR Insufficient memory, transient memory for LCS exceeds";
    if (left + 1) * (right + 1) > cx.settings.proto_max_bulk_len / 4 {
        return Err(format!("{COMPLAINT} proto-max-bulk-len").into());
    }
    let limit = cx.settings.reply_limit();
    if left * right.div_ceil(64) * 8 > limit as u64 {
        return Err(format!("{COMPLAINT} the reply limit of {limit} bytes").into());
    }
    Ok(())
}

/// Bytes of the subsequence that are next to each other in both strings.
struct Run {
    left: usize,
    right: usize,
    len: usize,
}

/// The textbook table of the LCS of every two prefixes, at one bit a cell. Along a row the length grows by one or not
/// at all, so a set bit says "not at all", and one addition works out 64 cells.
struct Table<'a> {
    left: &'a [u8],
    right: &'a [u8],
    /// For each strip of 64 bytes of `right`, a word for each byte of `left`.
    strips: Vec<u64>,
}

impl<'a> Table<'a> {
    fn new(left: &'a [u8], right: &'a [u8]) -> Self {
        let mut strips = Vec::with_capacity(left.len() * right.len().div_ceil(64));
        let mut carries = vec![false; left.len()];
        let mut places = [0u64; 256];
        for strip in right.chunks(64) {
            strip.iter().enumerate().for_each(|(place, &byte)| places[usize::from(byte)] |= 1 << place);
            let mut row = u64::MAX;
            strips.extend(left.iter().zip(&mut carries).map(|(&byte, carry)| {
                let matches = places[usize::from(byte)];
                let sum;
                (sum, *carry) = row.carrying_add(row & matches, *carry);
                row = sum | row & !matches;
                row
            }));
            strip.iter().for_each(|&byte| places[usize::from(byte)] = 0);
        }
        Self { left, right, strips }
    }

    /// The runs, last first. Of several longest subsequences, this finds the one that Redis gives.
    fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        let (mut rows, mut columns) = (self.left.len(), self.right.len());
        while let (Some(left), Some(right)) = (rows.checked_sub(1), columns.checked_sub(1)) {
            if self.left[left] == self.right[right] {
                let len = runs.pop_if(|run| (run.left, run.right) == (rows, columns)).map_or(0, |run| run.len) + 1;
                runs.push(Run { left, right, len });
                (rows, columns) = (left, right);
            } else if self.strips[right / 64 * self.left.len() + left] >> (right % 64) & 1 == 1 {
                columns = right;
            } else {
                rows = left;
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::Table;
    use crate::random::Random;

    fn textbook_len(left: &[u8], right: &[u8]) -> usize {
        let mut row = vec![0; right.len() + 1];
        for byte in left {
            let above = row.clone();
            for (at, other) in right.iter().enumerate() {
                row[at + 1] = if byte == other { above[at] + 1 } else { row[at].max(above[at + 1]) };
            }
        }
        row[right.len()]
    }

    #[test]
    fn the_runs_are_a_longest_common_subsequence() {
        let mut random = Random::new(1);
        for letters in (1..60).chain([256]) {
            let [left, right] =
                [(); 2].map(|()| (0..random.below(200)).map(|_| random.below(letters) as u8).collect::<Vec<_>>());
            let runs = Table::new(&left, &right).runs();
            assert_eq!(runs.iter().map(|run| run.len).sum::<usize>(), textbook_len(&left, &right));
            assert!(runs.iter().all(|run| left[run.left..][..run.len] == right[run.right..][..run.len]));
        }
    }
}
