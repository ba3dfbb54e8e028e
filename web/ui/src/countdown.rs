//! Keeps times running between views, at the rate of the workspace's clock.

use crate::workspace::{Workspace, use_answer};
use glasskey_protocol::clock::Anchor;
use glasskey_protocol::view::{Query, View};
use gloo_timers::callback::Interval;
use js_sys::Date;
use std::cell::Cell;
use std::rc::Rc;
use yew::prelude::*;

/// Context: the workspace's clock is not the page's, and a new view comes when it has moved.
#[derive(Clone, PartialEq)]
pub struct ForeignClock;

/// `2027-01-02 13:04:05`, by the visitor's clock.
pub fn local_time(millis: u64) -> String {
    let date = Date::new(&(millis as f64).into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    format!("{year}-{month:02}-{day:02} {:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}

/// Asks for the workspace's clock after each change, whoever made it, on behalf of every [`use_clock`].
#[component]
pub fn FollowClock() -> Html {
    use_answer(Some(Query::Anchor));
    Html::default()
}

/// The workspace's clock, or real time where there is no workspace. The component is drawn again when it is changed.
#[hook]
pub fn use_clock() -> Anchor {
    let (workspace, update) = (use_context::<Workspace>(), use_force_update());
    use_memo(workspace.clone(), |workspace| {
        workspace.as_ref().map(|workspace| {
            let known = Cell::new(workspace.clock());
            let watched = workspace.clone();
            workspace.listen(move |_| {
                if known.replace(watched.clock()) != watched.clock() {
                    update.force_update();
                }
            })
        })
    });
    workspace.map_or(Anchor::REAL, |workspace| workspace.clock())
}

/// What `clock` shows at this moment, with the visitor's calendar and time zone.
pub fn date_on(clock: Anchor) -> Date {
    Date::new(&(clock.read(Date::now() as i64) as f64).into())
}

/// Draws the component again whenever `part` of the clock's date has changed, if it is `running`.
#[hook]
pub fn use_ticks(clock: Anchor, running: bool, part: fn(&Date) -> f64) {
    let update = use_force_update();
    use_effect_with((running && clock.rate > 0).then_some(clock), move |clock| {
        let ticks = clock.map(|clock| {
            let known = Cell::new(part(&date_on(clock)));
            Interval::new(if clock.rate > 1 { 100 } else { 250 }, move || {
                let now = part(&date_on(clock));
                if known.replace(now) != now {
                    update.force_update();
                }
            })
        });
        move || drop(ticks)
    });
}

/// The clock's milliseconds since `view` arrived. While `running`, the component is drawn again as they pass.
#[hook]
pub fn use_age(view: Option<&Rc<View>>, running: bool) -> f64 {
    let arrived = use_memo(view.cloned(), |_| Date::now());
    let (clock, is_foreign) = (use_clock(), use_context::<ForeignClock>().is_some());
    use_ticks(clock, running && !is_foreign, Date::get_time);
    if is_foreign { 0.0 } else { clock.elapsed(*arrived as i64, Date::now() as i64) as f64 }
}
