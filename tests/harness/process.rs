//! Starts servers on free loopback ports, and ends them.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

/// An argument that stands for a free port.
const FREE_PORT: &str = "<port>";

const SENTINEL_CONF: &str = "sentinel.conf";

pub struct Process {
    pub port: u16,
    child: Child,
    /// Its working directory.
    pub folder: PathBuf,
    log: Arc<Mutex<Vec<String>>>,
}

impl Process {
    /// The lines that it has printed since it was ready.
    pub fn log(&self) -> Vec<String> {
        self.log.lock().expect("an intact log").clone()
    }
}

pub fn redis() -> Process {
    let settings = ["--bind", "127.0.0.1", "--save", "", "--locale-collate", "C"];
    let (process, log) = start("redis-server", &settings);
    assert!(log.contains("version=8.8."), "the redis-server on PATH must be 8.8; `make test` installs it\n{log}");
    process
}

/// It watches nothing yet.
pub fn sentinel() -> Process {
    start("redis-server", &[SENTINEL_CONF, "--sentinel", "--bind", "127.0.0.1"]).0
}

/// A cluster's node that has met nobody. It gossips and syncs without the usual waits.
pub fn cluster_node(settings: &[&str]) -> Process {
    let cluster = ["--bind", "127.0.0.1", "--save", "", "--cluster-enabled", "yes", "--cluster-port", FREE_PORT];
    let haste = ["--cluster-ping-interval", "200", "--repl-diskless-sync-delay", "0"];
    start("redis-server", &[&cluster[..], &haste, settings].concat()).0
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a free port").port()
}

pub fn valkey() -> Process {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/valkey/bin/valkey-server");
    start(program, &["--bind", "127.0.0.1", "--save", ""]).0
}

pub fn wasm() -> Process {
    start("node", &[concat!(env!("CARGO_MANIFEST_DIR"), "/../bin/glasskey.js"), "serve"]).0
}

/// Returns what the server printed until it was ready.
fn start(program: &str, args: &[&str]) -> (Process, String) {
    let mut log = String::new();
    // Another process can take the port between our finding it free and the server binding it.
    for _ in 0..3 {
        let port = free_port();
        let folder = env::temp_dir().join(format!("glasskey-test-{}-{port}", std::process::id()));
        fs::create_dir_all(&folder).expect("a temporary folder");
        if args.contains(&SENTINEL_CONF) {
            fs::write(folder.join(SENTINEL_CONF), "").expect("a file for it to rewrite");
        }
        let mut command = Command::new(program);
        command.args(args.iter().map(|&arg| if arg == FREE_PORT { free_port().to_string() } else { arg.into() }));
        command.args(["--port", &port.to_string(), "--enable-debug-command", "yes"]);
        let child = command.current_dir(&folder).stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot run {program}, which `make test` installs: {error}"));
        let mut process = Process { port, child, folder, log: Arc::default() };
        let mut output = BufReader::new(process.child.stdout.take().expect("a piped output"));
        log.clear();
        while output.read_line(&mut log).is_ok_and(|length| length > 0) {
            if log.contains("Ready to accept connections") || log.contains("Sentinel ID is") {
                let later = process.log.clone();
                let lines = output.split(b'\n').map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into());
                thread::spawn(move || lines.for_each(|line| later.lock().expect("an intact log").push(line)));
                return (process, log);
            }
        }
    }
    panic!("`{program} {}` did not start; for wasm, run `make build` first\n{log}", args.join(" "));
}

impl Drop for Process {
    fn drop(&mut self) {
        // The server may have exited already, and a panic here would hide the test's own.
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = fs::remove_dir_all(&self.folder);
    }
}
