//! Every transcript in `scripts/`, on each target. `SCRIPT=list` keeps the files whose names contain `list`.

use glasskey_tests::harness::{Target, script};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, panic, thread};

/// Scripts spend most of their time waiting, so this may exceed the number of cores.
const PLAYERS: usize = 4;
/// Unoptimised, the engine needs several times its usual stack for the deepest nesting that Lua allows.
const STACK: usize = 16 << 20;
const FAILURES_SHOWN_PER_FILE: usize = 10;

#[test]
fn redis() {
    check_all(Target::Redis);
}

#[test]
fn native() {
    check_all(Target::Native);
}

#[test]
fn wasm() {
    check_all(Target::Wasm);
}

fn check_all(target: Target) {
    let filter = env::var("SCRIPT").unwrap_or_default();
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")).unwrap();
    let can_play = |name: &str| name.ends_with(".redis") && (target != Target::Redis || name != "modules.redis");
    let wanted = |path: &PathBuf| can_play(name(path)) && name(path).contains(&filter);
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).filter(wanted).collect();
    assert!(!paths.is_empty(), "no script's name contains {filter:?}");
    let queue = Mutex::new(paths);
    let next = || queue.lock().unwrap().pop();
    let mut reports: Vec<String> = thread::scope(|scope| {
        let play = || std::iter::from_fn(next).filter_map(|path| check(&path, target)).collect::<Vec<_>>();
        let players: Vec<_> =
            (0..PLAYERS).map(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, play).unwrap()).collect();
        players.into_iter().flat_map(|player| player.join().unwrap()).collect()
    });
    reports.sort();
    assert!(reports.is_empty(), "- transcript, + {target:?}\n\n{}", reports.join("\n"));
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn check(path: &Path, target: Target) -> Option<String> {
    let name = format!("tests/scripts/{}", name(path));
    let text = fs::read_to_string(path).unwrap();
    let failures = panic::catch_unwind(|| script::check(&name, &text, &mut target.start()));
    let failures = failures.unwrap_or_else(|_| vec!["panicked; see above\n".into()]);
    let shown = &failures[..failures.len().min(FAILURES_SHOWN_PER_FILE)];
    (!shown.is_empty()).then(|| format!("{name}: {} wrong\n\n{}", failures.len(), shown.join("\n")))
}
