//! Undo and redo, through reloads, crashes and a full store.

use super::*;
use crate::store::KEEPSAKES;
use glasskey_engine::ClockChange;
use glasskey_engine::transfer::File;
use glasskey_protocol::history::Travel::{self, *};
use glasskey_protocol::history::{Change, HistoryView, MOST_STEPS, Obstacle};
use glasskey_protocol::transfer::{FileInfo, Format, ImportOptions, Order};

/// A tab of the playground: a console, and a history.
fn playground(browser: &Browser) -> Tab {
    let mut tab = browser.start();
    tab.request(Request::Disconnect { client: 1 });
    tab.request(Request::Connect { client: 1, label: Some("1".into()), session: Vec::new(), address: None });
    tab.history();
    tab
}

impl Tab {
    fn answer(&mut self, request: Request) -> Option<HistoryView> {
        self.request(request);
        self.settle();
        match self.events.iter().rfind(|event| matches!(event, Event::View { id: 77, .. })) {
            Some(Event::View { view: View::History(view), .. }) => Some((**view).clone()),
            _ => None,
        }
    }

    fn history(&mut self) -> HistoryView {
        self.answer(Request::Inspect { id: 77, query: Query::History { all: true } }).unwrap()
    }

    fn go(&mut self, to: Travel) {
        assert_eq!(self.answer(Request::Travel { id: 77, to }).unwrap().obstacle, None);
    }

    fn lines(&mut self) -> Vec<String> {
        self.history().steps.into_iter().map(|step| step.line).collect()
    }

    fn state(&mut self) -> String {
        self.run("DEBUG DIGEST\nTIME\nCONFIG GET hash-max-listpack-entries\nACL USERS\nFUNCTION LIST")
    }

    fn import_file(&mut self, bytes: &[u8], replace: bool) {
        let files = vec![FileInfo { name: String::new(), size: bytes.len() as u64 }];
        let options = ImportOptions { replace, ..Default::default() };
        self.request(Request::Transfer { id: 5, order: Order::Import { files, options } });
        self.request(Request::Transfer { id: 5, order: Order::Feed { bytes: bytes.to_vec().into() } });
        while self.workspace.transfers.is_due() {
            self.pass(0);
        }
        self.settle();
    }

    fn second_client(&mut self, line: &str) {
        if self.workspace.engine_id(2).is_none() {
            self.request(Request::Connect { client: 2, label: None, session: Vec::new(), address: None });
        }
        self.request(Request::Send { client: 2, bytes: format!("{line}\r\n").into_bytes().into() });
    }
}

fn kept(browser: &Browser) -> usize {
    browser.chunks.borrow().range(KEEPSAKES).map(|(_, chunk)| chunk.len()).sum()
}

fn change_at_random(tab: &mut Tab, random: &mut Random) {
    let (key, n) = (random.bits() % 5, random.bits() % 40);
    match random.bits() % 20 {
        0 => return drop(tab.turn(ClockChange::Advance(1_000 * (n as i64 + 1)))),
        1 => return tab.import_file(format!("SET s{key} imported\nRPUSH l{key} {n}\n").as_bytes(), n % 2 == 0),
        _ => {}
    }
    tab.run(&match random.bits() % 16 {
        0 => "FLUSHALL".into(),
        1 => "FLUSHDB".into(),
        2 => format!("SELECT {}", n % 3),
        3 => format!("SET s{key} {n} EX {}", n + 1),
        4 => format!("RPUSH l{key} {n} {}", "x".repeat(n as usize * 9 + 1)),
        5 => format!("SADD t{key} {n} a b"),
        6 => format!("SPOP t{key}"),
        7 => format!("MULTI\nINCR n{key}\nZADD z{key} {n} m{n}\nEXEC"),
        8 => format!("HSETEX h{key} EX {} FIELDS 1 f{n} v", n + 1),
        9 => format!("XADD x{key} * n {n}"),
        10 => format!("CONFIG SET hash-max-listpack-entries {}", [512, 1][n as usize % 2]),
        11 => format!("ACL {} u{key}", ["SETUSER", "DELUSER"][n as usize % 2]),
        12 => format!("EVAL \"redis.call('INCR','n{key}') redis.call('DEL','l{key}')\" 0"),
        13 => format!("FUNCTION LOAD REPLACE \"#!lua name=l\\nredis.register_function('f{n}', function() end)\""),
        14 => "SWAPDB 0 1".into(),
        _ => format!("GET s{key}"),
    });
}

#[test]
fn every_step_leads_back_to_the_state_that_it_had() {
    for seed in 0..25 {
        let (browser, mut random) = (Browser::new(), Random::new(seed));
        let mut tab = playground(&browser);
        // The state after each number of steps.
        let (mut states, mut done) = (vec![tab.state()], 0);
        for turn in 0..150 {
            let steps = tab.history().steps;
            assert_eq!(steps.len() + 1, states.len(), "seed {seed}, turn {turn}");
            match random.bits() % 20 {
                0..4 => (tab.go(Undo), done = usize::saturating_sub(done, 1)).0,
                4..6 => (tab.go(Redo), done = steps.len().min(done + 1)).0,
                6..8 if !steps.is_empty() => {
                    done = 1 + random.bits() as usize % steps.len();
                    tab.go(After(steps[done - 1].id));
                }
                8 => {
                    let is_grave = |index: &usize| {
                        tab.workspace.engine.keepsakes()[0].as_ref().is_some_and(|it| it.id == steps[*index].id)
                    };
                    let (grave, present) = ((0..done).find(is_grave), Some(steps.len()).filter(|&last| done < last));
                    states = [grave, Some(done), present].into_iter().flatten().map(|at| states[at].clone()).collect();
                    (tab, done) = (playground(&browser), usize::from(grave.is_some()));
                }
                _ => {
                    let last = tab.history().undo;
                    change_at_random(&mut tab, &mut random);
                    if tab.history().undo != last {
                        done += 1;
                        states.truncate(done);
                        states.push(tab.state());
                    }
                }
            }
            assert_eq!(tab.state(), states[done], "seed {seed}, turn {turn}");
            assert_eq!(browser.copy().open().state(), states[done], "seed {seed}, turn {turn}, as saved");
        }
    }
}

#[test]
fn a_crash_at_any_point_loses_neither_the_past_nor_the_present() {
    for transactions in 0..12 {
        for undoes in [false, true] {
            let browser = Browser::new();
            let mut tab = playground(&browser);
            tab.run("DEBUG POPULATE 100");
            if undoes {
                tab.run("FLUSHALL\nSET later 1");
                tab.request(Request::Travel { id: 77, to: After(tab.workspace.engine.history(true).steps[0].id) });
            } else {
                tab.send("FLUSHALL");
            }
            (0..transactions).for_each(|_| _ = tab.finish(None));
            let mut tab = playground(&browser);
            tab.go(Start);
            assert_eq!(tab.run("DBSIZE"), ":100", "after {transactions}");
            tab.go(Present);
            assert_eq!(tab.run("EXISTS later") == ":1", undoes, "after {transactions}");
        }
    }
}

#[test]
fn expiry_is_no_step_and_a_key_comes_back_with_the_time_that_it_had() {
    let browser = Browser::new();
    let mut tab = playground(&browser);
    tab.run("SET brief v EX 5\nSET long v EX 100");
    tab.wait();
    tab.run("GET brief\nFLUSHALL");
    assert_eq!(tab.lines(), ["SET brief v EX 5", "SET long v EX 100", "FLUSHALL"]);
    tab.wait();
    tab.go(Undo);
    assert_eq!(tab.run("TTL brief\nTTL long"), ":-2 :40");
    let first = tab.history().steps[0].id;
    tab.go(After(first));
    assert_eq!(tab.run("TTL brief"), ":5");
    tab.wait();
    assert_eq!((tab.run("DBSIZE").as_str(), tab.history().undone), (":0", 2));
}

#[test]
fn a_jump_of_the_clock_is_undone_after_a_reload_with_the_keys_that_it_expired() {
    let browser = Browser::new();
    let mut tab = playground(&browser);
    tab.run("SET k v EX 100");
    tab.turn(ClockChange::Advance(3_600_000));
    browser.now.update(|now| now + 500_000);
    let mut tab = playground(&browser);
    assert_eq!((tab.run("DBSIZE").as_str(), tab.history().undo.unwrap().change), (":0", Change::ClockJump));
    tab.go(Undo);
    assert_eq!((tab.run("TTL k").as_str(), tab.reading().time), (":100", browser.now.get()));
}

#[test]
fn a_fast_clock_goes_on_from_where_it_was() {
    let browser = Browser::new();
    let mut tab = playground(&browser);
    tab.turn(ClockChange::Run(60));
    tab.run("SET k v EX 100");
    let reading = tab.reading();
    tab.turn(ClockChange::Advance(3_600_000));
    tab.wait();
    tab.go(Undo);
    assert_eq!((tab.run("TTL k").as_str(), tab.reading()), (":100", reading));
    tab.pass(1_000);
    assert_eq!(tab.run("TTL k"), ":40");
}

#[test]
fn a_flush_outlasts_a_second_flush_a_flood_and_any_number_of_steps() {
    let mut tab = playground(&Browser::new());
    tab.run("SET k v\nFLUSHALL\nFLUSHALL");
    tab.second_client(&"INCR flood\n".repeat(50_000));
    assert_eq!(tab.history().undo.unwrap().more, Some(49_999));
    tab.run(&"INCR n\n".repeat(2 * MOST_STEPS));
    let steps = tab.history().steps;
    assert_eq!((steps.len(), steps[0].line.as_str()), (MOST_STEPS, "FLUSHALL"));
    tab.go(After(steps[0].id));
    assert_eq!(tab.run("MGET flood n"), "*2 $5 50000 $3 201");
    tab.go(Undo);
    assert_eq!(tab.run("KEYS *"), "*1 $1 k");
}

#[test]
fn large_data_keeps_only_its_grave_steps() {
    let mut tab = playground(&Browser::new());
    // The store of these tests has tiny chunks, so the engine is driven alone.
    let (engine, now) = (&mut tab.workspace.engine, tab.browser.now.get());
    let client = engine.connect(Some("2".into()));
    engine.receive(client, b"SETRANGE big 30000000 x\r\nSET a 1\r\n", now);
    let view = engine.history(true);
    assert_eq!((view.is_coarse, view.steps.len(), view.undo.unwrap().more), (true, 1, Some(1)));
    engine.receive(client, b"MULTI\r\nSET b 1\r\nFLUSHALL\r\nEXEC\r\n", now);
    assert_eq!((engine.travel(Undo, now), engine.key_counts()[0]), (Ok(true), 2));
    engine.receive(client, b"SETRANGE big 130000000 x\r\n", now);
    assert_eq!((engine.travel(Undo, now), engine.key_counts()[0]), (Err(Obstacle::TooLarge), 2));
}

#[test]
fn a_write_after_a_large_import_is_undone_alone_or_not_without_leave() {
    let mut tab = playground(&Browser::new());
    let (engine, now) = (&mut tab.workspace.engine, tab.browser.now.get());
    let (console, program) = (engine.connect(Some("2".into())), engine.connect(None));
    let file = File { name: String::new(), bytes: b"SETRANGE big 30000000 x\nMSET a 1 b 2 c 3\n".into() };
    engine.import(vec![file], ImportOptions::default(), now).unwrap();
    engine.receive(console, b"DEL a\r\nDEL b\r\n", now);
    assert_eq!((engine.travel(UndoAlone, now), engine.key_counts()[0]), (Ok(true), 3));
    engine.receive(console, b"DEL c\r\n", now);
    assert_eq!((engine.travel(UndoAlone, now), engine.key_counts()[0]), (Ok(true), 3));
    assert_eq!((engine.travel(UndoAlone, now), engine.key_counts()[0]), (Ok(true), 4));

    // A program does not wait for a snapshot, so its write joins the import.
    engine.receive(program, b"DEL a\r\n", now);
    let lumped = Obstacle::Lumped(engine.history(false).undo.unwrap().id);
    assert_eq!((engine.travel(UndoAlone, now), engine.key_counts()[0]), (Err(lumped), 3));
    assert_eq!((engine.travel(Undo, now), engine.key_counts()[0]), (Ok(true), 0));
}

#[test]
fn a_data_set_is_one_step_that_takes_in_nobody_elses_write() {
    let mut tab = playground(&Browser::new());
    tab.run("SET mine 1");
    tab.go(Gather(true));
    tab.run("SET a 1\nSET b 2");
    tab.second_client("SET theirs 1");
    assert_eq!(tab.answer(Request::Travel { id: 77, to: UndoAlone }).unwrap().obstacle, Some(Obstacle::Loading));
    tab.run("SET c 3\nSET d 4");
    tab.go(Gather(false));
    tab.run("SET later 1");
    tab.go(Gather(true));
    tab.wait();
    tab.run("SET abandoned 1\nSET abandoned 2");
    for size in [":8", ":7", ":6", ":4", ":3", ":1", ":0"] {
        tab.go(UndoAlone);
        assert_eq!(tab.run("DBSIZE"), size);
    }
}

#[test]
fn each_change_of_the_clock_is_named_for_what_it_was() {
    let mut tab = playground(&Browser::new());
    for change in [ClockChange::Run(60), ClockChange::Pause, ClockChange::Resume] {
        tab.turn(change);
    }
    let changes = tab.history().steps.into_iter().map(|step| step.change);
    assert!(changes.eq([Change::ClockRate, Change::ClockPause, Change::ClockResume]));
}

#[test]
fn the_past_breaks_watches_and_wakes_nobody_until_it_becomes_the_present() {
    let mut tab = playground(&Browser::new());
    tab.run("RPUSH jobs a\nDEL jobs\nWATCH jobs");
    tab.second_client("BLPOP jobs 0");
    tab.go(Undo);
    assert_eq!((tab.run("MULTI\nPING\nEXEC\nLLEN jobs").as_str(), tab.history().undone), ("+OK +QUEUED *-1 :1", 1));
    assert_eq!(tab.run("SET k v"), "*2 $4 jobs $1 a +OK");
    assert_eq!(tab.lines(), ["RPUSH jobs a", "SET k v", "BLPOP jobs 0"]);
}

#[test]
fn a_step_shows_no_password_and_a_password_can_be_undone() {
    let browser = Browser::new();
    let mut tab = playground(&browser);
    tab.run("ACL SETUSER ann on >hunter2\nMULTI\nCONFIG SET masterauth hunter2\nEXEC\nCONFIG SET requirepass hunter2");
    assert!(tab.lines().len() == 3 && !tab.lines().concat().contains("hunter2"));
    assert!(browser.copy().open().run("PING").starts_with("-NOAUTH"));
    tab.go(Undo);
    assert_eq!(browser.copy().open().run("PING"), "+PONG");
    tab.go(Redo);
    assert_eq!(browser.copy().open().run("AUTH hunter2"), "+OK");
}

#[test]
fn a_full_store_gives_up_the_history_before_it_refuses_a_write() {
    let fill = |tab: &mut Tab| (0..).take_while(|n| tab.run(&format!("SET k{n} {}", "x".repeat(300))) == "+OK").count();
    for is_playground in [true, false] {
        let browser = Browser::new();
        browser.quota.set(Some(100_000));
        let mut tab = playground(&browser);
        let most = fill(&mut tab);
        assert_eq!((tab.run("FLUSHALL").as_str(), tab.history().is_unsaved), ("+OK", true));
        tab.wait();
        tab.run(&format!("SET big {}\nFLUSHALL", "x".repeat(12_000)));
        assert!(kept(&browser) > 10_000);
        let mut tab = if is_playground { tab } else { browser.open() };
        assert!(fill(&mut tab) >= most - 3);
        assert_eq!(kept(&browser), 0);
    }
}

#[test]
fn an_undo_that_cannot_be_saved_changes_nothing_and_can_be_tried_again() {
    let mut tab = playground(&Browser::new());
    tab.run("SET k v\nFLUSHALL");
    tab.request(Request::Travel { id: 77, to: Undo });
    tab.fail_writes();
    assert_eq!(tab.run("DBSIZE"), ":0");
    tab.go(Undo);
    assert_eq!(tab.browser.open().run("GET k"), "$1 v");
}

#[test]
fn the_store_keeps_nothing_that_is_forgotten_old_or_overtaken() {
    let browser = Browser::new();
    let mut tab = playground(&browser);
    tab.run("SET secret v\nFLUSHALL\nSET k 1");
    assert!(!tab.export(Format::Container, false).windows(6).any(|bytes| bytes == b"secret"));
    let later = browser.copy();
    later.now.update(|now| now + 8 * 86_400_000);
    assert_eq!((playground(&later).run("DEL k").as_str(), kept(&later)), (":1", 0));
    tab.go(Undo);
    let other = browser.copy();
    other.open().run("SET k 2");
    assert_eq!(playground(&other).history().redo, None);
    tab.go(Forget);
    assert_eq!((tab.lines().len(), kept(&browser)), (0, 0));
    browser.open().run("SET k v\nFLUSHALL");
    assert_eq!(kept(&browser), 0, "nobody asked for a history");
}

#[test]
fn a_damaged_keepsake_is_passed_over() {
    let browser = Browser::new();
    playground(&browser).run("DEBUG POPULATE 200\nFLUSHALL\nSET k v");
    browser.chunks.borrow_mut().get_mut(&KEEPSAKES.start).unwrap()[20] ^= 1;
    let mut tab = playground(&browser);
    assert_eq!((tab.run("GET k").as_str(), tab.history().undo), ("$1 v", None));
}

/// Each chunk as its key in 8 bytes, its length in 4 and itself.
#[test]
fn a_store_with_keepsakes_of_format_1_opens() {
    let (browser, mut rest) = (Browser::new(), &include_bytes!("../../../fixtures/keepsakes-1.bin")[..]);
    while let Some((key, after)) = rest.split_first_chunk() {
        let (length, after) = after.split_first_chunk().unwrap();
        let (chunk, after) = after.split_at(u32::from_le_bytes(*length) as usize);
        browser.chunks.borrow_mut().insert(Key::from_le_bytes(*key), chunk.into());
        rest = after;
    }
    let mut tab = playground(&browser);
    assert_eq!((tab.lines()[0].as_str(), tab.run("GET new").as_str()), ("FLUSHALL", "$1 1"));
    tab.go(Undo);
    assert_eq!(tab.run("TTL old"), ":100");
    tab.go(Present);
    assert_eq!(tab.run("GET new"), "$1 2");
}
