//! Data to experiment on: named sets, and generated ones of any size. Loading leaves every existing key as it is.

mod dialog;
mod generator;
mod named;
#[cfg(test)]
mod tests;

use crate::console::{Job, Outcome, Runner, command, use_runner};
use crate::controls::{Icon, icon_button, tag};
use crate::history::as_one_step;
use crate::i18n::Language;
use crate::readable::{counted, number};
use crate::rest::later;
use crate::workspace::use_workspace;
use dialog::Picker;
use glasskey_protocol::history::Change;
use glasskey_protocol::message::Event;
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::View;
use named::DataSet;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    title: "Data sets", "数据集";
    loading: "Loading…", "正在载入……";
    loaded(keys: &str): "Loaded {keys}. Try:", "已载入 {keys} 个键。试试：";
    kept(count: &str, names: &str): "Left alone, because they exist already ({count}): {names}", "已存在而未作改动的键（{count} 个）：{names}";
    unfinished: "Loading did not finish. The console says why.", "载入没有完成，原因见控制台。";
    close: "Close the suggestions", "关闭建议";
}

/// How many of the keys that were left alone are named.
const MOST_NAMED: usize = 5;

enum Progress {
    Loading,
    /// With the keys that were there before.
    Loaded(Vec<String>),
    Unfinished,
}

#[derive(Clone)]
pub struct DataSets {
    runner: Runner,
    is_open: UseStateHandle<bool>,
    /// The last set to be chosen: its place in the dialog, itself and its database.
    chosen: UseStateHandle<Option<(usize, Rc<DataSet>, u32)>>,
    progress: UseStateHandle<Progress>,
}

#[hook]
pub fn use_datasets() -> DataSets {
    let (is_open, chosen, progress) = (use_state_eq(|| false), use_state(|| None), use_state(|| Progress::Loading));
    let (workspace, closer) = (use_workspace(), chosen.setter());
    // What it says and suggests holds only until the set is undone.
    use_effect_with(matches!(*progress, Progress::Loaded(_)), move |&is_loaded| {
        let listener = is_loaded.then(|| {
            workspace.listen(move |event| {
                if let Event::View { view: View::History(history), .. } = event
                    && history.redo.as_ref().is_some_and(|step| step.change == Change::DataSet)
                {
                    closer.set(None);
                }
            })
        });
        move || drop(listener)
    });
    DataSets { runner: use_runner(), is_open, chosen, progress }
}

/// Tells of a load whose jobs are dropped before the last, as when the console is stopped.
struct Ending(UseStateSetter<Progress>, std::cell::Cell<Option<Vec<String>>>);

impl Drop for Ending {
    fn drop(&mut self) {
        if self.1.take().is_some() {
            self.0.set(Progress::Unfinished);
        }
    }
}

impl DataSets {
    pub fn opener(&self) -> Callback<MouseEvent> {
        let is_open = self.is_open.setter();
        Callback::from(move |_| is_open.set(true))
    }

    /// `onrun` is told when commands are about to run, so that the consoles can come forward.
    pub fn dialog(&self, onrun: Callback<()>) -> Html {
        let (closer, loader) = (self.is_open.setter(), self.clone());
        let onload = move |(which, set)| loader.load(which, Rc::new(set));
        self.is_open
            .then(|| later(|| html! { <Picker {onload} {onrun} onclose={move |()| closer.set(false)} /> }))
            .unwrap_or_default()
    }

    /// One look finds the keys to tell of. Each of the others is checked again just before it is made.
    fn load(&self, which: usize, set: Rc<DataSet>) {
        let (desk, progress) = (self.runner.0.clone(), self.progress.setter());
        let active = desk.state().active;
        let db = desk.state().consoles.iter().find(|it| it.number == active).map_or(0, |it| it.session.status.db);
        self.chosen.set(Some((which, set.clone(), db)));
        progress.set(Progress::Loading);
        let probes = set.keys.iter().map(|(key, _)| command(&[&"EXISTS", key])).collect();
        let then = move |outcome: Outcome| {
            let replies = match outcome {
                Ok(replies) => replies,
                Err(refusal) => {
                    let why = refusal.message(desk.state().language);
                    Runner(desk.clone()).say(why);
                    return progress.set(Progress::Unfinished);
                }
            };
            let (mut jobs, mut kept) = (vec![Job::Select(db)], Vec::new());
            for ((key, lines), reply) in set.keys.iter().zip(replies) {
                if reply == Value::Integer(0) { jobs.push(Job::Create(lines.clone())) } else { kept.push(key.clone()) }
            }
            let ending = Ending(progress.clone(), Some(kept).into());
            jobs.push(Job::Then(
                (move |()| ending.0.set(Progress::Loaded(ending.1.take().unwrap_or_default()))).into(),
            ));
            as_one_step(&desk, jobs);
        };
        self.runner.ask_unseen(db, probes, then.into());
    }

    /// What became of the last set, and commands to try on it.
    pub fn suggestions(&self, language: Language) -> Html {
        let Some((which, set, db)) = &*self.chosen else { return Html::default() };
        let (text, closer, db) = (Text(language), self.chosen.setter(), *db);
        let (news, suggestions) = match &*self.progress {
            Progress::Loading => (text.loading().into(), &[][..]),
            Progress::Unfinished => (text.unfinished().into(), &[][..]),
            Progress::Loaded(kept) => {
                let made = (set.keys.len() - kept.len()) as u64;
                let mut news = text.loaded(&language.pick(counted(language, made, "key"), number(made)));
                if !kept.is_empty() {
                    let names = kept[..kept.len().min(MOST_NAMED)].join(", ")
                        + if kept.len() > MOST_NAMED { ", …" } else { "" };
                    news = format!("{}\n{news}", text.kept(&number(kept.len() as u64), &names));
                }
                (news, &set.suggestions[..])
            }
        };
        let lines = suggestions.iter().map(|suggestion| {
            let (desk, line) = (self.runner.0.clone(), suggestion.line.clone());
            html! {
                <button type="button" class="gk-set-try" onclick={move |_| desk.run(vec![Job::Select(db), Job::Line(line.clone())])}>
                    {Icon::PLAY.html()}
                    {tag("span", "", language.pick(&suggestion.english, &suggestion.chinese))}
                    {tag("code", "", &suggestion.line)}
                </button>
            }
        });
        let name = (dialog::SETS[*which].title)(dialog::Text(language));
        html! {
            <section class="gk-tour gk-set-guide" aria-label={name}>
                <div class="gk-bar">
                    {tag("span", "gk-spacer", name)}
                    {icon_button(Icon::CLOSE, text.close(), (move |_| closer.set(None)).into())}
                </div>
                <div class="gk-tour-step"><p role="status">{news}</p>{for lines}</div>
            </section>
        }
    }
}
