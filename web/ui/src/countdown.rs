//! Keeps times to live running between views.

use glasskey_protocol::view::View;
use gloo_timers::callback::Interval;
use js_sys::Date;
use std::rc::Rc;
use yew::prelude::*;

/// The milliseconds since `view` arrived. While `running`, the component is drawn again as they pass.
#[hook]
pub fn use_age(view: Option<&Rc<View>>, running: bool) -> f64 {
    let arrived = use_memo(view.cloned(), |_| Date::now());
    let update = use_force_update();
    use_effect_with(running, move |&running| {
        let ticks = running.then(|| Interval::new(250, move || update.force_update()));
        move || drop(ticks)
    });
    Date::now() - *arrived
}
