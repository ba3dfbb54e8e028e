//! The import dialog: choose files and where they go, watch, and read the report.

use super::{picking, stage};
use crate::controls::{Choice, Look, Wanted, button, cancel_button, choice, dialog, file_button, problem, tag};
use crate::countdown::local_time;
use crate::i18n::{Language, use_language};
use crate::keys::memory;
use crate::rest::later;
use crate::selection::Selection;
use crate::spaces::{Ask, LinkSource, Opening, Space, Spaces, name, use_spaces};
use crate::transfer::outcome::{self, explain};
use crate::transfer::{Step, Task};
use crate::workspace::{Health, Workspace};
use crate::{readable, share};
use glasskey_protocol::message::Storage;
use glasskey_protocol::transfer::{Cause, Failure, Format, ImportOptions, Report};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, File};
use yew::prelude::*;

/// How many of the chosen files are named.
const LISTED: usize = 6;

strings! {
    title: "Import", "导入";
    accepted: "Drop an RDB file, an AOF or a command script anywhere on the page. For a multi-part AOF, take its whole folder.", "将 RDB 文件、AOF 或命令脚本拖放到页面任意位置。多文件 AOF 请选择整个文件夹。";
    private: "The files stay in this browser.", "文件只留在此浏览器中。";
    choose_files: "Choose files", "选择文件";
    choose_folder: "Choose a folder", "选择文件夹";
    chosen: "Chosen files", "已选文件";
    target: "Where the data goes", "数据的去向";
    fresh: "A new workspace", "新建工作区";
    fresh_detail: "Named after the file. Nothing you have is touched.", "以文件命名，不影响现有数据。";
    add: "Add to this workspace", "添加到此工作区";
    add_detail: "Where both have a key of the same name, the file's wins.", "遇到同名的键时，以文件中的为准。";
    replace: "Replace this workspace's data", "替换此工作区的数据";
    replace_detail: "Its keys and functions are deleted, in every database.", "其所有数据库中的键以及函数都会被删除。";
    replace_action: "Replace and import", "替换并导入";
    drop: "Drop to import", "松开即可导入";
    made(name: &str): "Imported into the new workspace “{name}”.", "已导入到新工作区“{name}”。";
    imported: "Imported into this workspace.", "已导入到此工作区。";
    done: "Done", "完成";
    back: "Back", "返回";
    unchanged: "Nothing was imported, and nothing has changed.", "没有导入任何内容，现有数据未受影响。";
    unsure: "The file was imported either whole or not at all. Look at the keys to see which.", "文件要么已完整导入，要么完全没有导入。请查看键来确认。";
    cut: "Import all but the unfinished end", "略去未完成的结尾，导入其余内容";
    as_saved: "Show it as it was then", "查看保存时的样子";
    as_saved_detail(time: &str): "The file was saved at {time}. To see the keys that have expired since, import it again with the clock paused there.", "该文件保存于 {time}。要查看此后过期的键，可以把时钟暂停在那一刻，重新导入。";
    as_logged_detail(time: &str): "The last time that the file records is {time}. To see the keys that have expired since, import it again with the clock paused there.", "该文件记录的最后时间是 {time}。要查看此后过期的键，可以把时钟暂停在那一刻，重新导入。";
    skip: "Skip them and import the rest", "跳过这些键，导入其余内容";
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Target {
    #[default]
    New,
    Add,
    Replace,
}

#[derive(Default)]
enum Phase {
    #[default]
    Choosing,
    Running(Task, Option<Step>),
    Failed(Failure),
    /// With the name of the workspace, if it is new.
    Done(Report, Option<String>),
}

struct Importer {
    spaces: Spaces,
    render: UseForceUpdateHandle,
    files: RefCell<Vec<File>>,
    target: Cell<Target>,
    /// What the user has agreed to for these files.
    leave: Cell<ImportOptions>,
    /// Where they were last sent.
    destination: RefCell<Option<Workspace>>,
    phase: RefCell<Phase>,
    hovering: Cell<bool>,
}

impl Importer {
    fn enter(&self, phase: Phase) {
        self.phase.replace(phase);
        self.render.force_update();
    }

    fn is_running(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Running(..))
    }

    fn pick(&self, files: Vec<File>) {
        if !self.is_running() && self.spaces.asked().is_none_or(|ask| ask == Ask::Import) {
            if let [file] = &files[..]
                && file.name().ends_with(share::EXTENSION)
            {
                return self.spaces.ask(Some(Ask::Link(LinkSource::File(file.clone().into()))));
            }
            let names: Vec<_> = files.iter().map(File::name).collect();
            self.files.replace(picking::relevant(&names).into_iter().map(|index| files[index].clone()).collect());
            self.enter(Phase::Choosing);
            self.spaces.ask(Some(Ask::Import));
        }
    }

    /// An import that is too far on to be cancelled opens the dialog again when it ends.
    fn close(&self) {
        self.spaces.ask(None);
        if let Phase::Running(task, _) = &*self.phase.borrow() {
            return task.cancel();
        }
        self.reset();
    }

    fn reset(&self) {
        self.files.take();
        self.target.take();
        self.destination.take();
        self.enter(Phase::Choosing);
    }

    fn start(self: &Rc<Self>, leave: ImportOptions) {
        self.leave.set(leave);
        let Some(first) = self.files.borrow().first().map(File::name).filter(|_| !self.is_running()) else { return };
        let (watcher, this) = (self.clone(), self.clone());
        let task = Task::new(Callback::from(move |step| {
            if let Phase::Running(_, shown) = &mut *watcher.phase.borrow_mut() {
                *shown = Some(step);
            }
            watcher.render.force_update();
        }));
        self.enter(Phase::Running(task.clone(), None));
        let run = Callback::from(move |space: Result<Space, String>| match space {
            Ok(space) => spawn_local(this.clone().run(task.clone(), space)),
            Err(detail) => this.end(Err(Cause::Unavailable { detail }.into()), None),
        });
        match self.target.get() {
            Target::New if self.spaces.can_save() => self.spaces.open_saved(picking::stem(&first), run),
            Target::New => run.emit(Ok(self.spaces.open_temporary(&name::numbered(picking::stem(&first), 1)))),
            Target::Add | Target::Replace => run.emit(Ok(self.spaces.current())),
        }
    }

    async fn run(self: Rc<Self>, task: Task, space: Space) {
        let (files, target) = (self.files.borrow().clone(), self.target.get());
        let options = ImportOptions { replace: target != Target::Add, ..self.leave.get() };
        self.destination.replace(Some(space.workspace.clone()));
        let outcome = task.import(&space.workspace, &files, options).await;
        if target != Target::New {
            return self.end(outcome, None);
        }
        let outcome = if task.is_cancelled() { Err(Cause::Cancelled.into()) } else { outcome };
        let name = space.workspace.name().or(space.label.as_deref()).map(String::from);
        let opening = Opening::in_database(outcome.as_ref().ok().and_then(|report| report.first_db));
        let opening = match outcome {
            // A server's own file is most often opened to see what fills it.
            Ok(Report { format: Format::Rdb | Format::Aof, .. }) => {
                Opening { selection: Selection { picks: 1, ..Selection::passing(&memory::TAB) }, ..opening }
            }
            Ok(_) => Opening { shows_keys: true, ..opening },
            Err(_) => {
                self.spaces.discard(&space);
                return self.end(outcome, None);
            }
        };
        let outcome = match self.spaces.show(space, opening).await {
            Ok(()) => outcome,
            Err(detail) => Err(Cause::Unavailable { detail }.into()),
        };
        self.end(outcome, name);
    }

    fn end(&self, outcome: Result<Report, Failure>, name: Option<String>) {
        let was_closed = matches!(&*self.phase.borrow(), Phase::Running(task, _) if task.is_cancelled());
        match outcome {
            Ok(report) => self.enter(Phase::Done(report, name)),
            // Another tab's rename cancels an import too, and that is news.
            Err(Failure { cause: Cause::Cancelled, .. }) if was_closed => return self.reset(),
            Err(failure) => self.enter(Phase::Failed(failure)),
        }
        self.spaces.ask(Some(Ask::Import));
    }

    fn on<T: 'static>(self: &Rc<Self>, act: fn(&Rc<Self>, T)) -> Callback<T> {
        let this = self.clone();
        Callback::from(move |input| act(&this, input))
    }

    fn dialog(self: &Rc<Self>, language: Language) -> Html {
        let (text, onclose) = (Text(language), self.on(|this, ()| this.close()));
        let cancel = cancel_button(language, &onclose);
        let (key, body, actions) = match &*self.phase.borrow() {
            Phase::Choosing => {
                let (look, label) = match self.target.get() {
                    Target::Replace => (Look::Danger, text.replace_action()),
                    _ => (Look::Primary, text.title()),
                };
                let start = button(look, None, label, self.on(|this, _| this.start(ImportOptions::default())));
                let start = (!self.files.borrow().is_empty()).then_some(start);
                ("choosing", self.form(language), html! { <>{cancel}{start}</> })
            }
            Phase::Running(_, step) => {
                let is_bound = *step == Some(Step::Saving) && self.target.get() != Target::New;
                ("running", outcome::under_way(*step, language), if is_bound { Html::default() } else { cancel })
            }
            Phase::Failed(failure) => {
                let is_unsure = failure.cause == Cause::Interrupted && self.target.get() != Target::New;
                let modules = if let Cause::Modules(keys) = &failure.cause { Some(keys) } else { None };
                let body = [
                    problem(&explain(failure, language)),
                    modules.map(|keys| outcome::module_keys(keys, language)).unwrap_or_default(),
                    tag("p", "gk-hint", if is_unsure { text.unsure() } else { text.unchanged() }),
                ];
                let back = button(Look::Plain, None, text.back(), self.on(|this, _| this.enter(Phase::Choosing)));
                let leave = self.leave.get();
                let offer = match failure.cause {
                    Cause::Modules(_) => Some((text.skip(), ImportOptions { skip_modules: true, ..leave })),
                    Cause::TruncatedTail { .. } => Some((text.cut(), ImportOptions { allow_truncated: true, ..leave })),
                    _ => None,
                };
                let skip = offer.map(|(label, leave)| {
                    let this = self.clone();
                    button(Look::Primary, None, label, Callback::from(move |_| this.start(leave)))
                });
                ("failed", body.into_iter().collect(), html! { <>{back}{skip}</> })
            }
            Phase::Done(report, name) => {
                let headline = name.as_ref().map_or(text.imported().into(), |name| text.made(name));
                let done = button(Look::Primary, None, text.done(), onclose.reform(|_| ()));
                let (detail, again) = self.offer_of_expired(report, text).unzip();
                (
                    "done",
                    html! { <>{outcome::report(&headline, report, language)}{detail}</> },
                    html! { <>{again}{done}</> },
                )
            }
        };
        stage(key, dialog(text.title(), onclose, body, actions))
    }

    /// A sentence and a button. Pausing the clock in the past would disturb keys that are not the file's.
    fn offer_of_expired(self: &Rc<Self>, report: &Report, text: Text) -> Option<(Html, Html)> {
        let is_wanted = report.expired + report.expired_fields > 0;
        // A new workspace is not on show at once, nor at all if the visitor stays with unsaved changes.
        let is_shown = self.destination.borrow().as_ref() == Some(&self.spaces.current().workspace);
        let is_possible = is_shown && self.target.get() != Target::Add && self.leave.get().paused_at.is_none();
        let (second, this) = (report.saved_at.filter(|_| is_wanted && is_possible)?, self.clone());
        let again = Callback::from(move |_| {
            this.target.set(Target::Replace);
            this.start(ImportOptions { paused_at: Some(second), ..this.leave.get() });
        });
        let time = local_time(u64::from(second) * 1000);
        let detail =
            if report.format == Format::Rdb { text.as_saved_detail(&time) } else { text.as_logged_detail(&time) };
        Some((tag("p", "gk-hint", &detail), button(Look::Plain, None, text.as_saved(), again)))
    }

    fn form(self: &Rc<Self>, language: Language) -> Html {
        let (text, files) = (Text(language), self.files.borrow());
        let pickers = [(text.choose_files(), Wanted::Files), (text.choose_folder(), Wanted::Folder)]
            .map(|(label, wanted)| file_button(label, wanted, self.on(|this, files| this.pick(files))));
        let rows = files.iter().take(LISTED).map(|file| {
            html! { <li>{tag("span", "", &file.name())}{tag("small", "", &readable::size(file.size() as u32))}</li> }
        });
        let unlisted = files.len().saturating_sub(LISTED) as u64;
        let more =
            (unlisted > 0).then(|| tag("li", "gk-hint", &outcome::Text(language).more(&readable::number(unlisted))));
        let targets = [
            (Target::New, text.fresh(), text.fresh_detail()),
            (Target::Add, text.add(), text.add_detail()),
            (Target::Replace, text.replace(), text.replace_detail()),
        ];
        let is_read_only = matches!(
            self.spaces.current().workspace.health(),
            Health::Crashed(_)
                | Health::Open(Storage::Damaged { .. } | Storage::Unreadable { .. } | Storage::Newer { .. })
        );
        let offered = |target| !is_read_only || [Target::New, self.target.get()].contains(&target);
        let targets = targets.into_iter().filter(|&(target, ..)| offered(target)).map(|(target, label, detail)| {
            let this = self.clone();
            let onchange = Callback::from(move |_| {
                this.target.set(target);
                this.render.force_update();
            });
            choice(Choice::One("gk-import"), label, detail, self.target.get() == target, onchange)
        });
        html! {
            <>
                <div class="gk-pick" data-hovering={self.hovering.get().then_some("")}>
                    if files.is_empty() {
                        {tag("p", "", text.accepted())}
                    } else {
                        <ul aria-label={text.chosen()}>{rows.collect::<Html>()}{more}</ul>
                    }
                    <div>{for pickers}</div>
                    {tag("p", "gk-hint", text.private())}
                </div>
                <div class="gk-choices" role="radiogroup" aria-label={text.target()}>
                    {targets.collect::<Html>()}
                </div>
            </>
        }
    }
}

#[component]
pub fn Import() -> Html {
    let (language, spaces, render) = (use_language(), use_spaces(), use_force_update());
    let importer = use_memo((), |()| Importer {
        spaces: spaces.clone(),
        render,
        files: RefCell::default(),
        target: Cell::default(),
        leave: Cell::default(),
        destination: RefCell::default(),
        phase: RefCell::default(),
        hovering: Cell::new(false),
    });
    let hearer = importer.clone();
    use_effect_with((), move |()| {
        let onhover = hearer.on(|this, hovering| {
            if this.hovering.replace(hovering) != hovering {
                this.render.force_update();
            }
        });
        let root = hearer.spaces.root().cast::<Element>();
        let listeners = root.map(|root| picking::hear_drops(&root, onhover, hearer.on(|this, files| this.pick(files))));
        move || drop(listeners)
    });
    // Another dialog may take this one's place, and a report must not wait for the next import.
    let superseded = importer.clone();
    use_effect_with(spaces.asked().is_some_and(|ask| ask != Ask::Import), move |&is_other| {
        if is_other && !superseded.is_running() {
            superseded.reset();
        }
    });
    let hidden = !importer.hovering.get() || spaces.asked().is_some();
    html! {
        <>
            <div class="gk-veil" {hidden}>{tag("p", "", Text(language).drop())}</div>
            if spaces.asked() == Some(Ask::Import) {
                {later(move || importer.dialog(language))}
            }
        </>
    }
}
