//! Plays the fuzzer's cases on an engine whose every command is drawn, and on one that nobody looks at.

use super::generate::{self, Command, Step, command};
use super::subjects;
use glasskey_drawings::{Occasion, Shape, Story, tell};
use glasskey_engine::random::Random;
use glasskey_engine::{ClientId, Engine, Options};
use glasskey_language::Language;
use glasskey_protocol::drawing::{Aim, DrawingQuery, DrawingView, Lens};
use glasskey_protocol::message::Focus;
use glasskey_protocol::view::{Query, View};
use glasskey_protocol::{resp, words};
use std::collections::{BTreeMap, BTreeSet};

const MOST_SHAPES: usize = 2500;
/// The real server has no modules, so the fuzzer's cases have none of these.
const MODULES: &[&str] = &[
    "BF.RESERVE b1 0.1 2",
    "BF.RESERVE b1 0.000001 1 NONSCALING",
    "BF.MADD b1 a b c d e",
    "BF.ADD b1 x",
    "BF.EXISTS b1 y",
    "BF.INSERT b1 CAPACITY 3 ITEMS p q",
    "BF.INFO b1",
    "CL.THROTTLE c1 3 1 10",
    "CL.THROTTLE c1 0 1 1 0",
    "CL.THROTTLE c1 9000000 9000000 1 7",
    "CL.THROTTLE s1 2 0 0",
    "SCAN 0 COUNT 3",
];
/// The last line shows the random stream.
const PROBES: &[&str] = &["DEBUG DIGEST", "INFO stats", "OBJECT IDLETIME s1", "OBJECT IDLETIME z1", "RANDOMKEY"];

struct Server {
    engine: Engine,
    clients: BTreeMap<&'static str, ClientId>,
    has_consoles: bool,
}

impl Server {
    fn new(has_consoles: bool) -> Self {
        let mut engine = Engine::new(Options::default());
        engine.configure("enable-debug-command", "yes").expect("it is a setting");
        Self { engine, clients: BTreeMap::new(), has_consoles }
    }

    fn send(&mut self, name: &'static str, words: &Command, now: i64) -> (Vec<u8>, Option<Focus>) {
        let label = self.has_consoles.then(|| name.to_owned());
        let client = *self.clients.entry(name).or_insert_with(|| self.engine.connect(label));
        let (mut request, mut heard, mut focus) = (Vec::new(), Vec::new(), None);
        resp::encode_command(words, &mut request);
        self.engine.receive(client, &request, now);
        self.engine.drain_output(|output| {
            heard.extend(output.bytes);
            focus = output.status.and_then(|status| status.focus).or(focus.take());
        });
        (heard, focus)
    }

    fn look(&mut self, query: &DrawingQuery, now: i64) -> DrawingView {
        for _ in 0..1000 {
            match self.engine.inspect(&Query::Drawing(query.clone().into()), now) {
                View::Drawing(view) if view.is_partial => {}
                View::Drawing(view) => return *view,
                _ => break,
            }
        }
        panic!("no whole view of {query:?}")
    }
}

/// What is wrong with a story as a picture.
fn flaw(story: &Story) -> Option<String> {
    let scene = &story.scene;
    let mut keys = BTreeSet::new();
    let shapes = || scene.sprites.iter().flat_map(|sprite| sprite.shapes.iter().map(move |shape| (sprite, shape)));
    let strays = shapes().find(|(sprite, shape)| {
        let (x, y, width, height) = match **shape {
            Shape::Box { x, y, width, height, .. } => (x, y, width, height),
            Shape::Dot { x, y, .. } | Shape::Text { x, y, .. } => (x, y, 0, 0),
            Shape::Path { ref path, .. } => return path.contains("NaN") || path.contains("inf"),
        };
        let fits = |start: i32, len: i32, room: i32| len >= 0 && start >= -1 && start + len <= room + 1;
        !fits(sprite.x + x, width, scene.width) || !fits(sprite.y + y, height, scene.height)
    });
    if let Some((sprite, shape)) = strays {
        Some(format!("{shape:?} of {} is outside {} by {}", sprite.key, scene.width, scene.height))
    } else if let Some(sprite) = scene.sprites.iter().find(|sprite| !keys.insert(&sprite.key)) {
        Some(format!("two sprites are called {}", sprite.key))
    } else if shapes().count() > MOST_SHAPES {
        Some(format!("it has {} shapes", shapes().count()))
    } else if story.caption.is_empty() || story.outline.is_empty() || story.steps.iter().any(String::is_empty) {
        Some("it lacks a caption, a text alternative or a sentence".into())
    } else {
        None
    }
}

/// The title of the structure that OBJECT ENCODING names.
fn title_of(encoding: &str) -> &'static str {
    match encoding {
        "int" | "embstr" | "raw" => "String",
        "listpack" | "listpackex" => "Listpack",
        "intset" => "Intset",
        "quicklist" => "Quicklist",
        "hashtable" => "Hash table",
        "skiplist" => "Skiplist",
        "stream" => "Stream",
        _ => "Array",
    }
}

/// Somewhere that a visitor, or a forged query, might point a drawing.
fn wander(query: &mut DrawingQuery, view: &DrawingView, asks: &[&Command], random: &mut Random) {
    let mut pick = |len: usize| random.below(len);
    (query.mode, query.zoom) = ([0, 1, 2, 3, u32::MAX][pick(5)], [0, 0, 1, 5, 202_702, u32::MAX][pick(6)]);
    let ask = asks[pick(asks.len())].iter().cloned().map(Into::into).collect();
    query.aim = Aim {
        turn: view.turn,
        lens: Some(view.lenses[pick(view.lenses.len())]),
        first: [None, Some(0), Some(3), Some(1 << 33), Some(u64::MAX)][pick(5)],
        ask: if pick(2) == 0 { ask } else { Vec::new() },
    };
}

/// Each kind of fault in this case, with the command that first showed it. `titles` gains the drawings that were seen.
pub fn faults(seed: u64, titles: &mut BTreeSet<&'static str>) -> BTreeMap<String, String> {
    let pool: Vec<_> = subjects::subjects().iter().collect();
    let mut random = Random::new(seed);
    let mut steps = generate::case(seed, &pool, "KEA");
    for _ in 0..6 {
        let line = MODULES[random.below(MODULES.len())];
        steps.insert(random.below(steps.len()), Step::Send("modules", command(line)));
    }
    steps.extend(PROBES.iter().map(|line| Step::Send("probe", command(line))));
    let sent: Vec<_> = steps.iter().map(|(Step::Send(_, words) | Step::Lapse(words))| words).collect();
    let (mut drawn, mut plain, mut now) = (Server::new(true), Server::new(false), 1_800_000_000_000);
    let (mut faults, mut query) = (BTreeMap::new(), DrawingQuery { room: 520, ..DrawingQuery::default() });
    for (step, &words) in steps.iter().zip(&sent) {
        let client = if let Step::Send(client, _) = step { client } else { "clock" };
        let mut note = |kind: String, detail: String| {
            let line: String = words::join(words).chars().take(200).collect();
            faults.entry(kind).or_insert_with(|| format!("seed {seed}, after {line}: {detail}"));
        };
        let (heard, focus) = drawn.send(client, words, now);
        if heard != plain.send(client, words, now).0 {
            note("looking changed a reply".into(), heard.escape_ascii().to_string());
        }
        now += 400;
        let (db, key) = focus.map_or((0, None), |focus| (focus.db, focus.key));
        query = DrawingQuery { db, key, room: query.room, ..DrawingQuery::default() };
        for look in 0..2 {
            let view = drawn.look(&query, now);
            let language = if look == 0 { Language::English } else { Language::Chinese };
            let at = |step| tell(Occasion { step, now, ..Occasion::new(language, &query) }, &view);
            let Some(last) = at(usize::MAX) else { break };
            let count = last.steps.len().max(1);
            for story in [at(0), at(random.below(count))].iter().flatten().chain([&last]) {
                if let Some(flaw) = flaw(story) {
                    let kind: String = flaw.chars().filter(|letter| !letter.is_ascii_digit()).take(12).collect();
                    note(format!("{}: {kind}", story.title), format!("{flaw}, for {query:?}"));
                }
            }
            if look == 0 {
                titles.insert(last.title);
            }
            if look == 0
                && view.lens == Lens::Structure
                && view.drawing.is_some()
                && let Some(key) = query.key.clone().filter(|key| key != "b1")
            {
                let [_, said] =
                    [command(&format!("SELECT {db}")), [command("OBJECT ENCODING"), vec![key.to_vec()]].concat()]
                        .map(|words| [&mut drawn, &mut plain].map(|server| server.send("encodings", &words, now).0));
                let said = String::from_utf8_lossy(&said[1]);
                let encoding = said.lines().last().unwrap_or_default();
                if said.starts_with('$') && encoding != "$-1" && !last.title.starts_with(title_of(encoding)) {
                    note(format!("{} is not the encoding", last.title), encoding.into());
                }
            }
            wander(&mut query, &view, &sent, &mut random);
        }
        query.room = [290, 520, 1500][random.below(3)];
    }
    faults
}
