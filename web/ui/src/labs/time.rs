//! The controls of a lab's time.

use super::events::tone;
use super::remote::{Lab, Remote};
use crate::controls::{Icon, icon_button, limited, select, tag};
use crate::i18n::Language;
use glasskey_drawings::remote::{Clock, Order, SPEEDS, Tone};
use glasskey_protocol::lab::Time;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, HtmlInputElement};
use yew::prelude::*;

strings! {
    controls: "Time controls", "时间控制";
    play: "Play", "播放";
    pause: "Pause", "暂停";
    step: "Step to the next message or event", "单步到下一条消息或事件";
    skip: "Skip to the next part", "跳到下一段";
    back: "Rewind 5 seconds", "回退 5 秒";
    restart: "Restart", "重新开始";
    time: "Time", "时间";
    speed: "Speed", "速度";
    winding(time: &str): "Replaying: {time}", "正在重放：{time}";
}

const TAKES_KEYS: &str = "select, textarea, input:not([type=range]), dialog *, .gk-lab-desk *";
const REWIND: Time = 5_000;
/// A replay that has less than this to go is over before it could be read about.
const BRIEF: Time = 20_000;

/// As `1:02.5`, or with `digits` 3 as `1:02.531`.
pub fn shown(time: Time, digits: usize) -> String {
    let millis = time as u32;
    let mut text = format!("{}:{:02}.{:03}", millis / 60_000, millis / 1000 % 60, millis % 1000);
    text.truncate(text.len() + digits - 3);
    text
}

fn toggled(clock: Clock) -> Order {
    if clock.is_playing { Order::Pause } else { Order::Play }
}

fn rewound(clock: Clock) -> Order {
    Order::Seek((clock.goal.unwrap_or(clock.now) - REWIND).max(0))
}

/// The figure's keys, and what a presenter's remote control sends.
pub fn keys(remote: &Remote, clock: Clock) -> Callback<KeyboardEvent> {
    let remote = remote.clone();
    Callback::from(move |event: KeyboardEvent| {
        let is_at = |selector| event.target_unchecked_into::<Element>().matches(selector) == Ok(true);
        let order = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() || is_at(TAKES_KEYS) => return,
            " " if is_at(".gk-stage, input") => toggled(clock),
            "." => Order::Step,
            "," => rewound(clock),
            "PageDown" if is_at(".gk-full *") => Order::Skip,
            "PageUp" if is_at(".gk-full *") => rewound(clock),
            _ => return,
        };
        event.prevent_default();
        remote.order(order);
    })
}

/// A button that was clicked would keep the focus, and Space would press it again.
pub fn keep_space_for_pause(event: MouseEvent) {
    let find = |selector| event.target_unchecked_into::<Element>().closest(selector).ok().flatten();
    let buttons = ":is(.gk-lab-scenarios, .gk-lab-link, .gk-lab-actions) button";
    let picture = find(".gk-lab").and_then(|lab| lab.query_selector(".gk-lab-figure .gk-stage").ok()?);
    if let (1.., Some(_), Some(picture)) = (event.detail(), find(buttons), picture) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        _ = picture.unchecked_into::<HtmlElement>().focus_with_options(&options);
    }
}

pub fn controls(language: Language, remote: &Remote, lab: &Lab) -> Html {
    let (text, clock) = (Text(language), lab.clock);
    let at = clock.goal.unwrap_or(clock.now);
    let (icon, label) = if clock.is_playing { (Icon::PAUSE, text.pause()) } else { (Icon::PLAY, text.play()) };
    let (seeker, speeder) = (remote.clone(), remote.clone());
    let oninput = move |event: InputEvent| {
        seeker.order(Order::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as Time));
    };
    let speed = |speed| match speed {
        10 => "0.1×".into(),
        25 => "0.25×".into(),
        50 => "0.5×".into(),
        _ => format!("{}×", speed / 100),
    };
    let skip = limited(Icon::FAST, text.skip(), clock.has_more.then(|| remote.ordering(Order::Skip)));
    let is_far = at - clock.now > BRIEF;
    html! {
        <div class="gk-player gk-time" role="group" aria-label={text.controls()} aria-busy={clock.goal.is_some().to_string()}>
            {icon_button(icon, label, remote.ordering(toggled(clock)))}
            {icon_button(Icon("M13.5 4v8l-5-4zM7.5 4v8l-5-4z"), text.back(), remote.ordering(rewound(clock)))}
            {icon_button(Icon("M4 3.5v9l6-4.5zM12 3.5v9"), text.step(), remote.ordering(Order::Step))}
            {skip}
            {icon_button(Icon::RESET, text.restart(), remote.restarting(Some(clock.seed)))}
            <div class="gk-player gk-run-line">
                {track(lab)}
                <input type="range" aria-label={text.time()} aria-valuetext={shown(at, 1)} max={clock.span.to_string()}
                    step="100" value={at.to_string()} {oninput} />
            </div>
            {tag("span", "gk-count", &shown(at, if clock.is_playing { 1 } else { 3 }))}
            {select(text.speed(), &SPEEDS, clock.speed, &speed, (move |speed| speeder.order(Order::Speed(speed))).into())}
            if is_far { {tag("p", "gk-winding", &text.winding(&shown(clock.now, 1)))} }
        </div>
    }
}

/// What has been played, what is recorded beyond it, and a mark for each event that stands out.
fn track(Lab { clock, events, .. }: &Lab) -> Html {
    let x = |time: Time| (time * 1000 / clock.span.max(1)).to_string();
    let path = |tone: &'static str, d: String| html! { <path data-tone={tone} {d} /> };
    let marks = [Tone::Story, Tone::Action, Tone::Bad].map(|wanted| {
        let marked = events.iter().filter(|line| line.tone == wanted);
        path(tone(wanted).0, marked.map(|line| ["M", &x(line.at), " 3v5"].concat()).collect())
    });
    html! {
        <svg viewBox="0 0 1000 24" preserveAspectRatio="none" aria-hidden="true">
            {path("span", "M0 12H1000".into())}
            {path("reach", ["M0 12H", &x(clock.reach)].concat())}
            {path("played", ["M0 12H", &x(clock.now)].concat())}
            {for marks}
        </svg>
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_time_is_cut_and_never_rounded() {
        assert_eq!([super::shown(62_599, 1), super::shown(3_600_007, 3)], ["1:02.5", "60:00.007"]);
    }
}
