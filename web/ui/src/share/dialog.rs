//! Choosing what to share, and making the link.

use super::parcel::{self, Label};
use super::{EXTENSION, LIMIT, PREFIX};
use crate::console::{shareable, use_runner};
use crate::controls::{Choice, Look, button, choice, dialog, problem, progress, tag};
use crate::download::{download, joined};
use crate::i18n::use_language;
use crate::lessons;
use crate::links::{self, copy_button, link_field, pack, share_button};
use crate::readable::size;
use crate::rest::later;
use crate::selection::use_selection;
use crate::spaces::use_spaces;
use crate::transfer::{Task, explain};
use crate::workspace::{Workspace, use_view, use_workspace};
use glasskey_protocol::transfer::{ExportOptions, Failure, Format};
use glasskey_protocol::view::{Query, View};
use js_sys::{Array, Uint8Array};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlTextAreaElement};
use yew::prelude::*;

strings! {
    title: "Share a link", "分享链接";
    data: "The data", "数据";
    data_detail: "Every key, function and setting. TTLs stand still until the link is opened.", "所有键、函数和配置。在链接被打开之前，过期时间不会流逝。";
    commands: "The commands", "命令";
    commands_run: "They run when the link is opened.", "打开链接时会自动运行。";
    commands_wait: "They wait at the prompt, one Enter away.", "它们会留在提示符处，按回车即可运行。";
    commands_field: "Commands to share", "要分享的命令";
    promise: "Everything is in the link itself, so anyone who has it can read it. Users and passwords are left out.", "所有内容都在链接本身之中，拿到链接的人都能看到。用户和密码不会包含在内。";
    same: "Everyone who opens it gets the same skiplists and the same random draws.", "打开它的每个人都会得到相同的跳表和相同的随机结果。";
    making: "Making the link", "正在生成链接";
    nothing: "Choose the data, the commands or both.", "请选择数据、命令，或两者都选。";
    unreadable: "These commands cannot be read. Look for a quote that is never closed.", "无法解析这些命令，请检查是否有未闭合的引号。";
    too_many: "That is more than 1 MB of commands. Run them, and share the data instead.", "命令超过了 1 MB。请先运行它们，然后改为分享数据。";
    too_long(size: &str): "At {size}, this is too much for a link. Send a file instead: dropped on this page, it opens as the link would.", "内容有 {size}，链接放不下。请改为发送文件：把文件拖到此页面上，效果与打开链接相同。";
    save: "Save as a file", "保存为文件";
}

/// In characters: what every browser opens.
const LONGEST_LINK: usize = 64_000;

/// The top bar's button, and its dialog.
#[component]
pub fn Share() -> Html {
    let open = use_state_eq(|| false);
    let (opener, closer) = (open.setter(), open.setter());
    let (language, spaces) = (use_language(), use_spaces());
    // A link leads back to this page, and another site's would not open it.
    if !spaces.is_site() {
        return Html::default();
    }
    html! {
        <>
            {share_button(language, (move |_| opener.set(true)).into())}
            if *open && spaces.visit().opening.lesson.is_some() {
                {later(move || lessons::sharing(language, (move |()| closer.set(false)).into()))}
            } else if *open {
                {later(|| html! { <Dialog onclose={move |()| closer.set(false)} /> })}
            }
        </>
    }
}

#[derive(Clone, PartialEq)]
enum Made {
    NotYet,
    Problem(String),
    /// No link if it would be too long.
    Parcel {
        file: File,
        link: Option<String>,
    },
}

#[derive(PartialEq, Properties)]
struct Props {
    onclose: Callback<()>,
}

#[component]
fn Dialog(Props { onclose }: &Props) -> Html {
    let text = Text(use_language());
    let (workspace, selection, runner) = (use_workspace(), use_selection(), use_runner());
    let commands = use_state_eq(|| runner.entered());
    let (with_data, with_commands) = (use_state_eq(|| true), use_state_eq(|| false));
    let (made, copied, field) = (use_state(|| Made::NotYet), use_state_eq(|| false), use_node_ref());
    // Exported once, however often the commands are edited.
    let data = use_state(|| None);
    let (exported, name) = (data.setter(), workspace.name().unwrap_or("link").to_owned() + EXTENSION);
    use_effect_with((), move |()| {
        let task = Task::default();
        spawn_local(export(task.clone(), workspace, exported));
        move || task.cancel()
    });

    let (show, uncopy) = (made.setter(), copied.setter());
    let seed = use_view(Query::Seed).map(|view| if let View::Seed(seed) = *view { seed } else { 0 });
    let wanted = (seed, with_data.then(|| (*data).clone()), with_commands.then(|| (*commands).clone()));
    use_effect_with(wanted, move |(seed, data, commands)| {
        uncopy.set(false);
        let commands = commands.as_deref().map(shareable).unwrap_or(Some(String::new()));
        let label = commands.map(|commands| Label {
            seed: seed.unwrap_or_default(),
            commands,
            target: selection.target.clone(),
            viewpoint: selection.viewpoint.borrow().clone(),
        });
        let current = std::rc::Rc::new(show.clone());
        match seed.ok_or(Made::NotYet).and_then(|_| assemble(text, label, data)) {
            Err(made) => show.set(made),
            Ok(file) => {
                let wanted = std::rc::Rc::downgrade(&current);
                spawn_local(async move {
                    let link = link_to(&file).await;
                    wanted
                        .upgrade()
                        .iter()
                        .for_each(|show| show.set(Made::Parcel { file: file.clone(), link: link.clone() }));
                });
            }
        }
        move || drop(current)
    });

    let toggle = |state: &UseStateHandle<bool>| {
        let state = state.clone();
        Callback::from(move |_| state.set(!*state))
    };
    let edit = commands.setter();
    let oninput = move |event: InputEvent| edit.set(event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let when = if *with_data { text.commands_wait() } else { text.commands_run() };
    let body = html! {
        <>
            {choice(Choice::Checkbox, text.data(), text.data_detail(), *with_data, toggle(&with_data))}
            {choice(Choice::Checkbox, text.commands(), when, *with_commands, toggle(&with_commands))}
            if *with_commands {
                <textarea class="gk-field gk-shared-commands" aria-label={text.commands_field()} rows="5" wrap="off"
                    spellcheck="false" autocapitalize="off" value={(*commands).clone()} {oninput} />
            }
            {outcome(text, &made, &field)}
            {tag("p", "gk-hint", text.promise())}
            {tag("p", "gk-hint", text.same())}
        </>
    };
    let Made::Parcel { file, link } = (*made).clone() else {
        return dialog(text.title(), onclose.clone(), body, Html::default());
    };
    let save = Callback::from(move |_| download(&name, &file));
    let actions = html! {
        <>
            {button(if link.is_some() { Look::Plain } else { Look::Primary }, None, text.save(), save)}
            {link.map(|_| copy_button(text.0, copied, field))}
        </>
    };
    dialog(text.title(), onclose.clone(), body, actions)
}

/// None until it has been exported.
type Data = Option<Result<File, Failure>>;

async fn export(task: Task, workspace: Workspace, done: UseStateSetter<Data>) {
    let exported = task.export(&workspace, ExportOptions { format: Format::Container, public: true }).await;
    done.set(Some(exported.map(|(file, _)| file)));
}

/// The parcel, or what to show instead.
fn assemble(text: Text, label: Option<Label>, data: &Option<Data>) -> Result<File, Made> {
    let problem = |message: &str| Made::Problem(message.into());
    let label = label.ok_or_else(|| problem(text.unreadable()))?;
    let head = label.write();
    let parts = Array::of1(&Uint8Array::from(&head[..]));
    match data {
        _ if head.len() > parcel::LONGEST => return Err(problem(text.too_many())),
        None if label.commands.is_empty() => return Err(problem(text.nothing())),
        None => {}
        Some(None) => return Err(Made::NotYet),
        Some(Some(Err(failure))) => return Err(problem(&explain(failure, text.0))),
        Some(Some(Ok(data))) => _ = parts.push(data),
    }
    Ok(joined("", &parts))
}

async fn link_to(parcel: &File) -> Option<String> {
    let start = (parcel.size() <= LIMIT.into()).then(|| links::to(PREFIX))?;
    let packed = JsFuture::from(pack(parcel, LONGEST_LINK.saturating_sub(start.len()))).await;
    Some(start + &packed.ok()?.as_string()?)
}

fn outcome(text: Text, made: &Made, field: &NodeRef) -> Html {
    match made {
        Made::NotYet => progress(text.making(), None),
        Made::Problem(message) => problem(message),
        Made::Parcel { file, link: None } => html! { <p role="status">{text.too_long(&size(file.size() as u32))}</p> },
        Made::Parcel { link: Some(link), .. } => link_field(text.0, link, field),
    }
}
