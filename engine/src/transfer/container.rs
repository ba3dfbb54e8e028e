//! A whole workspace in one file: the slices of a snapshot, each in a frame.
//!
//! ```text
//! │ GLASSKEY │ version │ frame │ frame │ ... │ empty frame │
//!
//! a frame   │ length, 4 bytes │ XXH32, 4 bytes │ bytes │    little-endian
//! ```
//!
//! The first frame is a time in Unix milliseconds, 8 bytes. Unless it is zero, TTLs have stood still since then.

use super::{File, Reader, STRIDE, Stage, Writer};
use crate::Ctx;
use crate::clock::Clock;
use crate::error::Error;
use crate::snapshot::{self, Loading, Origin, SliceWriter};
use crate::types::Object;
use glasskey_protocol::transfer::{Cause, Failure, Format};
use xxhash_rust::xxh32::xxh32;

const MAGIC: &[u8] = b"GLASSKEY";
const VERSION: u8 = 1;

pub fn open(files: &[File]) -> Option<Box<dyn Reader>> {
    matches!(files, [file] if file.bytes.starts_with(MAGIC)).then(|| Box::<ContainerReader>::default() as _)
}

#[derive(Default)]
struct ContainerReader {
    at: usize,
    /// Where the present frame ends.
    end: usize,
    loading: Loading,
}

impl Reader for ContainerReader {
    fn read(&mut self, files: &[File], stage: &mut Stage) -> Result<Option<usize>, Failure> {
        let File { name, bytes } = &files[0];
        let more = if self.at == 0 { self.begin(bytes, stage) } else { self.go_on(bytes, stage) };
        Ok(more.map_err(|cause| cause.at_byte(name, self.at))?.then_some(self.at))
    }
}

fn damaged(error: Error) -> Cause {
    Cause::Damaged { detail: error.reason() }
}

impl ContainerReader {
    fn begin(&mut self, file: &[u8], stage: &mut Stage) -> Result<bool, Cause> {
        let version = *file.get(MAGIC.len()).ok_or(Cause::Truncated)?;
        if version != VERSION {
            return Err(Cause::NewerFormat { version: version.into() });
        }
        self.at = MAGIC.len() + 1;
        let stopped = i64::from_le_bytes(self.enter_frame(file)?.try_into().map_err(|_| Cause::Truncated)?);
        let delay = if stopped == 0 { 0 } else { stage.cx.now.saturating_sub(stopped).max(0) };
        stage.cx.set_clock(Clock::REAL);
        (self.at, self.loading) = (self.end, Loading::foreign(file.len(), delay));
        (stage.report.format, stage.report.version, stage.is_whole) = (Format::Container, Some(version.into()), true);
        Ok(true)
    }

    fn enter_frame<'a>(&mut self, file: &'a [u8]) -> Result<&'a [u8], Cause> {
        let (length, rest) = file[self.at..].split_first_chunk().ok_or(Cause::Truncated)?;
        let (checksum, rest) = rest.split_first_chunk().ok_or(Cause::Truncated)?;
        let frame = rest.get(..u32::from_le_bytes(*length) as usize).ok_or(Cause::Truncated)?;
        if xxh32(frame, 0).to_le_bytes() != *checksum {
            return Err(Cause::Checksum);
        }
        self.at += 8;
        self.end = self.at + frame.len();
        Ok(frame)
    }

    /// False at the end.
    fn go_on(&mut self, file: &[u8], stage: &mut Stage) -> Result<bool, Cause> {
        if self.at == self.end {
            let slice = self.enter_frame(file)?;
            if slice.is_empty() {
                return Ok(false);
            }
            self.at = self.end - snapshot::records(slice).map_err(damaged)?.len();
        }
        let (start, mut records) = (self.at, snapshot::reader(&file[self.at..self.end]));
        // Any other record ends the stride, since a library may take its whole time limit.
        let mut was_key = true;
        while was_key && !records.is_empty() && records.position() < STRIDE {
            was_key = stage.cx.load_record(&mut records, &mut self.loading).map_err(damaged)?;
            stage.check_room()?;
            self.at = start + records.position();
        }
        Ok(true)
    }
}

pub fn writer(cx: &Ctx, public: bool) -> Box<dyn Writer> {
    let mut bytes = [MAGIC, &[VERSION]].concat();
    frame(&mut bytes, &if public { cx.real } else { 0 }.to_le_bytes());
    Box::new(ContainerWriter { bytes, slice: SliceWriter::first(cx, public) })
}

fn frame(file: &mut Vec<u8>, bytes: &[u8]) {
    file.extend([bytes.len() as u32, xxh32(bytes, 0)].map(u32::to_le_bytes).as_flattened());
    file.extend_from_slice(bytes);
}

struct ContainerWriter {
    bytes: Vec<u8>,
    slice: SliceWriter,
}

impl Writer for ContainerWriter {
    fn key(&mut self, db: Origin, object: &Object) {
        self.slice.key(db, object);
    }

    fn take(&mut self, last: bool) -> Vec<u8> {
        frame(&mut self.bytes, &self.slice.take(last).bytes);
        if last {
            frame(&mut self.bytes, &[]);
        }
        std::mem::take(&mut self.bytes)
    }
}
