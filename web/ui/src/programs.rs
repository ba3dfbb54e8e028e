//! What the page shows of the `glasskey` command's Redis port. The sockets are the business of
//! `web/js/cli/tab/bridge.ts`, which only that command serves; without it, this shows nothing.

use crate::controls::{Choice, Icon, Look, button, choice, dialog, icon_button, tag};
use crate::i18n::use_language;
use crate::preferences;
use crate::selection::{Select, use_selection};
use crate::spaces::{name, use_spaces};
use crate::workspace::use_workspace;
use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;
use yew::prelude::*;

strings! {
    title: "Programs", "外部程序";
    attached(port: &str, clients: &str): "Programs on port {port}: {clients} connected", "端口 {port} 上的外部程序：已连接 {clients} 个";
    held(port: &str): "Programs on port {port}: turned away", "端口 {port} 上的外部程序：暂不接受连接";
    detached: "Programs: not attached", "外部程序：未接入";
    off: "Off", "未接入";
    reach(workspace: &str): "redis-cli and other programs on this computer reach the workspace “{workspace}” while it is on show in this tab.", "当此标签页显示工作区“{workspace}”时，本机的 redis-cli 和其他程序可以连接到它。";
    closing: "Switching workspace or reloading closes their connections.", "切换工作区或刷新页面会断开它们的连接。";
    follow: "Follow programs", "跟随外部程序";
    follow_detail: "The inspector goes to each key that a program uses, even when you were looking at another.", "即使你正在查看别的键，透视面板也会转到程序用到的键。";
    elsewhere(workspace: &str): "Programs are turned away, because they were using the workspace “{workspace}”.", "外部程序之前使用的是工作区“{workspace}”，因此暂不接受它们的连接。";
    was_temporary: "Programs are turned away, because the temporary workspace that they were using is gone.", "外部程序之前使用的临时工作区已不存在，因此暂不接受它们的连接。";
    adopt: "Let them use this one", "让它们使用此工作区";
    stopped: "Programs are turned away until the engine runs again.", "引擎恢复运行之前，暂不接受外部程序的连接。";
    gone: "The glasskey command has stopped, so programs cannot reach this tab. Run it again, and open the link that it prints.", "glasskey 命令已停止，外部程序无法连接此标签页。请重新运行它，并打开它输出的链接。";
    refused: "This tab is not attached: each link works once. Press Enter where glasskey is running to get a new one.", "此标签页未接入：每个链接只能使用一次。请在运行 glasskey 的终端按回车键获取新链接。";
    replaced: "Programs now reach another tab, which opened a newer link.", "另一个标签页打开了更新的链接，外部程序现在连接到那里。";
    dismiss: "Dismiss", "关闭提示";
}

const PLUG: Icon = Icon("M6 1.5v3M10 1.5v3M4 4.5h8v3a4 4 0 0 1-8 0zM8 11.5v3");
const FOLLOWS: &str = "follow-programs";

#[wasm_bindgen]
extern "C" {
    type Port;
    #[wasm_bindgen(method, getter)]
    fn bridge(this: &Port) -> Option<Bridge>;

    #[wasm_bindgen(extends = EventTarget)]
    #[derive(Clone)]
    type Bridge;
    #[wasm_bindgen(method, getter)]
    fn phase(this: &Bridge) -> String;
    #[wasm_bindgen(method, getter, js_name = redisPort)]
    fn redis_port(this: &Bridge) -> u32;
    #[wasm_bindgen(method, getter)]
    fn clients(this: &Bridge) -> u32;
    /// The name of the workspace that programs use, unless it is temporary.
    #[wasm_bindgen(method, getter)]
    fn workspace(this: &Bridge) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn focus(this: &Bridge) -> JsValue;
    #[wasm_bindgen(method)]
    fn show(this: &Bridge, port: &Port);
    #[wasm_bindgen(method)]
    fn adopt(this: &Bridge);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// In the top bar. It also tells the bridge which workspace is on show, and leads the inspector.
    Button,
    /// Under it, when programs cannot connect.
    Notice,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub part: Part,
}

fn follows() -> bool {
    preferences::load(FOLLOWS).is_some()
}

#[component]
pub fn Programs(&Props { part }: &Props) -> Html {
    let (text, spaces, update) = (Text(use_language()), use_spaces(), use_force_update());
    let (workspace, select) = (use_workspace(), use_selection().dispatcher());
    // The phase in which the button's dialog was opened, or the notice dismissed. The next phase undoes either.
    let (toggled_in, is_asked) = (use_mut_ref(String::new), use_mut_ref(follows));
    let (asked, changed) = (is_asked.clone(), update.clone());
    let held = use_memo((), |()| {
        let port: Port = workspace.port()?.unchecked_into();
        let bridge = port.bridge()?;
        let mut listeners = vec![EventListener::new(&bridge, "change", move |_| changed.force_update())];
        if part == Part::Button {
            bridge.show(&port);
            let leader = bridge.clone();
            listeners.push(EventListener::new(&bridge, "focus", move |_| {
                if let Ok(focus) = serde_wasm_bindgen::from_value(leader.focus()) {
                    let asked = *asked.borrow();
                    select.dispatch(Select::Program { focus, asked });
                }
            }));
        }
        Some((bridge, listeners))
    });
    let Some((bridge, _)) = &*held else { return Html::default() };
    let (phase, port, clients) = (bridge.phase(), bridge.redis_port().to_string(), bridge.clients().to_string());
    let is_toggled = *toggled_in.borrow() == phase;
    if !is_toggled {
        toggled_in.take();
    }
    let next = if is_toggled { String::new() } else { phase.clone() };
    let toggle = Callback::from(move |()| {
        toggled_in.replace(next.clone());
        update.force_update();
    });
    let trouble = match (phase.as_str(), bridge.workspace()) {
        ("attaching", _) => return Html::default(),
        ("serving", _) => None,
        ("elsewhere", Some(workspace)) => Some(text.elsewhere(&name::shown(&workspace))),
        ("elsewhere", None) => Some(text.was_temporary().into()),
        ("stopped", _) => Some(text.stopped().into()),
        ("refused", _) => Some(text.refused().into()),
        ("replaced", _) => Some(text.replaced().into()),
        _ => Some(text.gone().into()),
    };
    let adopter = bridge.clone();
    let adopt =
        (phase == "elsewhere").then(|| button(Look::Plain, None, text.adopt(), (move |_| adopter.adopt()).into()));

    if part == Part::Notice {
        // A stopped engine has a notice of its own.
        let Some(trouble) = trouble.filter(|_| !is_toggled && phase != "stopped") else { return Html::default() };
        return html! {
            <div class="gk-notice gk-calm" role="alert">
                {PLUG.html()}{tag("p", "", &trouble)}{adopt}
                {icon_button(Icon::CLOSE, text.dismiss(), toggle.reform(|_| ()))}
            </div>
        };
    }

    let (tone, label, face) = match phase.as_str() {
        "serving" => ("good", text.attached(&port, &clients), port.as_str()),
        "elsewhere" | "stopped" => ("warning", text.held(&port), port.as_str()),
        _ => ("quiet", text.detached().into(), text.off()),
    };
    let details = is_toggled.then(|| {
        let is_checked = *is_asked.borrow();
        let onfollow = Callback::from(move |_| {
            if is_asked.replace_with(|asked| !*asked) {
                preferences::remove(FOLLOWS);
            } else {
                preferences::save(FOLLOWS, "yes");
            }
        });
        let body = match &trouble {
            Some(trouble) => tag("p", "", trouble),
            None => html! {
                <>
                    {tag("p", "", &text.reach(&spaces.current().title().unwrap_or_default()))}
                    {tag("code", "gk-programs-command", &["redis-cli -p ", &port].concat())}
                    {tag("p", "", text.closing())}
                    {choice(Choice::Checkbox, text.follow(), text.follow_detail(), is_checked, onfollow)}
                </>
            },
        };
        dialog(text.title(), toggle.clone(), body, adopt.unwrap_or_default())
    });
    html! {
        <>
            <button type="button" class="gk-button gk-quiet gk-programs" data-tone={tone} aria-haspopup="dialog"
                aria-label={label.clone()} title={label} onclick={toggle.reform(|_| ())}>
                {PLUG.html()}{tag("span", "", face)}{trouble.is_none().then(|| tag("b", "", &clients))}
            </button>
            {details}
        </>
    }
}
