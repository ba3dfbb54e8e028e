//! One server, the path of its writes from memory to the disk, and what a crash takes from them.

mod clicks;
mod fork;
mod loss;
mod picture;
mod scenarios;
#[cfg(test)]
mod tests;
mod trail;

use crate::app::App;
use crate::log::Tone;
use crate::{Action, Halt, Kind, Lab, Node, NodeId, Purpose, Sight, Time, World};
use clicks::{Clicks, Spread};
use fork::Fork;
use glasskey_drawings::Story;
use glasskey_engine::Engine;
use glasskey_engine::persistence::Task;
use glasskey_language::readable::size;
use loss::Loss;
use std::collections::VecDeque;
use trail::{Trail, Write};

const SERVER: NodeId = 0;
const APP: NodeId = 1;
const CLICKS: NodeId = 2;
/// How long a child takes to write its file.
const JOB: Time = 5_000;
/// Orders a second.
const WORKLOAD: u32 = 5;
const LOSSES_KEPT: usize = 5;

/// A parameter that a control sets, and the values that it offers. The knob has the parameter's name.
struct Setting {
    name: &'static str,
    values: &'static [&'static str],
    /// The index of the value that holds when redis.conf has none.
    usual: usize,
}

const SETTINGS: [Setting; 4] = [
    Setting { name: "appendonly", values: &["no", "yes"], usual: 0 },
    Setting { name: "appendfsync", values: &["always", "everysec", "no"], usual: 1 },
    Setting { name: "save", values: &["", "10 20", "20 50 60 1", "3600 1 300 100 60 10000"], usual: 3 },
    Setting { name: "auto-aof-rewrite-min-size", values: &["8000", "67108864"], usual: 1 },
];

strings! {
    title: "Persistence", "持久化";
    summary: "Follow each write from memory to the disk. Kill the process or cut the power, start it again, and see exactly which writes were lost.",
        "跟随每次写入从内存走到磁盘。杀死进程或切断电源，再重新启动，看看究竟丢了哪些写入。";
    written_back(bytes: &str): "The OS writes {bytes} of its cache to the disk on its own, as it has waited 30 s. Redis is not told.",
        "缓存里的数据已等了 30 秒，操作系统自行把这 {bytes} 写到磁盘。Redis 对此并不知情。";
    edited(name: &str, value: &str): "redis.conf is edited while the server is down: {name} {value}", "在服务器停机期间修改了 redis.conf：{name} {value}";
}

pub const KIND: Kind = Kind {
    name: "persistence",
    title: |language| Text(language).title(),
    summary: |language| Text(language).summary(),
    build: |world| {
        build(world, &[("appendonly", "yes"), ("save", "20 50 60 1"), ("auto-aof-rewrite-min-size", "8000")])
    },
    scenarios: scenarios::ALL,
};

#[derive(Default)]
struct Persistence {
    trail: Trail,
    /// The child that is running.
    fork: Option<Fork>,
    /// The last that finished its file.
    last_fork: Option<Fork>,
    /// The AOF's size just before and just after the last rewrite.
    rewritten: Option<[usize; 2]>,
    /// The latest is last.
    losses: VecDeque<Loss>,
    /// While the server is down: its process as it ended, and the worst that has befallen it.
    crash: Option<(Box<Engine>, Halt)>,
    /// How many of the server's starts have been seen to.
    starts: u32,
    /// When the OS was last due to write out its cache, and how many bytes that held.
    write_back: Option<(Time, usize)>,
    next_look: Time,
}

fn build(world: &mut World, conf: &[(&str, &str)]) -> Box<dyn Lab> {
    world.add("redis", Purpose::Server, conf, None);
    world.nodes[SERVER].drive.is_watched = true;
    let address = world.nodes[SERVER].address.clone();
    App::add(world, "orders", address.clone());
    world.add("clicks", Purpose::Client, &[], Some(Box::new(Clicks::new(address))));
    world.workload = WORKLOAD;
    let mut lab = Persistence::default();
    lab.observe(world);
    Box::new(lab)
}

fn app(world: &World) -> &App {
    world.nodes[APP].program().expect("the application")
}

fn clicks(world: &World) -> &Clicks {
    world.nodes[CLICKS].program().expect("the counting client")
}

impl Setting {
    /// The running server's, or else the one that it will start with.
    fn value(&self, server: &Node) -> String {
        match server.context() {
            Some(cx) => String::from_utf8_lossy(cx.settings.text(self.name)).into(),
            None => server.conf_value(self.name).unwrap_or(self.values[self.usual]).into(),
        }
    }

    fn set(&self, world: &mut World, value: &str) {
        let quoted = if value.is_empty() || value.contains(' ') { format!("\"{value}\"") } else { value.into() };
        if world.nodes[SERVER].is_up() {
            world.run(SERVER, &format!("CONFIG SET {} {quoted}", self.name));
            world.perform(&Action::run(SERVER, "CONFIG REWRITE"));
        } else {
            world.nodes[SERVER].edit_conf(self.name, value);
            world.note(Some(SERVER), "conf", Tone::Action, &|language| Text(language).edited(self.name, &quoted));
        }
    }
}

impl Persistence {
    fn take_writes(&mut self, engine: &mut Engine, now: Time) {
        for write in engine.take_journal().iter().flat_map(|batch| Write::each(&batch.bytes)) {
            self.fork.iter_mut().for_each(|fork| fork.touch(&write, now));
            self.trail.push(write, now);
        }
    }

    fn see_start(&mut self, world: &mut World) {
        let server = &mut world.nodes[SERVER];
        let Some(engine) = server.engine.as_mut().filter(|_| self.starts != server.drive.starts) else { return };
        self.starts = server.drive.starts;
        engine.keep_journal();
        engine.context_mut().disk_mut().slowness = JOB;
        if let Some((old, halt)) = self.crash.take() {
            self.trail.restart(halt, &world.nodes[SERVER]);
            if self.losses.len() == LOSSES_KEPT {
                self.losses.pop_front();
            }
            self.losses.push_back(Loss::new(&old, halt, world));
        }
    }

    fn see_crash(&mut self, world: &mut World) {
        let (server, now) = (&mut world.nodes[SERVER], world.now);
        if let Some(mut engine) = server.drive.remains.take() {
            self.take_writes(&mut engine, now);
            self.trail.follow(engine.context(), now);
            self.crash = Some((engine, server.halt.unwrap_or(Halt::Kill)));
            if let Some(fork) = self.fork.take() {
                fork.note_abandoned(world);
            }
        }
        match (&mut self.crash, world.nodes[SERVER].halt) {
            // What was shut down in good order has nothing more to lose.
            (Some((_, worst @ Halt::Kill)), Some(Halt::PowerCut)) => *worst = Halt::PowerCut,
            (Some((_, Halt::Kill)), Some(_)) => self.trail.settle(world.nodes[SERVER].files(), now),
            _ => {}
        }
    }

    fn see_job(&mut self, world: &mut World) {
        let Some(cx) = world.nodes[SERVER].context() else { return };
        if let Some(fork) = self.fork.take_if(|fork| !fork.is_running(cx)) {
            if fork.has_succeeded(cx) {
                if fork.task == Task::Rewrite {
                    self.rewritten = Some([fork.aof_size, cx.aof_size()]);
                }
                self.trail.end_fork(fork.task == Task::Save);
                fork.note_finished(world);
                self.last_fork = Some(fork);
            } else {
                self.trail.end_fork(false);
                fork.note_abandoned(world);
            }
        }
        if self.fork.is_none() {
            self.fork = Fork::begun(world);
            self.fork.iter().for_each(|_| self.trail.begin_fork());
        }
        let Some(cx) = world.nodes[SERVER].engine.as_mut().map(Engine::context_mut) else { return };
        if let Some(fork) = &mut self.fork {
            fork.aof_size = cx.files().base.len() + cx.files().commands.len();
            cx.disk_mut().job.iter_mut().for_each(|job| job.copied = fork.extra());
        }
        self.trail.follow(cx, world.now);
    }

    fn see_write_back(&mut self, world: &mut World) {
        if let Some((_, bytes)) = self.write_back.filter(|&(due, _)| due <= world.now) {
            let bytes = size(bytes as u64);
            world.note(Some(SERVER), "write-back", Tone::Plain, &|language| Text(language).written_back(&bytes));
        }
        let server = &world.nodes[SERVER];
        self.write_back = server.drive.write_back_at.map(|due| (due, server.files().cached()));
    }
}

impl Lab for Persistence {
    fn picture(&self, world: &World, sight: Sight) -> Story {
        picture::story(self, world, sight)
    }

    fn turn(&mut self, world: &mut World, knob: &str, value: i64) {
        let Ok(index) = usize::try_from(value) else { return };
        if let Some((setting, value)) =
            SETTINGS.iter().find(|it| it.name == knob).and_then(|it| Some((it, it.values.get(index)?)))
        {
            setting.set(world, value);
        } else if let ("clicks", Some(&spread), Some(clicks)) =
            (knob, Spread::ALL.get(index), world.nodes[CLICKS].program_mut::<Clicks>())
        {
            clicks.spread = spread;
        }
    }

    fn observe(&mut self, world: &mut World) {
        self.next_look = world.now + 250;
        self.see_crash(world);
        self.see_start(world);
        if let Some(engine) = &mut world.nodes[SERVER].engine {
            self.take_writes(engine, world.now);
        }
        self.see_job(world);
        self.see_write_back(world);
        self.losses.iter_mut().for_each(|loss| loss.settle(world));
    }

    fn deadline(&self) -> Option<Time> {
        Some(self.next_look)
    }
}
