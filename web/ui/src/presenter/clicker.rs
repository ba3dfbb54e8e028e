//! The keys of presenter mode. A clicker is a keyboard that sends PageUp and PageDown, or the arrows.

use super::mode::{Presenting, use_presenting};
use crate::controls::{is_composing, type_over};
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    On,
    Back,
}

/// What has the focus, as far as it has a use of its own for a key.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Idle,
    /// Space presses it.
    Button,
    /// Text that is being written, or a control that the arrows move in.
    Busy,
}

/// Controls that the arrows move in.
const STEERED: &str = "input, select, [role=tab], [role=separator], .gk-sprite";

fn way_of(key: &str, focus: Focus) -> Option<Way> {
    match (key, focus) {
        ("PageDown", _) | ("ArrowRight" | "ArrowDown", Focus::Idle | Focus::Button) | (" ", Focus::Idle) => {
            Some(Way::On)
        }
        ("PageUp", _) | ("ArrowLeft" | "ArrowUp", Focus::Idle | Focus::Button) => Some(Way::Back),
        _ => None,
    }
}

fn is_in(element: &Element, selector: &str) -> bool {
    matches!(element.closest(selector), Ok(Some(_)))
}

fn focus_of(target: &Element) -> Focus {
    match target.dyn_ref::<HtmlTextAreaElement>() {
        Some(prompt) if !prompt.value().is_empty() => Focus::Busy,
        None if is_in(target, STEERED) => Focus::Busy,
        None if is_in(target, "button, summary") => Focus::Button,
        _ => Focus::Idle,
    }
}

/// Where a key was pressed, unless it is for a dialog, a figure in full screen, a lab or another site's page.
fn target_in(root: &Element, event: &KeyboardEvent) -> Option<Element> {
    let target: Element = event.composed_path().get(0).dyn_into().ok()?;
    let is_ours = root.contains(Some(&target)) || target.tag_name() == "BODY";
    let is_plain = !(event.ctrl_key() || event.alt_key() || event.meta_key() || is_composing(event));
    let is_covered =
        root.has_attribute("data-away") || matches!(root.query_selector("dialog[open], .gk-full"), Ok(Some(_)));
    (is_ours && is_plain && !is_covered).then_some(target)
}

/// They are the document's, since the focus falls to its body when a control is taken away.
pub(super) fn listen(root: &Element, presenting: &Presenting) -> [EventListener; 2] {
    let hear = |phase, act: fn(&Presenting, &KeyboardEvent, &Element)| {
        let (root, presenting, options) =
            (root.clone(), presenting.clone(), EventListenerOptions { phase, passive: false });
        EventListener::new_with_options(&gloo_utils::document(), "keydown", options, move |event| {
            if let Some(event) = event.dyn_ref()
                && let Some(target) = target_in(&root, event)
            {
                act(&presenting, event, &target);
            }
        })
    };
    // Steps are taken before the prompt sees the key, and Escape only if nothing else had something to close.
    let steps = hear(EventListenerPhase::Capture, |presenting, event, target| {
        let Some(way) = way_of(&event.key(), focus_of(target)) else { return };
        event.prevent_default();
        event.stop_propagation();
        // A button that is held down must not run the whole script.
        if !event.repeat() {
            presenting.listeners.press(way, event.shift_key());
        }
    });
    let escape = hear(EventListenerPhase::Bubble, |presenting, event, target| {
        if event.key() == "Escape" && !event.default_prevented() {
            match target.dyn_ref::<HtmlTextAreaElement>().filter(|prompt| !prompt.value().is_empty()) {
                Some(prompt) => type_over(prompt, ""),
                None => presenting.set(false),
            }
        }
    });
    [steps, escape]
}

/// While presenting, `onstep` hears each press of the clicker that the drawing had no step for. None leaves the
/// clicker to another component; if two want it, the one that asked last has it.
#[hook]
pub fn use_clicker(onstep: Option<Callback<Way>>) {
    let presenting = use_presenting();
    let (is_wanted, listeners) = (onstep.is_some() && presenting.is_on(), presenting.listeners);
    let latest = use_mut_ref(Callback::noop);
    latest.replace(onstep.unwrap_or_default());
    use_effect_with(is_wanted, move |&is_wanted| {
        if is_wanted {
            listeners.script.replace(Rc::downgrade(&latest));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_page_keys_step_while_something_is_being_written() {
        let ways = |focus| ["PageDown", "PageUp", "ArrowRight", "ArrowUp", " ", "a"].map(|key| way_of(key, focus));
        let (on, back) = (Some(Way::On), Some(Way::Back));
        assert_eq!(ways(Focus::Idle), [on, back, on, back, on, None]);
        assert_eq!(ways(Focus::Button), [on, back, on, back, None, None]);
        assert_eq!(ways(Focus::Busy), [on, back, None, None, None, None]);
    }
}
