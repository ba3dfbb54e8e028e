//! The figure: a story's picture and sentence, and all the ways to look at them.

use super::controls::{Complaint, Panel, legend, log};
use super::pager::limited;
use super::player::{Cue, Player, Reel, SPEEDS, Teller};
use super::shapes::Drawn;
use super::stage::Stage;
use crate::controls::{Icon, Look, Menu, button, icon_button, menu_item, tag, use_size};
use crate::files::download;
use crate::i18n::use_language;
use crate::workspace::Shown;
use glasskey_drawings::{Act, Story};
use glasskey_protocol::view::View;
use gloo_render::request_animation_frame;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, File, HtmlInputElement};
use yew::prelude::*;

strings! {
    name(title: &str, subject: &str): "{title} of {subject}", "{title}：{subject}";
    picture: "Picture", "图示";
    keys: "Arrow keys move between its parts, Enter acts, plus and minus zoom, comma and full stop step.",
        "方向键在各部分之间移动，回车执行，加号和减号缩放，逗号和句号单步。";
    play: "Play", "播放";
    pause: "Pause", "暂停";
    back: "Previous step", "上一步";
    forward: "Next step", "下一步";
    step: "Step", "步骤";
    step_of(step: usize, steps: usize): "Step {step} of {steps}", "第 {step} 步，共 {steps} 步";
    speed(speed: &str): "Speed: {speed}", "速度：{speed}";
    hold: "Hold still", "定格";
    latest: "Show the latest", "显示最新";
    zoom_in: "Zoom in", "放大";
    zoom_out: "Zoom out", "缩小";
    fit: "Fit", "适应大小";
    in_words: "In words", "文字描述";
    steps: "Steps", "步骤";
    save: "Save picture", "保存图片";
    save_as(format: &str): "Save as {format}", "保存为 {format}";
    full: "Full screen", "全屏";
    leave: "Leave full screen", "退出全屏";
}

const PAUSE: Icon = Icon("M5.5 3.5v9M10.5 3.5v9");
const MOST_ZOOM: f64 = 8.0;
const ZOOM_STEP: f64 = 1.4;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Gives the story, or None if there is nothing to show. It must own what it tells of, as the figure keeps it while
    /// the visitor steps through or holds a story that is no longer the latest.
    pub teller: Teller,
    /// What is told of. [`Cue::age`] counts from when this changes.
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
    /// Told the width to fill in full screen, for a view that depends on it.
    #[prop_or_default]
    pub onroom: Callback<Option<i32>>,
    /// Beside the title.
    #[prop_or_default]
    pub lenses: Html,
}

#[derive(Default)]
struct State {
    player: Player,
    steps: usize,
    zoom: f64,
    is_full: bool,
    is_in_words: bool,
    complaint: Option<Complaint>,
    /// The scene's title and subject. The zoom is theirs.
    cast: String,
    /// The height of the story's tallest step, with the plot and width that it was found for.
    tallest: (u64, i32, i32),
}

impl State {
    fn at(&self) -> usize {
        self.player.step.unwrap_or(usize::MAX).min(self.steps.saturating_sub(1))
    }

    fn step_by(&mut self, by: isize) {
        self.player.seek(self.at().saturating_add_signed(by), self.steps);
    }

    fn zoom_by(&mut self, factor: f64) {
        self.zoom =
            Some(self.zoom * factor).filter(|zoom| (zoom - 1.0).abs() > 0.001).unwrap_or(1.0).clamp(1.0, MOST_ZOOM);
    }

    /// Whether the key is one of the figure's.
    fn press(&mut self, key: &str, is_on_picture: bool) -> bool {
        match key {
            "+" | "=" => self.zoom_by(ZOOM_STEP),
            "-" => self.zoom_by(1.0 / ZOOM_STEP),
            "0" => self.zoom = 1.0,
            "," => self.step_by(-1),
            "." => self.step_by(1),
            " " if is_on_picture => self.player.play_or_pause(self.steps),
            // What a presenter's remote control sends.
            "PageUp" if self.is_full => self.step_by(-1),
            "PageDown" if self.is_full => self.step_by(1),
            "Escape" if self.is_full => self.is_full = false,
            _ => return false,
        }
        true
    }
}

#[derive(Clone)]
struct Driver(Rc<RefCell<State>>, UseForceUpdateHandle);

impl Driver {
    fn change(&self, change: &mut dyn FnMut(&mut State)) {
        change(&mut self.0.borrow_mut());
        self.1.force_update();
    }

    fn click(&self, change: fn(&mut State)) -> Callback<MouseEvent> {
        let driver = self.clone();
        Callback::from(move |_| driver.change(&mut { change }))
    }
}

#[wasm_bindgen(raw_module = "./figure.js")]
extern "C" {
    #[wasm_bindgen(js_name = fillScreen)]
    fn fill_screen(frame: &Element, left: &JsValue) -> js_sys::Function;
}

#[wasm_bindgen(raw_module = "./picture.js")]
extern "C" {
    #[wasm_bindgen(js_name = pictureOf)]
    fn picture_of(frame: &Element, format: &str, then: JsValue);
}

#[component]
pub fn StoryFigure(props: &Props) -> Html {
    let (text, frame, now) = (Text(use_language()), use_node_ref(), Date::now());
    let driver = Driver(use_mut_ref(State::default), use_force_update());
    let is_shown = use_context::<Shown>().is_none_or(|shown| shown.0);
    let size = use_size(&frame);
    let mut state = driver.0.borrow_mut();
    let full_room = state.is_full.then(|| full_room(size));
    let onroom = props.onroom.clone();
    use_effect_with(full_room, move |&room| onroom.emit(room));
    use_full_screen(&frame, &driver, state.is_full);

    let Props { teller, view, subject, remark, plot, turn, .. } = props;
    let (teller, view, subject, remark) = (teller.clone(), view.clone(), subject.clone(), remark.clone());
    state.player.offer(Reel { teller, view, subject, remark, plot: *plot, turn: *turn, arrived: now });
    state.player.settle();
    let reel = state.player.shown.clone().expect_throw("a reel has been offered");
    let room = full_room.unwrap_or(props.room);
    let cue = Cue {
        step: state.player.step.unwrap_or(usize::MAX),
        age: state.player.held.unwrap_or(now) - reel.arrived,
        room,
    };
    let story = reel.teller.emit(cue);
    state.steps = story.as_ref().map_or(0, |story| story.steps.len());
    let sentence = story.as_ref().and_then(|story| story.steps.get(state.at())).unwrap_or(&reel.remark).clone();

    let ticker = driver.clone();
    let dwell = state.player.is_playing.then(|| (state.at(), state.player.dwell(&sentence)));
    use_effect_with(dwell, move |dwell| {
        let advance = move || ticker.change(&mut |state| state.player.advance(state.steps));
        let timer = dwell.map(|(_, dwell)| Timeout::new(dwell, advance));
        move || drop(timer)
    });
    let is_live = story.as_ref().is_some_and(|story| story.is_live) && state.player.held.is_none();
    use_frames(&frame, &driver.1, is_live && is_shown);
    let Some(mut story) = story else {
        state.is_full = false;
        return html! { <div ref={frame} class="gk-frame" /> };
    };

    let name = if reel.subject.is_empty() { story.title.into() } else { text.name(story.title, &reel.subject) };
    // A conversion starts with another structure, which must not move the player from under the pointer.
    let (width, height) = (story.scene.width, story.scene.height);
    if state.player.step.is_none() {
        let is_known = state.tallest == (reel.plot, width, height) || state.steps < 2;
        let first = (!is_known).then(|| reel.teller.emit(Cue { step: 0, ..cue })).flatten();
        state.tallest = (reel.plot, width, first.map_or(0, |first| first.scene.height).max(height));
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
        let is_typing = is_in("[type=text]") && event.key() != "Escape";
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
    let scene = Drawn(Rc::new(std::mem::take(&mut story.scene)));
    let longest = story.steps.iter().max_by_key(|step| step.len()).cloned();
    let is_idle = story.steps.is_empty() && reel.plot == 0;
    let is_quiet = state.player.is_flooded && state.player.step.is_none();
    let facts = story.facts.join(" · ");
    html! {
        <div ref={&frame} class="gk-frame">
            <figure class={classes!("gk-figure", is_live.then_some("gk-live"), state.is_full.then_some("gk-full"))}
                role="figure" aria-label={name.clone()} data-type={story.tint} {onkeydown}>
                <header>
                    {tag("h3", "", story.title)}
                    {tag("span", "gk-subject", &reel.subject)}
                    {props.lenses.clone()}
                    {tools(text, &driver, &state, &frame)}
                </header>
                <p class="gk-figure-facts" title={facts.clone()}>{facts}</p>
                <Stage {scene} cast={name} label={text.picture()} keys={text.keys()} height={state.tallest.2.max(height)} {room}
                    is_full={state.is_full} zoom={state.zoom} {onzoom} onact={&onact} />
                {transport(text, &driver, &state)}
                <div class={if is_idle { "gk-telling gk-idle" } else { "gk-telling" }} data-longest={longest}>
                    <p class="gk-sentence" aria-live={if is_quiet { "off" } else { "polite" }} aria-atomic="true">{sentence}</p>
                </div>
                <div class="gk-under">
                    {controls}
                    {legend(text.0, &story.legend)}
                    <div class={if state.is_in_words { "gk-words" } else { "gk-words gk-unseen" }}>{in_words(text, &story)}</div>
                    {story.log.as_ref().map(log)}
                </div>
                {tag("figcaption", "", &story.caption)}
            </figure>
        </div>
    }
}

/// The width to lay a picture out for, so that scaled up to a screen's height it fills the screen's width.
fn full_room((width, height): (i32, i32)) -> i32 {
    let scale = ((height - 240) * 100 / 480).clamp(100, 250);
    Some((width - 48) * 100 / scale).filter(|_| width > height).unwrap_or(width - 32).clamp(290, 1500)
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

/// Renders again at the next frame; only once a second out of sight, or for someone who wants less motion.
#[hook]
fn use_frames(frame: &NodeRef, update: &UseForceUpdateHandle, is_running: bool) {
    let (frame, update) = (frame.clone(), update.clone());
    use_effect(move || {
        let waiting = frame.cast::<Element>().filter(|_| is_running).map(|frame| {
            let (rect, window) = (frame.get_bounding_client_rect(), gloo_utils::document_element().client_height());
            let calm = gloo_utils::window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
            if rect.bottom() <= 0.0 || rect.top() >= window.into() || calm.is_some_and(|calm| calm.matches()) {
                Err(Timeout::new(1000, move || update.force_update()))
            } else {
                Ok(request_animation_frame(move |_| update.force_update()))
            }
        });
        move || drop(waiting)
    });
}

fn switch(icon: Icon, label: &'static str, is_on: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="gk-button gk-quiet gk-square" aria-label={label} title={label}
            aria-pressed={is_on.to_string()} {onclick}>{icon.html()}</button>
    }
}

fn tools(text: Text, driver: &Driver, state: &State, frame: &NodeRef) -> Html {
    const SAVE: Icon = Icon("M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10");
    let save = |format: &'static str| {
        let frame = frame.clone();
        let save = move |_| {
            let then = Closure::once_into_js(|file: File| download(&file.name(), &file));
            frame.cast().inspect(|frame| picture_of(frame, format, then));
        };
        menu_item(SAVE, &text.save_as(format), Some(save.into()))
    };
    let hold = driver.click(|state| state.player.held = state.player.held.xor(Some(Date::now())));
    let (corners, label) = match state.is_full {
        true => ("M6 2.5V6H2.5M10 2.5V6h3.5M6 13.5V10H2.5M10 13.5V10h3.5", text.leave()),
        false => ("M2.5 6V2.5H6M13.5 6V2.5H10M2.5 10v3.5H6M13.5 10v3.5H10", text.full()),
    };
    html! {
        <div class="gk-tools">
            {switch(Icon("M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5v4"), text.hold(), state.player.held.is_some(), hold)}
            {switch(Icon("M3 4h10M3 8h10M3 12h6"), text.in_words(), state.is_in_words, driver.click(|state| state.is_in_words ^= true))}
            <Menu label={text.save()} face={html! { <>{SAVE.html()}{tag("span", "gk-unseen", text.save())}</> }}>
                <div role="menu">{save("SVG")}{save("PNG")}</div>
            </Menu>
            {icon_button(Icon(corners), label, driver.click(|state| (state.is_full, state.zoom) = (!state.is_full, 1.0)))}
        </div>
    }
}

/// The row under the picture: the player, and the zoom.
fn transport(text: Text, driver: &Driver, state: &State) -> Html {
    let (at, steps, scrubbed) = (state.at(), state.steps, driver.clone());
    let only =
        |is_possible: bool, path, label, change| limited(Icon(path), label, is_possible.then(|| driver.click(change)));
    let oninput = move |event: InputEvent| {
        let step = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        scrubbed.change(&mut |state| state.player.seek(step.saturating_sub(1), state.steps));
    };
    let (icon, label) = if state.player.is_playing { (PAUSE, text.pause()) } else { (Icon::PLAY, text.play()) };
    let speed = ["1×", "2×", "4×", "½×"][state.player.speed];
    html! {
        <div class="gk-transport">
            <div class="gk-player" hidden={steps < 2}>
                {icon_button(icon, label, driver.click(|state| state.player.play_or_pause(state.steps)))}
                {only(at > 0, Icon::CHEVRON_LEFT.0, text.back(), |state| state.step_by(-1))}
                {only(at + 1 < steps, Icon::CHEVRON_RIGHT.0, text.forward(), |state| state.step_by(1))}
                <input type="range" aria-label={text.step()} aria-valuetext={text.step_of(at + 1, steps)} min="1"
                    max={steps.to_string()} value={(at + 1).to_string()} {oninput} />
                {tag("span", "gk-count", &format!("{}/{steps}", at + 1))}
                <button type="button" class="gk-button gk-quiet gk-square" aria-label={text.speed(speed)} title={text.speed(speed)}
                    onclick={driver.click(|state| state.player.speed = (state.player.speed + 1) % SPEEDS.len())}>{speed}</button>
            </div>
            <div class="gk-behind" hidden={!state.player.is_behind()}>
                {button(Look::Plain, None, text.latest(), driver.click(|state| state.player.release()))}
            </div>
            <div class="gk-tools">
                {only(state.zoom > 1.0, "M3.5 8h9", text.zoom_out(), |state| state.zoom_by(1.0 / ZOOM_STEP))}
                {only(state.zoom < MOST_ZOOM, "M3.5 8h9M8 3.5v9", text.zoom_in(), |state| state.zoom_by(ZOOM_STEP))}
                {only(state.zoom != 1.0, "M2.5 3.5h11v9h-11zM5.5 6.5h5v3h-5z", text.fit(), |state| state.zoom = 1.0)}
            </div>
        </div>
    }
}

fn in_words(text: Text, story: &Story) -> Html {
    let list = |name, label: &'static str, lines: &[String]| {
        html! { <@{name} aria-label={label} hidden={lines.is_empty()}>{for lines.iter().map(|line| tag("li", "", line))}</@> }
    };
    let steps = if story.steps.len() > 1 { &story.steps[..] } else { &[] };
    [list("ul", text.in_words(), &story.outline), list("ol", text.steps(), steps)].into_iter().collect()
}
