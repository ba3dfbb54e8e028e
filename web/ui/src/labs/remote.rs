//! The page's hold on the labs' worker. It asks for one frame at a time, and only while something moves.

use crate::controls::wants_calm;
use crate::workspace::Workspace;
use glasskey_drawings::Story;
use glasskey_drawings::remote::{Clock, Line, Listing, Look, Machine, Order, Poster, Report, Showing};
use glasskey_protocol::lab::{Action, NodeId, Part};
use gloo_render::{AnimationFrame, request_animation_frame};
use js_sys::{Function, Uint8Array};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::Callback;

/// A longer gap between frames, as when the tab was hidden, counts as this many milliseconds.
const LONGEST_FRAME: u32 = 250;

#[wasm_bindgen]
extern "C" {
    /// `Labs` in web/js/runtime/labs.js.
    type Worker;
    #[wasm_bindgen(method)]
    fn ask(this: &Worker, ask: JsValue);
    #[wasm_bindgen(method)]
    fn open(this: &Worker, address: &str);
    #[wasm_bindgen(method)]
    fn opener(this: &Worker, node: NodeId) -> Function;
    #[wasm_bindgen(method)]
    fn close(this: &Worker);
}

#[derive(Default)]
pub enum Screen {
    #[default]
    Loading,
    Gallery(Vec<Poster>),
    Refusal(String),
    /// How the worker failed, as labs.js names it, and the browser's message.
    Failure(String, String),
    Lab(Box<Lab>),
}

/// An open lab, as last reported.
#[derive(Default)]
pub struct Lab {
    pub place: usize,
    pub scenario: Option<usize>,
    pub clock: Clock,
    pub story: Option<Rc<Story>>,
    pub narration: String,
    pub notice: Option<String>,
    pub workload: u32,
    pub nodes: Vec<Machine>,
    pub link: (u32, bool),
    pub events: Rc<Vec<Line>>,
    /// The one whose console is shown.
    pub node: NodeId,
}

#[derive(Default)]
pub struct State {
    pub labs: Vec<Listing>,
    pub screen: Screen,
    /// Counts the addresses that the worker has been given.
    opened: u32,
    /// That of the screen.
    pub opening: u32,
    pub look: Look,
    /// The address of the run, or nothing if it is too long for one, while it is on show.
    pub shared: Option<String>,
    address: String,
    start: JsValue,
    worker: Option<(Worker, Hearing)>,
    render: Callback<()>,
    is_asking: bool,
    /// Something has changed since the last frame was asked for.
    is_stale: bool,
    frame: Option<AnimationFrame>,
    /// When the last frame was asked for, while the run plays.
    asked_at: Option<u32>,
}

type Hearing = Closure<dyn Fn(String, JsValue)>;

impl Drop for State {
    fn drop(&mut self) {
        self.worker.iter().for_each(|(worker, _)| worker.close());
    }
}

#[derive(Clone)]
pub struct Remote(Rc<RefCell<State>>);

impl PartialEq for Remote {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Remote {
    /// `start` is the mount's `labs` option.
    pub fn new(start: JsValue, render: Callback<()>) -> Self {
        let mut state = State::default();
        (state.start, state.render) = (start, render);
        Self(Rc::new(state.into()))
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.borrow()
    }

    /// Makes a change, and asks for a frame that shows it.
    pub fn change(&self, change: &mut dyn FnMut(&mut State)) {
        let mut state = self.0.borrow_mut();
        change(&mut state);
        state.is_stale = true;
        state.render.emit(());
        drop(state);
        self.ask_soon();
    }

    /// A lab plays at once. A link to a run waits at the moment that it was made at.
    pub fn open(&self, address: &str) {
        let remote = Rc::downgrade(&self.0);
        self.change(&mut |state| {
            if state.worker.is_none() || matches!(state.screen, Screen::Failure(..)) {
                let remote = remote.clone();
                let hear = Hearing::new(move |kind, value| _ = remote.upgrade().map(|it| Self(it).hear(kind, value)));
                let worker = state.start.unchecked_ref::<Function>().call1(&JsValue::NULL, hear.as_ref());
                state.worker = Some((worker.unwrap_throw().unchecked_into(), hear));
                (state.screen, state.opened, state.opening, state.is_asking) = Default::default();
            }
            (state.address, state.opened, state.shared) = (address.into(), state.opened + 1, None);
            state.worker.iter().for_each(|(worker, _)| worker.open(address));
            if !address.contains("&run=") && !wants_calm() {
                state.send(&Order::Play);
            }
        });
    }

    pub fn reopen(&self) {
        let address = self.state().address.clone();
        self.open(&address);
    }

    pub fn order(&self, order: Order) {
        self.change(&mut |state| {
            state.send(&order);
            // The controls answer at once, whatever the frame on its way says.
            match (&order, &mut state.screen) {
                (Order::Seek(time), Screen::Lab(lab)) => lab.clock.goal = Some(*time),
                (Order::Play | Order::Pause, Screen::Lab(lab)) => lab.clock.is_playing = order == Order::Play,
                _ => {}
            }
        });
    }

    pub fn ordering<T: 'static>(&self, order: Order) -> Callback<T> {
        let remote = self.clone();
        Callback::from(move |_| remote.order(order.clone()))
    }

    /// Without a seed, it draws one.
    pub fn restarting<T: 'static>(&self, seed: Option<u32>) -> Callback<T> {
        let remote = self.clone();
        Callback::from(move |_| {
            remote.order(Order::Restart(seed.unwrap_or_else(|| 2 + (js_sys::Math::random() * 9997.0) as u32)));
            remote.order(if wants_calm() { Order::Pause } else { Order::Play });
        })
    }

    pub fn doing<T: 'static>(&self, action: Action) -> Callback<T> {
        self.ordering(Order::Do(action))
    }

    pub fn pick(&self, part: Part) {
        self.change(&mut |state| match (part, &mut state.screen) {
            (Part::Node(node), Screen::Lab(lab)) => (lab.node, state.look.picked) = (node, Some(part)),
            (Part::Link(one, other), _) => {
                state.look.pair = (one, other);
                state.look.picked = Some(Part::Link(one.min(other), one.max(other)));
            }
            _ => {}
        });
    }

    pub fn share(&self) {
        self.state().worker.iter().for_each(|(worker, _)| worker.ask("share".into()));
    }

    pub fn workspace(&self, node: NodeId) -> Workspace {
        let opener = self.state().worker.as_ref().expect_throw("a lab is open").0.opener(node);
        Workspace::open(opener, Default::default())
    }

    fn hear(&self, kind: String, value: JsValue) {
        let mut state = self.0.borrow_mut();
        match &*kind {
            "report" => match postcard::from_bytes(&value.unchecked_into::<Uint8Array>().to_vec()) {
                Ok(report) => state.absorb(report),
                Err(_) => state.screen = Screen::Failure("trapped".into(), String::new()),
            },
            "shared" => state.shared = value.as_string(),
            _ => state.screen = Screen::Failure(kind, value.as_string().unwrap_or_default()),
        }
        state.render.emit(());
        drop(state);
        self.ask_soon();
    }

    /// A hidden tab gets no frames, so its time stands still.
    fn ask_soon(&self) {
        let mut state = self.0.borrow_mut();
        let (is_playing, is_winding) = match &state.screen {
            Screen::Lab(lab) => (lab.clock.is_playing, lab.clock.goal.is_some()),
            Screen::Gallery(posters) => (posters.len() < state.labs.len(), false),
            _ => (false, false),
        };
        state.asked_at.take_if(|_| !is_playing || is_winding);
        if state.is_asking || state.frame.is_some() {
            return;
        }
        if is_winding {
            state.ask(0);
        } else if is_playing || state.is_stale {
            let remote = Rc::downgrade(&self.0);
            state.frame = Some(request_animation_frame(move |time| {
                if let Some(state) = remote.upgrade() {
                    let (mut state, time) = (state.borrow_mut(), time as u32);
                    let elapsed = state.asked_at.replace(time).map_or(0, |last| time.saturating_sub(last));
                    state.frame = None;
                    state.ask(elapsed.min(LONGEST_FRAME));
                }
            }));
        }
    }
}

impl State {
    fn send(&self, order: &Order) {
        let bytes = postcard::to_allocvec(order).expect_throw("an order is plain data");
        self.worker.iter().for_each(|(worker, _)| worker.ask(Uint8Array::from(&bytes[..]).into()));
    }

    fn ask(&mut self, elapsed: u32) {
        (self.is_asking, self.is_stale) = (true, false);
        self.send(&Order::Look(Look { elapsed, ..self.look }));
    }

    fn absorb(&mut self, Report { opening, labs, showing }: Report) {
        self.is_asking = false;
        if let Some(labs) = labs {
            self.labs = labs;
        }
        if opening != self.opened {
            return;
        }
        let is_new = std::mem::replace(&mut self.opening, opening) != opening;
        let frame = match showing {
            Showing::Gallery(posters) => return self.screen = Screen::Gallery(posters),
            Showing::Refusal(message) => return self.screen = Screen::Refusal(message),
            Showing::Lab(frame) => frame,
        };
        if is_new {
            self.screen = Screen::Lab(Lab { place: frame.lab, scenario: frame.scenario, ..Lab::default() }.into());
        }
        let Screen::Lab(lab) = &mut self.screen else { return };
        let Clock { goal, is_playing, .. } = if self.is_stale && !is_new { lab.clock } else { frame.clock };
        lab.clock = Clock { goal, is_playing, ..frame.clock };
        let Some(moment) = frame.moment else { return };
        // A rewind may go back to before a node was added.
        if lab.node.max(self.look.pair.0).max(self.look.pair.1) >= lab.nodes.len().min(moment.nodes.len()) {
            lab.node = moment.nodes.iter().position(|node| node.has_server).unwrap_or(0);
            let other = moment.nodes.iter().position(|node| !node.has_server).unwrap_or(usize::from(lab.node == 0));
            (self.look.picked, self.look.pair, self.is_stale) = (None, (lab.node, other), moment.nodes.len() > 1);
        }
        (lab.story, lab.narration, lab.notice) = (Some(moment.story.into()), moment.narration, moment.notice);
        (lab.workload, lab.nodes, lab.link) = (moment.workload, moment.nodes, moment.link);
        if let Some(events) = moment.events {
            lab.events = events.into();
        }
    }
}
