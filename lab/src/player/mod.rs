//! All that the labs' worker does, with no I/O: it opens addresses, obeys the page's orders and draws.

mod link;
mod ports;
mod tape;
#[cfg(test)]
mod tests;

pub use link::Unreadable;
pub use ports::Port;

use crate::labs::KINDS;
use crate::{Kind, NodeId, Purpose, Run, Sight};
use glasskey_drawings::Control;
use glasskey_drawings::label::clip_end;
use glasskey_drawings::remote::{Frame, Line, Listing, Look, Machine, Moment, Order, Poster, Report, Showing};
use glasskey_language::Language;
use glasskey_protocol::message::{Event, Request};
use link::{LONGEST_RUN, Record};
use ports::Ports;
use std::collections::VecDeque;
use tape::{HasTime, Tape};

/// Of an address with no run in it, so that a whole class sees the same.
const USUAL_SEED: u32 = 1;
/// The most events that the page shows.
const LINES: usize = 200;
/// A poster is its lab in free play at this time, this wide.
const POSTER: (i64, i32) = (6_080, 640);

strings! {
    damaged: "This link was cut short or changed on its way. Ask for it again.", "此链接在传递途中被截断或改动了。请让对方重新发送。";
    newer: "This link was made by a newer Glasskey. Reload this page, or open the link on the site that made it.", "此链接由更新版本的 Glasskey 生成。请刷新此页面，或在生成它的网站上打开。";
    too_large: "This link holds more than a run may: an hour, and 10,000 actions of 1 MiB in all.", "此链接的内容超过了一次运行的上限：一小时，以及总计 1 MiB 的 10,000 个操作。";
    unknown(name: &str): "There is no lab or scenario called “{name}”.", "没有名为“{name}”的实验或场景。";
    slowly(sentence: &str): "{sentence} (In slow motion.)", "{sentence}（慢动作）";
    erased: "That has replaced what you had done after this moment.", "这次操作取代了你原先在此刻之后做过的事。";
    too_long: "A run lasts an hour at most. Rewind it, or restart it.", "一次运行最长一小时。请回退或重新开始。";
    full: "That was not done: a run holds 10,000 actions and commands, of 1 MiB in all. Rewind it, or restart it.", "未执行：一次运行最多容纳 10,000 个操作和命令，总计 1 MiB。请回退或重新开始。";
}

#[derive(Default)]
enum Open {
    #[default]
    Gallery,
    Unreadable(Unreadable),
    Unknown(String),
    Lab(Box<Tape>),
}

/// What waits while the run is on its way to another time.
enum Input {
    Order(Order),
    Request(Port, NodeId, Request),
}

#[derive(Default)]
pub struct Player {
    open: Open,
    opening: u32,
    ports: Ports,
    waiting: VecDeque<Input>,
    /// The last action was refused.
    is_full: bool,
    /// Of the last report.
    language: Option<Language>,
    /// The take and the count of the last events sent.
    told: Option<(u32, usize)>,
    posters: Vec<Poster>,
}

impl Player {
    /// Opens `LAB` or `LAB/SCENARIO`, paused at its start; with no name, the gallery.
    pub fn open(&mut self, name: &str) {
        let (lab, scenario) = name.split_once('/').unwrap_or((name, ""));
        self.load(Ok(Record { lab: lab.into(), scenario: scenario.into(), seed: USUAL_SEED, ..Record::default() }));
    }

    /// Opens what [`link`](Self::link) gave, paused at the time that it was made.
    pub fn open_link(&mut self, bytes: Result<&[u8], Unreadable>) {
        self.load(bytes.and_then(Record::read));
    }

    fn load(&mut self, record: Result<Record, Unreadable>) {
        let open = match record {
            Err(why) => Open::Unreadable(why),
            Ok(record) if record.lab.is_empty() => Open::Gallery,
            Ok(record) => {
                let name = clip_end(&name_of(&record), 60);
                Tape::load(record).map_or(Open::Unknown(name), |tape| Open::Lab(tape.into()))
            }
        };
        let posters = std::mem::take(&mut self.posters);
        *self = Self { open, opening: self.opening + 1, language: self.language, posters, ..Self::default() };
    }

    /// The name of what is open, and the bytes that play it again.
    pub fn link(&self) -> Option<(String, Vec<u8>)> {
        let Open::Lab(tape) = &self.open else { return None };
        let record = tape.record();
        Some((name_of(&record), record.write()))
    }

    /// Only a look does any long work, and that only while it `has_time`.
    pub fn order(&mut self, order: Order, has_time: HasTime<'_>) -> Option<Report> {
        match order {
            Order::Look(look) => return Some(self.look(look, has_time)),
            // These make the journey under way pointless.
            Order::Seek(_) | Order::Restart(_) => self.serve(Input::Order(order)),
            _ => self.waiting.push_back(Input::Order(order)),
        }
        self.serve_waiting();
        None
    }

    pub fn request(&mut self, port: Port, node: NodeId, request: Request) {
        self.waiting.push_back(Input::Request(port, node, request));
        self.serve_waiting();
    }

    pub fn take_events(&mut self) -> Vec<(Port, Event)> {
        std::mem::take(&mut self.ports.events)
    }

    fn serve_waiting(&mut self) {
        while !matches!(&self.open, Open::Lab(tape) if tape.is_winding())
            && let Some(input) = self.waiting.pop_front()
        {
            self.serve(input);
        }
    }

    fn serve(&mut self, input: Input) {
        let Open::Lab(tape) = &mut self.open else { return };
        self.is_full &= !matches!(input, Input::Order(Order::Seek(_) | Order::Restart(_)));
        match input {
            Input::Request(port, node, request) => self.is_full |= !self.ports.request(tape, port, node, request),
            Input::Order(Order::Do(action)) => {
                self.ports.dismiss_ghosts(tape);
                self.is_full = !tape.perform(action);
            }
            Input::Order(Order::Play) => tape.is_playing = true,
            Input::Order(Order::Pause) => tape.is_playing = false,
            Input::Order(Order::Step) => tape.step(),
            Input::Order(Order::Skip) => tape.skip(),
            Input::Order(Order::Speed(speed)) => tape.set_speed(speed),
            Input::Order(Order::Seek(time)) => tape.seek(time),
            Input::Order(Order::Restart(seed)) => tape.restart(seed),
            Input::Order(Order::Look(_)) => {}
        }
        self.ports.collect(tape);
    }

    fn look(&mut self, look: Look, has_time: HasTime<'_>) -> Report {
        let language = if look.is_chinese { Language::Chinese } else { Language::English };
        let labs = (self.language.replace(language) != Some(language)).then(|| {
            (self.told, self.posters) = Default::default();
            KINDS.iter().map(|kind| listing(kind, language)).collect()
        });
        if let Open::Lab(tape) = &mut self.open {
            tape.work(look.elapsed, has_time);
            self.ports.collect(tape);
        }
        self.serve_waiting();
        let text = Text(language);
        let showing = match &self.open {
            Open::Gallery => {
                // The list comes at once, and its pictures after it.
                let next = KINDS.get(self.posters.len()).filter(|_| labs.is_none());
                self.posters.extend(next.map(|kind| poster(kind, language)));
                Showing::Gallery(self.posters.clone())
            }
            Open::Unreadable(Unreadable::Damaged) => Showing::Refusal(text.damaged().into()),
            Open::Unreadable(Unreadable::Newer) => Showing::Refusal(text.newer().into()),
            Open::Unreadable(Unreadable::TooLarge) => Showing::Refusal(text.too_large().into()),
            Open::Unknown(name) => Showing::Refusal(text.unknown(name)),
            Open::Lab(tape) => {
                let moment = (!tape.is_winding()).then(|| moment(tape, look, text, self.is_full, &mut self.told));
                Showing::Lab(Frame { lab: tape.lab, scenario: tape.scenario, clock: tape.clock(), moment }.into())
            }
        };
        Report { opening: self.opening, labs, showing }
    }
}

fn name_of(Record { lab, scenario, .. }: &Record) -> String {
    if scenario.is_empty() { lab.clone() } else { format!("{lab}/{scenario}") }
}

fn listing(kind: &Kind, language: Language) -> Listing {
    Listing {
        name: kind.name.into(),
        title: (kind.title)(language).into(),
        summary: (kind.summary)(language).into(),
        scenarios: kind.scenarios.iter().map(|it| (it.name.into(), (it.title)(language).into())).collect(),
    }
}

fn poster(kind: &Kind, language: Language) -> Poster {
    let mut run = Run::new(kind, None, USUAL_SEED);
    run.pass(POSTER.0);
    let mut story = run.bench.picture(Sight { language, room: POSTER.1, picked: None });
    story.scene.sprites.iter_mut().for_each(|sprite| sprite.spot = None);
    Poster { tint: story.tint, scene: story.scene }
}

fn moment(tape: &Tape, look: Look, text: Text, is_full: bool, told: &mut Option<(u32, usize)>) -> Moment {
    let (run, world, language) = (&tape.run, &tape.run.bench.world, text.0);
    let mut story = run.bench.picture(Sight { language, room: look.room.clamp(290, 1500), picked: look.picked });
    story.controls.retain(|control| matches!(control, Control::Button(..) | Control::Choice(..)));
    let (link, events) = (world.network.link(look.pair.0, look.pair.1), (tape.takes, world.log.count));
    let machine = |node: &crate::Node| Machine {
        name: node.name.clone(),
        address: node.address.to_string(),
        halt: node.halt,
        has_server: node.purpose != Purpose::Client,
        is_sentinel: node.purpose == Purpose::Sentinel,
        is_clustered: crate::cluster::view(node).is_some(),
    };
    let narration = run.narration.as_ref().map_or((KINDS[tape.lab].summary)(language), |it| it.text(language));
    let notices =
        [(is_full, text.full()), (run.now() >= LONGEST_RUN, text.too_long()), (tape.has_erased, text.erased())];
    Moment {
        story,
        narration: if run.slowness > 1 { text.slowly(narration) } else { narration.into() },
        notice: notices.into_iter().find_map(|(is_due, notice)| is_due.then(|| notice.into())),
        workload: world.workload,
        nodes: world.nodes.iter().map(machine).collect(),
        link: (link.delay, link.is_cut),
        events: (told.replace(events) != Some(events)).then(|| lines(run, language)),
    }
}

fn lines(run: &Run, language: Language) -> Vec<Line> {
    let world = &run.bench.world;
    let shown = world.log.entries.len().min(LINES);
    let entries = world.log.entries.range(world.log.entries.len() - shown..);
    let lines = entries.zip((world.log.count - shown) as u32..).map(|(entry, serial)| Line {
        serial,
        at: (entry.at - run.began).max(0),
        node: entry.node.and_then(|id| world.nodes.get(id)).map(|node| node.name.clone()).unwrap_or_default(),
        event: entry.event.into(),
        tone: entry.tone,
        text: entry.text(language).into(),
    });
    lines.collect()
}
