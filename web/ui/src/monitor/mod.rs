//! Every client's commands as they run, and the slow log. Unlike MONITOR it is a view, and no client.

mod feed;
mod poll;
mod rows;
mod slow_log;

use crate::console::use_runner;
use crate::controls::{Icon, Look, button, tag, toggle};
use crate::i18n::use_language;
use crate::readable::number;
use crate::rest::later;
use crate::selection::Tab;
use crate::workspace::use_shown;
use feed::Line;
use rows::Row;
use std::collections::VecDeque;
use web_sys::HtmlInputElement;
use yew::prelude::*;

strings! {
    monitor: "Monitor", "监视";
    live: "Live", "实时";
    slow_log(count: u32): "Slow log ({count})", "慢日志（{count}）";
    figures(rate: &str, total: &str): "{rate} per second · {total} in all", "每秒 {rate} 条 · 共 {total} 条";
    filter: "Filter by text or client", "按内容或客户端筛选";
    pause: "Pause", "暂停";
    resume: "Resume", "继续";
    clear: "Clear", "清空";
    latest: "Latest calls", "最近的调用";
    earlier: "Pause and show earlier", "暂停并显示更早的记录";
    empty:
        "Run a command. While this view is open, whatever any console, tab or program sends appears here, newest first.",
        "运行一条命令试试。此视图打开期间，任何控制台、标签页或程序发来的命令都会出现在这里，最新的在最上面。";
    no_match: "No listed command matches.", "已列出的命令中没有匹配项。";
}

pub const TAB: Tab =
    Tab { name: "monitor", label: |language| Text(language).monitor(), content: |_| later(|| html! { <Monitor /> }) };

/// As many lines as can all be new in each view without holding up the page.
const PAGE: usize = 60;

#[derive(Default)]
struct Controls {
    slow: bool,
    filter: String,
    /// The lines as they were at the pause.
    paused: Option<VecDeque<Line>>,
    earlier: usize,
}

#[component]
fn Monitor() -> Html {
    let text = Text(use_language());
    let runner = use_runner();
    let is_shown = use_shown();
    let update = use_force_update();
    let shared = use_mut_ref(Controls::default);
    let controls = shared.borrow();
    let shared_feed = poll::use_feed(controls.slow);
    let feed = shared_feed.borrow();
    let choice = slow_log::use_choice(feed.view.as_ref().map(|view| view.threshold));
    let Some(view) = feed.view.as_ref().filter(|_| is_shown) else { return Html::default() };

    let action = |change: fn(&mut Controls, &mut feed::Feed)| {
        let (controls, feed, update) = (shared.clone(), shared_feed.clone(), update.clone());
        Callback::from(move |_| {
            change(&mut controls.borrow_mut(), &mut feed.borrow_mut());
            update.force_update();
        })
    };

    let body = if controls.slow {
        slow_log::slow_log(text.0, view, &runner, &choice)
    } else {
        let (filtered, update) = (shared.clone(), update.clone());
        let oninput = move |event: InputEvent| {
            filtered.borrow_mut().filter = event.target_unchecked_into::<HtmlInputElement>().value();
            update.force_update();
        };
        let (icon, label) = match controls.paused {
            Some(_) => (Icon::PLAY, text.resume()),
            None => (Icon::PAUSE, text.pause()),
        };
        let pause = action(|controls, feed| {
            (controls.paused, controls.earlier) = (controls.paused.is_none().then(|| feed.lines.clone()), 0);
        });
        let clear = action(|controls, feed| {
            controls.paused.iter_mut().for_each(VecDeque::clear);
            feed.clear();
        });
        let unfold = action(|controls, feed| {
            controls.paused.get_or_insert_with(|| feed.lines.clone());
            controls.earlier += PAGE;
        });

        let lines = controls.paused.as_ref().unwrap_or(&feed.lines);
        let filter = controls.filter.trim().to_ascii_lowercase();
        let has = |text: &str| text.to_ascii_lowercase().contains(&filter);
        let mut passing = lines
            .iter()
            .filter(|line| filter.is_empty() || has(&line.ran.line) || has(&rows::sender(text.0, &line.ran)))
            .peekable();
        let remark = match passing.peek() {
            Some(_) => "",
            None if lines.is_empty() => text.empty(),
            None => text.no_match(),
        };
        let mut rows = passing.by_ref().take(PAGE + controls.earlier).map(|line| Row {
            id: line.id.into(),
            ran: &line.ran,
            is_slow: view.threshold > 0 && line.ran.micros >= view.threshold.cast_unsigned(),
            skipped: if filter.is_empty() { line.skipped } else { 0 },
        });
        let list = rows::list(text.0, text.latest(), &mut rows);
        html! {
            <>
                <div class="gk-monitor-tools">
                    <input class="gk-field" type="search" aria-label={text.filter()} placeholder={text.filter()}
                        value={controls.filter.clone()} autocomplete="off" autocapitalize="off" spellcheck="false" {oninput} />
                    {button(Look::Plain, Some(icon), label, pause)}
                    {button(Look::Plain, Some(Icon::ERASE), text.clear(), clear)}
                </div>
                {list}
                {tag("p", "gk-monitor-note", remark)}
                {passing.next().map(|_| button(Look::Quiet, Some(Icon::CHEVRON_DOWN), text.earlier(), unfold))}
            </>
        }
    };
    html! {
        <div class="gk-monitor">
            <div class="gk-monitor-parts">
                {toggle(text.live(), !controls.slow, action(|controls, _| controls.slow = false))}
                {toggle(&text.slow_log(view.slow_len), controls.slow, action(|controls, _| controls.slow = true))}
                {tag("span", "gk-monitor-figures", &text.figures(&number(feed.rate), &number(feed.total)))}
            </div>
            {body}
        </div>
    }
}
