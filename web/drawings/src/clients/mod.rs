//! A sequence diagram of the clients taking turns on the one thread.

mod beats;
mod diagram;
mod panel;
mod rows;
#[cfg(test)]
mod tests;
mod text;

use crate::{Act, Control, Occasion, Story};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::view::ClientsView;

strings! {
    title: "Clients", "客户端";
    caption:
        "One thread runs every command, one at a time, so nothing can come between the parts of a command, a transaction or a script. Time runs downward. Consoles are always noted; programs are noted while this is open, or when they touch a console’s WATCH or wait. A flood is sampled, and what is left out is counted.",
        "所有命令都由同一个线程逐条执行，因此一条命令、一个事务或一段脚本的中间插不进任何别的命令。时间自上而下。控制台的命令总会记录；程序的命令只在本图打开时，或影响到控制台的 WATCH 或等待时才记录。命令过密时只抽样绘制，略去的部分会如实计数。";
    prompt:
        "Run commands in two consoles, or act out a scene, to see them take turns.",
        "在两个控制台里运行命令，或演示一个场景，看它们如何轮流执行。";
    connected(count: &str): "{count} connected", "{count} 个连接";
    blocked(count: &str): "{count} blocked", "{count} 个阻塞中";
    command: "command", "条命令";
    busy: "thread at work", "线程正在执行";
    queueing: "in MULTI", "处于 MULTI 中";
    waiting: "blocked", "阻塞中";
    holds: "WATCH holds", "WATCH 有效";
    broken: "WATCH broken", "WATCH 已失效";
    watch_scene: "Act out a broken WATCH", "演示 WATCH 失效";
    queue_scene: "Act out a blocking queue", "演示阻塞队列";
    script_scene: "Act out a pipeline and a script", "演示流水线与脚本";
}

pub fn story(occasion: &Occasion, view: &ClientsView) -> Story {
    let (language, text) = (occasion.language, Text(occasion.language));
    let beats = beats::beats(view);
    let mut steps: Vec<String> = (0..beats.len()).map(|at| text::sentence(language, &beats, at)).collect();
    if steps.is_empty() {
        steps.push(text.prompt().into());
    }
    let step = occasion.step_of(steps.len());
    let (scene, shown) = diagram::diagram(occasion, view, &beats, step);
    let mut outline = steps[shown].to_vec();
    outline.extend(beats.get(step).map(|_| panel::outline(language, &beats, step)).unwrap_or_default());
    let mut facts = vec![text.connected(&number(view.connected)), counted(language, view.ran, text.command())];
    facts.extend((view.blocked > 0).then(|| text.blocked(&number(view.blocked))));
    Story {
        title: text.title(),
        tint: "string",
        facts,
        steps,
        scene,
        caption: text.caption().into(),
        legend: vec![
            ("gk-solid", text.busy()),
            (diagram::QUEUEING, text.queueing()),
            (diagram::WAITING, text.waiting()),
            (diagram::HOLDS, text.holds()),
            (diagram::BROKEN, text.broken()),
        ],
        controls: scenes(text, &view.spare_key),
        outline,
        ..Story::default()
    }
}

/// Each uses only `key`, which is spare, and which is gone again within a minute.
fn scenes(text: Text, key: &str) -> Vec<Control> {
    let scene = |label: &str, cues: &[(usize, &str)]| {
        let lines = |lines: &str| lines.lines().map(|line| line.replace('@', key)).collect();
        Control::Button(label.into(), Act::Perform(cues.iter().map(|&(actor, cue)| (actor, lines(cue))).collect()))
    };
    let watch =
        [(0, "SET @ 1 EX 60"), (0, "WATCH @"), (0, "GET @"), (0, "MULTI"), (0, "DECR @"), (1, "DECR @"), (0, "EXEC")];
    let queue = [(0, "BLPOP @ 30"), (1, "BLPOP @ 4"), (2, "RPUSH @ job")];
    let script = [
        (0, "SET @ 1 EX 60\nINCR @\nINCR @"),
        (1, "EVAL \"redis.call('INCR', KEYS[1]) return redis.call('GETDEL', KEYS[1])\" 1 @"),
    ];
    vec![scene(text.watch_scene(), &watch), scene(text.queue_scene(), &queue), scene(text.script_scene(), &script)]
}
