//! The strip below the top bar. It is one line while the workspace is in the past, and opens into the timeline.

use super::text::{Text, coarse, explain, label};
use super::traveller::Traveller;
use super::{Controls, REDO, TIMELINE, UNDO};
use crate::controls::{Icon, Look, button, icon_button, tag};
use crate::i18n::{Language, use_language};
use glasskey_protocol::history::{HistoryView, Obstacle, Travel};
use js_sys::Date;
use std::rc::Rc;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

#[hook]
pub(super) fn use_strip(controls: &Controls, traveller: &Rc<Traveller>) -> Html {
    let (Controls { view, is_open, go }, language) = (controls, use_language());
    let (list, slider, update) = (use_node_ref(), use_node_ref(), use_force_update());
    let done = view.steps.len().saturating_sub(view.undone as usize);
    use_effect_with((done, view.steps.last().map(|step| step.id), **is_open), {
        let list = list.clone();
        move |_| _ = list.cast().and_then(|list| reveal(&list))
    });
    // The thumb belongs to the hand until the workspace has caught up with it.
    use_effect_with((view.clone(), **is_open, traveller.obstacle.get()), {
        let (slider, traveller) = (slider.clone(), traveller.clone());
        move |_| {
            if let Some(slider) = slider.cast::<HtmlInputElement>().filter(|_| traveller.goal().is_none()) {
                slider.set_value(&done.to_string());
            }
        }
    });
    let is_last = |id| view.undo.as_ref().is_some_and(|step| step.id == id);
    let obstacle = traveller.obstacle.get().filter(|&it| !matches!(it, Obstacle::Lumped(id) if !is_last(id)));
    let (text, is_past) = (Text(language), view.undone > 0);
    if !**is_open && !is_past && obstacle.is_none() {
        return Html::default();
    }
    let message =
        obstacle.map_or_else(|| message(view, language), |obstacle| explain(obstacle, view.undo.as_ref(), language));
    let (opener, closer, traveller) = (is_open.setter(), is_open.setter(), traveller.clone());
    let onclose = Callback::from(move |_| {
        traveller.obstacle.take();
        closer.set(false);
        update.force_update();
    });
    let act = |icon, label, to| button(Look::Plain, icon, label, go.reform(move |_| to));
    html! {
        <section class="gk-chronicle" aria-label={text.timeline()} data-tone={(is_past || obstacle.is_some()).then_some("warning")}>
            <div class="gk-chronicle-head">
                <p role="status">{message}</p>
                if let Some(Obstacle::Lumped(_)) = obstacle {
                    {act(Some(UNDO), text.undo_all(), Travel::Undo)}
                } else if is_past {
                    {act(Some(REDO), text.present(), Travel::Present)}
                } else if **is_open && view.undo.is_some() {
                    {act(None, text.forget(), Travel::Forget)}
                }
                if **is_open || obstacle.is_some() {
                    {icon_button(Icon::CLOSE, text.close(), onclose)}
                } else {
                    <span class="gk-chronicle-opener">
                        {icon_button(TIMELINE, text.timeline(), Callback::from(move |_| opener.set(true)))}
                    </span>
                }
            </div>
            if **is_open && !view.steps.is_empty() {
                {steps(controls, done, [slider, list], language)}
            }
        </section>
    }
}

fn message(view: &HistoryView, language: Language) -> String {
    let text = Text(language);
    let mut message = match &view.redo {
        Some(step) if view.undone == 1 => text.undid(&label(step, language)) + text.warning(),
        Some(_) => text.undid_many(view.undone) + text.warning(),
        None if view.is_coarse => coarse(language).trim_start().into(),
        None if view.undo.is_some() => text.hint().into(),
        None => text.empty().into(),
    };
    if view.is_unsaved {
        message += text.unsaved();
    }
    message
}

fn steps(Controls { view, go, .. }: &Controls, done: usize, [slider, list]: [NodeRef; 2], language: Language) -> Html {
    let text = Text(language);
    let ids: Vec<u32> = view.steps.iter().map(|step| step.id).collect();
    let oninput = go.reform(move |event: InputEvent| {
        let done = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        done.checked_sub(1).and_then(|index| ids.get(index)).map_or(Travel::Start, |&id| Travel::After(id))
    });
    let named = view.steps.iter().map(|step| (step.id, Travel::After(step.id), label(step, language), time(step.time)));
    let stops = [(0, Travel::Start, text.start().into(), String::new())].into_iter().chain(named);
    // The slider is the keyboard's way through the steps, so only one of them is a tab stop.
    let items = stops.enumerate().map(|(index, (id, to, name, time))| {
        html! {
            <li key={id} class={(index > done).then_some("gk-undone")}>
                <button type="button" title={name.clone()} aria-current={(index == done).then_some("step")}
                    tabindex={if index == done { "0" } else { "-1" }} onclick={go.reform(move |_| to)}>
                    {tag("span", "", &name)}{tag("small", "", &time)}
                </button>
            </li>
        }
    });
    let current = view.undo.as_ref().map_or_else(|| text.start().into(), |step| label(step, language));
    html! {
        <>
            <input ref={slider} type="range" min="0" max={view.steps.len().to_string()} aria-label={text.slider()}
                aria-valuetext={current} {oninput} />
            <ol ref={list}>{for items}</ol>
        </>
    }
}

/// The time of day, with the date if that is not today's.
fn time(millis: i64) -> String {
    let (then, now) = (Date::new(&(millis as f64).into()), Date::new_0());
    let time = format!("{:02}:{:02}:{:02}", then.get_hours(), then.get_minutes(), then.get_seconds());
    if (then.get_month(), then.get_date()) == (now.get_month(), now.get_date()) {
        return time;
    }
    format!("{}-{:02}-{:02} {time}", then.get_full_year(), then.get_month() + 1, then.get_date())
}

/// Scrolls the list, and nothing around it, until the current step is in the middle.
fn reveal(list: &Element) -> Option<()> {
    let middle = |element: &Element| {
        let bounds = element.get_bounding_client_rect();
        bounds.left() + bounds.width() / 2.0
    };
    let current = list.query_selector("[aria-current]").ok()??;
    list.set_scroll_left(list.scroll_left() + (middle(&current) - middle(list)) as i32);
    Some(())
}
