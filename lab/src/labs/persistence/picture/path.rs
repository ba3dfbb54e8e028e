//! The path of a write: memory, the AOF buffer, the OS cache and the disk.
//!
//! A write has the same slot in every box, so a sync slides its tile straight across.

use super::super::trail::{SHOWN, Stage, Write, is_appending};
use super::{FLASH, Sheet, bytes, count, gauge};
use crate::disk::WRITE_BACK;
use crate::map::Point;
use crate::{Halt, Time};
use glasskey_drawings::Sprite;
use glasskey_engine::persistence::Task;
use glasskey_engine::settings::Fsync;

const TILE: Point = (28, 16);
const PITCH: Point = (31, 19);
const LOST: &str = "gk-bad gk-dashed";

strings! {
    process: "The process: a kill loses it", "进程：被杀死就没了";
    kernel: "The OS: a power cut loses it", "操作系统：断电就没了";
    device: "Survives both", "两种故障都不怕";
    memory: "Memory", "内存";
    buffer: "AOF buffer", "AOF 缓冲区";
    cache: "OS cache", "系统缓存";
    disk: "Disk", "磁盘";
    append: "append", "追加";
    snapshot: "a snapshot: all the data, written and synced", "快照：写出全部数据并同步";
    only_here(count: &str): "writes only here: {count}", "只在这里的写入：{count}";
    all_logged: "every write is passed on", "每次写入都已交出去";
    all_saved: "nothing is only here", "没有只在这里的写入";
    gone: "gone with the process", "已随进程消失";
    emptied: "emptied before", "每次回复之前";
    each_reply: "each reply", "都会清空";
    emptied_briefly: "emptied before each reply", "每次回复之前都会清空";
    unused: "no AOF", "没有 AOF";
    waiting(count: &str): "{count} waiting", "{count} 次待落盘";
    wiped(count: &str): "writes gone: {count}", "丢失的写入：{count}";
    always: "fsync before each reply", "每次回复之前 fsync";
    each_second: "fsync once a second", "每秒 fsync 一次";
    fsync_in(seconds: &str): "fsync in {seconds} s", "{seconds} 秒后 fsync";
    flush_in(seconds: Time): "the OS flushes in {seconds} s", "系统 {seconds} 秒后回写";
    no_fsync: "no fsync: left to the OS", "不 fsync，交给系统";
    reads_aof: "a start reads the AOF", "启动时读取 AOF";
    reads_rdb: "a start reads dump.rdb", "启动时读取 dump.rdb";
    reads_nothing: "a start would load nothing", "启动时将无可加载";
}

#[derive(Clone, Copy)]
struct Station {
    at: Point,
    size: Point,
}

/// What a station says.
#[derive(Default)]
struct Sign {
    name: &'static str,
    figure: String,
    foot: String,
    /// How far the time to its next emptying has run.
    timer: Option<[Time; 2]>,
    is_unused: bool,
}

fn tile(key: String, (x, y): Point, class: &'static str, write: &Write) -> Sprite {
    let mut sprite = Sprite::new(key, x, y);
    sprite.rect(class, (0, 0), TILE);
    sprite.text(if class == LOST { "gk-small gk-no" } else { "gk-small" }, (TILE.0 / 2, TILE.1 / 2), write.label());
    sprite.hint(write.text());
    sprite
}

/// The latest write of each slot, oldest first, with the tag of its stage.
fn latest<'a, T: Copy>(stages: &[(&'a Stage, T)], slots: usize) -> Vec<(&'a Write, T)> {
    let mut writes: Vec<_> =
        stages.iter().flat_map(|&(stage, tag)| stage.writes.iter().map(move |it| (it, tag))).collect();
    writes.sort_by_key(|(write, _)| usize::MAX - write.serial);
    let mut taken = [false; SHOWN];
    writes.retain(|(write, _)| !std::mem::replace(&mut taken[write.serial % slots], true));
    writes.reverse();
    writes
}

impl Sheet<'_> {
    pub(super) fn path(&mut self, top: i32, width: i32, is_wide: bool) -> i32 {
        let (gap, narrow) = ((width / 17).max(44), (width / 8).max(96));
        let broad = if is_wide { (width - 3 * gap - narrow) / 3 } else { width - 16 };
        let mut next = (4, top + 18);
        let stations = [broad, narrow, broad, broad].map(|own| {
            let size = if is_wide { (own, 110) } else { (broad, if own == broad { 91 } else { 44 }) };
            let station = Station { at: next, size };
            next = if is_wide { (next.0 + own + gap, next.1) } else { (next.0, next.1 + size.1 + 26) };
            station
        });
        let mut frame = Sprite::new("path", 0, 0);
        self.zones(&mut frame, &stations, is_wide);
        self.arrows(&mut frame, &stations, is_wide);
        for (station, sign) in stations.iter().zip(self.signs(is_wide)) {
            let ((x, y), (width, height)) = (station.at, station.size);
            frame.rect(
                if sign.is_unused { "gk-thin gk-dashed gk-round" } else { "gk-blank gk-round" },
                (x, y),
                station.size,
            );
            frame.text(
                if sign.is_unused { "gk-heading gk-start gk-dim" } else { "gk-heading gk-start" },
                (x + 8, y + 13),
                sign.name,
            );
            frame.text("gk-note gk-end", (x + width - 8, y + 13), &sign.figure);
            let lines: Vec<_> = sign.foot.split('\n').collect();
            for (row, line) in (0..).zip(lines.iter().rev()) {
                frame.text("gk-note gk-start", (x + 8, y + height - 11 - 13 * row), *line);
            }
            sign.timer.into_iter().for_each(|timer| gauge(&mut frame, (x + 8, y + height - 25), width - 16, timer));
            let facts = [&*sign.figure, &lines.join(" ")]
                .into_iter()
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(", ");
            self.outline.push(format!("{}: {facts}", sign.name));
        }
        self.scene.sprites.push(frame);
        self.tiles(&stations, is_wide);
        stations[3].at.1 + stations[3].size.1 + if is_wide { 24 } else { 10 }
    }

    fn is_fresh(&self, at: Option<Time>) -> bool {
        self.cx.is_some() && at.is_some_and(|at| self.world.now - at < FLASH)
    }

    fn has_lost_cache(&self) -> bool {
        matches!(self.lab.crash, Some((_, Halt::PowerCut)))
    }

    fn zones(&self, frame: &mut Sprite, stations: &[Station; 4], is_wide: bool) {
        let text = Text(self.language);
        let is_hit = [self.cx.is_none(), self.server.halt == Some(Halt::PowerCut), false];
        let zones = [(text.process(), 0, 1), (text.kernel(), 2, 2), (text.device(), 3, 3)];
        for ((name, first, last), is_hit) in zones.into_iter().zip(is_hit) {
            let ((left, y), right) = (stations[first].at, stations[last].at.0 + stations[last].size.0);
            if is_wide {
                frame.path("gk-thin", format!("M{left} {}v-3H{right}v3", y - 3));
            }
            let class = if is_hit { "gk-note gk-start gk-no" } else { "gk-note gk-start" };
            frame.text(class, (left + 2, y - if is_wide { 14 } else { 8 }), name);
        }
    }

    fn arrows(&self, frame: &mut Sprite, stations: &[Station; 4], is_wide: bool) {
        let (text, trail) = (Text(self.language), &self.lab.trail);
        let class = |is_open, is_lit| match (is_open, is_lit) {
            (true, true) => "gk-trail",
            (true, false) => "gk-line",
            _ => "gk-thin gk-dashed",
        };
        let steps = [(text.append(), trail.appended_at), ("write", trail.appended_at), ("fsync", trail.synced_at)];
        let syncs = self.cx.is_some_and(|cx| cx.settings.durability.fsync != Fsync::Never);
        for (pair, (name, last)) in stations.windows(2).zip(steps) {
            let name = if name == "fsync" && !syncs { "flush" } else { name };
            let (Station { at: (x, y), size: (width, height) }, to) = (pair[0], pair[1].at);
            let class = class(self.cx.is_some_and(is_appending), self.is_fresh(last));
            if is_wide {
                frame.arrow(class, &[(x + width + 4, y + 54), (to.0 - 4, y + 54)]);
                frame.text("gk-note", ((x + width + to.0) / 2, y + 42), name);
            } else {
                frame.arrow(class, &[(x + width - 56, y + height + 3), (x + width - 56, to.1 - 3)]);
                frame.text("gk-note gk-start", (x + width - 49, y + height + 13), name);
            }
        }
        let is_saving = self.lab.fork.as_ref().is_some_and(|fork| fork.task == Task::Save);
        let [from, .., to] = stations.map(|Station { at, size }| match is_wide {
            true => (at.0 + size.0 / 2, at.1 + size.1 + 2),
            false => (at.0 + size.0 + 2, at.1 + size.1 / 2),
        });
        let [out, back] = [from, to].map(|(x, y)| if is_wide { (x, y + 11) } else { (x + 12, y) });
        frame.arrow(class(is_saving, true), &[from, out, back, to]);
        if is_wide {
            let class = if is_saving { "gk-note gk-cleared gk-marked" } else { "gk-note gk-cleared" };
            frame.text(class, ((out.0 + back.0) / 2, out.1), text.snapshot());
        }
    }

    fn signs(&self, is_wide: bool) -> [Sign; 4] {
        let (text, trail, files) = (Text(self.language), &self.lab.trail, self.server.files());
        let has_aof = self.cx.is_some_and(is_appending);
        let memory = Sign {
            name: text.memory(),
            figure: self.cx.map(|cx| bytes(cx.keyspace.memory())).unwrap_or_default(),
            foot: match trail.only_in_memory() {
                _ if self.cx.is_none() => text.gone().into(),
                0 if has_aof => text.all_logged().into(),
                0 => text.all_saved().into(),
                writes => text.only_here(&count(writes)),
            },
            is_unused: self.cx.is_none(),
            ..Sign::default()
        };
        let foot = match (has_aof, is_wide) {
            (true, true) => [text.emptied(), text.each_reply()].join("\n"),
            (true, false) => text.emptied_briefly().into(),
            _ => self.cx.map_or("", |_| text.unused()).into(),
        };
        let buffer = Sign { name: text.buffer(), foot, is_unused: !has_aof, ..Sign::default() };
        let disk = Sign {
            name: text.disk(),
            figure: bytes(files.rdb.map_or(0, <[u8]>::len) + files.base.len() + files.durable),
            foot: match (self.reads_aof(), files.base.is_empty(), files.rdb) {
                (true, false, _) => text.reads_aof().into(),
                (false, _, Some(_)) => text.reads_rdb().into(),
                _ => text.reads_nothing().into(),
            },
            ..Sign::default()
        };
        [memory, buffer, self.cache_sign(has_aof), disk]
    }

    fn cache_sign(&self, has_aof: bool) -> Sign {
        let (text, waiting) = (Text(self.language), self.lab.trail.in_cache.count);
        let policy = self.cx.filter(|_| has_aof).map(|cx| cx.settings.durability.fsync);
        let fsync = self.cx.and_then(|cx| cx.fsync_deadline()).map(|due| (due - self.world.unix_now()).max(0));
        let flush = self.server.drive.write_back_at.map(|due| due - self.world.now);
        let (foot, timer) = match (policy, fsync, flush) {
            _ if self.has_lost_cache() && waiting > 0 => (text.wiped(&count(waiting)), None),
            (Some(Fsync::Always), ..) => (text.always().into(), None),
            (_, Some(left), _) => {
                (text.fsync_in(&format!("{}.{}", left / 1000, left / 100 % 10)), Some([1000 - left, 1000]))
            }
            (Some(Fsync::EverySecond), ..) => (text.each_second().into(), Some([0, 1])),
            (.., Some(left)) => (text.flush_in((left + 999) / 1000), Some([WRITE_BACK - left, WRITE_BACK])),
            (Some(Fsync::Never), ..) => (text.no_fsync().into(), Some([0, 1])),
            _ => (self.cx.map_or("", |_| text.unused()).into(), None),
        };
        let is_unused = !has_aof && flush.is_none();
        let figure = if is_unused || waiting == 0 { String::new() } else { text.waiting(&count(waiting)) };
        Sign { name: text.cache(), figure, foot, timer, is_unused }
    }

    fn tiles(&mut self, stations: &[Station; 4], is_wide: bool) {
        let (trail, rows) = (&self.lab.trail, if is_wide { 3 } else { 2 });
        let columns = ((stations[0].size.0 - 11) / PITCH.0).clamp(1, SHOWN as i32 / rows);
        let slots = (columns * rows) as usize;
        let place = |station: usize, write: &Write| {
            let (slot, Station { at, size }) = ((write.serial % slots) as i32, stations[station]);
            let left = at.0 + (size.0 - columns * PITCH.0 + PITCH.0 - TILE.0) / 2;
            (left + slot % columns * PITCH.0, at.1 + 25 + slot / columns * PITCH.1)
        };
        let (unsaved, cached) =
            (if self.cx.is_some() { "gk-lit" } else { LOST }, if self.has_lost_cache() { LOST } else { "gk-box" });
        let mut held = vec![(&trail.forked, unsaved), (&trail.in_memory, unsaved)];
        if self.cx.is_some() {
            held.extend([(&trail.on_disk, "gk-good"), (&trail.in_cache, cached), (&trail.lost, LOST)]);
        }
        let held = latest(&held, slots);
        let mut tiles: Vec<_> =
            held.iter().map(|&(it, class)| tile(format!("held {}", it.serial), place(0, it), class, it)).collect();
        for (stage, station, class) in [(&trail.on_disk, 3, "gk-good"), (&trail.in_cache, 2, cached)] {
            let filed = latest(&[(stage, ())], slots).into_iter();
            tiles.extend(filed.map(|(it, ())| tile(format!("filed {}", it.serial), place(station, it), class, it)));
        }
        // The buffer is empty whenever anyone can look, so it shows the trace of what last went through.
        if let Some(&(write, _)) = held.last().filter(|it| it.1 != LOST && self.cx.is_some_and(is_appending)) {
            let Station { at: (x, y), size } = stations[1];
            let at = if is_wide { (x + (size.0 - TILE.0) / 2, y + 46) } else { (x + size.0 - TILE.0 - 8, y + 14) };
            let mut trace = tile("trace".into(), at, "gk-thin gk-dashed", write);
            trace.class = if self.is_fresh(trail.appended_at) { "" } else { "gk-dim" };
            tiles.push(trace);
        }
        self.scene.sprites.extend(tiles);
    }
}
