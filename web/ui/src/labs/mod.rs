//! The labs: a screen of its own, in front of the visitor's workspace, which waits behind it untouched.
//!
//! Their worker (web/labs) runs them and draws them. All that the page has is the controls around the picture.

mod bench;
mod events;
mod gallery;
mod node;
mod remote;
mod screen;
mod share;
mod time;

use crate::controls::{Icon, Look, brand, button, problem, progress, switches, tag};
use crate::i18n::{Language, use_language};
use crate::theme::{Theme, use_theme};
use glasskey_drawings::remote::Listing;
use gloo_events::EventListener;
use remote::{Remote, Screen};
use wasm_bindgen::JsValue;
use yew::prelude::*;

strings! {
    title: "Labs", "实验室";
    back: "Playground", "返回工作区";
    loading: "Loading the labs", "正在加载实验室";
    unloaded: "The labs could not be downloaded. Check the connection. If this site has just been updated, reload the page.", "无法下载实验室。请检查网络连接；如果网站刚刚更新过，请刷新页面。";
    trapped: "The lab crashed. Your own workspace is untouched.", "实验崩溃了。你自己的工作区不受影响。";
    hung: "The lab stopped answering, and was ended. Your own workspace is untouched.", "实验失去了响应，已被终止。你自己的工作区不受影响。";
    retry: "Try again", "重试";
    all: "See all labs", "查看所有实验";
    teaching: "Labs are for teaching: the network, the disk and the clock are simulated. Production data belongs on real Redis.", "实验仅用于教学：网络、磁盘和时钟都是模拟的。生产数据请交给真正的 Redis。";
}

pub const ICON: Icon = Icon("M5.5 2h5M6.5 2v4.2L2.8 12.6a.9.9 0 0 0 .8 1.4h8.8a.9.9 0 0 0 .8-1.4L9.5 6.2V2M4.5 10h7");
const GALLERY: &str = "#labs";
const PREFIX: &str = "#lab=";

fn fragment() -> String {
    gloo_utils::window().location().hash().unwrap_or_default()
}

/// What the page's address says to open, if it is the labs': nothing for the gallery.
pub fn address() -> Option<String> {
    let fragment = fragment();
    fragment.strip_prefix(PREFIX).or((fragment == GALLERY).then_some("")).map(String::from)
}

fn go(fragment: &str) {
    _ = gloo_utils::window().location().set_hash(fragment);
}

pub fn enter(_: MouseEvent) {
    go(GALLERY);
}

/// Follows [`address`], on the site. With it comes the fragment that leads back to what was on show before.
#[hook]
pub fn use_address(is_site: bool) -> Option<(String, String)> {
    let (update, way_back) = (use_force_update(), use_mut_ref(String::new));
    let (left, wanted) = (way_back.clone(), address().filter(|_| is_site));
    use_memo((), move |()| {
        let was_open = std::cell::Cell::new(address().is_some());
        EventListener::new(&gloo_utils::window(), "hashchange", move |event| {
            if !was_open.replace(address().is_some()) {
                let old = js_sys::Reflect::get(event, &"oldURL".into()).ok().and_then(|old| old.as_string());
                left.replace(old.as_deref().and_then(|old| old.split_once('#')).unwrap_or_default().1.into());
            }
            update.force_update();
        })
    });
    wanted.map(|address| (address, ["#", &way_back.borrow()].concat()))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub address: String,
    pub way_back: String,
    /// The mount's `labs` option.
    pub start: JsValue,
    pub onlanguage: Callback<Language>,
    pub ontheme: Callback<Theme>,
}

#[component]
pub fn Labs(props: &Props) -> Html {
    let (language, theme, update) = (use_language(), use_theme(), use_force_update());
    let remote = use_memo((), |()| Remote::new(props.start.clone(), Callback::from(move |()| update.force_update())));
    use_memo(language, |_| remote.change(&mut |state| state.look.is_chinese = language == Language::Chinese));
    use_memo(props.address.clone(), |address| remote.open(address));
    let (text, state, retrier) = (Text(language), remote.state(), (*remote).clone());
    let root = use_node_ref();
    use_effect_with((root.clone(), state.opening), |(root, _)| {
        let lab = root.cast::<web_sys::Element>().and_then(|root| root.query_selector(".gk-lab").ok()?);
        lab.inspect(|lab| lab.set_scroll_top(0));
        reveal(root, "[aria-current]");
        reveal(root, ".gk-lab-scenarios [aria-pressed=true]");
    });
    let alone = |content: Html, action: Html| html! { <main class="gk-labs-alone">{content}{action}</main> };
    let (mut place, mut sharing) = (None, Html::default());
    let content = match &state.screen {
        Screen::Loading => alone(tag("p", "", text.loading()), progress(text.loading(), None)),
        Screen::Gallery(posters) => gallery::gallery(language, &state.labs, posters),
        Screen::Refusal(message) => alone(problem(message), link("gk-button gk-primary", GALLERY, text.all().into())),
        Screen::Failure(kind, detail) => {
            let message = match &**kind {
                "unloaded" => text.unloaded(),
                "hung" => text.hung(),
                _ => text.trapped(),
            };
            let retry = button(Look::Primary, None, text.retry(), (move |_| retrier.reopen()).into());
            alone([problem(message), tag("code", "", detail)].into_iter().collect(), retry)
        }
        Screen::Lab(lab) => {
            (place, sharing) = (Some(lab.place), share::share(language, &remote));
            screen::screen(language, &remote, lab)
        }
    };
    let tab = |(at, Listing { name, title, .. }): (usize, &Listing)| {
        html! { <a href={[PREFIX, name].concat()} aria-current={(place == Some(at)).then_some("page")}>{title}</a> }
    };
    let face = |icon: Icon, label| [icon.html(), tag("span", "", label)].into_iter().collect();
    html! {
        <div ref={root} class="glasskey gk-labs" lang={language.tag()} data-theme={theme.name()}>
            <header class="gk-bar gk-top">
                {brand()}
                {link("gk-button gk-quiet", GALLERY, face(ICON, text.title()))}
                <nav class="gk-labs-tabs" aria-label={text.title()} hidden={place.is_none()}>
                    {for state.labs.iter().enumerate().map(tab)}
                </nav>
                <div class="gk-labs-ways">
                    {link("gk-button gk-quiet", &props.way_back, face(Icon::CHEVRON_LEFT, text.back()))}
                    {sharing}
                </div>
                {switches(language, theme, &props.onlanguage, &props.ontheme)}
            </header>
            {content}
        </div>
    }
}

/// Brings an item to the middle of its row, which scrolls on a phone.
fn reveal(root: &NodeRef, selector: &str) -> Option<()> {
    let item = root.cast::<web_sys::Element>()?.query_selector(selector).ok()??;
    let (row, bounds) = (item.parent_element()?, item.get_bounding_client_rect());
    row.scroll_by_with_x_and_y(bounds.left() + (bounds.width() - f64::from(row.client_width())) / 2.0, 0.0);
    Some(())
}

fn link(class: &'static str, fragment: &str, content: Html) -> Html {
    html! { <a {class} href={fragment.to_owned()}>{content}</a> }
}
