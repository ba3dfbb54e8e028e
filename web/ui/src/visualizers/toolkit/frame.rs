//! The figure: a story's picture and sentence, and all the ways to look at them.

use super::bars::{tools, transport};
use super::controls::{Complaint, Panel, legend, log};
use super::player::{Framing, Offer, Teller};
use super::stage::Stage;
use super::state::{Driver, State, Told};
use crate::console::Runner;
use crate::controls::{is_composing, problem, tag, use_size, wants_calm};
use crate::countdown::use_clock;
use crate::i18n::use_language;
use crate::presenter::{Presenting, Way, use_drawing_steps};
use crate::workspace::use_shown;
use glasskey_drawings::{Act, Story};
use glasskey_protocol::view::View;
use gloo_render::request_animation_frame;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

strings! {
    gone: "Removed", "已移除";
    name(title: &str, subject: &str): "{title} of {subject}", "{title}：{subject}";
    picture: "Picture", "图示";
    keys: "Arrow keys move between its parts, Enter acts, plus and minus zoom, comma and full stop step.",
        "方向键在各部分之间移动，回车执行，加号和减号缩放，逗号和句号单步。";
    in_words: "In words", "文字描述";
    steps: "Steps", "步骤";
}

/// From this width of window the style sheet enlarges the page's type, and a picture is enlarged to match.
const PROJECTOR: (i32, f64) = (1800, 17.0 / 14.0);
/// While presenting, a picture is laid out as if the window had no more than this width and height.
const SLIDE: (f64, f64) = (880.0, 495.0);

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Gives the story, or None if there is nothing to show. It must own what it tells of, as the figure keeps it while
    /// the visitor steps through or holds a story that is no longer the latest.
    pub teller: Teller,
    /// What is told of. [`Framing::age`] counts from when this changes.
    pub view: Rc<View>,
    pub room: i32,
    /// Follows the title in the accessible name.
    #[prop_or_default]
    pub subject: String,
    /// Changes when there is another story, which waits if the visitor is in the middle of this one.
    #[prop_or_default]
    pub plot: u64,
    /// Changes with the visitor's own commands, which never wait.
    #[prop_or_default]
    pub turn: u64,
    /// The sentence for a story with no steps.
    #[prop_or_default]
    pub remark: String,
    pub onact: Callback<Act>,
    /// The error that the last act met. It is shown in full screen, where the console is out of sight.
    #[prop_or_default]
    pub failure: Option<String>,
    /// Told the width to fill where that is not `room`, as in full screen, for a view that depends on it.
    #[prop_or_default]
    pub onroom: Callback<Option<i32>>,
    /// Beside the title.
    #[prop_or_default]
    pub lenses: Html,
    /// The controls of a story that keeps its own time, and is told again without being asked.
    #[prop_or_default]
    pub player: Option<Html>,
}

#[wasm_bindgen(raw_module = "./figure.js")]
extern "C" {
    #[wasm_bindgen(js_name = fillScreen)]
    fn fill_screen(frame: &Element, left: &JsValue) -> js_sys::Function;
}

#[component]
pub fn StoryFigure(props: &Props) -> Html {
    let (text, frame, now) = (Text(use_language()), use_node_ref(), Date::now());
    let driver = Driver(use_mut_ref(State::default), use_force_update());
    let is_shown = use_shown();
    // An example adds no heading to its page's outline, and keeps the page's size of type.
    let is_embedded = use_context::<Runner>().is_some_and(|runner| runner.0.state().embedding.is_some());
    let (size, clock) = (use_size(&frame), use_clock());
    let clicked = driver.clone();
    let presenting = use_drawing_steps(Callback::from(move |way| {
        let has_moved = clicked.0.borrow_mut().try_step(if way == Way::On { 1 } else { -1 });
        clicked.1.force_update();
        has_moved
    }));
    let mut state = driver.0.borrow_mut();
    let window = *use_memo(size, |_| {
        let page = gloo_utils::document_element();
        (page.client_width(), page.client_height())
    });
    let scale = match presenting {
        Some(_) => (f64::from(window.0) / SLIDE.0).min(f64::from(window.1) / SLIDE.1).max(1.0),
        None if window.0 >= PROJECTOR.0 && !is_embedded => PROJECTOR.1,
        None => 1.0,
    };
    let room =
        if state.is_full { full_room(size, state.inline_height) } else { (f64::from(props.room) / scale) as i32 };
    let onroom = props.onroom.clone();
    use_effect_with((room != props.room).then_some(room), move |&room| onroom.emit(room));
    use_full_screen(&frame, &driver, state.is_full);
    let has_failed_unseen = *use_memo(props.failure.clone(), |_| state.is_full) && state.is_full;

    let Props { teller, view, subject, remark, plot, turn, .. } = props;
    let (teller, view, subject, remark) = (teller.clone(), view.clone(), subject.clone(), remark.clone());
    state.player.starts_at_first = presenting.as_ref().is_some_and(Presenting::walks_drawings);
    state.player.offer(Offer { teller, view, subject, remark, plot: *plot, turn: *turn, arrived: now });
    state.player.settle();
    let offer = state.player.shown.clone().expect_throw("a story has been offered");
    let framing = Framing {
        step: state.player.step.unwrap_or(usize::MAX),
        age: clock.elapsed(offer.arrived as i64, state.player.held.unwrap_or(now) as i64) as f64,
        room,
    };
    let told = state.tell(&offer.teller, framing);
    let story = told.as_ref().map(|told| &told.story);
    state.steps = story.map_or(0, |story| story.steps.len());
    let sentence = story.and_then(|story| story.steps.get(state.at())).unwrap_or(&offer.remark).clone();

    let ticker = driver.clone();
    let dwell = state.player.is_playing.then(|| (state.at(), state.player.dwell(&sentence)));
    use_effect_with(dwell, move |dwell| {
        let advance = move || ticker.change(&mut |state| state.player.advance(state.steps));
        let timer = dwell.map(|(_, dwell)| Timeout::new(dwell, advance));
        move || drop(timer)
    });
    let is_live = story.is_some_and(|story| story.is_live) && state.player.held.is_none();
    let ticks = story.is_some_and(|story| story.ticks) && state.player.held.is_none();
    let is_running = (is_live || ticks) && clock.rate > 0 && is_shown && props.player.is_none();
    use_frames(&frame, &driver.1, is_running, is_live);
    let Some(Told { story, scene, .. }) = told.as_deref() else {
        state.is_full = false;
        return html! { <div ref={frame} class="gk-frame" /> };
    };

    let name = if offer.subject.is_empty() { story.title.into() } else { text.name(story.title, &offer.subject) };
    // A conversion starts with another structure, which must not move the player from under the pointer.
    let (width, height) = (scene.0.width, scene.0.height);
    if state.first.0 != (offer.plot, width) || state.cast != name || state.steps < 2 {
        let first = (state.steps > 1).then(|| offer.teller.emit(Framing { step: 0, ..framing })).flatten();
        state.first = ((offer.plot, width), first.map_or(0, |first| first.scene.height));
    }
    if state.at() + 1 >= state.steps || state.last.0 != room {
        state.last = (room, height);
    }
    let tallest = height.max(state.first.1).max(state.last.1);
    if !state.is_full {
        state.inline_height = tallest;
    }
    if state.cast != name {
        (state.cast, state.zoom, state.complaint) = (name.clone(), 1.0, None);
    }

    let (acted, onact) = (driver.clone(), props.onact.clone());
    let onact = Callback::from(move |act: Act| {
        acted.change(&mut |state| {
            state.complaint = None;
            if state.player.is_behind() || state.player.held.is_some() || !matches!(act, Act::Go(_) | Act::View { .. })
            {
                state.player.release();
            }
        });
        onact.emit(act);
    });
    let (zoomed, refused, pressed) = (driver.clone(), driver.clone(), driver.clone());
    let onzoom = Callback::from(move |factor| zoomed.change(&mut |state| state.zoom_by(factor)));
    let oncomplaint =
        Callback::from(move |why: Complaint| refused.change(&mut |state| state.complaint = Some(why.clone())));
    let onkeydown = move |event: KeyboardEvent| {
        let is_in = |selector| matches!(event.target_unchecked_into::<Element>().closest(selector), Ok(Some(_)));
        let is_typing = is_composing(&event) || (is_in("[type=text]") && event.key() != "Escape");
        if !(event.ctrl_key() || event.meta_key() || event.alt_key() || is_typing || is_in("dialog"))
            && pressed.0.borrow_mut().press(&event.key(), is_in(".gk-stage"))
        {
            event.prevent_default();
            pressed.1.force_update();
        }
    };
    let panel =
        Panel { language: text.0, onact: &onact, complaint: state.complaint.as_ref(), oncomplaint: &oncomplaint };
    let controls = panel.html(&story.controls);
    let longest = story.steps.iter().max_by_key(|step| step.len()).cloned();
    let is_idle = story.steps.is_empty() && offer.plot == 0;
    let is_quiet = state.player.is_flooded && state.player.step.is_none();
    let is_gone = matches!(&*offer.view, View::Drawing(view) if view.drawing.is_none());
    let facts = story.facts.join(" · ");
    html! {
        <div ref={&frame} class="gk-frame">
            <figure class={classes!("gk-figure", is_live.then_some("gk-live"), state.is_full.then_some("gk-full"), is_gone.then_some("gk-gone"))}
                role="figure" aria-label={name.clone()} data-type={story.tint} {onkeydown}>
                <header>
                    <h3 role={is_embedded.then_some("none")}>{story.title}</h3>
                    {tag("span", "gk-subject", &offer.subject)}
                    if is_gone { {tag("b", "gk-badge", text.gone())} }
                    {props.lenses.clone()}
                    {tools(text.0, &driver, &state, &frame, props.player.is_none())}
                </header>
                <p class="gk-figure-facts" title={facts.clone()}>{facts}</p>
                <Stage scene={scene.clone()} cast={name} label={text.picture()} keys={text.keys()} height={tallest}
                    {room} {scale} window={window.1}
                    is_full={state.is_full} is_presented={presenting.is_some()} zoom={state.zoom} {onzoom} onact={&onact} />
                {transport(text.0, &driver, &state, props.player.clone())}
                <div class={if is_idle { "gk-telling gk-idle" } else { "gk-telling" }} data-longest={longest}>
                    <p class="gk-sentence" aria-live={if is_quiet { "off" } else { "polite" }} aria-atomic="true">{sentence}</p>
                </div>
                {props.failure.as_deref().filter(|_| has_failed_unseen).map(problem)}
                <div class="gk-under">
                    {controls}
                    {legend(text.0, &story.legend)}
                    <div class={if state.is_in_words { "gk-words" } else { "gk-words gk-unseen" }}>{in_words(text, story)}</div>
                    {story.log.as_ref().map(log)}
                </div>
                {tag("figcaption", "", &story.caption)}
            </figure>
        </div>
    }
}

/// The width to lay a picture out for, so that scaled up to a screen's height it fills the screen's width.
fn full_room((width, height): (i32, i32), picture: i32) -> i32 {
    let scale = ((height * 3 / 4 - 70) * 100 / picture.clamp(300, 520)).clamp(100, 300);
    if width > height { (width - 48) * 100 / scale } else { width - 16 }.clamp(290, 1500)
}

#[hook]
fn use_full_screen(frame: &NodeRef, driver: &Driver, is_full: bool) {
    let (frame, driver) = (frame.clone(), driver.clone());
    use_effect_with(is_full, move |&is_full| {
        let left = Closure::<dyn Fn()>::new(move || driver.change(&mut |state| state.is_full = false));
        let leave = frame.cast().filter(|_| is_full).map(|frame| fill_screen(&frame, left.as_ref()));
        move || {
            leave.inspect(|leave| _ = leave.call0(&JsValue::NULL));
            drop(left);
        }
    });
}

/// Renders again at the next frame if `is_smooth`; only once a second out of sight, or for someone who wants less motion.
#[hook]
fn use_frames(frame: &NodeRef, update: &UseForceUpdateHandle, is_running: bool, is_smooth: bool) {
    let (frame, update) = (frame.clone(), update.clone());
    use_effect(move || {
        let waiting = frame.cast::<Element>().filter(|_| is_running).map(|frame| {
            let (rect, window) = (frame.get_bounding_client_rect(), gloo_utils::document_element().client_height());
            let is_unseen = rect.bottom() <= 0.0 || rect.top() >= window.into();
            if !is_smooth || is_unseen || wants_calm() {
                Err(Timeout::new(1000, move || update.force_update()))
            } else {
                Ok(request_animation_frame(move |_| update.force_update()))
            }
        });
        move || drop(waiting)
    });
}

fn in_words(text: Text, story: &Story) -> Html {
    let list = |name, label: &'static str, lines: &[String]| {
        html! { <@{name} aria-label={label} hidden={lines.is_empty()}>{for lines.iter().map(|line| tag("li", "", line))}</@> }
    };
    let steps = if story.steps.len() > 1 { &story.steps[..] } else { &[] };
    [list("ul", text.in_words(), &story.outline), list("ol", text.steps(), steps)].into_iter().collect()
}
