//! What SCAN, HSCAN, SSCAN and ZSCAN share: the cursor, the options and the shape of the reply.

use super::prelude::*;
use crate::error::until_nul;
use crate::glob::Glob;
use crate::number::parse_unsigned;
use crate::resp::Mark;

/// Which command is scanning, and so which options it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scanned {
    Keys,
    Hash,
    Members,
}

pub struct Scan<'a> {
    pub cursor: u64,
    pub count: usize,
    pattern: Option<Glob>,
    pub type_name: Option<&'a [u8]>,
    pub no_values: bool,
}

impl<'a> Scan<'a> {
    /// Redis reads the cursor before it looks the key up, and the options after.
    pub fn cursor(word: &[u8]) -> Result<u64> {
        parse_unsigned(until_nul(word)).ok_or(Error::new("ERR invalid cursor"))
    }

    pub fn parse(cursor: u64, mut args: Args<'a>, scanned: Scanned) -> Result<Self> {
        let mut scan = Self { cursor, count: 10, pattern: None, type_name: None, no_values: false };
        let mut pattern = None;
        while let Some(option) = args.keyword() {
            match &*option {
                b"count" => {
                    let count = Some(args.int()?).filter(|&count| count > 0).ok_or(Error::SYNTAX)?;
                    scan.count = usize::try_from(count).unwrap_or(usize::MAX);
                }
                b"match" => pattern = Some(args.word()?).filter(|pattern| pattern != b"*"),
                b"type" if scanned == Scanned::Keys => scan.type_name = Some(args.word()?),
                b"novalues" if scanned == Scanned::Hash => scan.no_values = true,
                b"novalues" => return Err(Error::new("ERR NOVALUES option can only be used in HSCAN")),
                _ => return Err(Error::SYNTAX),
            }
        }
        scan.pattern = pattern.map(|pattern| Glob::new(pattern, false)).transpose()?;
        Ok(scan)
    }

    #[inline]
    pub fn matches(&self, name: &[u8]) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| pattern.matches(name))
    }

    /// Completes a reply whose `items` strings were written from `mark` on. For a missing key, that is none.
    pub fn finish(out: &mut Reply, mark: Mark, cursor: u64, items: usize) -> Replied {
        out.head(mark, |out| {
            out.array(2);
            out.bulk(itoa::Buffer::new().format(cursor).as_bytes());
            out.array(items)
        })
    }
}
