//! The picture, in a box that scrolls when it is zoomed, with the detail of what is pointed at.

use super::gestures::{Pointer, Surface};
use super::shapes::{Sprites, shape};
use super::spots::Bounds;
use crate::controls::{use_css, use_size};
use crate::same::Same;
use glasskey_drawings::{Act, Scene, Shape};
use gloo_events::{EventListener, EventListenerOptions};
use web_sys::Element;
use yew::prelude::*;

/// Below this scale a scene is too small to read, and is scrolled instead.
const LEAST_FIT: f64 = 0.75;
const PHONE: i32 = 400;
const MOST_FIT: f64 = 3.0;
/// The height of what stands above and below a picture in the inspector.
const SURROUNDINGS: f64 = 350.0;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub scene: Same<Scene>,
    /// Sprites slide only between scenes that have the same.
    pub cast: String,
    pub label: &'static str,
    pub keys: &'static str,
    /// Of the story's tallest step.
    pub height: i32,
    /// The width that it is laid out for, and the scale at which that fills the box.
    pub room: i32,
    pub scale: f64,
    /// The height of the window.
    pub window: i32,
    pub is_full: bool,
    /// The style sheet gives it its box, as in full screen, and it stays large enough for a room to read.
    pub is_presented: bool,
    /// 1 is the size that fits.
    pub zoom: f64,
    /// Given a factor.
    pub onzoom: Callback<f64>,
    pub onact: Callback<Act>,
}

#[component]
pub fn Stage(props: &Props) -> Html {
    let (frame, tip, update) = (use_node_ref(), use_node_ref(), use_force_update());
    let (scroller, picture, pointer) = (use_node_ref(), use_node_ref(), use_mut_ref(Pointer::default));
    let surface = Surface { props: props.clone(), scroller, picture, pointer };
    let (size, scene) = (use_size(&frame), &props.scene.0);
    let (width, tallest) = (f64::from(scene.width.max(1)), f64::from(props.height.max(1)));
    let fit = if props.is_full {
        (f64::from(size.0) / width).min(f64::from(size.1) / tallest).clamp(LEAST_FIT, MOST_FIT)
    } else if props.is_presented {
        let upright = (f64::from(size.1) / tallest).max(LEAST_FIT * props.scale);
        (f64::from(size.0) / width).min(upright).clamp(LEAST_FIT, MOST_FIT * props.scale)
    } else {
        // A phone has no width to spare, and is scrolled in any case.
        let least = if props.room < PHONE { 1.0 } else { 0.8 };
        let upright = ((f64::from(props.window) / props.scale - SURROUNDINGS) / tallest).max(least);
        (f64::from(props.room) / width).min(upright).clamp(LEAST_FIT, 1.0) * props.scale
    };
    use_css(&frame, "--gk-stage-height", format!("{}px", (tallest * fit).ceil() as i32));

    if surface.pointer.borrow().placed.0 != props.zoom {
        surface.pointer.borrow_mut().placed.1 = surface.placing().unwrap_or([0.0, 0.0, 1.0]);
    }

    // Yew's own listeners are passive and far from the target, so they could not keep a zoom from the browser.
    let current = use_mut_ref(|| surface.clone());
    current.replace(surface.clone());
    use_effect_with(surface.scroller.clone(), move |scroller| {
        let events = "wheel touchstart touchmove scroll pointerdown pointermove pointerleave click keydown focusout";
        let listen = |element: Element| {
            let listen = |name: &'static str| {
                let (current, update) = (current.clone(), update.clone());
                EventListener::new_with_options(
                    &element,
                    name,
                    EventListenerOptions::enable_prevent_default(),
                    move |event| {
                        let surface = current.borrow().clone();
                        let before = surface.pointer.borrow().pointed.clone();
                        surface.hear(name, event);
                        let is_moved = surface.pointer.borrow().pointed != before;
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
    let (shown, tipped) = (surface.clone(), tip.clone());
    let sight = use_mut_ref(|| None);
    use_effect(move || {
        shown.keep_pivot();
        if let Some((x, y)) = shown.props.scene.0.sight.filter(|&point| sight.replace(Some(point)) != Some(point)) {
            shown.reveal(Bounds { left: x - 40, top: y - 24, right: x + 40, bottom: y + 24 });
        }
        shown.place_tip(&tipped);
    });

    let pointer = surface.pointer.borrow();
    let pointed = pointer.pointed.as_ref().and_then(|place| Some((place, place.spot(scene)?)));
    let ring = pointed.as_ref().and_then(|(place, _)| {
        place.cell_bounds(scene).or_else(|| surface.bounds(place).filter(|_| pointer.is_pinned))
    });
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
            <div ref={&surface.scroller} class="gk-stage" tabindex="0" role="group" aria-label={props.label}
                aria-description={props.keys} data-can-act={can_act.then_some("")} data-zoomed={(props.zoom > 1.0).then_some("")}>
                <svg ref={&surface.picture} class="gk-scene" role="none" width={scaled(scene.width)} height={scaled(scene.height)}
                    viewBox={format!("0 0 {} {}", scene.width, scene.height)}>
                    <Sprites key={props.cast.as_str()} scene={props.scene.clone()} />
                    <g key="ring">{ring}</g>
                </svg>
            </div>
            <p ref={tip} class="gk-tip" aria-live={if pointer.is_pinned { "polite" } else { "off" }}>
                {(!hint.is_empty()).then_some(hint)}
            </p>
        </div>
    }
}
