//! What each beat says.

use super::beats::{Beat, Part, Piped, inner_count};
use crate::label::{clip, clip_end};
use crate::peer::client_name;
use glasskey_language::Language;
use glasskey_language::readable::{counted, excerpt, number, size};
use glasskey_protocol::resp::Reader;
use glasskey_protocol::view::{Excerpt, Turn, TurnKind};
use glasskey_protocol::words::{Escapes, double_quoted};

strings! {
    command: "command", "条命令";
    item: "item", "项";
    ran(who: &str, line: &str): "{who} sends {line}, and has the thread to itself until that is done.", "{who} 发送 {line}，执行完之前独占线程。";
    replies(reply: &str): "The reply is {reply}.", "回复是 {reply}。";
    no_reply: "CLIENT REPLY has turned its reply off.", "CLIENT REPLY 关闭了它的回复。";
    pipeline(who: &str):
        "{who} sends several commands at once, without waiting for replies: a pipeline.",
        "{who} 不等回复，一次发出多条命令：这就是流水线。";
    piped(who: &str, line: &str):
        "{line} came in the same pipeline from {who}, so it costs no further round trip.",
        "{who} 的 {line} 随同一条流水线到达，不必再多一次往返。";
    first_piped(line: &str): "The thread begins with {line}.", "线程先执行 {line}。";
    multi(who: &str):
        "{who} opens a transaction with MULTI. Its next commands will be queued, not run.",
        "{who} 用 MULTI 开启事务，之后的命令只会入队，不会立即执行。";
    watch(who: &str, line: &str):
        "{who} sends {line}. Nothing is locked, but if a watched key changes, its next EXEC will run nothing.",
        "{who} 发送 {line}。这不会加锁，但只要被监视的键发生变化，它的下一次 EXEC 就什么都不执行。";
    discard(who: &str): "{who} sends DISCARD, which empties its queue and ends its watches.", "{who} 发送 DISCARD，清空队列并取消所有监视。";
    queued(who: &str, line: &str, place: &str):
        "{line} does not run yet: it is number {place} in the queue of {who}. Other clients still get their turns.",
        "{line} 暂不执行，排在 {who} 队列的第 {place} 位。其他客户端照常轮流执行。";
    refused(who: &str, line: &str): "{line} from {who} is refused before it can run.", "{who} 的 {line} 在执行前就被拒绝。";
    spoiled: "That spoils the transaction: EXEC will refuse it whole.", "事务因此作废：EXEC 会整个拒绝它。";
    exec(who: &str, commands: &str):
        "{who} sends EXEC. The thread runs {commands}, with no other client’s in between.",
        "{who} 发送 EXEC。线程连续执行 {commands}，中间不会插入其他客户端的命令。";
    exec_checks(who: &str): "{who} sends EXEC, which first checks the keys that it watches.", "{who} 发送 EXEC，它先检查被监视的键。";
    exec_done(who: &str): "The transaction is over, and {who} gets all of its replies at once.", "事务结束，{who} 一次收到全部回复。";
    exec_failed(who: &str):
        "The EXEC of {who} fails, because its WATCH was broken: nothing in the queue runs, and the reply is nil. It must read again and retry.",
        "{who} 的 WATCH 已失效，所以 EXEC 失败：队列中的命令一条也不执行，回复 nil。它需要重新读取再试。";
    script(who: &str, commands: &str):
        "{who} runs a script, which calls {commands}. It keeps the thread until it ends.",
        "{who} 运行一段脚本，脚本调用了 {commands}。结束之前它一直占用线程。";
    script_done(who: &str): "The script of {who} ends.", "{who} 的脚本结束。";
    dequeued(line: &str): "{line} comes off the queue and runs.", "{line} 出队并执行。";
    called(line: &str): "The script calls {line} inside the server, with no round trip.", "脚本在服务器内部调用 {line}，没有网络往返。";
    readied(key: &str):
        "Clients are blocked on {key}, so the thread will see to them before any new request.",
        "有客户端阻塞在 {key} 上，线程会在处理新请求之前先照看它们。";
    blocked(who: &str, line: &str):
        "{line} cannot be answered yet, so {who} blocks. The thread does not: it goes on serving the others.",
        "{line} 暂时无法回复，于是 {who} 被阻塞。线程并不阻塞，继续为其他客户端服务。";
    place(place: &str, key: &str): "It is number {place} in the queue for {key}.", "它排在 {key} 队列的第 {place} 位。";
    woken_by(who: &str, waker: &str, key: &str, line: &str):
        "{waker} wrote {key}, which wakes {who}: the thread runs its {line} again. Waiters are tried in the order they came.",
        "{waker} 写入了 {key}，唤醒 {who}：线程重新执行它的 {line}。等待者按先来后到的顺序得到处理。";
    woken(who: &str, line: &str): "{who} wakes: the thread runs its {line} again.", "{who} 被唤醒：线程重新执行它的 {line}。";
    timed_out(who: &str): "The timeout of {who} comes first, and it stops waiting.", "{who} 先等到了超时，不再等待。";
    released(who: &str): "{who} stops waiting.", "{who} 结束等待。";
    broken_by(who: &str, line: &str, key: &str, victim: &str):
        "{line} from {who} changed {key}, which breaks the WATCH of {victim}.",
        "{who} 的 {line} 改变了 {key}，{victim} 的 WATCH 因此失效。";
    expired(key: &str, victim: &str): "{key} expired, which breaks the WATCH of {victim}.", "{key} 过期了，{victim} 的 WATCH 因此失效。";
    evicted(key: &str, victim: &str): "{key} was evicted, which breaks the WATCH of {victim}.", "{key} 被淘汰了，{victim} 的 WATCH 因此失效。";
    changed(key: &str, victim: &str): "{key} changed, which breaks the WATCH of {victim}.", "{key} 发生了变化，{victim} 的 WATCH 因此失效。";
    untold: "It is not told: it finds out at EXEC.", "它不会收到通知，到 EXEC 时才会知道。";
    left(who: &str):
        "{who} disconnects. Any transaction, watch or wait of its own goes with it.",
        "{who} 断开连接，它的事务、监视和等待随之消失。";
}

const LINE_COLUMNS: usize = 48;

pub fn key_name(key: &Excerpt) -> String {
    clip(&excerpt(key), 32)
}

pub fn is_error(turn: &Turn) -> bool {
    turn.reply.bytes.starts_with(b"-")
}

pub fn is_aborted(turn: &Turn) -> bool {
    turn.command == "exec" && Reader { rest: &turn.reply.bytes }.peek().is_some_and(|token| token.is_nil())
}

/// A reply on one line.
pub fn reply(language: Language, Excerpt { bytes, len }: &Excerpt) -> String {
    let (mut reader, mut line, mut owed) = (Reader { rest: bytes }, String::new(), Vec::new());
    while let Some(token) = reader.token() {
        if token.children > 0 && owed.is_empty() && reader.peek().is_none() {
            return format!("[{}]", counted(language, token.children as u64, Text(language).item()));
        } else if token.children > 0 {
            line.push('[');
            owed.push(token.children);
            continue;
        }
        line += &match token.marker {
            _ if token.is_nil() => "nil".into(),
            b'$' | b'=' => double_quoted(token.text(), Escapes::Readable),
            b'*' | b'~' | b'%' => "[]".into(),
            _ => String::from_utf8_lossy(token.line).into(),
        };
        while owed.pop_if(|left| *left == 1).is_some() {
            line.push(']');
        }
        let Some(left) = owed.last_mut() else { return line };
        *left -= 1;
        line += ", ";
    }
    match bytes.first() {
        None => line,
        Some(b'-') => String::from_utf8_lossy(&bytes[1..]).into_owned() + "…",
        Some(_) if line.is_empty() => format!("({})", size(*len)),
        Some(_) => line + "…]",
    }
}

/// The command that wrote the key by which the last of these beats was woken.
pub fn waker<'a>(beats: &[Beat<'a>]) -> Option<&'a Turn> {
    let key = beats.last()?.turn.key.as_ref()?;
    for pair in beats.windows(2).rev().take_while(|pair| pair[1].skipped == 0) {
        if pair[0].turn.readied.contains(key) {
            return Some(pair[0].turn);
        } else if pair[0].is_request() {
            break;
        }
    }
    None
}

pub fn sentence(language: Language, beats: &[Beat], at: usize) -> String {
    let (text, beat) = (Text(language), &beats[at]);
    let Beat { turn, part, parent, piped, .. } = *beat;
    let (who, line) = (&client_name(language, &turn.client), &clip_end(&turn.line, LINE_COLUMNS));
    let key = &turn.key.as_ref().map(key_name).unwrap_or_default();
    let answer = || match reply(language, &turn.reply) {
        reply if reply.is_empty() => text.no_reply().into(),
        reply => text.replies(&clip_end(reply.trim_end_matches('.'), 2 * LINE_COLUMNS)),
    };
    let (is_exec, commands) = (turn.command == "exec", &counted(language, inner_count(turn), text.command()));
    let mut parts = match (turn.kind, part) {
        (_, Part::Open) if is_aborted(turn) => vec![text.exec_checks(who)],
        (_, Part::Open) if is_exec => vec![text.exec(who, commands)],
        (_, Part::Open) => vec![text.script(who, commands)],
        (TurnKind::Ran, _) if is_aborted(turn) => vec![text.exec_failed(who)],
        (_, Part::Close) if is_exec => vec![text.exec_done(who)],
        (_, Part::Close) => vec![text.script_done(who), answer()],
        (TurnKind::Ran, _) => match (parent, turn.command.as_str(), piped) {
            (Some(parent), ..) if parent.command == "exec" => vec![text.dequeued(line), answer()],
            (Some(_), ..) => vec![text.called(line), answer()],
            (_, "multi", _) if !is_error(turn) => vec![text.multi(who)],
            (_, "watch", _) if !is_error(turn) => vec![text.watch(who, line)],
            (_, "discard", _) if !is_error(turn) => vec![text.discard(who)],
            (.., Piped::First) => vec![text.first_piped(line), answer()],
            (.., Piped::Later) => vec![text.piped(who, line), answer()],
            (.., Piped::No) => vec![text.ran(who, line), answer()],
        },
        (TurnKind::Queued, _) => vec![text.queued(who, line, &number(turn.stance.queued.unwrap_or(0)))],
        (TurnKind::Refused, _) => {
            let spoiled = turn.stance.queued.map(|_| text.spoiled().into());
            [text.refused(who, line), answer()].into_iter().chain(spoiled).collect()
        }
        (TurnKind::Blocked, _) => {
            let queue = turn.queues.first().filter(|_| turn.key.is_some());
            let place = queue.map(|queue| text.place(&number(queue.len), key));
            [text.blocked(who, line)].into_iter().chain(place).collect()
        }
        (TurnKind::Woken, _) => match waker(&beats[..=at]) {
            Some(waker) => vec![text.woken_by(who, &client_name(language, &waker.client), key, line), answer()],
            None => vec![text.woken(who, line), answer()],
        },
        (TurnKind::TimedOut, _) => vec![text.timed_out(who), answer()],
        (TurnKind::Released, _) => vec![text.released(who), answer()],
        (TurnKind::Broken, _) => {
            let cause = match (turn.command.as_str(), parent) {
                ("expired", _) => text.expired(key, who),
                ("evicted", _) => text.evicted(key, who),
                ("hexpired", _) | (_, None) => text.changed(key, who),
                (_, Some(by)) => {
                    text.broken_by(&client_name(language, &by.client), &clip_end(&by.line, LINE_COLUMNS), key, who)
                }
            };
            [cause].into_iter().chain((!parent.is_some_and(is_aborted)).then(|| text.untold().into())).collect()
        }
        (TurnKind::Left, _) => vec![text.left(who)],
    };
    if piped == Piped::First {
        parts.insert(0, text.pipeline(who));
    }
    if beat.depth == 0 && part != Part::Open {
        parts.extend(turn.readied.first().map(|key| text.readied(&key_name(key))));
    }
    parts.join(language.pick(" ", ""))
}
