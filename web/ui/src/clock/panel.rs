//! The clock's controls.

use super::text::Text;
use super::{Face, jumps, pause_button, readout, seconds};
use crate::controls::{Icon, Look, button, menu_item, problem, tag, toggle};
use crate::countdown::local_time;
use crate::countdown::{use_clock, use_ticks};
use crate::i18n::use_language;
use crate::readable::number;
use glasskey_protocol::clock::{Anchor, ClockChange, FASTEST};
use js_sys::Date;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// After the first two: in a minute pass an hour, a day and a week; and then a day in a second.
const RATES: [u32; 6] = [1, 10, 60, 1440, 10_080, FASTEST];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub onchange: Callback<ClockChange>,
    pub problem: Option<String>,
}

#[component]
pub fn Panel(Props { onchange, problem: refusal }: &Props) -> Html {
    let (text, clock) = (Text(use_language()), use_clock());
    let face = Face::of(clock);
    // Even a paused clock falls further behind.
    use_ticks(if clock.rate == 0 { Anchor::REAL } else { clock }, true, seconds);
    let speed = |rate: u32| {
        toggle(&format!("{}×", number(rate)), rate == face.rate, onchange.reform(move |_| ClockChange::Run(rate)))
    };
    let reset = face.ahead.map(|_| onchange.reform(|_| ClockChange::Reset));
    html! {
        <div class="gk-clock-panel">
            <div class="gk-clock-head">
                <div>{readout(text, face)}{tag("p", "gk-hint", &text.distance(face))}</div>
                {pause_button(text, face, onchange)}
            </div>
            <div>
                {tag("p", "gk-clock-label", text.speed())}
                <div class="gk-clock-rates" role="group" aria-label={text.speed()}>{for RATES.map(speed)}</div>
                {tag("p", "gk-hint", &text.pace(face.rate))}
            </div>
            <div>
                {tag("p", "gk-clock-label", text.jump())}
                <div class="gk-clock-jumps">{jumps(text, clock, onchange)}</div>
            </div>
            <Destination {onchange} />
            if let Some(message) = refusal {
                {problem(message)}
            }
            <div class="gk-clock-back">
                <div role="menu" aria-label={text.clock()}>{menu_item(Icon::RESET, text.back(), reset)}</div>
                {tag("p", "gk-hint", &text.consequence(face))}
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct DestinationProps {
    onchange: Callback<ClockChange>,
}

/// A date to jump to. The field is the browser's to keep: setting its value again would wipe a date that is half typed.
#[component]
fn Destination(DestinationProps { onchange }: &DestinationProps) -> Html {
    let (text, field, clock) = (Text(use_language()), use_node_ref(), use_clock());
    let is_incomplete = use_state_eq(|| false);
    use_effect_with(field.clone(), move |field| {
        let now = local_time(Face::of(clock).time.max(0) as u64).replace(' ', "T");
        field.cast::<HtmlInputElement>().inspect(|field| field.set_value(&now[..now.len() - ":00".len()]));
    });
    let (read, complain, onchange) = (field.clone(), is_incomplete.setter(), onchange.clone());
    let go = Callback::from(move |()| {
        // With no zone in it, it is read as local time.
        let time = read.cast::<HtmlInputElement>().map_or(f64::NAN, |field| Date::parse(&field.value()));
        complain.set(time.is_nan());
        if !time.is_nan() {
            onchange.emit(ClockChange::Set(time as i64));
        }
    });
    let enter = go.clone();
    let onkeydown = move |event: KeyboardEvent| {
        // The arrows turn the date's parts, and the menu would take them.
        event.stop_propagation();
        if event.key() == "Enter" {
            enter.emit(());
        }
    };
    html! {
        <>
            <div class="gk-clock-date">
                <input ref={field} class="gk-field" type="datetime-local" aria-label={text.date()} min="1970-01-01T00:00"
                    max="2199-12-31T23:59" {onkeydown} />
                {button(Look::Plain, None, text.go(), go.reform(|_| ()))}
            </div>
            if *is_incomplete {
                {problem(text.incomplete())}
            }
        </>
    }
}
