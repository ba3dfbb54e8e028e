//! A figure's own buttons.

use super::player::SPEEDS;
use super::state::{Driver, MOST_ZOOM, State, ZOOM_STEP};
use crate::controls::{Icon, Look, Menu, button, icon_button, icon_toggle, limited, menu_item, tag};
use crate::download::download;
use crate::i18n::Language;
use js_sys::Date;
use wasm_bindgen::prelude::*;
use web_sys::{Element, File, HtmlInputElement};
use yew::prelude::*;

strings! {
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
    save: "Save picture", "保存图片";
    save_as(format: &str): "Save as {format}", "保存为 {format}";
    full: "Full screen", "全屏";
    leave: "Leave full screen", "退出全屏";
}

#[wasm_bindgen(raw_module = "./picture.js")]
extern "C" {
    #[wasm_bindgen(js_name = pictureOf)]
    fn picture_of(frame: &Element, format: &str, then: JsValue);
}

/// Beside the title.
pub fn tools(language: Language, driver: &Driver, state: &State, frame: &NodeRef, can_hold: bool) -> Html {
    let text = Text(language);
    let save = |format: &'static str| {
        let frame = frame.clone();
        let save = move |_| {
            let then = Closure::once_into_js(|file: File| download(&file.name(), &file));
            frame.cast().inspect(|frame| picture_of(frame, format, then));
        };
        menu_item(Icon::SAVE, &text.save_as(format), Some(save.into()))
    };
    let hold = driver.click(|state| state.player.held = state.player.held.xor(Some(Date::now())));
    let (corners, label) = match state.is_full {
        true => ("M6 2.5V6H2.5M10 2.5V6h3.5M6 13.5V10H2.5M10 13.5V10h3.5", text.leave()),
        false => ("M2.5 6V2.5H6M13.5 6V2.5H10M2.5 10v3.5H6M13.5 10v3.5H10", text.full()),
    };
    html! {
        <div class="gk-tools">
            {can_hold.then(|| icon_toggle(Icon("M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5v4"), text.hold(), state.player.held.is_some(), hold))}
            {icon_toggle(Icon("M3 4h10M3 8h10M3 12h6"), super::frame::Text(language).in_words(), state.is_in_words, driver.click(|state| state.is_in_words ^= true))}
            <Menu label={text.save()} face={html! { <>{Icon::SAVE.html()}{tag("span", "gk-unseen", text.save())}</> }}>
                <div role="menu">{save("SVG")}{save("PNG")}</div>
            </Menu>
            {icon_button(Icon(corners), label, driver.click(|state| (state.is_full, state.zoom) = (!state.is_full, 1.0)))}
        </div>
    }
}

/// The row under the picture: the player, and the zoom.
pub fn transport(language: Language, driver: &Driver, state: &State, player: Option<Html>) -> Html {
    let text = Text(language);
    let (at, steps, scrubbed) = (state.at(), state.steps, driver.clone());
    let only =
        |is_possible: bool, path, label, change| limited(Icon(path), label, is_possible.then(|| driver.click(change)));
    let oninput = move |event: InputEvent| {
        let step = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        scrubbed.change(&mut |state| state.player.seek(step.saturating_sub(1), state.steps));
    };
    let (icon, label) = if state.player.is_playing { (Icon::PAUSE, text.pause()) } else { (Icon::PLAY, text.play()) };
    let speed = ["1×", "2×", "4×", "½×"][state.player.speed];
    let player = player.unwrap_or_else(|| {
        html! {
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
        }
    });
    html! {
        <div class="gk-transport">
            {player}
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
