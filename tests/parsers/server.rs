//! A small engine with one client, at a time that stands still.

use glasskey_engine::transfer::File;
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::transfer::{ExportOptions, Failure, Format, ImportOptions, Report};
use std::cell::Cell;

pub const DATA_LIMIT: usize = 1 << 20;
pub const NOW: i64 = 1_700_000_000_000;

pub struct Server {
    pub engine: Engine,
    client: ClientId,
}

/// Counts its own readings, so that an endless script ends soon, and always at the same place.
fn stopwatch() -> u64 {
    thread_local!(static MICROS: Cell<u64> = const { Cell::new(0) });
    MICROS.set(MICROS.get() + 20_000);
    MICROS.get()
}

/// The words of a line, with the next of `values` for each `$`, and the last again once they run out.
pub fn words<'a>(line: &'a str, values: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let mut values = values.iter().chain(values.last().into_iter().cycle());
    line.split_whitespace().map(|word| if word == "$" { *values.next().unwrap() } else { word.as_bytes() }).collect()
}

impl Server {
    pub fn new() -> Self {
        Self::with_limit(DATA_LIMIT)
    }

    pub fn with_limit(data_limit: usize) -> Self {
        let mut engine = Engine::new(Options { data_limit, journal: true, stopwatch, ..Options::default() });
        engine.configure("enable-debug-command", "yes").unwrap();
        engine.tick(NOW);
        Self { client: engine.connect(None), engine }
    }

    /// Drops the settings and the users that came with some data, which may have locked the client out.
    pub fn unlock(&mut self) {
        self.engine.reset_settings(NOW);
        self.engine.disconnect(self.client);
        self.client = self.engine.connect(None);
    }

    /// It must get exactly one reply.
    pub fn call(&mut self, words: &[impl AsRef<[u8]>]) -> Value {
        let (mut request, mut heard) = (Vec::new(), Vec::new());
        resp::encode_command(words, &mut request);
        self.engine.receive(self.client, &request, NOW);
        self.engine.drain_output(|output| heard.extend_from_slice(output.bytes));
        match resp::parse(&heard) {
            Ok(Some((reply, length))) if length == heard.len() => reply,
            _ => panic!("{} got {}", request.escape_ascii(), heard.escape_ascii()),
        }
    }

    /// A line of [`words`].
    pub fn ask(&mut self, line: &str, values: &[&[u8]]) -> Value {
        self.call(&words(line, values))
    }

    pub fn import(&mut self, files: Vec<File>) -> Result<Report, Failure> {
        self.engine.import(
            files,
            ImportOptions { replace: true, skip_modules: true, allow_truncated: true, paused_at: None },
            NOW,
        )
    }

    pub fn import_one(&mut self, bytes: &[u8]) -> Result<Report, Failure> {
        self.import(vec![File { name: String::new(), bytes: bytes.into() }])
    }

    pub fn export(&mut self, format: Format, public: bool) -> Vec<u8> {
        self.engine.export(ExportOptions { format, public }, NOW).unwrap()
    }
}

pub fn is_error(reply: &Value) -> bool {
    matches!(reply, Value::Error(_))
}
