//! Running the journal again.

use crate::Ctx;
use crate::clock::Clock;
use crate::error::{Error, Result};
use crate::journal::Sink;
use crate::keyspace::Edit;
use crate::resp::{Args, Parsed, Parser, Reply, Request, int_arg_in};
use crate::table;
use crate::types::{Encoding, Sds};

type Apply<'a> = &'a mut dyn FnMut(&mut Ctx, Args<'_>, &mut Reply) -> Result<()>;

impl Ctx {
    /// The journal may hold a payload that was accepted while DEBUG had checksums off.
    pub fn ignores_checksums(&self) -> bool {
        self.settings.skip_checksums || self.replaying
    }

    /// Applies a batch of the journal. After an error, the records before the bad one have been applied.
    pub(crate) fn replay(&mut self, batch: &[u8]) -> Result<()> {
        self.replay_with(batch, &mut Self::replay_record)
    }

    pub(crate) fn replay_with(&mut self, batch: &[u8], apply: Apply<'_>) -> Result<()> {
        let (now, muted) = (self.now, std::mem::replace(&mut self.journal.muted, Sink::ALL));
        let stats = std::mem::take(&mut self.stats);
        (self.replaying, self.loading, self.may_block, self.db) = (true, true, false, 0);
        self.clients.enter_unnumbered();
        let result = self.replay_records(batch, apply);
        self.clients.remove(0);
        (self.replaying, self.loading) = (false, false);
        (self.now, self.journal.muted, self.stats) = (now, muted, stats);
        result
    }

    fn replay_records(&mut self, mut batch: &[u8], apply: Apply<'_>) -> Result<()> {
        let (mut parser, mut out) = (Parser::default(), Reply::default());
        let mut passing = false;
        while !batch.is_empty() {
            let Parsed::Command(words, len) = parser.parse(batch, u32::MAX.into())? else {
                return Err(Error::new("ERR the journal ends inside a record"));
            };
            match words.get(0).unwrap_or_default() {
                b"@resume" => passing = false,
                _ if passing => {}
                b"@exactly" => {
                    apply(self, words.skip(1).collect::<Request>().args(), &mut out)?;
                    passing = true;
                }
                _ => apply(self, words, &mut out)?,
            }
            batch = &batch[len..];
        }
        Ok(())
    }

    pub(crate) fn replay_record(&mut self, words: Args<'_>, out: &mut Reply) -> Result<()> {
        let mut args = words.clone();
        match args.word()? {
            // A batch is stored whole or not at all, which is all that a transaction asks.
            b"MULTI" | b"EXEC" => {}
            b"@clock" => {
                self.now = args.int()?;
                if words.len() > 2 {
                    self.clock = self.clock.restore_moment(args.int()?, self.now)?;
                }
            }
            b"@anchor" => self.clock = Clock::restore([args.int()?, args.int()?, args.int()?])?,
            b"@user" => self.restore_user(args)?,
            b"@deluser" => _ = self.remove_user(args.word()?),
            b"@defaults" => self.reset_settings(),
            b"@keys" => self.load_slice(args.word()?)?,
            b"@pad" => {
                let (key, len) = (args.word()?, int_arg_in(args.word()?, 0..=i32::MAX.into())?);
                self.upsert(key, |text: &mut Sds, _| Ok(Edit::unannounced(text.grow(len as usize))))?;
            }
            b"@encoding" => {
                let key = args.word()?;
                let encoding = u8::try_from(args.int()?).ok().and_then(Encoding::from_code);
                self.recode(key, encoding.ok_or(Error::new("ERR unknown encoding"))?)?;
            }
            _ => {
                let row = table::resolve(&words)?;
                if !row.accepts(words.len()) {
                    return Err(Error::arity(row.name));
                }
                out.clear();
                self.call(row, words, out);
                if let [b'-', text @ .., b'\r', b'\n'] = out.bytes() {
                    return Err(Error::join(&[text, b" (replaying ", row.name.as_bytes(), b")"]));
                }
            }
        }
        Ok(())
    }
}
