//! The dialog that takes a script, and asks where it should run.

use super::mode::use_presenting;
use super::script::Script;
use super::talk::{Origin, Talk};
use crate::console::use_runner;
use crate::controls::{Choice, Look, button, cancel_button, choice, dialog, one_file_button, problem, progress, tag};
use crate::i18n::use_language;
use crate::preferences;
use crate::spaces::{Ask, Opening, Space, Spaces, use_spaces};
use crate::transfer::{Task, explain};
use glasskey_protocol::transfer::Failure;
use std::rc::Rc;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{File, HtmlTextAreaElement};
use yew::prelude::*;

strings! {
    script: "Script", "讲稿";
    example: "# A comment is the caption of what follows\nSET lock ann EX 30\n@wait 30000\nbob> GET lock", "# 注释会成为后续命令的标题\nSET lock ann EX 30\n@wait 30000\nbob> GET lock";
    hint: "Commands or a transcript. Leave it empty for just the large view. A clicker or the arrow keys step through it, and Escape leaves.",
        "可以是命令或会话记录；留空则只切换到大字号界面。用翻页笔或方向键逐步执行，按 Esc 退出。";
    open: "Open a file", "打开文件";
    unreadable(name: &str): "{name} is not a text file of up to 1 MB.", "{name} 不是 1 MB 以内的文本文件。";
    place: "Where the script runs", "讲稿在哪里执行";
    copy: "In a temporary copy of this workspace", "在此工作区的临时副本中";
    empty: "In an empty temporary workspace", "在空的临时工作区中";
    safe: "Your data stays as it is, and you can step back.", "你的数据保持不变，并且可以后退。";
    here: "In this workspace", "在此工作区中";
    lasting: "Its commands change your data and its waits move your clock, with no stepping back. The consoles reconnect.",
        "命令会改动你的数据，等待会拨快你的时钟，且无法后退。控制台会重新连接。";
    walk: "Stop at each step of a drawing", "在图示的每一步停下";
    walk_detail: "With Shift, a key goes straight to the next command.", "按住 Shift 可直接跳到下一条命令。";
    start: "Start", "开始";
    preparing: "Preparing the workspace", "正在准备工作区";
    label: "Presentation", "演示";
}

const REMEMBERED: &str = "script";
const LARGEST_FILE: f64 = 1_048_576.0;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Copy,
    Empty,
    Here,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub onclose: Callback<()>,
}

#[component]
pub fn Setup(Props { onclose }: &Props) -> Html {
    let (text, presenting, spaces, desk) = (Text(use_language()), use_presenting(), use_spaces(), use_runner().0);
    let written = use_state_eq(|| preferences::load(REMEMBERED).unwrap_or_default());
    let (place, trouble, is_preparing) = (use_state_eq(|| Place::Copy), use_state_eq(|| None), use_state_eq(|| false));
    let field = use_node_ref();
    let task = use_memo((), |()| Task::default());
    use_effect_with((*task).clone(), |task| {
        let task = task.clone();
        move || task.cancel()
    });

    let (setter, troubled) = (written.setter(), trouble.setter());
    let write = Callback::from(move |script: String| {
        preferences::save(REMEMBERED, &script);
        setter.set(script);
        troubled.set(None);
    });
    let oninput = write.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let troubled = trouble.setter();
    let onfile = move |file: File| {
        let (write, troubled) = (write.clone(), troubled.clone());
        spawn_local(async move {
            match text_of(&file).await {
                Some(script) => write.emit(script),
                None => troubled.set(Some(text.unreadable(&file.name()))),
            }
        });
    };
    let onstart = {
        let (written, place, presenting, field) = (written.clone(), *place, presenting.clone(), field.clone());
        let (troubled, is_preparing, onclose) = (trouble.setter(), is_preparing.clone(), onclose.clone());
        move |_| {
            let catalog = desk.state().catalog.clone();
            let script = match Script::read(&written, &|name| catalog.notation(name)) {
                _ if *is_preparing || catalog.is_empty() => return,
                Ok(script) => Rc::new(script),
                Err(fault) => {
                    field.cast().inspect(|field| select_line(field, fault.line));
                    return troubled.set(Some(fault.explain_in_script(text.0)));
                }
            };
            let talk = move |space: &Space, origin, script| {
                Some(Talk { script, workspace: space.workspace.clone(), origin, taken: 0.into() })
            };
            if script.is_empty() || place == Place::Here {
                presenting.set_talk(talk(&spaces.current(), None, script).filter(|talk| !talk.script.is_empty()));
                presenting.set(true);
                return onclose.emit(());
            }
            is_preparing.set(true);
            let (spaces, task, presenting) = (spaces.clone(), task.clone(), presenting.clone());
            let (troubled, is_preparing, onclose) = (troubled.clone(), is_preparing.clone(), onclose.clone());
            spawn_local(async move {
                match prepare(&spaces, place, script.has_wait(), text.label(), &task).await {
                    Ok((space, _)) if task.is_cancelled() => spaces.discard(&space),
                    Ok((space, origin)) => {
                        presenting.set_talk(talk(&space, Some(origin), script));
                        onclose.emit(());
                        if let Err(reason) = spaces.show(space, Opening::default()).await {
                            spaces.ask(Some(Ask::Failed(reason)));
                        }
                    }
                    Err(failure) => troubled.set(Some(explain(&failure, text.0))),
                }
                is_preparing.set(false);
            });
        }
    };

    let places = [
        (Place::Copy, text.copy(), text.safe()),
        (Place::Empty, text.empty(), ""),
        (Place::Here, text.here(), text.lasting()),
    ];
    let places = places.map(|(it, label, detail)| {
        let setter = place.setter();
        choice(Choice::One("gk-place"), label, detail, *place == it, (move |_| setter.set(it)).into())
    });
    let skips = use_state_eq(|| presenting.listeners.skips_drawings.get());
    let walks = !*skips;
    let onwalk = move |_| {
        presenting.listeners.skips_drawings.set(walks);
        skips.set(walks);
    };
    let body = html! {
        <>
            <div class="gk-labelled gk-script">
                <label>
                    {tag("span", "", text.script())}
                    <textarea ref={field} class="gk-field" rows="8" wrap="off" value={(*written).clone()} placeholder={text.example()}
                        autofocus=true autocapitalize="off" spellcheck="false" {oninput} />
                </label>
                if let Some(trouble) = &*trouble {
                    {problem(trouble)}
                }
                {tag("p", "gk-hint", text.hint())}
            </div>
            <div class="gk-choices" role="radiogroup" aria-label={text.place()}>{for places}</div>
            {choice(Choice::Checkbox, text.walk(), text.walk_detail(), walks, onwalk.into())}
            if *is_preparing {
                {progress(text.preparing(), None)}
            }
        </>
    };
    let actions = [
        one_file_button(text.open(), onfile.into()),
        cancel_button(text.0, onclose),
        button(Look::Primary, Some(super::ICON), text.start(), onstart.into()),
    ];
    dialog(super::Text(text.0).title(), onclose.clone(), body, actions.into_iter().collect())
}

/// If it `is_paused`, only the script moves the clock, so a key does not expire while the presenter talks.
async fn prepare(
    spaces: &Spaces,
    place: Place,
    is_paused: bool,
    label: &str,
    task: &Task,
) -> Result<(Space, Origin), Failure> {
    let space = spaces.open_temporary(label);
    let origin = async {
        if place == Place::Copy {
            task.copy(&spaces.current().workspace, &space.workspace).await?;
        }
        if is_paused {
            space.workspace.pause_clock();
        }
        Origin::of(&space.workspace, label, task).await
    };
    let origin = origin.await.inspect_err(|_| spaces.discard(&space))?;
    Ok((space, origin))
}

async fn text_of(file: &File) -> Option<String> {
    let reading = (file.size() <= LARGEST_FILE).then(|| file.text())?;
    JsFuture::from(reading).await.ok()?.as_string().filter(|text| !text.contains(['\0', char::REPLACEMENT_CHARACTER]))
}

/// `line` counts from 1.
fn select_line(field: &HtmlTextAreaElement, line: usize) {
    let value = field.value();
    let mut lengths = value.split('\n').map(|line| line.encode_utf16().count() as u32);
    let start = lengths.by_ref().take(line.saturating_sub(1)).map(|length| length + 1).sum();
    _ = field.set_selection_range(start, start + lengths.next().unwrap_or(0));
    _ = field.focus();
}
