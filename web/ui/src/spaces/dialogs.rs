//! The questions that the workspace menu asks, and the progress of what they start.

use super::manage::Trouble;
use super::{Ask, Note, Spaces, composed, name, use_spaces};
use crate::controls::{Look, button, cancel_button, dialog, problem, tag, text_field};
use crate::i18n::use_language;
use crate::readable;
use crate::rest::later;
use crate::transfer::{Step, Task, explain, under_way};
use glasskey_protocol::transfer::Cause;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

strings! {
    name: "Name", "名称";
    create_title: "New workspace", "新建工作区";
    create_body: "An empty server of its own, with its own settings, users and functions.", "一个独立的空服务器，拥有自己的设置、用户和函数。";
    create: "Create", "创建";
    rename_title(name: &str): "Rename “{name}”", "重命名“{name}”";
    rename_body: "Other tabs that have it open follow it to the new name.", "打开了它的其他标签页会随之切换到新名称。";
    rename: "Rename", "重命名";
    duplicate_title(name: &str): "Duplicate “{name}”", "为“{name}”创建副本";
    duplicate_body: "The copy has the same data, settings, users and functions.", "副本拥有相同的数据、设置、用户和函数。";
    duplicate: "Duplicate", "创建副本";
    copy_of(name: &str): "{name} copy", "{name} 副本";
    recover_title(name: &str): "Recover “{name}”", "恢复“{name}”";
    recover_body: "What is sound goes into a new workspace, where writes work again. The damaged one stays as it is.", "完好的数据将存入一个新的工作区，在那里可以继续写入。损坏的工作区保持原样。";
    recover: "Recover", "恢复";
    recovered(name: &str): "{name} recovered", "{name} 恢复副本";
    keep_title(name: &str): "Keep “{name}”", "保留“{name}”";
    keep_body: "It will be saved in this browser, with your other workspaces.", "它将和你的其他工作区一起保存在此浏览器中。";
    keep: "Keep", "保留";
    delete_title(name: &str): "Delete “{name}”?", "删除“{name}”？";
    delete_body: "Its data, settings, users and functions will be gone from this browser, in every tab. This cannot be undone.", "它的数据、设置、用户和函数将从此浏览器的所有标签页中消失，且无法撤销。";
    delete_size(size: &str): "It holds {size} of data.", "它存有 {size} 的数据。";
    delete: "Delete", "删除";
    reset_title: "Reset settings?", "重置设置？";
    reset_body: "Every CONFIG parameter goes back to its default, all ACL users and passwords are removed, and CLIENT PAUSE ends. Your keys and functions stay.", "所有 CONFIG 参数将恢复默认值，所有 ACL 用户和密码将被清除，CLIENT PAUSE 也会解除。你的键和函数会原样保留。";
    reset: "Reset settings", "重置设置";
    leave_title(name: &str): "Leave “{name}”?", "离开“{name}”？";
    leave_body: "This temporary workspace has changed since it was opened. Unless you keep or export it, the changes are gone when you leave.", "这个临时工作区在打开后发生过变化。如果不保留或导出，离开后这些修改就会丢失。";
    leave: "Keep and leave", "保留并离开";
    discard: "Discard changes", "放弃修改";
    failed_title: "The workspace could not be saved", "无法保存工作区";
    taken(name: &str): "There is already a workspace called “{name}”.", "已经有名为“{name}”的工作区。";
    busy: "Another tab keeps changing this workspace, so it was not renamed. Close that tab and try again.", "另一个标签页在不断修改此工作区，因此未能重命名。请关闭该标签页后重试。";
    both: "The original changed at the last moment or could not be deleted, so it stays, beside a copy under the new name.", "原工作区在最后一刻被修改或无法删除，因此被保留下来，新名称下是它的副本。";
    failed(reason: &str): "Nothing was changed. {reason}", "没有做任何更改。{reason}";
}

#[component]
pub fn Dialogs() -> Html {
    let spaces = use_spaces();
    let asked = spaces.asked().filter(|ask| !matches!(ask, Ask::Import | Ask::Export | Ask::Link(_)));
    let leaving = spaces.is_leaving().then_some(Ask::Leave);
    let question = |ask: Option<Ask>| ask.map_or_else(Html::default, |ask| later(|| html! { <Question {ask} /> }));
    html! { <>{question(asked)}{question(leaving)}</> }
}

#[derive(PartialEq, Properties)]
struct Props {
    ask: Ask,
}

/// What a question's dialog says.
struct Wording {
    title: String,
    body: String,
    verb: &'static str,
    /// What its field starts with, if it asks for a name.
    name: Option<String>,
}

fn wording(text: Text, ask: &Ask, current: &str) -> Wording {
    let (title, body, verb, name) = match ask {
        Ask::Create => (text.create_title().into(), text.create_body(), text.create(), Some(String::new())),
        Ask::Rename => (text.rename_title(current), text.rename_body(), text.rename(), Some(current.into())),
        Ask::Duplicate => {
            let name = name::numbered(&text.copy_of(current), 1);
            (text.duplicate_title(current), text.duplicate_body(), text.duplicate(), Some(name))
        }
        Ask::Recover => {
            let name = name::numbered(&text.recovered(current), 1);
            (text.recover_title(current), text.recover_body(), text.recover(), Some(name))
        }
        Ask::Keep | Ask::KeepAs => {
            let name = (*ask == Ask::KeepAs).then(|| name::numbered(current, 1));
            (text.keep_title(current), text.keep_body(), text.keep(), name)
        }
        Ask::Delete { name, .. } => (text.delete_title(&name::shown(name)), text.delete_body(), text.delete(), None),
        Ask::Reset => (text.reset_title().into(), text.reset_body(), text.reset(), None),
        Ask::Leave => (text.leave_title(current), text.leave_body(), text.leave(), None),
        Ask::Failed(_) | Ask::Import | Ask::Export | Ask::Link(_) => (text.failed_title().into(), "", "", None),
    };
    let body = match ask {
        Ask::Delete { size: Some(size), .. } => {
            [&text.delete_size(&readable::size(*size)), body].join(text.0.pick(" ", ""))
        }
        Ask::Failed(detail) => explain(&Cause::Unavailable { detail: detail.clone() }.into(), text.0),
        _ => body.into(),
    };
    Wording { title, body, verb, name }
}

async fn carry_out(spaces: &Spaces, ask: &Ask, name: Option<&str>, task: &Task) -> Result<(), Trouble> {
    match ask {
        Ask::Create => spaces.create(name.unwrap_or_default(), task).await?,
        Ask::Rename => spaces.rename(name.unwrap_or_default(), task).await?,
        Ask::Duplicate | Ask::Recover | Ask::Keep | Ask::KeepAs => {
            let copy = spaces.save_copy(name, task).await?;
            spaces.enter(copy, spaces.carried());
        }
        Ask::Leave => {
            let copy = spaces.save_copy(None, task).await?;
            copy.workspace.close();
            spaces.decide_leaving(true);
            spaces.tell(copy.title().map(Note::Kept));
        }
        Ask::Delete { name, .. } => spaces.delete(name).await?,
        Ask::Reset => spaces.reset_settings().await?,
        Ask::Failed(_) | Ask::Import | Ask::Export | Ask::Link(_) => {}
    }
    Ok(())
}

/// A copy passes through a file, but not one that the visitor knows of.
fn without_file(step: Step) -> Step {
    if let Step::Reading(progress) = step { Step::Loading(progress) } else { step }
}

#[derive(Default)]
struct Form {
    name: Option<String>,
    problem: Option<String>,
    /// What is under way, and how far it has got.
    task: Option<Task>,
    step: Option<Step>,
}

#[component]
fn Question(Props { ask }: &Props) -> Html {
    let (text, spaces, update) = (Text(use_language()), use_spaces(), use_force_update());
    let wording = use_memo((), |()| wording(text, ask, &spaces.current().title().unwrap_or_default()));
    let form = use_mut_ref(|| Form { name: wording.name.clone(), ..Form::default() });
    let edited = form.clone();
    let edit = Callback::from(move |change: Box<dyn FnOnce(&mut Form)>| {
        change(&mut edited.borrow_mut());
        update.force_update();
    });

    let (closer, own) = (spaces.clone(), ask.clone());
    let dismiss = Callback::from(move |()| match own {
        Ask::Leave => closer.decide_leaving(false),
        _ if closer.asked().as_ref() == Some(&own) => closer.ask(None),
        _ => {}
    });
    let (closed, dismissed, redraw) = (form.clone(), dismiss.clone(), edit.clone());
    // A copy that has begun closes the dialog itself, once it has stopped. Anything else may wait long, for a busy engine
    // or another tab.
    let copies = !matches!(ask, Ask::Delete { .. } | Ask::Reset);
    let onclose = Callback::from(move |()| {
        let task = closed.borrow().task.clone().filter(|_| copies);
        task.iter().for_each(Task::cancel);
        if task.is_none() || closed.borrow().step.is_none() {
            dismissed.emit(());
        }
        redraw.emit(Box::new(|_| {}));
    });
    let context = (spaces.clone(), ask.clone(), form.clone(), edit.clone(), dismiss);
    let submit = Callback::from(move |()| {
        let (spaces, ask, form, edit, dismiss) = context.clone();
        if form.borrow().task.is_some() {
            return;
        }
        let name = form.borrow().name.as_ref().map(|typed| name::parse(&composed(typed), text.0)).transpose();
        let name = match name {
            Ok(name) => name,
            Err(problem) => return edit.emit(Box::new(|form| form.problem = Some(problem))),
        };
        let task = Task::new(edit.reform(|step| Box::new(move |form| form.step = Some(step))));
        let running = task.clone();
        edit.emit(Box::new(|form| (form.task, form.problem, form.step) = (Some(running), None, None)));
        spawn_local(async move {
            let outcome = carry_out(&spaces, &ask, name.as_deref(), &task).await;
            // The task holds the form, which would otherwise never be freed.
            form.borrow_mut().task = None;
            let problem = match outcome {
                _ if task.is_cancelled() && form.borrow().step.is_none() => return,
                Ok(()) | Err(Trouble::Cancelled) => return dismiss.emit(()),
                Err(Trouble::Taken(name)) => text.taken(&name),
                Err(Trouble::Busy) => text.busy().into(),
                Err(Trouble::Both) => text.both().into(),
                Err(Trouble::Failed(failure)) => text.failed(&explain(&failure, text.0)),
            };
            edit.emit(Box::new(|form| form.problem = Some(problem)));
        });
    });
    let at_once = (*ask == Ask::Keep).then(|| submit.clone());
    use_effect_with((), move |()| at_once.iter().for_each(|submit| submit.emit(())));

    let form = form.borrow();
    let oninput = edit.reform(|typed| Box::new(|form| (form.name, form.problem) = (Some(typed), None)));
    let body = html! {
        <>
            {tag("p", if form.name.is_some() { "gk-hint" } else { "" }, &wording.body)}
            if let Some(name) = &form.name {
                {text_field(text.name(), name, form.problem.as_deref(), oninput, submit.clone())}
            } else if let Some(message) = &form.problem {
                {problem(message)}
            }
            if form.task.is_some() {
                {under_way(form.step.map(without_file), text.0)}
            }
        </>
    };
    let (idle, is_leave, leaver) = (form.task.is_none(), *ask == Ask::Leave, spaces.clone());
    let look = if matches!(ask, Ask::Delete { .. }) { Look::Danger } else { Look::Primary };
    let actions = html! {
        if !wording.verb.is_empty() {
            {cancel_button(text.0, &onclose)}
            if idle && is_leave {
                {button(Look::Plain, None, text.discard(), (move |_| leaver.decide_leaving(true)).into())}
            }
            if !is_leave || spaces.can_save() {
                <fieldset disabled={!idle}>{button(look, None, wording.verb, submit.reform(|_| ()))}</fieldset>
            }
        }
    };
    dialog(&wording.title, onclose, body, actions)
}
