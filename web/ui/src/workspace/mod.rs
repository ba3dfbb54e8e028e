//! The page's end of the conversation with one workspace.

mod eviction;
mod recovery;
mod views;

pub use eviction::eviction_notice;
pub use recovery::{RecoveryNotice, explain};
pub use views::{Answer, Shown, use_answer, use_shown, use_view};

use glasskey_protocol::clock::{Anchor, ClockChange};
use glasskey_protocol::message::{Connection, Event, Eviction, Open, Request, Storage};
use glasskey_protocol::view::{Query, View};
use js_sys::{Function, Promise};
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageEvent, MessagePort};
use yew::{hook, use_context, use_force_update, use_memo};

#[derive(Clone, Default, PartialEq)]
pub enum Health {
    /// The engine is downloading or loading its data. Requests wait in the port.
    #[default]
    Starting,
    Open(Storage),
    Crashed(String),
}

#[derive(Clone)]
pub struct Workspace(Rc<Shared>);

struct Shared {
    open: Open,
    /// A link (web/js/runtime/link.js), which is used as a port is.
    port: RefCell<Option<(MessagePort, OnMessage)>>,
    health: RefCell<Health>,
    eviction: RefCell<Option<Eviction>>,
    clock: Cell<Anchor>,
    last_id: Cell<u32>,
    listeners: RefCell<Vec<Weak<Handler>>>,
}

type OnMessage = Closure<dyn Fn(MessageEvent)>;
type Handler = dyn Fn(&Event);

/// Hears a workspace's events until it is dropped.
pub type Listener = Rc<Handler>;

impl Shared {
    /// The port must not call a handler that has been dropped.
    fn hang_up(&self) {
        self.port.take().iter().for_each(|(port, _)| port.set_onmessage(None));
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.hang_up();
    }
}

impl PartialEq for Workspace {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Workspace {
    pub fn open(open_port: Function, open: Open) -> Self {
        let workspace = Self(Rc::new(Shared {
            open,
            port: RefCell::default(),
            health: RefCell::default(),
            eviction: RefCell::default(),
            clock: Cell::default(),
            last_id: Cell::new(0),
            listeners: RefCell::default(),
        }));
        match open_port.call1(&JsValue::NULL, &to_js(&workspace.0.open)).map(MessagePort::unchecked_from_js) {
            Ok(port) => {
                let shared = Rc::downgrade(&workspace.0);
                let on_message = OnMessage::new(move |message: MessageEvent| {
                    let event = serde_wasm_bindgen::from_value(message.data());
                    if let Some(shared) = shared.upgrade() {
                        Self(shared)
                            .receive(&event.unwrap_or_else(|error| Event::Crashed { message: error.to_string() }));
                    }
                });
                port.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
                workspace.0.port.replace(Some((port, on_message)));
            }
            Err(error) => {
                let message = error.unchecked_into::<js_sys::Object>().to_string().into();
                workspace.receive(&Event::Crashed { message });
            }
        }
        workspace
    }

    /// Tries again, after the page has given up on the engine.
    pub fn reopen(&self) {
        self.0.health.replace(Health::Starting);
        self.send(&Request::Restart);
        self.notify(&Event::Changed);
    }

    pub fn close(&self) {
        self.send(&Request::Close);
        self.0.hang_up();
    }

    pub fn port(&self) -> Option<MessagePort> {
        self.0.port.borrow().as_ref().map(|(port, _)| port.clone())
    }

    pub fn name(&self) -> Option<&str> {
        self.0.open.name.as_deref()
    }

    pub fn health(&self) -> Health {
        self.0.health.borrow().clone()
    }

    /// Why it is [`Health::Crashed`] for good, if it is.
    pub fn eviction(&self) -> Option<Eviction> {
        self.0.eviction.borrow().clone()
    }

    /// The seed that it was asked to open with, as a link's workspace is.
    pub fn given_seed(&self) -> Option<u32> {
        self.0.open.seed
    }

    /// Its clock, as last heard. [`FollowClock`](crate::countdown::FollowClock) keeps asking.
    pub fn clock(&self) -> Anchor {
        self.0.clock.get()
    }

    pub fn pause_clock(&self) {
        self.send(&Request::Clock { id: self.next_id(), change: Some(ClockChange::Pause) });
    }

    /// A number not yet used, for a connection or a view.
    pub fn next_id(&self) -> Connection {
        self.0.last_id.update(|id| id.wrapping_add(1));
        self.0.last_id.get()
    }

    pub fn send(&self, request: &Request) {
        if let Some((port, _)) = &*self.0.port.borrow() {
            port.post_message(&to_js(request)).expect_throw("a request is plain data");
        }
    }

    #[must_use]
    pub fn listen(&self, handler: impl Fn(&Event) + 'static) -> Listener {
        let listener: Listener = Rc::new(handler);
        let mut listeners = self.0.listeners.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Rc::downgrade(&listener));
        listener
    }

    /// Waits until everything sent so far is answered or blocked. Returns whether it stands, rather than having been
    /// undone or lost with its engine.
    pub async fn stands(&self) -> bool {
        let (asked, mut _listener) = (self.next_id(), None);
        let answered = Promise::new(&mut |resolve, _| {
            _listener = Some(self.listen(move |event| match event {
                Event::View { id, view } if *id == asked => {
                    _ = resolve.call1(&JsValue::NULL, &matches!(view, View::Position(_)).into());
                }
                Event::Interrupted { .. } | Event::Crashed { .. } => _ = resolve.call0(&JsValue::NULL),
                _ => {}
            }));
        });
        self.send(&Request::Inspect { id: asked, query: Query::Position });
        JsFuture::from(answered).await.is_ok_and(|stands| stands.is_truthy())
    }

    fn receive(&self, event: &Event) {
        match event {
            Event::Storage(storage) => *self.0.health.borrow_mut() = Health::Open(storage.clone()),
            Event::Interrupted { .. } => *self.0.health.borrow_mut() = Health::Starting,
            Event::Crashed { message } => *self.0.health.borrow_mut() = Health::Crashed(message.clone()),
            Event::View { view: View::Anchor(anchor), .. } => self.0.clock.set(*anchor),
            Event::Evicted(eviction) => *self.0.eviction.borrow_mut() = Some(eviction.clone()),
            _ => {}
        }
        self.notify(event);
    }

    fn notify(&self, event: &Event) {
        // A listener may render, and rendering may add listeners.
        let listeners = self.0.listeners.borrow().clone();
        listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener(event));
    }
}

fn to_js(message: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    message.serialize(&serializer).expect_throw("a message is plain data")
}

#[hook]
pub fn use_workspace() -> Workspace {
    use_context().expect("the shell provides the workspace")
}

/// The workspace's health, followed as it changes.
#[hook]
pub fn use_health() -> Health {
    let workspace = use_workspace();
    let update = use_force_update();
    use_memo((), |()| {
        let (watched, known) = (workspace.clone(), RefCell::new(workspace.health()));
        workspace.listen(move |_| {
            if known.replace(watched.health()) != watched.health() {
                update.force_update();
            }
        })
    });
    workspace.health()
}
