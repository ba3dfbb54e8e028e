//! The workspace's clock, through reloads, failures and transfers.

use super::*;
use glasskey_engine::transfer::File;
use glasskey_engine::{ClockChange, ClockReading};
use glasskey_protocol::clock::{FASTEST, LATEST};
use glasskey_protocol::transfer::{ExportOptions, Format, ImportOptions};

const START: i64 = 1_000_000_000_000;

impl Tab {
    pub(super) fn turn(&mut self, change: ClockChange) -> String {
        self.request(Request::Clock { id: 1, change: Some(change) });
        self.settle()
    }

    pub(super) fn export(&mut self, format: Format, public: bool) -> Vec<u8> {
        self.workspace.engine.export(ExportOptions { format, public }, self.browser.now.get()).unwrap()
    }

    fn import(&mut self, bytes: Vec<u8>, replace: bool) {
        let (files, options) =
            (vec![File { name: String::new(), bytes }], ImportOptions { replace, ..Default::default() });
        self.workspace.engine.import(files, options, self.browser.now.get()).unwrap();
    }

    pub(super) fn reading(&self) -> ClockReading {
        self.workspace.engine.clock(self.browser.now.get())
    }
}

fn paused_at(browser: &Browser, time: i64) -> Tab {
    let mut tab = browser.open();
    tab.turn(ClockChange::Pause);
    tab.turn(ClockChange::Set(time));
    tab
}

#[test]
fn the_journal_and_a_snapshot_each_keep_the_clock() {
    for snapshot in [false, true] {
        let browser = Browser::new();
        let mut tab = paused_at(&browser, START);
        tab.run("SET k v PX 5000");
        if snapshot {
            tab.workspace.checkpoint(Event::Changed, |reason| panic!("{reason}"));
            tab.poll();
            tab.settle();
        }
        browser.now.update(|now| now + 60_000);
        let mut tab = browser.open();
        assert_eq!(tab.reading(), ClockReading { time: START, rate: 0 });
        assert_eq!(tab.run("PTTL k").trim(), ":5000");
        tab.turn(ClockChange::Resume);
        assert_eq!(tab.workspace.engine.deadline(), Some(browser.now.get() + 5001));
        browser.now.update(|now| now + 2_000);
        assert_eq!(browser.open().run("PTTL k").trim(), ":3000");
    }
}

#[test]
fn a_snapshot_of_version_2_loads() {
    let mut engine = Engine::new(Options::default());
    engine.load_slice(&[2, 0, 7, 0, 8, 10, 42, 0]).unwrap();
    assert_eq!(engine.clock(START), ClockReading { time: 42, rate: 0 });
    engine.load_slice(&[2, 8, 10, 42, 9]).unwrap();
    assert_eq!(engine.clock(START), ClockReading { time: START + 32, rate: 9 });
    assert!(engine.load_slice(&[2, 8, 10, 42, 0x80, 1, 1, 1, 1]).is_err());
}

#[test]
fn a_change_that_is_not_saved_is_undone() {
    let mut tab = paused_at(&Browser::new(), START);
    tab.run("SET k v PX 5000");
    tab.request(Request::Clock { id: 9, change: Some(ClockChange::Advance(9_000)) });
    tab.fail_writes();
    tab.settle();
    assert!(tab.events.contains(&Event::View { id: 9, view: View::Unavailable }));
    assert_eq!(tab.run("PTTL k").trim(), ":5000");
}

#[test]
fn the_hosts_pause_ends_in_real_time() {
    let mut tab = paused_at(&Browser::new(), START);
    tab.request(Request::PauseWrites { millis: 300 });
    assert_eq!(tab.run("SET k v"), "");
    assert_eq!(tab.turn(ClockChange::Advance(60_000)), "");
    assert_eq!(tab.workspace.engine.deadline(), Some(tab.browser.now.get() + 300));
    tab.browser.now.update(|now| now + 300);
    tab.workspace.tick();
    tab.poll();
    assert_eq!(tab.settle().trim(), "+OK");
}

#[test]
fn every_file_keeps_its_ttls_from_one_clock_to_another() {
    let formats = [Format::Rdb, Format::Aof, Format::Script, Format::Container].map(|format| (format, false));
    for (format, public) in formats.into_iter().chain([(Format::Container, true)]) {
        for (from, to) in [(START, 3 * START), (3 * START, 0)] {
            let mut source = paused_at(&Browser::new(), from);
            source.run("SET k v PX 5000\r\nHSETEX h PX 7000 FIELDS 1 f v");
            for mut target in [Browser::new().open(), paused_at(&Browser::new(), to)] {
                target.import(source.export(format, public), false);
                assert_eq!(target.run("PTTL k\r\nHPTTL h FIELDS 1 f").trim(), ":5000 *1 :7000", "{format:?}");
                target.turn(ClockChange::Advance(7_000));
                assert_eq!(target.workspace.engine.data_size(), 0);
            }
        }
    }
}

#[test]
fn a_whole_copy_has_the_clock_and_a_link_has_real_time() {
    let mut source = paused_at(&Browser::new(), START);
    let mut target = Browser::new().open();
    let real = target.reading();
    target.import(source.export(Format::Container, false), true);
    assert_eq!(target.reading(), source.reading());
    target.import(source.export(Format::Container, true), true);
    assert_eq!(target.reading(), real);
}

#[test]
fn at_10080_times_a_week_takes_a_minute() {
    let mut tab = paused_at(&Browser::new(), START);
    tab.turn(ClockChange::Run(10_080));
    assert_eq!(tab.run("SET k v EX 604800\r\nBLPOP jobs 302400").trim(), "+OK");
    tab.browser.now.update(|now| now + 30_001);
    assert!(tab.workspace.engine.deadline().is_some_and(|when| when <= tab.browser.now.get()));
    tab.workspace.tick();
    tab.poll();
    assert_eq!(tab.settle().trim(), "*-1");
    tab.browser.now.update(|now| now + 29_999);
    assert_eq!(tab.run("PTTL k\r\nXADD log * a b").trim(), ":0 $15 1000604800000-0");
    assert_eq!(tab.workspace.engine.deadline(), Some(tab.browser.now.get() + 1));
}

#[test]
fn a_fast_clock_keeps_to_real_time_while_the_workspace_is_closed() {
    for snapshot in [false, true] {
        let browser = Browser::new();
        let mut tab = paused_at(&browser, START);
        tab.turn(ClockChange::Run(1000));
        let mut time = START;
        for _ in 0..3 {
            browser.now.update(|now| now + 2_000);
            tab.run("SET k v EX 100");
            if snapshot {
                tab.workspace.checkpoint(Event::Changed, |reason| panic!("{reason}"));
                tab.poll();
                tab.settle();
            }
            browser.now.update(|now| now + 60_000);
            time += 2_000_000 + 60_000;
            tab = browser.open();
            assert_eq!(tab.reading(), ClockReading { time, rate: 1000 });
            assert_eq!(tab.run("TTL k").trim(), ":40");
        }
    }
}

#[test]
fn a_fast_clock_does_not_race_in_a_file() {
    for (format, public) in [(Format::Rdb, false), (Format::Container, false), (Format::Container, true)] {
        let browser = Browser::new();
        let mut source = paused_at(&browser, START);
        source.turn(ClockChange::Run(1000));
        source.run("SET k v EX 100");
        browser.now.update(|now| now + 10);
        let file = source.export(format, public);
        browser.now.update(|now| now + 30_000);
        source.import(file, true);
        assert_eq!(source.run("TTL k").trim(), if public { ":90" } else { ":60" }, "{format:?}");
    }
}

#[test]
fn a_fast_clock_stops_in_2200_and_a_higher_rate_is_refused() {
    let mut tab = paused_at(&Browser::new(), LATEST - 1000);
    tab.turn(ClockChange::Run(FASTEST + 1));
    assert_eq!(tab.reading().rate, 0);
    tab.turn(ClockChange::Run(FASTEST));
    tab.run("SET k v EX 100");
    tab.browser.now.update(|now| now + 1_000_000);
    assert_eq!(tab.run("TTL k").trim(), ":99");
    assert_eq!((tab.reading(), tab.workspace.engine.deadline()), (ClockReading { time: LATEST, rate: 0 }, None));
    tab.turn(ClockChange::Reset);
    assert_eq!(tab.reading(), ClockReading { time: tab.browser.now.get(), rate: 1 });
}
