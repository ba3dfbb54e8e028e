//! Keeps times to live running between views.

use glasskey_protocol::view::View;
use gloo_timers::callback::Interval;
use js_sys::Date;
use std::rc::Rc;
use yew::prelude::*;

/// Context: the workspace's clock is not the page's, and a new view comes when it has moved.
#[derive(Clone, PartialEq)]
pub struct Still;

/// The milliseconds since `view` arrived. While `running`, the component is drawn again as they pass.
#[hook]
pub fn use_age(view: Option<&Rc<View>>, running: bool) -> f64 {
    let arrived = use_memo(view.cloned(), |_| Date::now());
    let update = use_force_update();
    let is_still = use_context::<Still>().is_some();
    use_effect_with(running && !is_still, move |&running| {
        let ticks = running.then(|| Interval::new(250, move || update.force_update()));
        move || drop(ticks)
    });
    if is_still { 0.0 } else { Date::now() - *arrived }
}
