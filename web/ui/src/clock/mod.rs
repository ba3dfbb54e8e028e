//! The workspace's clock in the top bar: a button for its controls, and a strip whenever it is not real time.

mod panel;
mod text;

use crate::controls::{Icon, Look, Menu, button, tag};
use crate::countdown::{date_on, use_clock, use_ticks};
use crate::i18n::use_language;
use crate::rest::later;
use crate::workspace::use_workspace;
use glasskey_protocol::clock::{Anchor, ClockChange, ClockReading, LATEST};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::view::View;
use js_sys::Date;
use panel::Panel;
use text::Text;
use yew::prelude::*;

/// The clock at one moment.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    time: i64,
    rate: u32,
    /// Milliseconds ahead of real time; none if it is real time.
    ahead: Option<i64>,
}

impl Face {
    fn of(clock: Anchor) -> Self {
        let real = Date::now() as i64;
        let ClockReading { time, rate } = clock.reading(real);
        Self { time, rate, ahead: (!clock.is_real()).then_some(time - real) }
    }

    fn icon(self) -> Icon {
        match self.rate {
            0 => Icon::PAUSE,
            1 => Icon::CLOCK,
            _ => Icon::FAST,
        }
    }
}

/// Why the last change was not made.
#[derive(Clone, PartialEq)]
enum Refusal {
    OutOfRange,
    /// With the engine's error, if there is one.
    Failed(String),
}

#[component]
pub fn Clock() -> Html {
    let (text, clock, workspace) = (Text(use_language()), use_clock(), use_workspace());
    let face = Face::of(clock);
    use_ticks(clock, face.ahead.is_some(), seconds);

    let (asked, refusal) = (use_mut_ref(|| None), use_state_eq(|| None));
    use_memo((), |()| {
        let (asked, refuse) = (asked.clone(), refusal.setter());
        workspace.listen(move |event| match event {
            Event::View { id, view } if *asked.borrow() == Some(*id) => refuse.set(match view {
                View::Clock(outcome) => outcome.clone().err().map(Refusal::Failed),
                _ => Some(Refusal::Failed(String::new())),
            }),
            _ => {}
        })
    });
    let (refuse, forget) = (refusal.setter(), refusal.setter());
    use_effect_with(clock, move |_| forget.set(None));
    let onchange = Callback::from(move |change| {
        let goal = match change {
            ClockChange::Advance(millis) => workspace.clock().read(Date::now() as i64) + millis,
            ClockChange::Set(time) => time,
            _ => 0,
        };
        if !(0..=LATEST).contains(&goal) {
            return refuse.set(Some(Refusal::OutOfRange));
        }
        let id = workspace.next_id();
        asked.replace(Some(id));
        workspace.send(&Request::Clock { id, change: Some(change) });
    });

    let problem = refusal.as_ref().map(|refusal| text.refusal(refusal));
    let (changer, shown) = (onchange.clone(), problem.clone());
    let panel = later(move || html! { <Panel onchange={changer} problem={shown} /> });
    let state = face.ahead.map(|_| text.state(face));
    html! {
        <div class="gk-clock" data-changed={state.is_some().then_some("")}>
            <Menu label={text.clock()} face={html! { <>{Icon::CLOCK.html()}{tag("span", "", text.clock())}</> }}>
                {panel}
            </Menu>
            // The time is left out, or a screen reader would never stop talking.
            <span class="gk-unseen" aria-live="polite">{state.clone()}</span>
            if let Some(state) = state {
                <div class="gk-clock-strip" role="group" aria-label={text.not_real()}>
                    {face.icon().html()}
                    {tag("strong", "", &state)}
                    {readout(text, face)}
                    // While it is paused nothing here is drawn again, and the distance would go out of date.
                    {tag("span", "gk-clock-aside", &problem.or((face.rate > 0).then(|| text.distance(face))).unwrap_or_default())}
                    {pause_button(text, face, &onchange)}
                    <div class="gk-clock-jumps">{jumps(text, clock, &onchange)}</div>
                </div>
            }
        </div>
    }
}

fn seconds(date: &Date) -> f64 {
    (date.get_time() / 1000.0).floor()
}

fn readout(text: Text, face: Face) -> Html {
    let weekday = Date::new(&(face.time as f64).into()).get_day();
    let moment = crate::countdown::local_time(face.time.max(0) as u64);
    html! { <span class="gk-clock-time" role="timer">{tag("span", "", text.weekday(weekday))}{" "}{moment}</span> }
}

fn pause_button(text: Text, face: Face, onchange: &Callback<ClockChange>) -> Html {
    let (icon, label, change) = match face.rate {
        0 => (Icon::PLAY, text.resume(), ClockChange::Resume),
        _ => (Icon::PAUSE, text.pause(), ClockChange::Pause),
    };
    button(Look::Plain, Some(icon), label, onchange.reform(move |_| change))
}

fn jumps(text: Text, clock: Anchor, onchange: &Callback<ClockChange>) -> Html {
    let steps = [(text.second(), 1000), (text.minute(), 60_000), (text.hour(), 3_600_000), (text.day(), 86_400_000)];
    let step =
        |(label, millis)| button(Look::Plain, None, label, onchange.reform(move |_| ClockChange::Advance(millis)));
    // By the calendar, since a day with a change of summer time is not 24 hours long.
    let midnight = onchange.reform(move |_| {
        let date = date_on(clock);
        let next =
            Date::new_with_year_month_day(date.get_full_year(), date.get_month() as i32, date.get_date() as i32 + 1);
        ClockChange::Set(next.get_time() as i64)
    });
    steps.into_iter().map(step).chain([button(Look::Plain, None, text.midnight(), midnight)]).collect()
}
