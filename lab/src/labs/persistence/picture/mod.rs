//! The lab's figure: the nodes, the path of a write, a panel for each mechanism, and what the last restart lost.

mod aof;
mod pages;
mod path;
mod rules;

use super::clicks::Spread;
use super::{APP, CLICKS, Persistence, SERVER, SETTINGS, app, clicks};
use crate::disk::Source;
use crate::map::{Card, Map, Point};
use crate::plot::knob;
use crate::{Action, Halt, Node, Sight, World};
use glasskey_drawings::label::{clip_end, columns, two_lines};
use glasskey_drawings::{Act, Control, Log, Scene, Sprite, Story};
use glasskey_engine::Ctx;
use glasskey_language::Language;
use glasskey_language::readable::{number, size};

/// With this much room the path runs across, and with less it runs down.
const WIDE: i32 = 700;
const TWO_COLUMNS: i32 = 580;
const PANEL: i32 = 178;
/// How long a change is lit for.
const FLASH: i64 = 120;

strings! {
    keys(keys: &str): "keys: {keys}", "{keys} 个键";
    sent(count: &str): "sent: {count}", "已发 {count}";
    counted(count: &str): "counted: {count}", "已计 {count}";
    idle: "idle", "空闲";
    forked: "with a child", "有子进程";
    at_kill(count: &str): "writes at risk: {count} to a kill", "此刻杀进程会丢 {count} 次写入";
    at_cut(count: &str): "{count} to a power cut", "断电会丢 {count} 次";
    unwritten: "appendonly differs in redis.conf: CONFIG REWRITE, or a restart undoes it", "appendonly 与 redis.conf 不一致：不执行 CONFIG REWRITE，重启后就会还原";
    invitation: "Kill the server or cut its power, then start it again: what was lost is named here.", "杀死服务器或切断电源，再启动它：丢失的写入会列在这里。";
    down: "The server is down. Start it to see what its files give back.", "服务器已停机。启动它，看看文件能恢复出什么。";
    kill: "Kill the process", "杀死进程";
    cut: "Cut the power", "切断电源";
    stop: "Shut down", "正常关闭";
    start: "Start", "启动";
    off: "off", "关";
    usual: "default", "默认";
    rewrite_at: "Rewrite from", "自动重写起点";
    counters: "Counters", "计数器";
    one_key: "one key", "一个键";
    many_keys: "many keys", "许多键";
    only_in_memory: "Only in memory", "只在内存里";
    in_cache: "In the OS cache", "在操作系统缓存里";
    on_disk: "On the disk", "已在磁盘上";
    lost: "Lost", "已丢失";
    restarts: "Restarts", "重启记录";
    when: "Time", "时间";
    after: "After", "起因";
    setting: "Persistence", "持久化方式";
    loaded: "Loaded", "加载自";
    orders_lost: "Orders lost", "丢失订单数";
    which: "Which writes", "丢失的写入";
    stopped: "shutdown", "正常关闭";
    killed: "kill", "杀死进程";
    unpowered: "power cut", "断电";
    no_aof: "no AOF", "无 AOF";
    nothing: "nothing", "无";
    caption: "Each tile is one write, and a number is an order's. The files are real RDB and AOF bytes. Simplified: a child always takes five seconds and dies with its parent, an fsync takes no time, and memory is 24 equal pages, where real ones are 4 kB.",
        "每个小方块是一次写入，数字是订单号。文件是真实的 RDB 和 AOF 字节。简化之处：子进程总是用时 5 秒，并随父进程一起结束；fsync 不花时间；内存被分成 24 个等大的页，而真实的页是 4 kB。";
}

/// What each part of the figure is drawn from, and into.
struct Sheet<'a> {
    lab: &'a Persistence,
    world: &'a World,
    server: &'a Node,
    cx: Option<&'a Ctx>,
    language: Language,
    scene: Scene,
    outline: Vec<String>,
}

fn bytes(count: usize) -> String {
    size(count as u64)
}

fn count(count: usize) -> String {
    number(count as u64)
}

/// A bar that is filled to `done` of `whole`.
fn gauge(sprite: &mut Sprite, at: Point, width: i32, [done, whole]: [i64; 2]) {
    let filled = if done >= whole { width } else { (done.max(0) * i64::from(width) / whole.max(1)) as i32 };
    sprite.rect("gk-grey", at, (width, 5));
    if filled > 0 {
        sprite.rect("gk-solid", at, (filled, 5));
    }
}

/// A sprite with a heading over a rule.
fn panel(key: &str, (x, y): Point, width: i32, heading: &str) -> Sprite {
    let mut sprite = Sprite::new(key, x, y);
    sprite.text("gk-heading gk-start", (0, 7), heading);
    sprite.line("gk-rule", (0, 18), (width, 18));
    sprite
}

pub fn story(lab: &Persistence, world: &World, sight: Sight) -> Story {
    let (text, room, server) = (Text(sight.language), sight.room, &world.nodes[SERVER]);
    let scene = Scene { width: room, ..Scene::default() };
    let (cx, language) = (server.context(), sight.language);
    let mut sheet = Sheet { lab, world, server, cx, language, scene, outline: Vec::new() };
    let (is_wide, width) = (room >= WIDE, room - 8);
    let top = sheet.nodes(sight, is_wide);
    let column = if (TWO_COLUMNS..WIDE).contains(&room) { (width - 20) / 2 } else { width };
    let below = sheet.path(top, column, is_wide);
    let below = sheet.verdict(below, column, is_wide);
    sheet.scene.height = if is_wide {
        let (first, other) = ((width - 40) * 24 / 100, (width - 40) * 38 / 100);
        sheet.rules((4, below), first);
        sheet.pages((24 + first, below), other);
        sheet.aof((44 + first + other, below), other);
        below + PANEL
    } else {
        let (x, y) = if column < width { (24 + column, top) } else { (4, below) };
        sheet.aof((x, y), column);
        sheet.rules((x, y + PANEL + 8), column);
        sheet.pages((x, y + 2 * (PANEL + 8)), column);
        below.max(y + 3 * PANEL + 16)
    };
    let (in_memory, in_cache) = (lab.trail.only_in_memory(), lab.trail.in_cache.count);
    let facts = match cx.map(|cx| cx.settings.durability.append_only == sheet.reads_aof()) {
        Some(true) => vec![text.at_kill(&count(in_memory)), text.at_cut(&count(in_memory + in_cache))],
        Some(false) => vec![text.unwritten().into()],
        None => Vec::new(),
    };
    Story {
        title: super::Text(language).title(),
        tint: "string",
        facts,
        scene: sheet.scene,
        outline: sheet.outline,
        caption: text.caption().into(),
        legend: vec![
            ("gk-lit", text.only_in_memory()),
            ("gk-box", text.in_cache()),
            ("gk-good", text.on_disk()),
            ("gk-bad gk-dashed", text.lost()),
        ],
        controls: controls(world, text),
        log: restarts(lab, language),
        ..Story::default()
    }
}

impl Sheet<'_> {
    /// Whether the next start will.
    fn reads_aof(&self) -> bool {
        self.server.conf_value("appendonly") == Some("yes")
    }

    /// Returns where they end, as the path and the verdict do.
    fn nodes(&mut self, sight: Sight, is_wide: bool) -> i32 {
        let (text, world, room) = (Text(self.language), self.world, sight.room);
        let size = (if is_wide { 150 } else { 100 }, 40);
        let (left, right) = (4 + size.0 / 2, room - 4 - size.0 / 2);
        let centres =
            if is_wide { [(room / 2, 24), (left, 24), (right, 24)] } else { [(right, 48), (left, 24), (left, 72)] };
        let keys =
            self.server.engine.as_ref().map(|engine| text.keys(&number(engine.key_counts().iter().sum::<u64>())));
        let counting = clicks(world);
        let is_idle = [false, world.workload == 0, counting.spread == Spread::Off];
        let lines =
            [keys, Some(text.sent(&count(app(world).fates.len()))), Some(text.counted(&number(counting.acknowledged)))];
        let cards = [SERVER, APP, CLICKS].map(|node| Card {
            node,
            centre: centres[node],
            role: match node {
                SERVER if self.lab.fork.is_some() && is_wide => text.forked().into(),
                _ if is_idle[node] => text.idle().into(),
                _ => String::new(),
            },
            class: if node == SERVER { "gk-box" } else { "gk-blank" },
            lines: lines[node].iter().cloned().collect(),
        });
        Map { cards: &cards, size, arrows: &[] }.draw(world, sight, &mut self.scene, &mut self.outline);
        if is_wide { 52 } else { 100 }
    }

    fn verdict(&mut self, top: i32, width: i32, is_wide: bool) -> i32 {
        let text = Text(self.language);
        let (class, sentence) = match self.lab.losses.back() {
            _ if self.cx.is_none() => ("gk-grey", text.down().into()),
            Some(loss) => (if loss.is_nothing() { "gk-good" } else { "gk-bad" }, loss.sentence(self.language)),
            None => ("gk-rule", text.invitation().into()),
        };
        let (mut sprite, height) = (Sprite::new("verdict", 4, top), if is_wide { 22 } else { 36 });
        sprite.rect(class, (0, 0), (width, height));
        let room = (width as usize - 12) / 6;
        let lines = if is_wide { [clip_end(&sentence, room), String::new()] } else { two_lines(&sentence, room) };
        for (y, line) in [11, 25].into_iter().zip(lines).filter(|(_, line)| !line.is_empty()) {
            let is_roomy = is_wide && columns(&line) * 7 <= room * 6;
            sprite.text(
                if class == "gk-rule" {
                    "gk-note"
                } else if is_roomy {
                    "gk-bold"
                } else {
                    "gk-small gk-bold"
                },
                (width / 2, y),
                line,
            );
        }
        sprite.hint(&sentence);
        self.outline.push(sentence);
        self.scene.sprites.push(sprite);
        top + height + 8
    }
}

fn controls(world: &World, text: Text) -> Vec<Control> {
    let server = &world.nodes[SERVER];
    let button = |label: &str, action| Control::Button(label.into(), Act::Do(action));
    let mut controls = vec![
        button(text.kill(), Action::Halt(SERVER, Halt::Kill)),
        button(text.cut(), Action::Halt(SERVER, Halt::PowerCut)),
        match server.is_up() {
            true => button(text.stop(), Action::Halt(SERVER, Halt::Stop)),
            false => button(text.start(), Action::Start(SERVER)),
        },
    ];
    controls.extend(["BGSAVE", "BGREWRITEAOF"].map(|command| button(command, Action::run(SERVER, command))));
    for setting in &SETTINGS {
        let label = |value| match value {
            "" => text.off(),
            "8000" => "8 kB",
            "67108864" => "67.1 MB",
            _ if value.len() > 12 => text.usual(),
            _ => value,
        };
        let options: Vec<_> = setting.values.iter().map(|&value| label(value)).zip(0..).collect();
        let value = setting.value(server);
        let chosen = setting.values.iter().position(|&own| own == value).map_or(-1, |index| index as i64);
        let heading = if setting.name.starts_with("auto") { text.rewrite_at() } else { setting.name };
        controls.push(knob(heading, setting.name, &options, chosen));
    }
    let spreads = [(text.off(), 0), (text.one_key(), 1), (text.many_keys(), 2)];
    controls.push(knob(text.counters(), "clicks", &spreads, clicks(world).spread as i64));
    controls
}

fn restarts(lab: &Persistence, language: Language) -> Option<Log> {
    let text = Text(language);
    let rows = lab.losses.iter().map(|loss| {
        let halt = match loss.halt {
            Halt::Stop => text.stopped(),
            Halt::Kill => text.killed(),
            Halt::PowerCut => text.unpowered(),
        };
        let source = match loss.source {
            Source::Rdb => "dump.rdb",
            Source::Aof => "AOF",
            Source::Nothing | Source::NoAof => text.nothing(),
        };
        let policy = loss.policy.as_ref().map_or(text.no_aof().into(), |policy| format!("appendfsync {policy}"));
        vec![
            format!("{} s", loss.at / 1000),
            halt.into(),
            policy,
            source.into(),
            count(loss.orders()),
            loss.names(language),
        ]
    });
    let columns = vec![text.when(), text.after(), text.setting(), text.loaded(), text.orders_lost(), text.which()];
    (!lab.losses.is_empty()).then(|| Log { name: text.restarts(), columns, rows: rows.collect() })
}
