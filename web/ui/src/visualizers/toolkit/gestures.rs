//! Pointing, dragging, pinching and pressing keys on a picture.

use super::spots::{Bounds, Place, Point};
use super::stage::Props;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// A press that moves further than this is a drag.
const SLOP: i32 = 4;

#[wasm_bindgen(raw_module = "./figure.js")]
extern "C" {
    fn pinch(event: &Event) -> Vec<f64>;
}

#[derive(Default)]
pub struct Pointer {
    pub pointed: Option<Place>,
    /// The keyboard or a tap put it there, so it stays when the pointer leaves.
    pub is_pinned: bool,
    /// Where the mouse was last seen with its button down.
    grip: Option<Point>,
    has_dragged: bool,
    is_touch: bool,
    /// The distance between two fingers.
    pinch: Option<f64>,
    /// The point in the window that the next zoom is about.
    pivot: Option<(f64, f64)>,
    /// As last shown: the zoom, and the picture's left and top in the window and its scale.
    pub placed: (f64, [f64; 3]),
}

/// What the handlers and the effects work with.
#[derive(Clone)]
pub struct Surface {
    pub props: Props,
    pub scroller: NodeRef,
    pub picture: NodeRef,
    pub pointer: Rc<RefCell<Pointer>>,
}

impl Surface {
    pub fn hear(&self, name: &str, event: &Event) -> Option<()> {
        let (mouse, scroller) = (event.unchecked_ref::<PointerEvent>(), self.scroller.cast::<Element>()?);
        let mut pointer = self.pointer.borrow_mut();
        match name {
            "wheel" if mouse.ctrl_key() || mouse.meta_key() => {
                event.prevent_default();
                pointer.pivot = Some((mouse.client_x().into(), mouse.client_y().into()));
                drop(pointer);
                let turned = event.unchecked_ref::<WheelEvent>().delta_y().clamp(-25.0, 25.0);
                self.props.onzoom.emit(1.0 - turned / 100.0);
            }
            // A busy page may be told of a whole pinch in one move.
            "touchstart" => pointer.pinch = pinch(event).get(2).copied(),
            "touchmove" => {
                let [x, y, apart] = pinch(event)[..] else { return None };
                if event.cancelable() {
                    event.prevent_default();
                }
                pointer.pivot = Some((x, y));
                let before = pointer.pinch.replace(apart)?;
                drop(pointer);
                self.props.onzoom.emit(apart / before);
            }
            "pointerdown" => {
                pointer.is_touch = mouse.pointer_type() == "touch";
                let is_grip = !pointer.is_touch && mouse.button() == 0;
                (pointer.grip, pointer.has_dragged) = (is_grip.then(|| (mouse.client_x(), mouse.client_y())), false);
            }
            "pointermove" if mouse.pointer_type() != "touch" => {
                let can_pan = scroller.scroll_width() > scroller.client_width()
                    || scroller.scroll_height() > scroller.client_height();
                let Some((x, y)) = pointer.grip.filter(|_| mouse.buttons() == 1 && can_pan) else {
                    (pointer.pointed, pointer.is_pinned) = (self.place_of(mouse), false);
                    return None;
                };
                let (across, down) = (x - mouse.client_x(), y - mouse.client_y());
                if pointer.has_dragged || across.abs() + down.abs() > SLOP {
                    (pointer.grip, pointer.has_dragged, pointer.pointed) = (Some((x - across, y - down)), true, None);
                    _ = scroller.set_pointer_capture(mouse.pointer_id());
                    scroller.scroll_by_with_x_and_y(across.into(), down.into());
                }
            }
            "pointerleave" if !pointer.is_pinned => pointer.pointed = None,
            "focusout" => {
                let next = event.unchecked_ref::<FocusEvent>().related_target();
                if pointer.is_pinned && !scroller.contains(next.as_ref().map(JsCast::unchecked_ref)) {
                    pointer.pointed = None;
                }
            }
            "click" if !std::mem::take(&mut pointer.has_dragged) => {
                (pointer.pointed, pointer.is_pinned) = (self.place_of(mouse), pointer.is_touch);
                drop(pointer);
                self.act()?;
            }
            "keydown" if !(mouse.ctrl_key() || mouse.meta_key() || mouse.alt_key() || mouse.shift_key()) => {
                if let Some(key) =
                    sprite_key(event).filter(|key| pointer.pointed.as_ref().is_none_or(|place| place.key != *key))
                {
                    (pointer.pointed, pointer.is_pinned) = (Some(Place { key, cell: None }), true);
                }
                drop(pointer);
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
            "Enter" => return self.act(),
            " " if self.pointer.borrow().is_pinned => return self.act(),
            "Escape" => return self.pointer.borrow_mut().pointed.take().map(drop),
            _ => return None,
        };
        let (scene, from) = (&self.props.scene.0, self.pointer.borrow().pointed.clone());
        let next = Place::toward(scene, from.as_ref(), way, &|at| self.bounds_of(at).unwrap_or_default())?;
        let button = self.element(self.index(&next)?).filter(|element| element.has_attribute("role"));
        _ = button.or(self.scroller.cast())?.unchecked_into::<HtmlElement>().focus();
        self.reveal(self.bounds(&next)?);
        let mut pointer = self.pointer.borrow_mut();
        (pointer.pointed, pointer.is_pinned) = (Some(next), true);
        Some(())
    }

    fn act(&self) -> Option<()> {
        let act = self.pointer.borrow().pointed.as_ref()?.spot(&self.props.scene.0)?.act?;
        self.props.onact.emit(act);
        Some(())
    }

    /// The picture's left and top in the window, and its scale.
    pub fn placing(&self) -> Option<[f64; 3]> {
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

    pub fn bounds(&self, place: &Place) -> Option<Bounds> {
        place.cell_bounds(&self.props.scene.0).or_else(|| self.bounds_of(self.index(place)?))
    }

    /// The left, top, right and bottom of part of the scene, from the corner of the box.
    fn in_box(&self, Bounds { left, top, right, bottom }: Bounds) -> Option<[i32; 4]> {
        let ([x, y, scale], frame) = (self.placing()?, self.scroller.cast::<Element>()?.get_bounding_client_rect());
        let (x, y) = (x - frame.left(), y - frame.top());
        Some([(left, x), (top, y), (right, x), (bottom, y)].map(|(at, edge)| (f64::from(at) * scale + edge) as i32))
    }

    /// Scrolls the box, and never the page, to bring part of the scene to its middle if it is out of sight.
    pub fn reveal(&self, bounds: Bounds) -> Option<()> {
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
    pub fn keep_pivot(&self) -> Option<()> {
        let mut pointer = self.pointer.borrow_mut();
        let (zoom, [left, top, scale]) = pointer.placed;
        if zoom == self.props.zoom || zoom == 0.0 {
            pointer.placed.0 = self.props.zoom;
            return None;
        }
        let (now, scroller) = (self.placing()?, self.scroller.cast::<Element>()?);
        let frame = scroller.get_bounding_client_rect();
        let middle = (frame.left() + frame.width() / 2.0, frame.top() + frame.height() / 2.0);
        let (x, y) = pointer.pivot.take().unwrap_or(middle);
        let by = |pivot: f64, was: f64, is: f64| is + (pivot - was) / scale * now[2] - pivot;
        scroller.scroll_by_with_x_and_y(by(x, left, now[0]), by(y, top, now[1]));
        pointer.placed.0 = self.props.zoom;
        Some(())
    }

    /// Under what it is about, or else over it, and inside the box.
    pub fn place_tip(&self, tip: &NodeRef) -> Option<()> {
        let [left, top, right, bottom] = self.in_box(self.bounds(self.pointer.borrow().pointed.as_ref()?)?)?;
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
