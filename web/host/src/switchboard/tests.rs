//! Two pages that pick the same numbers, on a workspace in memory.

use super::*;
use crate::workspace::Workspace;
use glasskey_engine::Options;
use glasskey_protocol::view::PubSubView;

const GUEST: Page = 2;

struct Pages {
    board: Switchboard,
    workspace: Workspace,
}

impl Pages {
    fn new() -> Self {
        let workspace = Workspace::new(Options::default(), Box::new(|| 1_700_000_000_000));
        let mut pages = Self { board: Switchboard::default(), workspace };
        pages.board.admit(OWNER);
        pages.request(OWNER, Request::Dismiss { guest: 9 });
        let welcome = pages.request(OWNER, Request::Admit { guest: GUEST, channel: String::new() });
        assert_eq!(welcome, [(GUEST, Event::Storage(Storage::Memory))]);
        assert_eq!(pages.request(GUEST, Request::Knock), welcome);
        for page in [OWNER, GUEST] {
            pages.request(
                page,
                Request::Connect { client: 1, label: Some("Console".into()), session: Vec::new(), address: None },
            );
        }
        pages
    }

    fn request(&mut self, page: Page, request: Request) -> Vec<(Page, Event)> {
        self.board.request(page, request, &mut |request| self.workspace.request(request));
        while let Some(event) = self.workspace.next_event() {
            self.board.event(event);
        }
        std::iter::from_fn(|| self.board.next_event()).collect()
    }

    /// The output and the `Changed` events that follow, each after its page.
    fn send(&mut self, page: Page, line: &str) -> Vec<String> {
        let events = self.request(page, Request::Send { client: 1, bytes: format!("{line}\r\n").into_bytes().into() });
        let describe = |(page, event)| match event {
            Event::Output { client: 1, bytes, .. } if !bytes.is_empty() => {
                Some(format!("{page} {}", String::from_utf8_lossy(&bytes).replace("\r\n", " ").trim_end()))
            }
            Event::Changed => Some(format!("{page} changed")),
            _ => None,
        };
        events.into_iter().filter_map(describe).collect()
    }

    fn pubsub(&mut self, page: Page) -> PubSubView {
        match self.request(page, Request::Inspect { id: 1, query: Query::PubSub }).remove(0) {
            (to, Event::View { id: 1, view: View::PubSub(view) }) if to == page => *view,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn each_page_has_its_own_connections() {
    let mut pages = Pages::new();
    assert_eq!(pages.send(GUEST, "BLPOP jobs 0"), [""; 0]);
    assert_eq!(pages.send(OWNER, "RPUSH jobs a"), ["2 *2 $4 jobs $1 a", "1 :1"]);
    pages.send(GUEST, "QUIT");
    assert_eq!(pages.send(GUEST, "PING"), [""; 0]);
    assert_eq!(pages.send(OWNER, "PING"), ["1 +PONG"]);
}

#[test]
fn a_page_hears_of_one_change_for_each_look() {
    let mut pages = Pages::new();
    for page in [OWNER, OWNER, GUEST] {
        pages.pubsub(page);
    }
    assert_eq!(pages.send(OWNER, "INCR n"), ["1 :1", "1 changed", "2 changed"]);
    pages.pubsub(GUEST);
    assert_eq!(pages.send(OWNER, "INCR n"), ["1 :2", "2 changed"]);
    assert_eq!(pages.send(OWNER, "INCR n"), ["1 :3"]);
}

#[test]
fn a_dismissed_guest_swallows_nothing() {
    let mut pages = Pages::new();
    pages.send(GUEST, "BLPOP jobs 0");
    assert_eq!(pages.request(OWNER, Request::Dismiss { guest: GUEST }), [(GUEST, Event::Left)]);
    assert_eq!(pages.send(OWNER, "RPUSH jobs a\r\nLLEN jobs"), ["1 :1 :1"]);
    assert_eq!(pages.request(GUEST, Request::Inspect { id: 1, query: Query::PubSub }), []);
    assert_eq!(pages.board.routes.len(), 1);
}

#[test]
fn only_the_owner_ends_the_workspace_and_it_may_leave_first() {
    let mut pages = Pages::new();
    assert_eq!(pages.request(GUEST, Request::Close), [(GUEST, Event::Left)]);
    assert_eq!(pages.send(OWNER, "PING"), ["1 +PONG"]);

    let mut pages = Pages::new();
    assert_eq!(pages.request(OWNER, Request::Leave), [(OWNER, Event::Left)]);
    assert_eq!(pages.send(GUEST, "PING"), ["2 +PONG"]);
    assert_eq!(pages.request(OWNER, Request::Close), [(GUEST, Event::Ended), (OWNER, Event::Ended)]);
}

#[test]
fn the_consoles_of_other_pages_carry_a_number() {
    let mut pages = Pages::new();
    pages.send(GUEST, "SUBSCRIBE news");
    pages.send(OWNER, "PUBLISH news hello");
    for (viewer, tabs) in [(OWNER, [None, Some(GUEST)]), (GUEST, [Some(OWNER), None])] {
        let view = pages.pubsub(viewer);
        let peers = [view.log[0].publisher.as_ref().unwrap(), &view.topics[0].subscribers[0]];
        assert_eq!(peers.map(|peer| (peer.label.as_deref(), peer.tab)), tabs.map(|tab| (Some("Console"), tab)));
    }
}
