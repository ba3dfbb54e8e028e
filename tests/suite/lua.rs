//! What transcripts cannot show of scripts: our limits, the cache's eviction, and what a workspace saves.

use glasskey_engine::{Engine, Options};
use glasskey_protocol::format;
use glasskey_protocol::resp::{MAX_DEPTH, Value};
use glasskey_tests::harness::{Native, Session, Target};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const PATIENT: &str = "600000";

fn start(options: Options) -> (Session, Rc<RefCell<Engine>>) {
    let native = Native::new(options);
    let engine = native.engine.clone();
    (Session::new(Box::new(native)), engine)
}

fn small() -> Session {
    start(Options { data_limit: 4 << 20, journal: true, ..Options::default() }).0
}

fn say(session: &mut Session, args: &[&str]) -> String {
    format::plain(&session.call("", args), Default::default())
}

fn eval(session: &mut Session, script: &str) -> String {
    say(session, &["EVAL", script, "0"])
}

#[test]
fn a_runaway_is_stopped_and_the_server_goes_on() {
    let cases = include_str!("../runaways.txt").lines().filter(|line| !line.starts_with('#'));
    for (limit, script) in cases.filter_map(|line| line.split_once(' ')) {
        let mut session = small();
        say(&mut session, &["CONFIG", "SET", "script-time-limit", if limit == "memory" { PATIENT } else { "50" }]);
        let reply = eval(&mut session, &format!("redis.call('set', 'before', 1) {script}"));
        let named = reply.starts_with(&format!("(error) ERR Script stopped at the {}", limit.replace("either", "")));
        assert!(named && reply.contains("Its earlier writes stand."), "{script}\n{reply}");
        say(&mut session, &["CONFIG", "SET", "script-time-limit", PATIENT]);
        assert_eq!(eval(&mut session, "return redis.call('incr', 'before')"), "(integer) 2", "{script}");
    }
}

#[test]
fn recursion_ends_in_an_error() {
    let mut session = small();
    for body in [
        "return 1 + f()",
        "return 1 + coroutine.wrap(f)()",
        "string.gsub('a', 'a', f)",
        "table.sort({1, 2}, f)",
        "for _ in f do end",
        "return setmetatable({}, {__index = f}).x",
    ] {
        let reply = eval(&mut session, &format!("local function f() {body} end f()"));
        assert!(reply.contains("stack overflow") || reply.contains("memory limit"), "{body}\n{reply}");
    }
}

#[test]
fn writes_that_wait_in_the_journal_count_as_memory() {
    let script = "local s = string.rep('x', 1e5) while true do redis.call('set', 'k', s) end";
    assert!(eval(&mut small(), script).contains("memory limit of 2097152 bytes"));
}

#[test]
fn the_busy_threshold_stops_nothing() {
    let mut session = small();
    say(&mut session, &["CONFIG", "SET", "lua-time-limit", "1"]);
    assert_eq!(eval(&mut session, "local t = os.clock() while os.clock() < t + 0.02 do end return 1"), "(integer) 1");
}

#[test]
fn a_table_that_holds_itself_is_cut_off() {
    let mut session = small();
    let reply = session.call("", &["EVAL", "local t = {} t[1] = t return t", "0"]);
    let levels: Vec<_> = std::iter::successors(Some(&reply), |value| value.items().first()).collect();
    assert_eq!(levels[MAX_DEPTH..], [&Value::Error(b"ERR reached lua stack limit".into())]);
    assert!(eval(&mut session, "local t = {} t[1] = t t[2] = t return t").contains("reply limit"));
}

#[test]
fn there_is_no_debugger() {
    assert!(say(&mut small(), &["SCRIPT", "DEBUG", "YES"]).contains("no Lua debugger"));
}

#[test]
fn the_least_recently_run_scripts_are_evicted() {
    let survivors = [Target::Redis, Target::Native].map(|target| {
        let mut session = target.start();
        say(&mut session, &["SCRIPT", "LOAD", "return 0"]);
        for number in (1..=500).chain([1, 501, 502]) {
            eval(&mut session, &format!("return {number}"));
        }
        let is_cached = |number| {
            let sha = sha(&mut session, &format!("return {number}"));
            say(&mut session, &["SCRIPT", "EXISTS", &sha]).ends_with('1')
        };
        let survivors = [0, 1, 2, 3, 100, 502].map(is_cached);
        let info = say(&mut session, &["INFO"]);
        assert!(info.contains("evicted_scripts:3") && info.contains("number_of_cached_scripts:501"), "{info}");
        survivors
    });
    assert_eq!(survivors, [[true, true, false, false, true, true]; 2]);
}

fn sha(session: &mut Session, script: &str) -> String {
    say(session, &["EVAL", "return redis.sha1hex(ARGV[1])", "0", script]).trim_matches('"').into()
}

fn library(name: &str, prelude: &str) -> String {
    format!("#!lua name={name}\n{prelude} redis.register_function('{name}', function() return '{name}' end)")
}

#[test]
fn libraries_pass_between_the_servers() {
    let [mut redis, mut ours] = [Target::Redis, Target::Native].map(|target| target.start());
    let pass = |from: &mut Session, to: &mut Session, name| {
        say(from, &["FUNCTION", "LOAD", &library(name, &"do end ".repeat(50))]);
        let payload = from.call("", &["FUNCTION", "DUMP"]);
        to.call("", &[&b"FUNCTION"[..], b"RESTORE", payload.bytes().unwrap(), b"REPLACE"]);
        assert_eq!(say(to, &["FCALL", name, "0"]), format!("\"{name}\""));
    };
    pass(&mut redis, &mut ours, "theirs");
    pass(&mut ours, &mut redis, "ours");
}

#[test]
fn a_library_may_not_take_long_to_load() {
    let reply = say(&mut small(), &["FUNCTION", "LOAD", &library("slow", "while true do end")]);
    assert_eq!(reply, "(error) ERR Error registering functions: ERR FUNCTION LOAD timeout");
}

/// A second passes between any two readings.
fn racing_stopwatch() -> u64 {
    thread_local!(static NOW: Cell<u64> = const { Cell::new(0) });
    NOW.replace(NOW.get() + 1_000_000)
}

#[test]
fn libraries_and_unreplicated_writes_reload_under_any_limits() {
    let (mut session, engine) = start(Options { journal: true, ..Options::default() });
    for name in ["kept", "deleted"] {
        say(&mut session, &["FUNCTION", "LOAD", &library(name, "local s = ('x'):rep(1e6) for i = 1, 1e4 do end")]);
    }
    say(&mut session, &["FUNCTION", "DELETE", "deleted"]);
    eval(&mut session, "redis.set_repl(redis.REPL_NONE) redis.call('set', 'private', 1)");
    let batch = engine.borrow_mut().take_journal().unwrap();
    engine.borrow_mut().begin_snapshot();
    let slice = engine.borrow_mut().next_slice(1 << 20).unwrap();

    for from_journal in [true, false] {
        let mut native = Native::new(Options::default());
        let mut copy = Engine::new(Options { data_limit: 1 << 19, stopwatch: racing_stopwatch, ..Options::default() });
        if from_journal { copy.replay(&batch) } else { copy.load_slice(&slice.bytes) }.unwrap();
        native.engine = Rc::new(RefCell::new(copy));
        let (engine, mut copy) = (native.engine.clone(), Session::new(Box::new(native)));
        for args in [&["FUNCTION", "LIST", "WITHCODE"][..], &["GET", "private"]] {
            assert_eq!(say(&mut copy, args), say(&mut session, args));
        }
        engine.borrow_mut().clear(0);
        assert_eq!(say(&mut copy, &["FUNCTION", "LIST"]), "(empty array)");
    }
}
