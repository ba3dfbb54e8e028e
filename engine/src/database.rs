//! The engine with one client, for a program that wants replies and not bytes.

use crate::error::{Error, Result};
use crate::{ClientId, ClockChange, Engine, Options};
use glasskey_protocol::resp::{self, Value};

/// A server with one client. See the [crate's tour](crate).
pub struct Database {
    engine: Engine,
    client: ClientId,
    real_time: fn() -> i64,
}

/// Its time stands at 0 until [`change_clock`](Database::change_clock) moves it.
impl Default for Database {
    fn default() -> Self {
        Self::new(Options::default(), || 0)
    }
}

impl Database {
    /// `real_time` returns Unix milliseconds.
    ///
    /// ```
    /// use glasskey_engine::{Database, Options};
    ///
    /// let real_time = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64);
    /// let mut db = Database::new(Options::default(), real_time);
    /// assert_ne!(db.call(&["TIME"])?.items()[0].bytes(), Some(&b"0"[..]));
    /// # Ok::<(), glasskey_engine::Error>(())
    /// ```
    pub fn new(options: Options, real_time: fn() -> i64) -> Self {
        let mut engine = Engine::new(options);
        Self { client: engine.connect(None), engine, real_time }
    }

    /// Runs a command, whose words are strings or bytes. An error reply is an `Err` with its exact text.
    ///
    /// No other client could end a wait, so a command that would block times out at once. Pushes are passed over:
    /// pub/sub needs an [`Engine`].
    ///
    /// ```
    /// use glasskey_engine::{Database, Value};
    ///
    /// let mut db = Database::default();
    /// assert_eq!(db.call(&["BLPOP", "jobs", "0"])?, Value::NilArray);
    /// assert_eq!(db.call(&[&b"ECHO"[..], b"\xff"])?, Value::Bulk(vec![0xff]));
    /// db.call(&["QUIT"])?;
    /// assert!(db.call(&["PING"]).is_err());
    /// # Ok::<(), glasskey_engine::Error>(())
    /// ```
    pub fn call(&mut self, words: &[impl AsRef<[u8]>]) -> Result<Value> {
        let (mut request, now) = (Vec::new(), (self.real_time)());
        resp::encode_command(words, &mut request);
        self.engine.tick(now);
        self.engine.drain_output(|_| {});
        self.engine.cx.unpause();
        self.engine.receive(self.client, &request, now);
        if self.engine.cx.clients.get(self.client).is_some_and(|client| client.blocked.is_some()) {
            self.engine.cx.give_up(self.client, None);
        }
        let mut reply = None;
        self.engine.drain_output(|output| reply = first_reply(output.bytes));
        match reply.ok_or(Error::new("ERR the command got no reply"))? {
            Value::Error(text) => Err(Error::join(&[&text])),
            reply => Ok(reply),
        }
    }

    /// As [`Engine::change_clock`].
    pub fn change_clock(&mut self, change: ClockChange) -> Result<()> {
        self.engine.change_clock(change, (self.real_time)())
    }
}

fn first_reply(mut bytes: &[u8]) -> Option<Value> {
    loop {
        match resp::parse(bytes).ok()?? {
            (Value::Push(_), len) => bytes = &bytes[len..],
            (reply, _) => return Some(reply),
        }
    }
}
