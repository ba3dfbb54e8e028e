use super::link::{MOST_ACTIONS, MOST_BYTES};
use super::*;
use crate::{Action, Halt, Time, World};
use glasskey_drawings::remote::Clock;
use glasskey_protocol::view::{Query, TreeQuery, View};

/// The first server of the pipelining lab.
const SERVER: NodeId = 1;

/// A page, whose worker has time for only a few instants in each slice.
#[derive(Default)]
struct Page {
    player: Player,
    client: u32,
}

impl Page {
    fn at(name: &str) -> Self {
        let mut page = Self::default();
        page.player.open(name);
        page.settle();
        page
    }

    fn with_link(bytes: &[u8]) -> Self {
        let mut page = Self::default();
        page.player.open_link(Ok(bytes));
        page
    }

    /// The report crosses as bytes, as it does from the worker.
    fn look(&mut self, elapsed: u32, mut instants: u32) -> Showing {
        let has_time = &mut || instants.checked_sub(1).inspect(|&left| instants = left).is_some();
        let report = self.player.order(Order::Look(Look { elapsed, room: 760, ..Look::default() }), has_time);
        postcard::from_bytes::<Report>(&postcard::to_allocvec(&report.unwrap()).unwrap()).unwrap().showing
    }

    fn settle(&mut self) -> (Clock, Moment) {
        loop {
            let Showing::Lab(frame) = self.look(0, 5) else { panic!("no lab is open") };
            if let Some(moment) = frame.moment {
                return (frame.clock, moment);
            }
        }
    }

    fn order(&mut self, order: Order) -> Clock {
        self.player.order(order, &mut || panic!("only a look takes time"));
        self.settle().0
    }

    fn world(&self) -> &World {
        let Open::Lab(tape) = &self.player.open else { panic!("no lab is open") };
        &tape.run.bench.world
    }

    fn connect(&mut self) {
        self.client += 1;
        self.player.request(
            1,
            SERVER,
            Request::Connect { client: self.client, label: None, session: Vec::new(), address: None },
        );
    }

    fn send(&mut self, line: &str) -> String {
        let bytes = format!("{line}\r\n").into_bytes().into();
        self.player.request(1, SERVER, Request::Send { client: self.client, bytes });
        self.heard()
    }

    fn ask(&mut self, line: &str) -> String {
        self.heard();
        self.connect();
        self.send(line)
    }

    fn heard(&mut self) -> String {
        let text = |(_, event)| match event {
            Event::Output { bytes, .. } => String::from_utf8_lossy(&bytes).replace("\r\n", " "),
            Event::Closed { .. } => "closed ".into(),
            Event::Changed => "changed ".into(),
            _ => String::new(),
        };
        self.player.take_events().into_iter().map(text).collect::<String>().trim().into()
    }

    fn inspect(&mut self, node: NodeId, query: Query) -> View {
        self.player.request(2 + node as Port, node, Request::Inspect { id: 1, query });
        let view = |(_, event)| if let Event::View { view, .. } = event { Some(view) } else { None };
        self.player.take_events().into_iter().find_map(view).unwrap()
    }
}

#[test]
fn time_passes_only_while_it_plays_and_at_its_speed() {
    let mut page = Page::at("pipelining");
    page.look(100, u32::MAX);
    assert_eq!(page.order(Order::Play).now, 0);
    for (speed, passed) in [(100, 160), (10, 16), (1000, 1600), (u32::MAX, 1600)] {
        let before = page.order(Order::Speed(speed)).now;
        (0..10).for_each(|_| _ = page.look(16, u32::MAX));
        assert_eq!(page.world().now - before, passed);
    }
}

#[test]
fn a_step_stops_at_each_message() {
    let mut page = Page::at("pipelining");
    page.order(Order::Seek(1_000));
    for _ in 0..5 {
        let arrival = page.world().network.flying().next().unwrap().arrives;
        assert_eq!(page.order(Order::Step).now, arrival);
    }
}

#[test]
fn a_scenario_pauses_at_its_last_sentence_whether_played_or_skipped() {
    let [mut played, mut skipped] = [(); 2].map(|()| Page::at("pipelining/race"));
    played.order(Order::Play);
    while played.settle().0.is_playing {
        played.look(250, 3);
    }
    while skipped.order(Order::Skip).has_more {}
    let [one, other] = [played.settle(), skipped.settle()];
    assert_eq!((one.0.now, one.0.has_more, one.1.narration), (other.0.now, false, other.1.narration));
}

#[test]
fn the_recorded_future_plays_again_until_something_else_is_done() {
    let mut page = Page::at("pipelining");
    page.order(Order::Seek(2_000));
    page.ask("SET k first");
    page.order(Order::Seek(4_000));
    page.order(Order::Do(Action::Cut(0, SERVER)));
    let log = page.world().log.entries.clone();

    assert_eq!(page.order(Order::Seek(1_000)).reach, 4_000);
    assert_eq!((page.heard(), page.world().nodes[SERVER].has_key(b"k")), ("closed".into(), false));
    page.order(Order::Seek(4_000));
    assert_eq!((&page.world().log.entries, page.world().nodes[SERVER].has_key(b"k")), (&log, true));

    page.order(Order::Seek(3_000));
    assert_eq!(page.ask("GET k"), "$5 first");
    assert_eq!(page.order(Order::Seek(9_000)).reach, 9_000);
    assert!(!page.world().log.has("cut"));
    assert_eq!(page.order(Order::Restart(1)).reach, 0);
    page.order(Order::Seek(9_000));
    assert_eq!(page.ask("GET k"), "$-1");
}

#[test]
fn a_console_of_the_recording_takes_nothing_from_a_new_one() {
    let mut page = Page::at("pipelining");
    assert_eq!(page.ask("BLPOP jobs 0"), "");
    page.order(Order::Seek(2_000));
    page.order(Order::Seek(1_000));
    assert_eq!(page.ask("RPUSH jobs a\r\nLLEN jobs"), ":1 :1");
}

#[test]
fn a_console_says_that_its_node_is_down_and_that_is_no_action() {
    let mut page = Page::at("pipelining");
    page.ask("PING");
    page.order(Order::Do(Action::Halt(SERVER, Halt::Kill)));
    assert_eq!(page.heard(), "closed");
    let link = page.player.link();
    assert_eq!(page.ask("PING"), "-Could not connect to Redis at 10.0.0.2:6379: it is down closed");
    assert!(matches!(page.inspect(SERVER, Query::Commands), View::Commands(rows) if rows.len() > 200));
    assert_eq!(page.player.link(), link);
    page.order(Order::Do(Action::Start(SERVER)));
    assert_eq!([page.heard(), page.ask("PING")], ["changed", "+PONG"]);
}

#[test]
fn an_endless_script_ends_at_the_same_instruction_each_time() {
    let mut page = Page::at("pipelining");
    page.ask("CONFIG SET script-time-limit 20");
    assert!(page.send("EVAL \"while true do redis.call('INCR', 'n') end\" 0").contains("time limit"));
    let mut replayed = Page::with_link(&page.player.link().unwrap().1);
    replayed.settle();
    assert_eq!(replayed.ask("GET n"), page.ask("GET n"));
}

#[test]
fn every_lab_replays_from_its_link_however_it_was_watched() {
    for kind in KINDS {
        let mut page = Page::at(kind.name);
        page.order(Order::Play);
        for frame in 0..40 {
            page.look(173, u32::MAX);
            let node = frame % page.world().nodes.len();
            page.inspect(node, Query::Tree(TreeQuery { count: 20, ..TreeQuery::default() }));
            let actions = [Action::Halt(node, Halt::Kill), Action::Isolate(node), Action::Start(node), Action::HealAll];
            if frame % 7 == 0 {
                page.order(Order::Do(actions[frame % 4].clone()));
            }
        }
        let mut replayed = Page::with_link(&page.player.link().unwrap().1);
        assert_eq!(replayed.settle().1.story.outline, page.settle().1.story.outline, "{}", kind.name);
        assert_eq!(replayed.world().log.entries, page.world().log.entries, "{}", kind.name);
    }
}

/// It has every kind of action. tests/browser/labs.spec.js expects the same of the wasm.
#[test]
fn a_link_of_the_first_version_ends_as_it_did() {
    let mut page = Page::with_link(include_bytes!("../../fixtures/run-1.bin"));
    assert_eq!(page.settle().0.now, 3_000);
    assert_eq!(page.ask("DEBUG DIGEST"), ["+", include_str!("../../fixtures/run-1.digest").trim()].concat());
}

#[test]
fn a_bad_link_is_refused_with_its_reason() {
    let refusal = |bytes: &[u8]| match Page::with_link(bytes).look(0, 0) {
        Showing::Refusal(message) => message,
        _ => String::new(),
    };
    let record = |time: Time, actions| Record { lab: "pipelining".into(), time, actions, ..Record::default() }.write();
    let (text, whole) = (Text(Language::English), record(5, vec![(1, Action::HealAll)]));
    assert_eq!(refusal(&whole), "");
    (0..whole.len()).for_each(|len| assert_eq!(refusal(&whole[..len]), text.damaged()));
    assert_eq!(refusal(&record(-1, Vec::new())), text.damaged());
    assert_eq!(refusal(&record(5, vec![(2, Action::HealAll), (1, Action::HealAll)])), text.damaged());
    assert_eq!(refusal(&[&[2], &whole[1..]].concat()), text.newer());
    assert_eq!(refusal(&[&whole[..whole.len() - 1], &[99]].concat()), text.newer());
    assert_eq!(refusal(&record(Time::MAX, Vec::new())), text.too_large());
    assert_eq!(refusal(&record(5, vec![(1, Action::HealAll); MOST_ACTIONS + 1])), text.too_large());
    assert_eq!(refusal(&Record { lab: "mystery".into(), ..Record::default() }.write()), text.unknown("mystery"));
}

#[test]
fn a_run_has_an_end_and_holds_only_so_much() {
    let (mut page, text) = (Page::at("pipelining/race"), Text(Language::English));
    assert!(page.ask(&"x".repeat(MOST_BYTES)).starts_with("-ERR this run is full"));
    assert_eq!(page.settle().1.notice.unwrap(), text.full());
    page.order(Order::Seek(Time::MAX));
    let clock = page.order(Order::Play);
    assert_eq!((clock.now, clock.is_playing), (LONGEST_RUN, false));
    assert_eq!(page.settle().1.notice.unwrap(), text.too_long());
}
