//! RDB files between our engine and real servers.

mod bytes;
mod damage;
mod modules;
mod old;
mod round_trip;

use glasskey_engine::transfer::File;
use glasskey_engine::{Engine, Options};
use glasskey_protocol::transfer::{ExportOptions, Failure, ImportOptions, Report};
use glasskey_tests::differential::samples::Contents;
use glasskey_tests::harness::process::Process;
use glasskey_tests::harness::{Native, Session, Target};
use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

const ADD: ImportOptions =
    ImportOptions { replace: false, skip_modules: false, allow_truncated: false, paused_at: None };
const REPLACE: ImportOptions = ImportOptions { replace: true, ..ADD };

struct Ours {
    session: Session,
    engine: Rc<RefCell<Engine>>,
    now: i64,
}

fn files(bytes: &[u8]) -> Vec<File> {
    vec![File { name: "dump.rdb".into(), bytes: bytes.into() }]
}

impl Ours {
    fn new() -> Ours {
        Ours::with(Options::default())
    }

    fn with(options: Options) -> Ours {
        let native = Native::new(options);
        Ours { engine: native.engine.clone(), now: native.now, session: Session::new(Box::new(native)) }
    }

    fn import(&self, bytes: &[u8], options: ImportOptions) -> Result<Report, Failure> {
        self.engine.borrow_mut().import(files(bytes), options, self.now)
    }

    fn export(&self) -> Vec<u8> {
        self.engine.borrow_mut().export(ExportOptions::default(), self.now).unwrap()
    }

    fn show(&mut self, line: &str) -> String {
        self.session.show("", line)
    }
}

struct Real {
    session: Session,
    path: PathBuf,
    _process: Process,
}

impl Real {
    fn new(process: Process) -> Real {
        Real { session: Target::Port(process.port).start(), path: process.folder.join("dump.rdb"), _process: process }
    }

    fn save(&mut self) -> Vec<u8> {
        assert_eq!(self.session.show("", "SAVE"), "OK");
        fs::read(&self.path).unwrap()
    }

    fn load(&mut self, bytes: &[u8]) {
        fs::write(&self.path, bytes).unwrap();
        assert_eq!(self.session.show("", "DEBUG RELOAD NOSAVE"), "OK");
    }

    /// Both servers load the file, and must then agree on everything, encodings too.
    fn read_alike(&mut self, ours: &mut Ours, bytes: &[u8], context: &str) -> Report {
        self.load(bytes);
        let report = ours.import(bytes, REPLACE).unwrap_or_else(|failure| panic!("{context}: {failure}"));
        Contents::of(&mut self.session, &[]).assert_same(&Contents::of(&mut ours.session, &[]), context);
        report
    }
}
