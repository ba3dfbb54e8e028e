//! A fuzzer's run of the target that the variable `TARGET` names. Its files are under the working directory.

use crate::{Target, pick};
use std::cell::RefCell;
use std::sync::LazyLock;
use std::{env, fs, panic};

static TARGET: LazyLock<&Target> = LazyLock::new(|| Target::named(&env::var("TARGET").expect("TARGET is not set")));

thread_local! {
    /// Where the last panic was raised, and what it said.
    static PANIC: RefCell<(String, String)> = RefCell::default();
}

/// Adds the seeds to `corpus/TARGET/`.
pub fn begin() {
    let corpus = format!("corpus/{}", TARGET.name);
    [&corpus, "found"].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    for seed in (TARGET.seeds)() {
        fs::write(format!("{corpus}/seed-{:08x}", pick(&seed)), seed).unwrap();
    }
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().unwrap();
        let file = place.file().rsplit('/').next().unwrap();
        // One assertion can fail in many ways.
        let gist = panic.payload_as_str().unwrap_or_default().bytes().filter(u8::is_ascii_alphabetic).take(36);
        PANIC.set((format!("{file}-{}-{:08x}", place.line(), pick(&gist.collect::<Vec<_>>())), panic.to_string()));
    }));
}

/// A panic does not end the run. `found/` gets the shortest input for each kind, and its message beside it.
pub fn run(input: &[u8]) {
    if panic::catch_unwind(|| TARGET.run(input)).is_err() {
        let (kind, message) = PANIC.take();
        let path = format!("found/{}-{kind}", TARGET.name);
        if fs::metadata(&path).ok().is_none_or(|known| known.len() > input.len() as u64) {
            fs::write(&path, input).unwrap();
            fs::write(path + ".txt", message).unwrap();
        }
    }
}
