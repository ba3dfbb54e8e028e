//! The picture, in a box that scrolls when it is zoomed, with the detail of what is pointed at.

use super::shapes::{Drawn, Sprites, shape};
use super::spots::{Bounds, Place, Point};
use crate::controls::{use_css, use_size};
use glasskey_drawings::{Act, Shape};
use gloo_events::{EventListener, EventListenerOptions};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// Below this scale a scene is too small to read, and is scrolled instead.
const LEAST_FIT: f64 = 0.75;
const MOST_FIT: f64 = 3.0;
/// The height of what stands above and below a picture in the inspector.
const SURROUNDINGS: f64 = 310.0;
/// A press that moves further than this is a drag.
const SLOP: i32 = 4;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub scene: Drawn,
    /// Sprites slide only between scenes that have the same.
    pub cast: String,
    pub label: &'static str,
    pub keys: &'static str,
    /// Of the story's tallest step.
    pub height: i32,
    pub room: i32,
    pub is_full: bool,
    /// 1 is the size that fits.
    pub zoom: f64,
    /// Given a factor.
    pub onzoom: Callback<f64>,
    pub onact: Callback<Act>,
}

#[wasm_bindgen(raw_module = "./figure.js")]
extern "C" {
    fn pinch(event: &Event) -> Vec<f64>;
}

#[derive(Default)]
struct Hand {
    pointed: Option<Place>,
    /// The keyboard or a tap put it there, so it stays when the pointer leaves.
    is_pinned: bool,
    /// Where the mouse was last seen with its button down.
    grip: Option<Point>,
    has_dragged: bool,
    /// The distance between two fingers.
    pinch: Option<f64>,
    /// The point in the window that the next zoom is about.
    pivot: Option<(f64, f64)>,
    /// As last shown: the zoom, and the picture's left and top in the window and its scale.
    placed: (f64, [f64; 3]),
}

/// What the handlers and the effects work with.
#[derive(Clone)]
struct Boards {
    props: Props,
    scroller: NodeRef,
    picture: NodeRef,
    hand: Rc<RefCell<Hand>>,
}

#[component]
pub fn Stage(props: &Props) -> Html {
    let (frame, tip, update) = (use_node_ref(), use_node_ref(), use_force_update());
    let (scroller, picture, hand) = (use_node_ref(), use_node_ref(), use_mut_ref(Hand::default));
    let boards = Boards { props: props.clone(), scroller, picture, hand };
    let (size, scene) = (use_size(&frame), &props.scene.0);
    let (width, tallest) = (f64::from(scene.width.max(1)), f64::from(props.height.max(1)));
    let fit = if props.is_full {
        (f64::from(size.0) / width).min(f64::from(size.1) / tallest).clamp(0.5, MOST_FIT)
    } else {
        let window = gloo_utils::document_element().client_height();
        let upright = ((f64::from(window) - SURROUNDINGS) / tallest).max(0.85);
        (f64::from(props.room) / width).min(upright).clamp(LEAST_FIT, 1.0)
    };
    use_css(&frame, "--gk-stage-height", format!("{}px", (tallest * fit).ceil() as i32));

    if boards.hand.borrow().placed.0 != props.zoom {
        boards.hand.borrow_mut().placed.1 = boards.placing().unwrap_or([0.0, 0.0, 1.0]);
    }

    // Yew's own listeners are passive and far from the target, so they could not keep a zoom from the browser.
    let current = use_mut_ref(|| boards.clone());
    current.replace(boards.clone());
    use_effect_with(boards.scroller.clone(), move |scroller| {
        let events = "wheel touchmove touchend scroll pointerdown pointermove pointerleave click keydown focusout";
        let listen = |element: Element| {
            let listen = |name: &'static str| {
                let (current, update) = (current.clone(), update.clone());
                EventListener::new_with_options(
                    &element,
                    name,
                    EventListenerOptions::enable_prevent_default(),
                    move |event| {
                        let boards = current.borrow().clone();
                        let before = boards.hand.borrow().pointed.clone();
                        boards.hear(name, event);
                        let is_moved = boards.hand.borrow().pointed != before;
                        if is_moved || (name == "scroll" && before.is_some()) {
                            update.force_update();
                        }
                    },
                )
            };
            events.split(' ').map(listen).collect::<Vec<_>>()
        };
        let listeners = scroller.cast().map(listen);
        move || drop(listeners)
    });
    let (shown, tipped) = (boards.clone(), tip.clone());
    let sight = use_mut_ref(|| None);
    use_effect(move || {
        shown.keep_pivot();
        if let Some((x, y)) = shown.props.scene.0.sight.filter(|&point| sight.replace(Some(point)) != Some(point)) {
            shown.reveal(Bounds { left: x - 40, top: y - 24, right: x + 40, bottom: y + 24 });
        }
        shown.place_tip(&tipped);
    });

    let hand = boards.hand.borrow();
    let pointed = hand.pointed.as_ref().and_then(|place| Some((place, place.spot(scene)?)));
    let ring = pointed
        .as_ref()
        .and_then(|(place, _)| place.cell_bounds(scene).or_else(|| boards.bounds(place).filter(|_| hand.is_pinned)));
    let ring = ring.map(|Bounds { left, top, right, bottom }| {
        shape(&Shape::Box {
            x: left - 1,
            y: top - 1,
            width: right - left + 2,
            height: bottom - top + 2,
            class: "gk-ring",
        })
    });
    let can_act = pointed.as_ref().is_some_and(|(_, spot)| spot.act.is_some());
    let hint = pointed.map(|(_, spot)| spot.hint).unwrap_or_default();
    let scaled = |length: i32| ((f64::from(length) * fit * props.zoom) as i32).to_string();
    html! {
        <div class="gk-boards" ref={frame}>
            <div ref={&boards.scroller} class="gk-stage" tabindex="0" role="group" aria-label={props.label}
                aria-description={props.keys} data-can-act={can_act.then_some("")} data-zoomed={(props.zoom > 1.0).then_some("")}>
                <svg ref={&boards.picture} class="gk-scene" role="none" width={scaled(scene.width)} height={scaled(scene.height)}
                    viewBox={format!("0 0 {} {}", scene.width, scene.height)}>
                    <g><Sprites key={props.cast.as_str()} scene={props.scene.clone()} /></g>
                    <g>{ring}</g>
                </svg>
            </div>
            <p ref={tip} class="gk-tip" aria-live={if hand.is_pinned { "polite" } else { "off" }}>
                {(!hint.is_empty()).then_some(hint)}
            </p>
        </div>
    }
}

impl Boards {
    fn hear(&self, name: &str, event: &Event) -> Option<()> {
        let (mouse, scroller) = (event.unchecked_ref::<PointerEvent>(), self.scroller.cast::<Element>()?);
        let mut hand = self.hand.borrow_mut();
        match name {
            "wheel" if mouse.ctrl_key() || mouse.meta_key() => {
                event.prevent_default();
                hand.pivot = Some((mouse.client_x().into(), mouse.client_y().into()));
                drop(hand);
                let turned = event.unchecked_ref::<WheelEvent>().delta_y().clamp(-25.0, 25.0);
                self.props.onzoom.emit(1.0 - turned / 100.0);
            }
            "touchmove" => {
                let [x, y, apart] = pinch(event)[..] else { return None };
                if event.cancelable() {
                    event.prevent_default();
                }
                hand.pivot = Some((x, y));
                let before = hand.pinch.replace(apart)?;
                drop(hand);
                self.props.onzoom.emit(apart / before);
            }
            "touchend" => hand.pinch = None,
            "pointerdown" => {
                let is_grip = mouse.pointer_type() == "mouse" && mouse.button() == 0;
                (hand.grip, hand.has_dragged) = (is_grip.then(|| (mouse.client_x(), mouse.client_y())), false);
            }
            "pointermove" if mouse.pointer_type() != "touch" => {
                let can_pan = scroller.scroll_width() > scroller.client_width()
                    || scroller.scroll_height() > scroller.client_height();
                let Some((x, y)) = hand.grip.filter(|_| mouse.buttons() == 1 && can_pan) else {
                    (hand.pointed, hand.is_pinned) = (self.place_of(mouse), false);
                    return None;
                };
                let (across, down) = (x - mouse.client_x(), y - mouse.client_y());
                if hand.has_dragged || across.abs() + down.abs() > SLOP {
                    (hand.grip, hand.has_dragged, hand.pointed) = (Some((x - across, y - down)), true, None);
                    _ = scroller.set_pointer_capture(mouse.pointer_id());
                    scroller.scroll_by_with_x_and_y(across.into(), down.into());
                }
            }
            "pointerleave" if !hand.is_pinned => hand.pointed = None,
            "focusout" => {
                let next = event.unchecked_ref::<FocusEvent>().related_target();
                if hand.is_pinned && !scroller.contains(next.as_ref().map(JsCast::unchecked_ref)) {
                    hand.pointed = None;
                }
            }
            "click" if !std::mem::take(&mut hand.has_dragged) => {
                (hand.pointed, hand.is_pinned) = (self.place_of(mouse), mouse.pointer_type() != "mouse");
                drop(hand);
                self.act()?;
            }
            "keydown" if !(mouse.ctrl_key() || mouse.meta_key() || mouse.alt_key() || mouse.shift_key()) => {
                if let Some(key) =
                    sprite_key(event).filter(|key| hand.pointed.as_ref().is_none_or(|place| place.key != *key))
                {
                    hand.pointed = Some(Place { key, cell: None });
                }
                drop(hand);
                self.press(&event.unchecked_ref::<KeyboardEvent>().key())?;
                event.prevent_default();
                event.stop_propagation();
            }
            _ => {}
        }
        None
    }

    /// None if the key is left to the browser.
    fn press(&self, key: &str) -> Option<()> {
        let way = match key {
            "ArrowLeft" => (-1, 0),
            "ArrowRight" => (1, 0),
            "ArrowUp" => (0, -1),
            "ArrowDown" => (0, 1),
            "Enter" | " " => return self.act(),
            "Escape" => return self.hand.borrow_mut().pointed.take().map(drop),
            _ => return None,
        };
        let (scene, from) = (&self.props.scene.0, self.hand.borrow().pointed.clone());
        let next = Place::toward(scene, from.as_ref(), way, &|at| self.bounds_of(at).unwrap_or_default())?;
        let button = self.element(self.index(&next)?).filter(|element| element.has_attribute("role"));
        _ = button.or(self.scroller.cast())?.unchecked_into::<HtmlElement>().focus();
        self.reveal(self.bounds(&next)?);
        let mut hand = self.hand.borrow_mut();
        (hand.pointed, hand.is_pinned) = (Some(next), true);
        Some(())
    }

    fn act(&self) -> Option<()> {
        let act = self.hand.borrow().pointed.as_ref()?.spot(&self.props.scene.0)?.act?;
        self.props.onact.emit(act);
        Some(())
    }

    /// The picture's left and top in the window, and its scale.
    fn placing(&self) -> Option<[f64; 3]> {
        let rect = self.picture.cast::<Element>()?.get_bounding_client_rect();
        Some([rect.left(), rect.top(), rect.width().max(1.0) / f64::from(self.props.scene.0.width.max(1))])
    }

    fn place_of(&self, event: &MouseEvent) -> Option<Place> {
        let [left, top, scale] = self.placing()?;
        let from = |client: i32, edge: f64| ((f64::from(client) + 0.5 - edge) / scale).floor() as i32;
        let point = (from(event.client_x(), left), from(event.client_y(), top));
        Place::at(&self.props.scene.0, sprite_key(event).as_deref(), point)
    }

    fn index(&self, place: &Place) -> Option<usize> {
        self.props.scene.0.sprites.iter().position(|sprite| sprite.key == place.key)
    }

    fn element(&self, at: usize) -> Option<Element> {
        self.picture.cast::<Element>()?.first_element_child()?.children().item(at as u32)
    }

    /// Where the browser has put a sprite, in the scene's pixels.
    fn bounds_of(&self, at: usize) -> Option<Bounds> {
        let ([left, top, scale], rect) = (self.placing()?, self.element(at)?.get_bounding_client_rect());
        let (x, y) = (|x: f64| ((x - left) / scale).round() as i32, |y: f64| ((y - top) / scale).round() as i32);
        Some(Bounds { left: x(rect.left()), top: y(rect.top()), right: x(rect.right()), bottom: y(rect.bottom()) })
    }

    fn bounds(&self, place: &Place) -> Option<Bounds> {
        place.cell_bounds(&self.props.scene.0).or_else(|| self.bounds_of(self.index(place)?))
    }

    /// The left, top, right and bottom of part of the scene, from the corner of the box.
    fn in_box(&self, Bounds { left, top, right, bottom }: Bounds) -> Option<[i32; 4]> {
        let ([x, y, scale], frame) = (self.placing()?, self.scroller.cast::<Element>()?.get_bounding_client_rect());
        let (x, y) = (x - frame.left(), y - frame.top());
        Some([(left, x), (top, y), (right, x), (bottom, y)].map(|(at, edge)| (f64::from(at) * scale + edge) as i32))
    }

    /// Scrolls the box, and never the page, to bring part of the scene to its middle if it is out of sight.
    fn reveal(&self, bounds: Bounds) -> Option<()> {
        let ([left, top, right, bottom], scroller) = (self.in_box(bounds)?, self.scroller.cast::<Element>()?);
        let by =
            |from: i32, to: i32, room: i32| f64::from(if from < 0 || to > room { (from + to - room) / 2 } else { 0 });
        scroller.scroll_by_with_x_and_y(
            by(left, right, scroller.client_width()),
            by(top, bottom, scroller.client_height()),
        );
        Some(())
    }

    /// After a zoom, scrolls so that what was under the pointer, or in the middle, is there still.
    fn keep_pivot(&self) -> Option<()> {
        let mut hand = self.hand.borrow_mut();
        let (zoom, [left, top, scale]) = hand.placed;
        if zoom == self.props.zoom || zoom == 0.0 {
            hand.placed.0 = self.props.zoom;
            return None;
        }
        let (now, scroller) = (self.placing()?, self.scroller.cast::<Element>()?);
        let frame = scroller.get_bounding_client_rect();
        let middle = (frame.left() + frame.width() / 2.0, frame.top() + frame.height() / 2.0);
        let (x, y) = hand.pivot.take().unwrap_or(middle);
        let by = |pivot: f64, was: f64, is: f64| is + (pivot - was) / scale * now[2] - pivot;
        scroller.scroll_by_with_x_and_y(by(x, left, now[0]), by(y, top, now[1]));
        hand.placed.0 = self.props.zoom;
        Some(())
    }

    /// Under what it is about, or else over it, and inside the box.
    fn place_tip(&self, tip: &NodeRef) -> Option<()> {
        let [left, top, right, bottom] = self.in_box(self.bounds(self.hand.borrow().pointed.as_ref()?)?)?;
        let (tip, scroller) = (tip.cast::<HtmlElement>()?, self.scroller.cast::<Element>()?);
        let (width, height) = (tip.offset_width(), tip.offset_height());
        let x = ((left + right - width) / 2).min(scroller.client_width() - width).max(0);
        let under = (bottom + 8).min(scroller.client_height());
        let y = if under + height > scroller.client_height() && top > height + 8 { top - height - 8 } else { under };
        tip.style().set_property("translate", &format!("{x}px {y}px")).ok()
    }
}

fn sprite_key(event: &Event) -> Option<String> {
    event.target_unchecked_into::<Element>().closest(".gk-sprite").ok()??.get_attribute("data-key")
}
