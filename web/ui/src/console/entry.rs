//! Draws one entry of the scrollback.

use super::advice;
use super::folded::{Folded, Style};
use super::help::help;
use super::script::{Cause, Fault, explain_odd};
use super::scrollback::{Body, Echo, Effect, Entry, Note, Reply, Wire, redirected};
use super::session::{FOLLOWED_RUN, SHORT_RUN};
use super::summary::summary;
use super::unlock::{Unlock, is_denial};
use crate::commands::Catalog;
use crate::controls::{Icon, Look, button, tag};
use crate::i18n::Language;
use crate::readable::{number, size};
use crate::rest::later;
use crate::workspace::explain;
use glasskey_protocol::format::{Escapes, Options};
use glasskey_protocol::words::SplitError;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    unclosed: "(error) Invalid argument(s): this quote is never closed", "(error) Invalid argument(s)：这个引号没有闭合";
    glued: "(error) Invalid argument(s): a closing quote must be followed by a space", "(error) Invalid argument(s)：闭合引号后面必须是空格";
    stray: "(error) This line is not a command", "(error) 这一行不是命令";
    closed: "The connection closed. The next command opens a new one.", "连接已关闭，下一条命令会自动重新连接。";
    unanswered: "The connection closed before a reply came. The next command opens a new one.", "连接在收到回复前已关闭，下一条命令会自动重新连接。";
    interrupted: "Stopped. The next command opens a new connection.", "已中断，下一条命令会自动重新连接。";
    transaction_lost: "The open transaction was discarded.", "未提交的事务已被丢弃。";
    nothing_kept: " This command did not finish, and none of its writes were kept.", "这条命令没有完成，它的写入均未保留。";
    wait_ended: " That ended this command's wait, and it took nothing. Run it again to go on waiting.", "这条命令的等待因此结束，没有取走任何数据。如需继续等待，请重新运行。";
    unknown: " Outcome unknown: either all of this command's writes were kept or none. Look at the data before you repeat it.", "结果未知：这条命令的写入要么全部保留，要么全部未保留。重新运行前请先查看数据。";
    spoiled: " The queued commands were lost, so EXEC will refuse this transaction. DISCARD it and begin again.", "已排队的命令已丢失，EXEC 会拒绝此事务。请执行 DISCARD 后重新开始。";
    still_listening: " This console is listening again, and missed anything sent in between.", "此控制台已恢复监听，期间发送的内容不会补发。";
    no_engine: "The engine is not running, so this command was not run.", "引擎没有运行，这条命令未执行。";
    dropped(count: usize): "Waiting commands that were not run: {count}.", "有 {count} 条排队的命令未执行。";
    all_busy: "Every console is busy. Stop one, or end its transaction, and try again.", "所有控制台都在忙。请先停止其中一个或结束其事务，然后重试。";
    kept(key: &str): "{key} exists already, and was left as it is.", "{key} 已存在，未作改动。";
    unconfirmed(count: &str): "Commands that had been sent and may have run: {count}.", "有 {count} 条命令已发出，可能已经执行。";
    run_ended: " That ended the run.", "重复执行因此结束。";
    bad_count: "Invalid redis-cli repeat command option value.", "Invalid redis-cli repeat command option value.";
    count_from_one: "A repeat count is a whole number from 1, as in 5 INCR n.", "重复次数须为从 1 起的整数，例如 5 INCR n。";
    uncountable(most: u64): "The replies to this cannot be counted, so it can be repeated {most} times at most.", "这条命令的回复无法逐条计数，最多只能重复 {most} 次。";
    unfollowable(most: &str): "While the console follows redirects, a command can be repeated {most} times at most, and 4 MB in all.", "控制台跟随重定向时，一条命令最多重复 {most} 次，总计不超过 4 MB。";
    rest_of_line(size: &str): "{size} more of this command.", "这条命令还有 {size}。";
    show_more: "Show more", "显示更多";
    sent: "Sent", "发送";
    received: "Received", "接收";
}

/// The bytes of a line that are echoed: as it is, once it is folded, and once it is unfolded.
const WHOLE_ECHO: usize = 2000;
const FOLDED_ECHO: usize = 240;
const UNFOLDED_ECHO: usize = 100_000;

/// How one console shows its entries.
#[derive(Clone)]
pub struct Showing {
    pub catalog: Rc<Catalog>,
    pub escapes: Escapes,
    /// With the bytes that were sent and received.
    pub wire: bool,
    pub language: Language,
}

impl PartialEq for Showing {
    fn eq(&self, other: &Self) -> bool {
        (self.escapes, self.wire, self.language) == (other.escapes, other.wire, other.language)
            && Rc::ptr_eq(&self.catalog, &other.catalog)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub entry: Rc<Entry>,
    pub showing: Showing,
}

/// The part of a line that is shown before any `…`.
pub fn shown_of(line: &str, unfolded: bool) -> &str {
    let most = if unfolded { UNFOLDED_ECHO } else { FOLDED_ECHO };
    if line.len() <= WHOLE_ECHO { line } else { &line[..line.floor_char_boundary(most)] }
}

#[component]
pub fn Printed(Props { entry, showing }: &Props) -> Html {
    let &Showing { ref catalog, escapes, language, .. } = showing;
    let text = Text(language);
    let unfolded = use_state_eq(|| false);
    let echo = entry.echo.as_ref().map(|Echo { prompt, line, comment, .. }| {
        let (shown, unfold) = (shown_of(line, *unfolded), unfolded.setter());
        let rest = (shown.len() < line.len()).then(|| {
            let more =
                button(Look::Quiet, Some(Icon::CHEVRON_DOWN), text.show_more(), (move |_| unfold.set(true)).into());
            let rest = tag("span", "", &text.rest_of_line(&size((line.len() - shown.len()) as u64)));
            html! { <>{"…"}<div class="gk-remark gk-fold">{rest}{(!*unfolded).then_some(more)}</div></> }
        });
        let comment = (!comment.is_empty()).then(|| tag("span", "gk-out-faint", &[" ", comment].concat()));
        html! { <div class="gk-echo">{tag("span", "gk-ps", prompt)}{shown}{comment}{rest}</div> }
    });

    let folded = |wire: &Wire, style, flood| html! { <Folded wire={wire.clone()} {style} {flood} {language} /> };
    let reply = |wire, raw, flood| folded(wire, Style::Reply(Options { escapes, raw }), flood);
    let said = |content: Html| html! { <div class="gk-reply">{content}</div> };
    let nothing = Wire::default();
    // Only echoes and replies belong in a transcript, so a line that could not be split cannot be selected.
    let (class, body, wires) = match &entry.body {
        None => ("", said(Html::default()), [&nothing; 2]),
        Some(Body::Reply(Reply { request, wire, raw, .. })) => {
            (if entry.echo.is_none() { "gk-follows" } else { "" }, reply(wire, *raw, 0), [request, wire])
        }
        Some(Body::Push(wire)) => ("gk-push", reply(wire, false, 0), [&nothing, wire]),
        Some(Body::Flood(count, wire)) => ("gk-push", reply(wire, false, *count), [&nothing; 2]),
        Some(Body::Summary(run)) => ("", said(summary(run, escapes, language)), [&nothing; 2]),
        Some(Body::Fault(fault)) => ("gk-unread", said(point_at(fault, text)), [&nothing; 2]),
        Some(Body::Comment(comment)) => ("", tag("div", "gk-out-faint", comment), [&nothing; 2]),
        Some(Body::Help(topic)) => ("", said(help(topic, catalog, language)), [&nothing; 2]),
        Some(Body::Note(note @ Note::Redirected(..))) => ("", said(say(note, text).into()), [&nothing; 2]),
        Some(Body::Note(note)) => {
            let error = (*note == Note::BadCount).then(|| tag("div", "gk-out-error", text.bad_count()));
            ("", said(error.into_iter().chain([tag("div", "gk-remark", &say(note, text))]).collect()), [&nothing; 2])
        }
    };
    let wires =
        [text.sent(), text.received()].into_iter().zip(wires).filter(|(_, wire)| showing.wire && !wire.0.is_empty());
    let wires = wires.map(
        |(way, wire)| html! { <div class="gk-traffic">{tag("div", "gk-remark", way)}{folded(wire, Style::Wire, 0)}</div> },
    );
    let failure = if let Some(Body::Reply(reply)) = &entry.body { reply.failure.as_ref() } else { None };
    let unlock = failure.filter(|failure| is_denial(&failure.reply)).map(|_| html! { <Unlock {language} /> });
    let advice = failure.cloned().map(|failure| {
        let catalog = catalog.clone();
        later(move || advice::advice(&failure.reply, &failure, &catalog, language))
    });
    html! { <div class={classes!("gk-entry", class)}>{echo}{body}{advice}{unlock}{for wires}</div> }
}

fn point_at(fault: &Fault, text: Text) -> Html {
    let message = match fault.cause {
        Cause::Quote(SplitError::Unclosed(_)) => text.unclosed().into(),
        Cause::Quote(SplitError::Glued(_)) => text.glued().into(),
        Cause::Space(odd) => ["(error) ", &explain_odd(odd, text.0)].concat(),
        Cause::Stray => text.stray().into(),
    };
    let (blamed, after) = fault.after.split_at(if fault.cause == Cause::Stray {
        fault.after.len()
    } else {
        fault.after.ceil_char_boundary(1)
    });
    let parts = [
        tag("div", "gk-out-error", &message),
        tag("span", "", &fault.before),
        tag("mark", "", blamed),
        tag("span", "", after),
    ];
    Html::from_iter(parts)
}

fn say(note: &Note, text: Text) -> String {
    match note {
        Note::Closed => text.closed().into(),
        Note::Unanswered => text.unanswered().into(),
        Note::Interrupted => text.interrupted().into(),
        Note::TransactionLost => text.transaction_lost().into(),
        Note::Replaced(cause, effect) => {
            let effect = match effect {
                Effect::NothingKept => text.nothing_kept(),
                Effect::WaitEnded => text.wait_ended(),
                Effect::RunEnded => text.run_ended(),
                Effect::Unknown => text.unknown(),
                Effect::TransactionSpoiled => text.spoiled(),
                Effect::StillListening => text.still_listening(),
            };
            [explain(*cause, text.0), effect].concat()
        }
        Note::NoEngine => text.no_engine().into(),
        Note::Dropped(count) => text.dropped(*count),
        Note::Unconfirmed(count) => text.unconfirmed(&number(*count)),
        Note::BadCount => text.count_from_one().into(),
        Note::Uncountable => text.uncountable(SHORT_RUN),
        Note::Unfollowable => text.unfollowable(&number(FOLLOWED_RUN)),
        Note::Redirected(slot, address) => redirected(*slot, address),
        Note::AllBusy => text.all_busy().into(),
        Note::Summary(summary) => summary.clone(),
        Note::Kept(key) => text.kept(key),
    }
}
