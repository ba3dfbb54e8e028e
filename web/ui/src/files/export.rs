//! The export dialog: choose a format, watch, and learn how to load the file into Redis.

use super::stage;
use crate::controls::{Choice, Look, button, cancel_button, choice, dialog, problem, tag};
use crate::download::download;
use crate::i18n::use_language;
use crate::readable;
use crate::spaces::use_spaces;
use crate::transfer::outcome::{self, explain, format_name};
use crate::transfer::{Step, Task};
use glasskey_protocol::transfer::{ExportOptions, Failure, Format, Report};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

strings! {
    title: "Export", "导出";
    format: "Format", "格式";
    rdb: "Redis's own snapshot: the smallest, and the quickest to load.", "Redis 自己的快照：体积最小，载入最快。";
    aof: "The commands that rebuild the data, in Redis's protocol. A running server can take it.", "用 Redis 协议写成的、能重建数据的命令。可以载入正在运行的服务器。";
    script: "The same commands as you would type them, to read, edit and share.", "同样的命令，但写成手动输入的样子，便于阅读、修改和分享。";
    load: "To load it into Redis:", "载入 Redis 的方法：";
    load_since(version: &str): "To load it into Redis {version} or later:", "载入 Redis {version} 或更高版本的方法：";
    scope: "The file has the keys of every database, their TTLs and the functions, but no settings or users.", "文件包含所有数据库的键及其 TTL，以及函数，但不含设置和用户。";
    saved(name: &str, size: &str): "Downloaded {name} ({size}).", "已下载 {name}（{size}）。";
    done: "Done", "完成";
}

enum Phase {
    Choosing(Option<Failure>),
    Running(Option<Step>),
    /// With the file's size.
    Done(Report, u32),
}

/// One that needs no quoting in a shell or on any file system.
fn file_name(workspace: &str, format: Format) -> String {
    let words: Vec<_> =
        workspace.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let extension = match format {
        Format::Rdb => ".rdb",
        Format::Aof => ".aof",
        _ => ".redis",
    };
    (if words.is_empty() { "dump".into() } else { words.join("-") }) + extension
}

/// The first release that reads this version of RDB.
fn first_redis(version: u32) -> &'static str {
    match version {
        ..=10 => "7.0",
        11 => "7.2",
        12 => "7.4",
        13 => "8.6",
        _ => "8.8",
    }
}

fn loading_command(format: Format, file: &str) -> String {
    let start = match format {
        Format::Rdb => "redis-server --dbfilename ",
        Format::Aof => "redis-cli --pipe < ",
        _ => "redis-cli < ",
    };
    [start, file].concat()
}

#[component]
pub fn Export() -> Html {
    let (language, spaces) = (use_language(), use_spaces());
    let (text, space) = (Text(language), spaces.current());
    let (format, phase) = (use_state(Format::default), use_state(|| Phase::Choosing(None)));
    let stepped = phase.setter();
    let task = use_memo((), |()| Task::new(Callback::from(move |step| stepped.set(Phase::Running(Some(step))))));
    let ending = task.clone();
    use_effect_with((), move |()| move || ending.cancel());

    let name = file_name(space.workspace.name().or(space.label.as_deref()).unwrap_or_default(), *format);
    let how = match &*phase {
        Phase::Done(Report { version: Some(version), .. }, _) => text.load_since(first_redis(*version)),
        _ => text.load().into(),
    };
    let loading = html! {
        <div class="gk-labelled">
            {tag("span", "gk-hint", &how)}{tag("code", "gk-shell", &loading_command(*format, &name))}
        </div>
    };
    let onclose = Callback::from(move |()| spaces.ask(None));
    let cancel = cancel_button(language, &onclose);
    let (key, body, actions) = match &*phase {
        Phase::Choosing(failure) => {
            let (options, phase) = (ExportOptions { format: *format, public: false }, phase.setter());
            let start = Callback::from(move |_| {
                let (task, workspace, name, phase) =
                    (task.clone(), space.workspace.clone(), name.clone(), phase.clone());
                phase.set(Phase::Running(None));
                spawn_local(async move {
                    match task.export(&workspace, options).await {
                        _ if task.is_cancelled() => {}
                        Ok((file, report)) => {
                            download(&name, &file);
                            phase.set(Phase::Done(report, file.size() as u32));
                        }
                        Err(failure) => phase.set(Phase::Choosing(Some(failure))),
                    }
                });
            });
            let formats = [(Format::Rdb, text.rdb()), (Format::Aof, text.aof()), (Format::Script, text.script())];
            let formats = formats.map(|(this, detail)| {
                let chosen = format.setter();
                let onchange = Callback::from(move |_| chosen.set(this));
                choice(Choice::One("gk-export"), format_name(this, language), detail, *format == this, onchange)
            });
            let body = html! {
                <>
                    <div class="gk-choices" role="radiogroup" aria-label={text.format()}>
                        {formats.into_iter().collect::<Html>()}
                    </div>
                    {loading}
                    {tag("p", "gk-hint", text.scope())}
                    {failure.as_ref().map(|failure| problem(&explain(failure, language)))}
                </>
            };
            ("choosing", body, html! { <>{cancel}{button(Look::Primary, None, text.title(), start)}</> })
        }
        Phase::Running(step) => ("running", outcome::under_way(*step, language), cancel),
        Phase::Done(report, size) => {
            let report = outcome::report(&text.saved(&name, &readable::size(*size)), report, language);
            ("done", html! { <>{report}{loading}</> }, button(Look::Primary, None, text.done(), onclose.reform(|_| ())))
        }
    };
    stage(key, dialog(text.title(), onclose, body, actions))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_name_is_safe_in_a_shell() {
        let names = ["lesson 1", "--x; rm $HOME/..", "第一课", "!"].map(|name| file_name(name, Format::Rdb));
        assert_eq!(names, ["lesson-1.rdb", "x-rm-HOME.rdb", "第一课.rdb", "dump.rdb"]);
    }
}
