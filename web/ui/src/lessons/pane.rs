//! The page of a lesson that is on show, and the ways to the others.

use super::exercise::exercise;
use super::prose::prose;
use super::{Class, PREFIX};
use crate::console::play::{Cue, CueKind};
use crate::controls::{Icon, Look, button, icon_button, tag, toggle};
use crate::i18n::Language;
use crate::inspector::tab_named;
use crate::selection::{Select, Target};
use crate::spaces::{Ask, LinkSource, Spaces};
use glasskey_protocol::lesson::{Part, Question};
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

strings! {
    page(number: usize, count: usize): "Page {number} of {count}", "第 {number} 页，共 {count} 页";
    pages: "Pages", "页码";
    restart: "Restart the lesson on an empty server", "在空服务器上重新开始本课";
    close: "Close the lesson", "关闭本课";
    back: "Back", "上一页";
    next: "Next", "下一页";
    next_lesson: "Next lesson", "下一课";
    finish: "Finish", "完成";
    run(line: &str): "Run {line}", "运行 {line}";
    run_all: "Run all", "全部运行";
    wait(count: u32, unit: &str, plural: &str): "Let {count} {unit}{plural} pass", "让时间过去 {count} {unit}{plural:.0}";
    day: "day", "天";
    hour: "hour", "小时";
    minute: "minute", "分钟";
    second: "second", "秒";
    millisecond: "millisecond", "毫秒";
    hang_up(client: &str): "{client} disconnects", "{client} 断开连接";
    predict: "Predict", "先猜一猜";
    find_out: "Now run it, and see.", "现在运行一下，看看结果。";
    right: "Right.", "猜对了。";
    wrong: "Not quite.", "不对。";
    languages: "Programming language", "编程语言";
}

type Unit = (u32, fn(Text) -> &'static str);

const UNITS: [Unit; 5] = [
    (86_400_000, Text::day),
    (3_600_000, Text::hour),
    (60_000, Text::minute),
    (1000, Text::second),
    (1, Text::millisecond),
];

/// What a cue does, without its client.
fn label(cue: &Cue, language: Language) -> String {
    match &cue.kind {
        CueKind::Enter(line) => line.clone(),
        CueKind::Wait(time) => {
            let (size, unit) = UNITS.into_iter().find(|(size, _)| time % size == 0).unwrap_or(UNITS[4]);
            Text(language).wait(time / size, unit(Text(language)), if time / size == 1 { "" } else { "s" })
        }
        CueKind::Close => Text(language).hang_up(&cue.client),
    }
}

pub fn spelled(cue: &Cue, language: Language) -> String {
    match cue.kind {
        CueKind::Enter(_) => cue.spelled(!cue.client.is_empty()),
        _ => ["# ", &label(cue, language)].concat(),
    }
}

fn commands(class: &Class, cues: &Range<usize>, text: Text) -> Html {
    let (all, ran) = (&class.page().cues, class.work().ran);
    let first_client = all.iter().map(|cue| &cue.client).find(|client| !client.is_empty());
    let line = |at: usize| {
        let (cue, label) = (&all[at], label(&all[at], text.0));
        let is_command = matches!(cue.kind, CueKind::Enter(_));
        let icon = if at < ran {
            Icon::CHECK
        } else if is_command {
            Icon::PLAY
        } else {
            Icon::CLOCK
        };
        let client = if first_client == Some(&cue.client) { "gk-badge" } else { "gk-badge gk-other" };
        html! {
            <button type="button" class={classes!((at < ran).then_some("gk-done"), (at == ran).then_some("gk-due"))}
                aria-label={is_command.then(|| text.run(&spelled(cue, text.0)))} onclick={class.acting(move |class| class.run(at..at + 1))}>
                {icon.html()}
                {(is_command && !cue.client.is_empty()).then(|| tag("span", client, &cue.client))}
                {tag(if is_command { "code" } else { "i" }, "", &label)}
            </button>
        }
    };
    // The rest of it, if it has been begun.
    let rest = if cues.contains(&ran) { ran } else { cues.start }..cues.end;
    html! {
        <div class="gk-commands">
            {for cues.clone().map(line)}
            {(cues.len() > 2).then(|| button(Look::Quiet, None, text.run_all(), class.acting(move |class| class.run(rest.clone()))))}
        </div>
    }
}

fn pick_of(class: &Class, place: usize) -> Option<usize> {
    class.work().picks.iter().rfind(|(at, _)| *at == place).map(|&(_, pick)| pick)
}

fn picking(class: &Class, place: usize, pick: usize) -> Callback<MouseEvent> {
    class.acting(move |class| class.change(&mut |work| work.picks.push((place, pick))))
}

/// The answer waits for the commands that follow the question, if any do.
fn question(class: &Class, place: usize, Question { asked, options, right, why }: &Question, text: Text) -> Html {
    let picked = pick_of(class, place);
    let is_known = match class.page().parts.get(place + 1) {
        Some(Part::Commands(cues)) => class.work().ran >= cues.end,
        _ => picked.is_some(),
    };
    let option = |(at, option)| {
        let tone = match (is_known, at == *right, picked == Some(at)) {
            (true, true, _) => Some(("good", Icon::CHECK)),
            (true, _, true) => Some(("danger", Icon::CLOSE)),
            _ => None,
        };
        html! {
            <button type="button" class="gk-button" aria-pressed={(picked == Some(at)).to_string()} data-tone={tone.map(|it| it.0)}
                aria-disabled={is_known.then_some("true")} onclick={(!is_known).then(|| picking(class, place, at))}>
                {tone.map(|it| it.1.html())}<span>{prose(option, text.0)}</span>
            </button>
        }
    };
    let outcome = match (picked, is_known) {
        (None, _) => "",
        (Some(_), false) => text.find_out(),
        (Some(picked), true) => {
            if picked == *right {
                text.right()
            } else {
                text.wrong()
            }
        }
    };
    html! {
        <div class="gk-question" role="group" aria-label={text.predict()}>
            <p>{tag("b", "", text.predict())}{prose(asked, text.0)}</p>
            <div class="gk-lesson-actions">{for options.iter().enumerate().map(option)}</div>
            <p aria-live="polite">{tag("b", "", outcome)}{is_known.then(|| prose(why, text.0))}</p>
        </div>
    }
}

fn programs(class: &Class, place: usize, programs: &[(String, String)], text: Text) -> Html {
    let picked = pick_of(class, place).unwrap_or(0);
    let tab = |(at, (name, _)): (usize, &(String, String))| toggle(name, at == picked, picking(class, place, at));
    html! {
        <div class="gk-programs-code">
            <div role="group" aria-label={text.languages()}>{for programs.iter().enumerate().map(tab)}</div>
            <pre tabindex="0">{&programs[picked].1}</pre>
        </div>
    }
}

fn part(class: &Class, place: usize, part: &Part, text: Text) -> Html {
    match part {
        Part::Prose(own) => prose(own, text.0),
        Part::Commands(cues) => commands(class, cues, text),
        Part::Question(own) => question(class, place, own, text),
        Part::Programs(own) => programs(class, place, own, text),
        Part::Interview(asked, answer) => {
            html! { <details><summary>{prose(asked, text.0)}</summary>{prose(answer, text.0)}</details> }
        }
        Part::Exercise => class.page().exercise.iter().map(|own| exercise(class, own, text.0)).collect(),
    }
}

/// A link to `#view=NAME` turns the inspector, and leaves the address alone.
fn follow_link(event: &MouseEvent, select: &Callback<Select>) -> Option<()> {
    let href = event.target_unchecked_into::<Element>().closest("a[href^='#']").ok()??.get_attribute("href")?;
    if !["#lab=", "#labs", PREFIX].iter().any(|start| href.starts_with(start)) {
        event.prevent_default();
    }
    let name = href.strip_prefix("#view=")?;
    select.emit(match name {
        "key" => Select::Back,
        "pubsub" => Select::Pick(Target::PubSub),
        _ => Select::Pick(Target::Tab(tab_named(name)?.name)),
    });
    Some(())
}

pub fn pane(class: &Class, spaces: &Spaces, select: Callback<Select>, language: Language) -> Html {
    let (text, own, lesson) = (Text(language), language.pick(0, 1), &class.opened.lesson);
    let (page, number, count) = (class.page(), class.page_number(), lesson.pages.len());
    let title = class.opened.number.map_or(lesson.title[own].clone(), |it| format!("{it}. {}", lesson.title[own]));
    let dot = |at: usize| {
        let label = [&text.page(at + 1, count), ": ", &lesson.pages[at].title[own]].concat();
        html! {
            <button type="button" aria-label={label.clone()} title={label} aria-current={(at == number).then_some("step")}
                class={(at < number).then_some("gk-done")} onclick={class.acting(move |class| class.turn(at))} />
        }
    };
    let (leaver, opener) = (spaces.clone(), spaces.clone());
    let leave = Callback::from(move |_| leaver.go_back());
    let restart = class.acting(move |class| {
        class.turn(0);
        opener.ask(opener.current().link.map(|link| Ask::Link(LinkSource::Fragment(link.to_string()))));
    });
    let is_due = page.exercise.is_some() && !class.state().mark.passed.contains(&number);
    let (look, next) = (if is_due { Look::Plain } else { Look::Primary }, class.acting(|class| _ = class.next()));
    let onward = match &class.opened.next {
        _ if number + 1 < count => button(look, None, text.next(), next),
        Some((_, title)) => {
            html! { <span title={title[own].clone()}>{button(look, None, text.next_lesson(), next)}</span> }
        }
        None => button(look, None, text.finish(), leave.clone()),
    };
    let back = button(Look::Plain, None, text.back(), class.acting(move |class| class.turn(number.saturating_sub(1))));
    // A new element for each turn starts at its top, with every answer folded.
    let body = html! {
        <><div key={class.state().turns} class="gk-lesson-page" onclick={move |event| _ = follow_link(&event, &select)}>
            {(!page.title[own].is_empty()).then(|| tag("h3", "", &page.title[own]))}
            {for page.parts.iter().enumerate().map(|(place, own)| part(class, place, own, text))}
        </div></>
    };
    html! {
        <section class="gk-lesson" aria-label={super::Text(language).lesson()} aria-busy={class.state().is_busy.to_string()}>
            <div class="gk-bar">
                {tag("h2", "gk-spacer", &title)}
                {icon_button(Icon::RESET, text.restart(), restart)}
                {icon_button(Icon::CLOSE, text.close(), leave)}
            </div>
            {body}
            <div class="gk-lesson-ways">
                {(number > 0).then_some(back)}
                <nav aria-label={text.pages()}>{for (0..count).map(dot)}</nav>
                {onward}
            </div>
        </section>
    }
}
