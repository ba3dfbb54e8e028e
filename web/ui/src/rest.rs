//! The page's wasm comes in two parts, and the first has only what the first screen and the first reply need. All that
//! is reached through this module alone is in the rest: see `web/split`.

use crate::i18n::use_language;
use gloo_timers::callback::Timeout;
use std::cell::LazyCell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

strings! {
    loading: "Loading…", "正在加载…";
    failed: "Part of Glasskey could not be downloaded. Check the connection. Trying again…", "Glasskey 的一部分未能下载，请检查网络。正在重试…";
}

/// The wait after a failure doubles from the first of these to the second.
const RETRY_MS: (u32, u32) = (1000, 32_000);

#[wasm_bindgen(raw_module = "./ui-rest.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasRest)]
    fn has_rest() -> bool;
    #[wasm_bindgen(catch, js_name = addRest)]
    async fn add_rest() -> Result<(), JsValue>;
}

/// For work that only the rest can have asked for.
pub fn within<R>(work: impl FnOnce() -> R) -> R {
    assert!(has_rest());
    glasskey_protocol::later(work)
}

/// Shows `content` once the rest is here, and fetches it if need be.
pub fn later(content: impl FnOnce() -> Html + 'static) -> Html {
    gate(Box::new(|| within(content)))
}

/// How many milliseconds to wait before asking for a file.
pub fn retry_delay(failures: u32) -> u32 {
    failures.checked_sub(1).map_or(0, |more| (RETRY_MS.0 << more.min(8)).min(RETRY_MS.1))
}

type Content = Box<dyn FnOnce() -> Html>;

fn gate(content: Content) -> Html {
    html! { <Gate content={Unshown(LazyCell::new(content))} /> }
}

struct Unshown(LazyCell<Html, Content>);

impl PartialEq for Unshown {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    content: Unshown,
}

#[component]
fn Gate(props: &Props) -> Html {
    let update = use_force_update();
    if has_rest() {
        props.content.0.clone()
    } else {
        html! { <Waiting onarrive={move |()| update.force_update()} /> }
    }
}

#[derive(PartialEq, Properties)]
struct WaitingProps {
    onarrive: Callback<()>,
}

#[component]
fn Waiting(props: &WaitingProps) -> Html {
    let (text, failures) = (Text(use_language()), use_state(|| 0));
    let (onarrive, counter) = (props.onarrive.clone(), failures.setter());
    use_effect_with(*failures, move |&failures| {
        let ask = async move {
            match add_rest().await {
                Ok(()) => onarrive.emit(()),
                Err(_) => counter.set(failures + 1),
            }
        };
        let timer = Timeout::new(retry_delay(failures), || spawn_local(ask));
        move || drop(timer)
    });
    html! { <p class="gk-awaiting" role="status">{if *failures > 0 { text.failed() } else { text.loading() }}</p> }
}
