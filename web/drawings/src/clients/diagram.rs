//! The lifelines, and a window of rows between them and the thread.

use super::beats::{Batch, Beat, Part, Piped, is_blocked};
use super::panel;
use crate::label::clip;
use crate::peer::{client_name, name_and_tab};
use crate::{Occasion, Scene, Sprite};
use glasskey_language::readable::number;
use glasskey_protocol::view::{ClientsView, Turn, TurnKind};
use std::ops::Range;

strings! {
    server: "Server", "服务器";
    thread: "one thread", "单线程";
    program: "program", "程序";
    others: "Others", "其他";
    nobody: "No commands yet", "还没有命令";
    earlier(count: &str): "↑ {count} earlier", "↑ 之前还有 {count} 步";
    pipeline: "pipeline", "流水线";
    atomic: "nothing comes between", "中间插不进别的命令";
}

pub const QUEUEING: &str = "gk-box";
pub const WAITING: &str = "gk-grey gk-dashed";
pub const HOLDS: &str = "gk-good";
pub const BROKEN: &str = "gk-bad gk-dashed";
pub const AHEAD: &str = "gk-ahead";

const CARD: i32 = 34;
const TOP: i32 = CARD + 18;
/// The height of the note on commands that are not drawn.
const GAP: i32 = 18;
/// From the top of a row to its first arrow, and from there to a second.
pub const FIRST: i32 = 17;
pub const SECOND: i32 = 17;

/// The clients that have a lifeline each. If there are more, they share one after those.
pub struct Lanes<'a> {
    /// The last turn of each.
    pub own: Vec<&'a Turn>,
    has_others: bool,
    pitch: i32,
    pub thread: i32,
}

/// A console that reconnects keeps its lifeline.
fn is_same(one: &Turn, other: &Turn) -> bool {
    let (one, other) = (&one.client, &other.client);
    one.id == other.id || (one.label.is_some() && (&one.label, one.tab) == (&other.label, other.tab))
}

impl<'a> Lanes<'a> {
    fn new(beats: &[Beat<'a>], window: &Range<usize>, width: i32) -> Self {
        let (most, mut own) = (width as usize / 95, Vec::<&Turn>::new());
        let shown = &beats[window.clone()];
        let is_console = |turn: &&Turn| turn.client.label.is_some();
        let acting = || shown.iter().rev().map(|beat| beat.turn);
        let engaged = shown.iter().flat_map(|beat| beat.engaged.iter().copied());
        let mut has_others = false;
        for turn in acting().filter(is_console).chain(acting()).chain(engaged) {
            if !own.iter().any(|known| is_same(known, turn)) {
                has_others |= own.len() == most;
                own.extend((!has_others).then_some(turn));
            }
        }
        own.truncate(most - usize::from(has_others));
        let mut sorted: Vec<&Turn> = Vec::new();
        let rank = |turn: &'a Turn| (!is_console(&turn), turn.client.tab, turn.client.label.as_deref(), turn.client.id);
        own.into_iter().for_each(|turn| sorted.insert(sorted.partition_point(|other| rank(other) < rank(turn)), turn));
        let count = (sorted.len() + usize::from(has_others)).max(1) as i32;
        Self { own: sorted, has_others, pitch: (width * 3 / 5 / count).clamp(72, 130), thread: width - 36 }
    }

    pub fn at(&self, lane: usize) -> i32 {
        lane as i32 * self.pitch + self.pitch / 2
    }

    pub fn x(&self, turn: &Turn) -> i32 {
        self.at(self.own.iter().position(|known| is_same(known, turn)).unwrap_or(self.own.len()))
    }
}

fn gap(beat: &Beat) -> i32 {
    if beat.not_drawn() > 0 { GAP } else { 0 }
}

fn height(beat: &Beat) -> i32 {
    gap(beat) + own_height(beat)
}

fn own_height(beat: &Beat) -> i32 {
    match (beat.turn.kind, beat.part) {
        (TurnKind::Ran, _) if beat.depth > 0 => 21,
        _ if beat.batch == Batch::Held => FIRST + 3,
        (_, Part::Open) => FIRST + 22,
        (TurnKind::Ran | TurnKind::Queued | TurnKind::Refused, Part::Whole) => FIRST + SECOND + 5,
        _ => FIRST + 10,
    }
}

/// The last rows, or those around the step if it is earlier.
fn window(beats: &[Beat], step: usize, room: i32) -> Range<usize> {
    let fitting = |rows: &mut dyn Iterator<Item = &Beat>, mut left: i32| {
        let fits = |beat: &&Beat| {
            left -= height(beat);
            left >= 0
        };
        rows.take_while(fits).count()
    };
    let last = beats.len() - fitting(&mut beats.iter().rev(), room);
    let first = if step >= last { last } else { step - fitting(&mut beats[..step].iter().rev(), room / 2) };
    first..first + fitting(&mut beats[first..].iter(), room)
}

pub struct Diagram<'a> {
    pub text: Text,
    pub beats: &'a [Beat<'a>],
    pub step: usize,
    pub lanes: Lanes<'a>,
    /// Each beat in the window, with the top of its row, below any note on what is not drawn.
    rows: Vec<(usize, i32)>,
    bottom: i32,
}

/// Also returns the steps that are in sight.
pub fn diagram(occasion: &Occasion, view: &ClientsView, beats: &[Beat], step: usize) -> (Scene, Range<usize>) {
    let (text, width, panel) = (Text(occasion.language), occasion.room().clamp(285, 1200), panel::height(beats));
    let room = 440 - panel;
    let window = window(beats, step, room);
    let unseen = view.ran.saturating_sub(view.turns.iter().map(|turn| turn.ended).max().unwrap_or(0));
    let bottom = TOP + beats.iter().map(height).sum::<i32>().clamp(64, room) + GAP;
    let (mut y, mut rows) = (TOP, Vec::new());
    for at in window.clone() {
        rows.push((at, y + gap(&beats[at])));
        y += height(&beats[at]);
    }
    let diagram = Diagram { text, beats, step, lanes: Lanes::new(beats, &window, width), rows, bottom };

    let mut sprites = diagram.lifelines();
    sprites.push(diagram.states());
    sprites.extend(diagram.frames());
    sprites.extend(diagram.rows.iter().map(|&(at, top)| diagram.row(at, top)));
    let mut notes = Sprite::new("notes", diagram.lanes.thread, 0);
    if window.start > 0 {
        notes.text("gk-note gk-end gk-halo", (-10, CARD + 10), text.earlier(&number(window.start as u64)));
    }
    if unseen > 0 && window.end == beats.len() {
        diagram.skipped(&mut notes, 0, y + GAP, unseen);
    }
    if beats.is_empty() {
        notes.text("gk-note", (-diagram.lanes.thread / 2, TOP + 32), text.nobody());
    }
    sprites.push(notes);
    if panel > 0 {
        panel::draw(occasion.language, beats, step, (bottom + 2, width), &mut sprites);
    }
    let shown = if beats.is_empty() { 0..1 } else { window };
    (Scene { width, height: bottom + 3 + panel, sprites, sight: None }, shown)
}

impl Diagram<'_> {
    fn lifelines(&self) -> Vec<Sprite> {
        let Self { text, lanes, .. } = self;
        let lifeline = |key: String, x: i32, width: i32, [card, line]: [&'static str; 2], name: &str, note: &str| {
            let mut sprite = Sprite::new(key, x, 0);
            sprite.line(line, (0, CARD), (0, self.bottom));
            sprite.rect(card, (-width / 2, 1), (width, CARD - 1));
            let room = width as usize * 10 / 66;
            sprite.text("gk-heading gk-name", (0, CARD / 2 - if note.is_empty() { 0 } else { 6 }), clip(name, room));
            sprite.text("gk-note", (0, CARD / 2 + 8), clip(note, room + 1));
            sprite
        };
        let (width, classes) = (lanes.pitch.min(112) - 6, ["gk-blank gk-round", "gk-thin"]);
        let thread = ["gk-box gk-round", "gk-coloured"];
        let mut sprites = vec![lifeline("thread".into(), lanes.thread, 70, thread, text.server(), text.thread())];
        for (lane, turn) in lanes.own.iter().enumerate() {
            let (name, tab) = name_and_tab(text.0, &turn.client);
            let kind = if turn.name.is_empty() && turn.client.label.is_none() { text.program() } else { &turn.name };
            let key = format!("lane {}", turn.client.id);
            let mut sprite = lifeline(key, lanes.at(lane), width, classes, &name, tab.as_deref().unwrap_or(kind));
            sprite.hint(format!("{} · CLIENT ID {}", client_name(text.0, &turn.client), turn.client.id));
            sprites.push(sprite);
        }
        if lanes.has_others {
            sprites.push(lifeline("others".into(), lanes.at(lanes.own.len()), width, classes, text.others(), ""));
        }
        sprites
    }

    /// Bars on the lifelines, for as long as a client watches, queues or waits, down to the step.
    fn states(&self) -> Sprite {
        let mut sprite = Sprite::new("states", 0, 0);
        let Some(&(first, _)) = self.rows.first() else { return sprite };
        let before = first.checked_sub(1).map(|at| (at, CARD + 1));
        let told = self.rows.iter().filter(|&&(at, _)| at <= self.step).map(|&(at, top)| (at, top + FIRST));
        let moments: Vec<(usize, i32)> = before.into_iter().chain(told).collect();
        let end = self.rows.iter().find(|&&(at, _)| at > self.step).map_or(self.bottom, |&(_, top)| top + 4);
        for (lane, known) in self.lanes.own.iter().enumerate() {
            let classes = |at: usize| {
                let turn = self.beats[at].engaged.iter().find(|turn| is_same(turn, known))?;
                let watch = (turn.stance.watches > 0).then_some(if turn.stance.is_broken { BROKEN } else { HOLDS });
                let waiting = is_blocked(&self.beats[..=at], turn.client.id).then_some(WAITING);
                let is_executing = self.beats[at].part == Part::Open && is_same(self.beats[at].turn, known);
                Some([watch, waiting.or(turn.stance.queued.filter(|_| !is_executing).map(|_| QUEUEING))])
            };
            for (bar, (left, width)) in [(-14, 6), (-5, 10)].into_iter().enumerate() {
                let mut open: Option<(&'static str, i32)> = None;
                let states = moments.iter().map(|&(at, y)| (classes(at).and_then(|classes| classes[bar]), y));
                for (class, y) in states.chain([(None, end)]) {
                    if let Some((class, top)) = open.take_if(|(open, _)| Some(*open) != class) {
                        sprite.rect(class, (self.lanes.at(lane) + left, top), (width, y - top));
                    }
                    open = open.or(class.map(|class| (class, y)));
                }
            }
        }
        sprite
    }

    /// What spans several rows: the band across all lifelines while one client keeps the thread, and a pipeline's
    /// bracket.
    fn frames(&self) -> Vec<Sprite> {
        let (mut sprites, thread) = (Vec::new(), self.lanes.thread);
        let frame = |kind: &str, &(at, top): &(usize, i32)| Sprite {
            class: if at > self.step { AHEAD } else { "" },
            ..Sprite::new(format!("{kind} {} {}", self.beats[at].turn.id, self.beats[at].part as u8), 0, top)
        };
        let beat = |&(at, _): &(usize, i32)| &self.beats[at];
        let is_inside = |beat: &Beat| beat.depth > 0 || beat.part == Part::Close;
        for run in self.rows.chunk_by(|_, next| is_inside(beat(next))) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            if !is_inside(beat(last)) && beat(last).part != Part::Open {
                continue;
            }
            let mut sprite = frame("frame", first);
            let top = if is_inside(beat(first)) { TOP - first.1 } else { FIRST + 5 };
            let is_closed = beat(last).depth == 0 && beat(last).part == Part::Close;
            let bottom = last.1 - first.1 + if is_closed { 1 } else { own_height(beat(last)) };
            sprite.rect("gk-atomic gk-round", (1, top), (thread + 16, bottom - top));
            sprite.rect(
                "gk-solid",
                (thread - 4, top - 5),
                (8, bottom - top + 5 + if is_closed { FIRST - 1 } else { 0 }),
            );
            if !is_inside(beat(first)) {
                sprite.text("gk-note gk-start gk-ink", (8, top + 10), self.text.atomic());
            }
            sprites.push(sprite);
        }
        let goes_on = |one: &Beat, next: &Beat| {
            is_inside(next)
                || next.turn.kind == TurnKind::Broken
                || (next.piped == Piped::Later && (next.turn.client.id == one.turn.client.id || !one.is_request()))
        };
        for run in self.rows.chunk_by(|one, next| goes_on(beat(one), beat(next))) {
            let last = &run[run.len() - 1];
            let (top, bottom) = (FIRST - 4, last.1 - run[0].1 + own_height(beat(last)));
            if beat(&run[0]).piped != Piped::No {
                let mut sprite = frame("pipeline", &run[0]);
                sprite.path("gk-coloured", format!("M{} {top}h4V{bottom}h-4", thread + 15));
                if bottom - top > 40 {
                    sprite.text("gk-note gk-upright gk-ink", (thread + 28, top.midpoint(bottom)), self.text.pipeline());
                }
                sprites.push(sprite);
            }
        }
        sprites
    }
}
