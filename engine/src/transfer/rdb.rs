//! Writing RDB files. An AOF may begin with one, so they are read [there](super::aof).

use super::Writer;
use crate::rdb::file::FileWriter;
use crate::rdb::{OLDEST_WRITTEN, oldest_format};
use crate::snapshot::Origin;
use crate::types::Object;
use crate::{Ctx, DATABASES};

/// It writes the oldest format that holds the data, so that older servers and Valkey can load it too.
pub fn writer(cx: &Ctx) -> Box<dyn Writer> {
    let objects = (0..DATABASES).flat_map(|db| cx.keyspace.keys(db).iter());
    let format = objects.map(|object| oldest_format(object.value())).max().unwrap_or(OLDEST_WRITTEN);
    let file = Some(cx.begin_rdb(format, &cx.whole_contents(), cx.real));
    Box::new(RdbWriter { file, format, db: None, expiries: std::array::from_fn(|db| Some(cx.keyspace.volatile(db))) })
}

struct RdbWriter {
    /// None once it has ended.
    file: Option<FileWriter>,
    format: u16,
    db: Option<Origin>,
    /// How many keys expire in each database, until its sizes have been written.
    expiries: [Option<usize>; DATABASES],
}

impl Writer for RdbWriter {
    fn key(&mut self, db: Origin, object: &Object) {
        let Some(file) = &mut self.file else { return };
        if self.db.replace(db) != Some(db) {
            file.database(db.number);
            if let Some(expiries) = self.expiries[db.number].take() {
                file.sizes(db.keys, expiries);
            }
        }
        file.key(object, None);
    }

    fn version(&self) -> Option<u32> {
        Some(self.format.into())
    }

    fn take(&mut self, last: bool) -> Vec<u8> {
        match self.file.take_if(|_| last) {
            Some(file) => file.finish(true),
            None => self.file.as_mut().map(FileWriter::take).unwrap_or_default(),
        }
    }
}
