//! `record FILE...` writes a real redis-server's replies into transcripts.

use glasskey_tests::harness::{Target, script};
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let paths: Vec<String> = env::args().skip(1).collect();
    let outcome = if paths.is_empty() {
        Err("usage: record FILE...".into())
    } else {
        paths.iter().try_for_each(|path| record(path))
    };
    outcome.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn record(path: &str) -> Result<(), String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let recorded = script::record(path, &text, &mut Target::Redis.start())?;
    fs::write(path, &recorded).map_err(|error| format!("{path}: {error}"))?;
    let unstable = script::check(path, &recorded, &mut Target::Redis.start());
    if unstable.is_empty() {
        return Ok(());
    }
    Err(format!("Recorded, but a second server answered differently. Mark these replies:\n\n{}", unstable.join("\n")))
}
