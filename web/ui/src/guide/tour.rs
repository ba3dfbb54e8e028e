//! "First steps": a few commands to click, in keys of the tour's own.

use super::Month;
use crate::console::{Desk, Found, Job};
use crate::controls::{Icon, Look, button, icon_button, tag};
use crate::i18n::Language;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

strings! {
    title: "First steps", "入门导览";
    progress(step: usize, steps: usize): "First steps · {step} of {steps}", "入门导览 · {step} / {steps}";
    close: "Close the tour", "关闭导览";
    back: "Back", "上一步";
    next: "Next", "下一步";
    finish: "Finish", "完成";
    run(line: &str): "Run {line}", "运行 {line}";
    keys: "Keys and values", "键与值";
    keys_body: "Redis keeps values under names called keys. Click a command to run it, and watch its key appear.", "Redis 把值存放在称为“键”的名字下。点击命令即可运行，看看键是怎样出现的。";
    expiry: "Counting and forgetting", "计数与过期";
    expiry_body: "INCR counts safely, however many clients do it at once. Give a key a time to live, and Redis deletes it for you.", "无论多少客户端同时操作，INCR 都能安全计数。给键设置生存时间，到期后 Redis 会自动删除它。";
    leaderboard: "A leaderboard", "排行榜";
    leaderboard_body: "A sorted set keeps its members in order of score. Raise one score, and watch the member move.", "有序集合始终按分数排列成员。提高一个分数，看看成员怎样移动。";
    signins: "A month of sign-ins", "一个月的签到";
    signins_body: "One bit for each day, counted from 0: a whole month fits in four bytes. Click a bit in the drawing to flip it.", "每天一个比特，从 0 开始计：一整个月只占四个字节。点击图中的比特可以翻转它。";
    chat: "A chat room", "聊天室";
    chat_body: "A second console subscribes to a channel, and hears what the first one publishes. Nothing is stored: a late listener misses it.", "第二个控制台订阅频道后，就能收到第一个控制台发布的消息。消息不会被保存，来晚了就收不到。";
}

/// In its lines `$` stands for the prefix of the tour's keys, and `%` for this month.
struct Step {
    title: fn(Text) -> &'static str,
    body: fn(Text) -> &'static str,
    lines: &'static [&'static str],
}

pub const LEADERBOARD: usize = 2;
pub const SIGNINS: usize = 3;
pub const CHAT: usize = 4;

const KEYS: [&str; 4] = ["$greeting", "$visits", "$scores", "$signin:%"];
const STEPS: [Step; 5] = [
    Step { title: Text::keys, body: Text::keys_body, lines: &["SET $greeting hello", "GET $greeting"] },
    Step { title: Text::expiry, body: Text::expiry_body, lines: &["INCR $visits", "EXPIRE $visits 30", "TTL $visits"] },
    Step {
        title: Text::leaderboard,
        body: Text::leaderboard_body,
        lines: &[
            "ZADD $scores 120 ada 95 bo 210 chen 60 dara",
            "ZINCRBY $scores 100 bo",
            "ZRANGE $scores 0 2 REV WITHSCORES",
        ],
    },
    Step {
        title: Text::signins,
        body: Text::signins_body,
        lines: &["SETBIT $signin:% 0 1", "SETBIT $signin:% 1 1", "SETBIT $signin:% 27 1", "BITCOUNT $signin:%"],
    },
    Step { title: Text::chat, body: Text::chat_body, lines: &["SUBSCRIBE $chat", "PUBLISH $chat \"hello, everyone\""] },
];

#[derive(Default)]
struct State {
    /// None while the tour is closed.
    step: Option<usize>,
    /// Prefixes before this one, from 0, have keys that are not the tour's.
    attempt: u32,
    /// The database in which the prefix was found free.
    home: Option<u32>,
    /// The lines that have been run.
    done: Vec<&'static str>,
}

#[derive(Clone)]
pub struct Tour {
    state: Rc<RefCell<State>>,
    desk: Desk,
    update: UseForceUpdateHandle,
}

#[hook]
pub fn use_tour(desk: &Desk) -> Tour {
    Tour { state: use_mut_ref(State::default), desk: desk.clone(), update: use_force_update() }
}

impl Tour {
    pub fn is_open(&self) -> bool {
        self.state.borrow().step.is_some()
    }

    pub fn show(&self, step: Option<usize>) {
        self.state.borrow_mut().step = step;
        self.update.force_update();
        if step.is_some() {
            self.run(&[]);
        }
    }

    /// Opens the tour at a step, and runs its first command.
    pub fn start(&self, step: usize) {
        self.state.borrow_mut().step = Some(step);
        self.run(&STEPS[step].lines[..1]);
    }

    fn spell(&self, line: &str) -> String {
        let prefix = match self.state.borrow().attempt {
            0 => "tour:".into(),
            attempt => format!("tour{}:", attempt + 1),
        };
        line.replace('$', &prefix).replace('%', &Month::current().stamp().to_string())
    }

    fn run(&self, lines: &'static [&'static str]) {
        self.update.force_update();
        let Some(db) = self.state.borrow().home else { return self.find_home(lines) };
        for line in lines {
            self.state.borrow_mut().done.push(line);
            if line.starts_with("SUBSCRIBE") {
                self.desk.listen(self.spell(line));
            } else {
                self.desk.run(vec![Job::Select(db), Job::Line(self.spell(line))]);
            }
        }
    }

    /// Tries `tour:`, `tour2:` and so on until a prefix has none of the tour's keys, then runs `lines`.
    fn find_home(&self, lines: &'static [&'static str]) {
        let (tour, attempt) = (self.clone(), self.state.borrow().attempt);
        let then = move |Found { db, any }| {
            let mut state = tour.state.borrow_mut();
            // Two quick clicks make two searches, and only the first answer about a prefix counts.
            if state.home.is_none() && state.attempt == attempt {
                if any { state.attempt += 1 } else { state.home = Some(db) }
            }
            drop(state);
            tour.run(lines);
        };
        self.desk.run(vec![Job::Exists(KEYS.map(|key| self.spell(key)).into(), then.into())]);
    }

    pub fn html(&self, language: Language) -> Html {
        let state = self.state.borrow();
        let Some(index) = state.step else { return Html::default() };
        let (text, step) = (Text(language), &STEPS[index]);
        let go = |step: Option<usize>| {
            let tour = self.clone();
            Callback::from(move |_| tour.show(step))
        };
        let lines = step.lines.iter().map(|line| {
            let (tour, spelled, done) = (self.clone(), self.spell(line), state.done.contains(line));
            html! {
                <button type="button" class={if done { "gk-tour-line gk-done" } else { "gk-tour-line" }} aria-label={text.run(&spelled)}
                    onclick={move |_| tour.run(std::slice::from_ref(line))}>
                    {if done { Icon::CHECK } else { Icon::PLAY }.html()}{tag("code", "", &spelled)}
                </button>
            }
        });
        let next = Some(index + 1).filter(|&next| next < STEPS.len());
        html! {
            <section class="gk-tour" aria-label={text.title()}>
                <div class="gk-bar">
                    {tag("span", "gk-spacer", &text.progress(index + 1, STEPS.len()))}
                    {index.checked_sub(1).map(|back| button(Look::Quiet, None, text.back(), go(Some(back))))}
                    {button(Look::Primary, None, if next.is_some() { text.next() } else { text.finish() }, go(next))}
                    {icon_button(Icon::CLOSE, text.close(), go(None))}
                </div>
                <div class="gk-tour-step" aria-live="polite">
                    {tag("h2", "", (step.title)(text))}
                    {tag("p", "", (step.body)(text))}
                    <div class="gk-tour-lines">{for lines}</div>
                </div>
            </section>
        }
    }
}
