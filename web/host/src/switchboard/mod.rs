//! Lets several pages share one workspace, which sees them as a single page.
//!
//! Each page numbers its own connections, views and transfers, so the switchboard renumbers them on the way in and routes the
//! answers back.

#[cfg(test)]
mod tests;

use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::later;
use glasskey_protocol::message::{Event, Request, Storage};
use glasskey_protocol::transfer::{News, Order};
use glasskey_protocol::view::{MemoryQuery, Peer, Query, TreeQuery, View};
use std::collections::{BTreeMap, VecDeque};

/// Names a page. The owner's picks them for its guests, and never reuses one.
pub type Page = u32;

/// The page whose worker this is.
pub const OWNER: Page = 1;

/// Separates a console's page from its label.
const SEPARATOR: char = '\t';

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Connection,
    View,
    Transfer,
    /// A view that nobody wants. It waits behind the page's last replies, and so tells when they have gone.
    Farewell,
}

#[derive(Clone, Copy, PartialEq)]
struct Route {
    page: Page,
    kind: Kind,
    /// The page's own number for it.
    id: u32,
}

struct Member {
    page: Page,
    /// Whether it has been sent a view since its last `Changed`.
    looked: bool,
    leaving: bool,
}

#[derive(Default)]
pub struct Switchboard {
    members: Vec<Member>,
    /// By the workspace's number.
    routes: BTreeMap<u32, Route>,
    last_number: u32,
    storage: Option<Storage>,
    ready: VecDeque<(Page, Event)>,
}

impl Switchboard {
    pub fn admit(&mut self, page: Page) {
        self.members.push(Member { page, looked: false, leaving: false });
        self.welcome(page);
    }

    fn welcome(&mut self, page: Page) {
        self.ready.extend(self.storage.clone().map(|storage| (page, Event::Storage(storage))));
    }

    /// Takes a page's request, and gives `serve` what the workspace should make of it.
    pub fn request(&mut self, page: Page, mut request: Request, serve: &mut dyn FnMut(Request)) {
        match request {
            Request::Admit { guest, .. } if page == OWNER => return self.admit(guest),
            Request::Dismiss { guest } if page == OWNER => return self.part_with(guest, serve),
            Request::Close if page == OWNER => return serve(request),
            _ if !self.members.iter().any(|member| member.page == page && !member.leaving) => return,
            _ => {}
        }
        match &mut request {
            Request::Admit { .. } | Request::Dismiss { .. } => return,
            Request::Knock => return self.welcome(page),
            Request::Leave | Request::Close => return self.part_with(page, serve),
            Request::Connect { client, label, .. } => {
                *client = self.open(page, Kind::Connection, *client);
                label.iter_mut().for_each(|label| *label = format!("{page}{SEPARATOR}{label}"));
            }
            Request::Rename { client, label } => {
                let Some(number) = self.number(page, Kind::Connection, *client) else { return };
                (*client, *label) = (number, format!("{page}{SEPARATOR}{label}"));
            }
            Request::Accept { client, .. } => *client = self.open(page, Kind::Connection, *client),
            Request::Send { client, .. } | Request::Delivered { client, .. } | Request::Finish { client } => {
                let Some(number) = self.number(page, Kind::Connection, *client) else { return };
                *client = number;
            }
            Request::Disconnect { client } => {
                let Some(number) = self.number(page, Kind::Connection, *client) else { return };
                self.routes.remove(&number);
                *client = number;
            }
            Request::Inspect { id, query } => {
                *id = self.open(page, Kind::View, *id);
                if let Query::Tree(TreeQuery { viewer, .. }) | Query::Memory(MemoryQuery { viewer, .. }) = query {
                    *viewer = page;
                }
            }
            Request::Clock { id, .. } | Request::Travel { id, .. } => *id = self.open(page, Kind::View, *id),
            Request::Transfer { id, order: Order::Import { .. } | Order::Export { .. } } => {
                *id = self.open(page, Kind::Transfer, *id)
            }
            Request::Transfer { id, .. } => {
                let Some(number) = self.number(page, Kind::Transfer, *id) else { return };
                *id = number;
            }
            Request::ResetSettings | Request::PauseWrites { .. } | Request::Stop | Request::Restart => {}
        }
        serve(request);
    }

    fn open(&mut self, page: Page, kind: Kind, id: u32) -> u32 {
        self.last_number = self.last_number.wrapping_add(1);
        self.routes.insert(self.last_number, Route { page, kind, id });
        self.last_number
    }

    fn number(&self, page: Page, kind: Kind, id: u32) -> Option<u32> {
        self.routes.iter().find(|(_, route)| **route == Route { page, kind, id }).map(|(&number, _)| number)
    }

    fn part_with(&mut self, page: Page, serve: &mut dyn FnMut(Request)) {
        let Some(member) = self.members.iter_mut().find(|member| member.page == page && !member.leaving) else {
            return;
        };
        member.leaving = true;
        for (&number, route) in self.routes.iter().filter(|(_, route)| route.page == page) {
            match route.kind {
                Kind::Connection => serve(Request::Disconnect { client: number }),
                Kind::Transfer => serve(Request::Transfer { id: number, order: Order::Cancel }),
                Kind::View | Kind::Farewell => {}
            }
        }
        serve(Request::Inspect { id: self.open(page, Kind::Farewell, 0), query: Query::Tree(TreeQuery::away(page)) });
    }

    /// Takes one of the workspace's events, to come out of `next_event` for each page that it concerns.
    pub fn event(&mut self, mut event: Event) {
        let (number, is_last) = match &mut event {
            Event::Output { client, .. } | Event::Taken { client, .. } => (client, false),
            Event::Closed { client: number } | Event::View { id: number, .. } => (number, true),
            Event::Transfer { id, news } => (id, matches!(news, News::Done(_) | News::Failed { .. })),
            Event::Changed => {
                for member in &mut self.members {
                    if std::mem::take(&mut member.looked) {
                        self.ready.push_back((member.page, Event::Changed));
                    }
                }
                return;
            }
            Event::Storage(storage) => {
                self.storage = Some(storage.clone());
                return self.tell_all(event);
            }
            Event::Position(_) | Event::Busy(_) | Event::Interrupted { .. } => return self.tell_all(event),
            Event::Crashed { .. } | Event::Evicted(_) | Event::Ended | Event::Left => return self.tell_all(event),
        };
        let route = if is_last { self.routes.remove(number) } else { self.routes.get(number).copied() };
        let Some(Route { page, kind, id }) = route else { return };
        *number = id;
        if kind == Kind::Farewell {
            self.members.retain(|member| member.page != page);
            self.routes.retain(|_, route| route.page != page);
            event = Event::Left;
        }
        if let Event::View { view, .. } = &mut event {
            self.members.iter_mut().for_each(|member| member.looked |= member.page == page);
            name_tabs(view, page);
        }
        self.ready.push_back((page, event));
    }

    /// The owner comes last, and is told even after it has left: the workspace is in its care.
    fn tell_all(&mut self, event: Event) {
        let guests = self.members.iter().filter(|member| member.page != OWNER);
        self.ready.extend(guests.map(|guest| (guest.page, later(|| event.clone()))));
        self.ready.push_back((OWNER, event));
    }

    pub fn next_event(&mut self) -> Option<(Page, Event)> {
        self.ready.pop_front()
    }
}

/// Gives the consoles their own labels back, and those of other pages than `viewer` a number too.
fn name_tabs(view: &mut View, viewer: Page) {
    let name = |peer: &mut Peer| {
        if let Some((page, label)) = peer.label.as_ref().and_then(|label| label.split_once(SEPARATOR)) {
            (peer.tab, peer.label) = (page.parse().ok().filter(|&page| page != viewer), Some(label.into()));
        }
    };
    match view {
        View::PubSub(view) => view.peers(&name),
        View::Clients(view) => view.peers(&name),
        View::Drawing(view) => {
            view.execution.iter_mut().for_each(|execution| name(&mut execution.client));
            if let Some(Drawing::Stream(stream)) = &mut view.drawing {
                stream.waiting.iter_mut().for_each(name);
            }
        }
        View::Activity(view) => view.calls.iter_mut().chain(&mut view.slow).for_each(|call| name(&mut call.client)),
        _ => {}
    }
}
