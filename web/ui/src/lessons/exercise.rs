//! An exercise: its check, its hints and its solution.

use super::Class;
use super::pane::spelled;
use super::prose::prose;
use crate::console::play::Trouble;
use crate::controls::{Icon, Look, button, problem, tag};
use crate::i18n::Language;
use crate::workspace::Workspace;
use glasskey_protocol::lesson::{Check, Exercise, Prose};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::resp;
use glasskey_protocol::words::{self, Escapes};
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    exercise: "Exercise", "练习";
    check: "Check", "检查";
    hint: "Hint", "提示";
    solution: "Solution", "参考答案";
    again: "Start again", "重新开始";
    solve: "Run the solution", "运行参考答案";
    passed: "That is right.", "做对了。";
    passed_before: "You have passed this before.", "你之前已经通过了这个练习。";
    failed: "Not yet.", "还不对。";
    met: "Done:", "已满足：";
    unmet: "Not done:", "未满足：";
    workings: "What the check saw", "检查的详情";
    compared(command: &str, expected: &str, reply: &str): "> {command}\n{reply}\n# It expects:\n{expected}", "> {command}\n{reply}\n# 期望的回复：\n{expected}";
    trouble(line: usize, why: &str): "The exercise could not be set up. Line {line}: {why}", "练习未能准备好。第 {line} 行：{why}";
    unfinished: "this command did not finish.", "这条命令没有完成。";
}

const LONGEST_SHOWN: usize = 1000;

/// Gives a [`super::agenda::Work::verdict`]. A check that blocks is not met, and neither are those after it.
pub async fn judge(workspace: &Workspace, checks: &[Check]) -> Vec<Option<String>> {
    let (own, heard) = (workspace.next_id(), Rc::new(RefCell::new(Vec::new())));
    let inbox = heard.clone();
    let _listener = workspace.listen(move |event| match event {
        Event::Output { client, bytes, .. } if *client == own => inbox.borrow_mut().extend_from_slice(bytes),
        _ => {}
    });
    // So that the drawings, and what eviction knows of each key, stay as the learner left them.
    let mut bytes = b"CLIENT NO-TOUCH ON\r\n".to_vec();
    checks.iter().for_each(|check| resp::encode_command(&check.command, &mut bytes));
    workspace.send(&Request::Connect { client: own, label: None, session: Vec::new(), address: None });
    workspace.send(&Request::Send { client: own, bytes: bytes.into() });
    workspace.stands().await;
    workspace.send(&Request::Disconnect { client: own });
    let heard = heard.take();
    let mut rest = &heard[..];
    let mut next = || resp::parse(rest).ok()?.map(|(reply, length)| (reply, rest = &rest[length..]).0);
    next();
    let fault = |check: &Check| {
        let Some(reply) = next() else { return Some(String::new()) };
        let printed = (!check.accepts(&reply)).then(|| check.printed(&reply, Escapes::Readable))?;
        Some(printed[..printed.floor_char_boundary(LONGEST_SHOWN)].trim_end().into())
    };
    checks.iter().map(fault).collect()
}

/// For the author of a lesson, whose check may be what is wrong.
fn workings(checks: &[Check], verdict: &[Option<String>], text: Text) -> Html {
    let unmet = checks.iter().zip(verdict).filter_map(|(check, reply)| {
        let compared = text.compared(&words::join(&check.command), &check.reply.join("\n"), reply.as_ref()?);
        Some(tag("pre", "", &compared))
    });
    html! { <details><summary>{text.workings()}</summary>{for unmet}</details> }
}

fn verdict(checks: &[Check], verdict: &[Option<String>], is_in_course: bool, text: Text) -> Html {
    let mut expectations: Vec<(&Prose, bool)> = Vec::new();
    for (Check { expectation, .. }, fault) in checks.iter().zip(verdict) {
        expectations.extend(expectation.iter().map(|expectation| (expectation, true)));
        if let Some((_, are_met)) = expectations.last_mut() {
            *are_met &= fault.is_none();
        }
    }
    let line = |(expectation, is_met)| {
        let (tone, icon, state) =
            if is_met { ("good", Icon::CHECK, text.met()) } else { ("danger", Icon::CLOSE, text.unmet()) };
        html! { <li data-tone={tone}>{icon.html()}<span>{tag("span", "gk-unseen", state)}{prose(expectation, text.0)}</span></li> }
    };
    let is_passed = verdict.iter().all(Option::is_none);
    html! {
        <div class="gk-verdict" data-tone={if is_passed { "good" } else { "warning" }}>
            {tag("b", "", if is_passed { text.passed() } else { text.failed() })}
            if !is_passed { <ul>{for expectations.into_iter().map(line)}</ul> }
            {(!is_passed && !is_in_course).then(|| workings(checks, verdict, text))}
        </div>
    }
}

pub fn exercise(class: &Class, Exercise { hints, solution, checks, .. }: &Exercise, language: Language) -> Html {
    let (text, work) = (Text(language), class.work());
    let was_passed = class.state().mark.passed.contains(&class.page_number());
    let act = |look, label, act: fn(&Class)| button(look, None, label, class.acting(act));
    let hint = act(Look::Plain, text.hint(), |class| class.show(".gk-nudge:last-child", |work| work.hints += 1));
    let reveal =
        act(Look::Plain, text.solution(), |class| class.show(".gk-solution", |work| work.shows_solution ^= true));
    let trouble =
        work.trouble.map(|Trouble { line, error }| text.trouble(line, error.as_deref().unwrap_or(text.unfinished())));
    html! {
        <section class="gk-exercise" aria-label={text.exercise()}>
            {trouble.as_deref().map(problem)}
            <div class="gk-lesson-actions">
                {button(Look::Primary, Some(Icon::CHECK), text.check(), class.acting(Class::check))}
                {(work.hints < hints.len()).then_some(hint)}
                {(!solution.is_empty()).then_some(reveal)}
                {act(Look::Quiet, text.again(), |class| class.start_again(false))}
            </div>
            <div aria-live="polite">
                {work.verdict.as_ref().map(|it| verdict(checks, it, class.opened.number.is_some(), text))}
                {(was_passed && work.verdict.is_none()).then(|| tag("p", "gk-hint", text.passed_before()))}
                {for hints.iter().take(work.hints).map(|hint| html! { <div class="gk-nudge">{prose(hint, language)}</div> })}
            </div>
            if work.shows_solution {
                <div class="gk-solution">
                    {tag("pre", "", &solution.iter().map(|cue| spelled(cue, language)).collect::<Vec<_>>().join("\n"))}
                    {button(Look::Plain, Some(Icon::PLAY), text.solve(), class.acting(|class| class.start_again(true)))}
                </div>
            }
        </section>
    }
}
