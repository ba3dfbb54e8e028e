//! From the data to an RDB file.

use crate::error::Result;
use crate::rdb::VERSION;
use crate::rdb::file::{FileWriter, Usage};
use crate::settings::Ranking;
use crate::types::Object;
use crate::{Ctx, DATABASES, REDIS_VERSION};

/// What goes into a file, and how.
pub struct Contents {
    pub keys: bool,
    pub functions: bool,
    pub compress: bool,
    pub checksum: bool,
    pub aof_base: bool,
    /// It says where in the replication stream it stands.
    pub for_replica: bool,
}

impl Ctx {
    pub fn whole_contents(&self) -> Contents {
        let (compress, checksum) = (self.settings.rdb_compression, self.settings.number("rdbchecksum") == 1);
        Contents { keys: true, functions: true, compress, checksum, aof_base: false, for_replica: false }
    }

    /// All that comes before the keys. `time` is on the clock of their expiries.
    pub(crate) fn begin_rdb(&self, format: u16, contents: &Contents, time: i64) -> FileWriter {
        let mut file = FileWriter::new(format, contents.compress);
        file.fact("redis-ver", &REDIS_VERSION);
        file.fact("redis-bits", &64);
        file.fact("ctime", &(time / 1000));
        file.fact("used-mem", &self.keyspace.memory());
        if contents.for_replica {
            file.fact("repl-stream-db", &self.journal.stream_db());
            file.fact("repl-id", &self.replication.id);
            file.fact("repl-offset", &self.journal.offset);
        }
        file.fact("aof-base", &u8::from(contents.aof_base));
        self.library_sources().filter(|_| contents.functions).for_each(|source| file.library(source));
        file
    }

    /// Gives up once the file passes `room` bytes.
    pub fn write_rdb(&self, contents: &Contents, room: usize) -> Result<Vec<u8>> {
        let mut file = self.begin_rdb(VERSION, contents, self.now);
        let by_idleness = self.settings.text("maxmemory-policy").ends_with(b"lru");
        let usage = |object: &Object| match self.settings.ranking {
            Ranking::Frequency => Some(Usage::Frequency(self.frequency(object) as u8)),
            _ => by_idleness.then(|| Usage::IdleSeconds(self.idle_seconds(object) as u64)),
        };
        for db in (0..DATABASES).filter(|&db| contents.keys && !self.keyspace.keys(db).is_empty()) {
            file.database(db);
            file.sizes(self.keyspace.keys(db).len(), self.keyspace.volatile(db));
            for object in self.keyspace.keys(db).iter() {
                file.key(object, usage(object));
                if file.size() > room {
                    return Err(self.full());
                }
            }
        }
        Ok(file.finish(contents.checksum))
    }

    /// The access history that this stands for, if the policy keeps that kind.
    pub fn access_by_usage(&self, usage: Usage) -> Option<u32> {
        match (usage, self.settings.ranking == Ranking::Frequency) {
            (Usage::Frequency(count), true) => Some(self.access_by_count(count.into())),
            (Usage::IdleSeconds(idle), false) => Some(self.access_by_idle(idle.try_into().unwrap_or(i64::MAX))),
            _ => None,
        }
    }
}
