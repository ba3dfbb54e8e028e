//! Writing the data as it was at one moment, a piece at a time, while commands go on.

use super::Writer;
use crate::Engine;
use crate::keyspace::saving::{KeySink, Purpose};
use crate::snapshot::Origin;
use crate::types::dict::Node;
use crate::types::{Kind, Object};
use glasskey_protocol::later;
use glasskey_protocol::transfer::{Cause, ExportOptions, Failure, Format, Progress, Report, Warning};

/// Part of a file. It may be empty.
pub struct Piece {
    pub bytes: Vec<u8>,
    pub progress: Progress,
    /// On the last piece.
    pub report: Option<Report>,
}

pub(crate) struct Export {
    writer: Box<dyn Writer>,
    began: i64,
    /// Takes an expiry from the workspace's clock to real time.
    shift: i64,
    report: Report,
    total: u64,
    bloom_filters: u64,
    /// The memory of the keys that went into this piece. Their bytes would not bound the work: some pack to nothing.
    weight: usize,
}

impl KeySink for Export {
    fn key(&mut self, db: Origin, object: &Object) {
        self.weight += object.memory();
        if object.expiry().is_some_and(|when| when < self.began) {
            self.report.expired += 1;
            return;
        }
        self.report.keys += 1;
        self.bloom_filters += u64::from(object.kind() == Kind::Bloom);
        if self.shift == 0 || object.expiry().or(object.part_expiry()).is_none() {
            return self.writer.key(db, object);
        }
        later(|| {
            let mut rebased = Object::new(object.key(), object.to_value(), object.expiry());
            rebased.postpone(self.shift);
            self.writer.key(db, &rebased);
        });
    }

    fn weight(&self) -> usize {
        self.weight
    }
}

impl Export {
    fn finish(mut self) -> Report {
        if self.bloom_filters > 0 && self.report.format != Format::Container {
            self.report.warnings.push(Warning::BloomFilters { count: self.bloom_filters });
        }
        self.report
    }
}

impl Engine {
    /// Begins an export of this moment, in place of any under way. No limit, password or refusal stands in its way.
    pub fn begin_export(&mut self, options: ExportOptions, now: i64) -> Result<(), Failure> {
        let cx = &mut self.cx;
        cx.set_real_time(now);
        let keeps_clock = options.format == Format::Container && !options.public;
        let (began, shift) = (cx.now, if keeps_clock { 0 } else { now - cx.now });
        let writer = super::writer(cx, options).ok_or(Cause::UnknownFormat)?;
        let libraries = cx.scripts.functions.libraries().len() as u64;
        let report = Report { format: options.format, version: writer.version(), libraries, ..Report::default() };
        let total = cx.keyspace.key_count() as u64;
        cx.keyspace.begin_walk(Purpose::Export);
        cx.keyspace.sinks.export = Some(Export { writer, began, shift, report, total, bloom_filters: 0, weight: 0 });
        Ok(())
    }

    /// The next piece, made from about `size` bytes of data or one key; none if no export is under way.
    pub fn next_piece(&mut self, size: usize) -> Option<Piece> {
        let last = self.cx.keyspace.walk_on(Purpose::Export, size)?;
        let slot = &mut self.cx.keyspace.sinks.export;
        let export = slot.as_mut()?;
        export.weight = 0;
        let progress = Progress { done: export.report.keys + export.report.expired, total: export.total };
        let bytes = export.writer.take(last);
        let last = last && !export.writer.has_more();
        Some(Piece { bytes, progress, report: slot.take_if(|_| last).map(Export::finish) })
    }

    /// Ends the export under way, if there is one.
    pub fn abandon_export(&mut self) {
        self.cx.keyspace.abandon_walk(Purpose::Export);
    }

    /// A whole export at once.
    pub fn export(&mut self, options: ExportOptions, now: i64) -> Result<Vec<u8>, Failure> {
        self.begin_export(options, now)?;
        Ok(std::iter::from_fn(|| self.next_piece(1 << 20)).flat_map(|piece| piece.bytes).collect())
    }
}
