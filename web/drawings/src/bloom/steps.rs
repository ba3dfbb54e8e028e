//! What a command did to a Bloom filter, as a series of frames.

use super::odds;
use super::text::Text;
use crate::Occasion;
use crate::label::clip;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::bloom::{BloomView, Hunt, Layer, Trial};
use glasskey_protocol::resp::Value;

/// A layer's probes past this many get no steps of their own, but for the last.
const MOST_STEPS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Absent,
    Present,
    Mistaken,
    Added,
}

#[derive(Clone, Default)]
pub struct Frame<'a> {
    /// The window's layers. One that has yet to open is None.
    pub layers: Vec<Option<Layer>>,
    pub trial: Option<&'a Trial>,
    /// For each layer, the probes made so far.
    pub probes: Vec<Vec<(u64, bool)>>,
    /// The layer whose probes are writes.
    pub written: Option<usize>,
    pub verdict: Option<Verdict>,
    pub expected: Option<f64>,
}

pub type Plot<'a> = Vec<(String, Frame<'a>)>;

impl Frame<'_> {
    pub fn of(view: &BloomView) -> Self {
        let (layers, probes) = (view.layers.iter().cloned().map(Some).collect(), vec![Vec::new(); view.layers.len()]);
        Self { layers, probes, expected: view.expected, ..Self::default() }
    }
}

/// Plays a command's items against the filter as it was.
struct Player<'a> {
    text: Text,
    view: &'a BloomView,
    before: Option<&'a BloomView>,
    /// The oldest layer that the command can have changed, if the filter was seen beforehand.
    changing: Option<u32>,
    is_adding: bool,
    /// The layers and bits that it has set so far.
    written: Vec<(usize, u64)>,
    frame: Frame<'a>,
    plot: Plot<'a>,
}

fn emptied(layer: &Layer) -> Layer {
    Layer { items: 0, ones: Some(0), cells: vec![0; layer.cells.len()].into(), ..layer.clone() }
}

impl<'a> Player<'a> {
    fn rewind(&mut self, is_new: bool) {
        self.changing = self.before.map(|before| before.layer_count - 1).or(is_new.then_some(0));
        let Some(changing) = self.changing else { return };
        self.frame.expected = self.before.map_or(Some(0.0), |before| before.expected);
        for (shown, now) in self.frame.layers.iter_mut().zip(&self.view.layers) {
            let old = self.before.and_then(|before| before.layers.iter().find(|old| old.index == now.index));
            *shown = match old {
                _ if now.index > changing => None,
                Some(old) if old.cells.len() == now.cells.len() => Some(old.clone()),
                Some(old) => Some(Layer { cells: now.cells.clone(), ..old.clone() }),
                None => Some(if is_new { emptied(now) } else { now.clone() }),
            };
        }
    }

    /// The probes of the command's `nth` item in a layer, with the values that the item finds.
    fn probes(&self, nth: usize, at: usize) -> Vec<(u64, bool)> {
        let (index, mut probes) = (self.view.layers[at].index, self.view.trials[nth].probes[at].clone());
        if self.changing.is_some_and(|changing| index >= changing) {
            let old = self.before.and_then(|before| {
                before.trials.get(nth)?.probes.get(before.layers.iter().position(|old| old.index == index)?)
            });
            for (nth, (bit, is_set)) in probes.iter_mut().enumerate() {
                *is_set =
                    old.is_some_and(|old| old.get(nth) == Some(&(*bit, true))) || self.written.contains(&(at, *bit));
            }
        }
        probes
    }

    fn say(&mut self, sentence: String) {
        self.plot.push((sentence, self.frame.clone()));
    }

    /// Newest layer first, and in each only as far as the first clear bit.
    fn look_up(&mut self, nth: usize, is_told: bool) {
        for at in (0..self.view.layers.len()).rev() {
            let Some(layer) = self.frame.layers[at].as_ref().map(|layer| layer.index) else { continue };
            let probes = self.probes(nth, at);
            for (made, &(bit, is_set)) in probes.iter().enumerate() {
                self.frame.probes[at].push((bit, is_set));
                let is_last = made + 1 == probes.len();
                let sentence = match (is_set, is_last) {
                    (false, _) => Text::probe_clear,
                    (_, true) => Text::probe_last,
                    _ => Text::probe_set,
                };
                if is_told && (made < MOST_STEPS || is_last || !is_set) {
                    self.say(sentence(self.text, layer, made, &number(bit)));
                }
                match (is_set, is_last) {
                    (false, _) => break,
                    (_, true) => return,
                    _ => {}
                }
            }
        }
    }

    /// How many bits were clear.
    fn write(&mut self, nth: usize, at: usize) -> u64 {
        let now = &self.view.layers[at];
        if self.frame.layers[at].is_none() {
            self.frame.layers[at] = Some(emptied(now));
            self.say(opening(self.text, now));
        }
        let (probes, mut fresh) = (self.probes(nth, at), 0);
        let layer = self.frame.layers[at].get_or_insert_default();
        for &(bit, was_set) in &probes {
            fresh += u64::from(!was_set && !self.written.contains(&(at, bit)));
            self.written.push((at, bit));
            if let Some(cell) = layer.cells.get_mut((bit / layer.span) as usize) {
                *cell = (*cell).max((255 / layer.span).max(1) as u8);
            }
        }
        (layer.items, layer.ones) = (layer.items.saturating_add(1), layer.ones.map(|ones| ones + fresh));
        (self.frame.probes[at], self.frame.written) = (probes, Some(at));
        fresh
    }

    fn play(&mut self, nth: usize) {
        let (text, trial) = (self.text, &self.view.trials[nth]);
        let item = clip(&excerpt(&trial.item), 32);
        (self.frame.trial, self.frame.written, self.frame.verdict) = (Some(trial), None, None);
        self.frame.probes.iter_mut().for_each(Vec::clear);
        // The bits that a new item found are gone, unless they were seen.
        let is_told = nth == 0 && (self.changing.is_some() || trial.added.is_none());
        if is_told {
            self.say(text.hashed(&item));
        }
        self.look_up(nth, is_told);
        let target = self.view.layers.iter().position(|layer| Some(layer.index) == trial.added);
        let (verdict, sentence) = match (trial.added, target.filter(|_| self.changing.is_some()), trial.found) {
            (Some(layer), Some(at), _) => {
                let fresh = self.write(nth, at);
                (Verdict::Added, text.put(&item, &counted(text.0, fresh, text.bit()), layer))
            }
            (Some(layer), ..) => (Verdict::Added, text.put_unseen(&item, layer)),
            (.., Some(layer)) if self.is_adding => (Verdict::Present, text.known(&item, layer)),
            (.., Some(layer)) if trial.is_stranger => (Verdict::Mistaken, text.caught(&item, layer)),
            (.., Some(layer)) => (Verdict::Present, text.present(&item, layer)),
            _ if self.is_adding => (Verdict::Absent, text.refused(&item)),
            _ => (Verdict::Absent, text.absent(&item)),
        };
        self.frame.verdict = Some(verdict);
        self.say(sentence);
    }
}

fn opening(text: Text, layer: &Layer) -> String {
    text.opens(layer.index - 1, layer.index, &counted(text.0, layer.capacity, text.item()))
}

fn searching(text: Text, hunt: Hunt) -> String {
    let names = counted(text.0, hunt.tried, text.name());
    match hunt {
        Hunt { is_over: false, .. } => text.hunting(&names),
        Hunt { tried: 0, .. } => text.blank().into(),
        _ => text.gave_up(&names),
    }
}

pub fn plot<'a>(occasion: &Occasion<'a>, view: &'a BloomView) -> Plot<'a> {
    let (text, language) = (Text(occasion.language), occasion.language);
    let execution = occasion.execution.filter(|_| view.hunt.is_none());
    let command = execution.map_or("", |execution| &execution.command);
    if view.trials.is_empty() {
        let sentence = match (view.hunt, &view.layers[0]) {
            (Some(hunt), _) => searching(text, hunt),
            (_, layer) if command == "bf.reserve" => text.reserved(
                &counted(language, layer.capacity, text.item()),
                &odds(text, view.promised),
                &counted(language, layer.bit_count, text.bit()),
                &counted(language, layer.hashes, text.probe()),
            ),
            _ => return Vec::new(),
        };
        return vec![(sentence, Frame::of(view))];
    }
    let is_adding = matches!(command, "bf.add" | "bf.madd" | "bf.insert");
    let before = if let Some(Drawing::Bloom(before)) = occasion.before() { Some(&**before) } else { None };
    let (written, plot, frame) = (Vec::new(), Vec::new(), Frame::of(view));
    let mut player = Player { text, view, before, changing: None, is_adding, written, frame, plot };
    if is_adding && execution.is_some_and(|execution| execution.wrote) {
        player.rewind(occasion.is_new());
    }
    (0..view.trials.len()).for_each(|nth| player.play(nth));

    let Player { mut plot, frame, changing, .. } = player;
    let mut summary = match execution.and_then(|execution| execution.reply()) {
        Some(Value::Array(replies)) if replies.len() > 1 => {
            let yes = replies.iter().filter(|reply| matches!(reply, Value::Integer(1) | Value::Boolean(true))).count();
            let sentence = if is_adding { Text::added_many } else { Text::tested_many };
            sentence(
                text,
                &occasion.command(),
                &number(yes as u64),
                &counted(language, replies.len() as u64, text.item()),
            )
        }
        _ => plot.pop().map(|(sentence, _)| sentence).unwrap_or_default(),
    };
    if let Some(hunt) = view.hunt {
        summary += &text.took(hunt.found, &counted(language, hunt.tried, text.name()));
    }
    if let Some(newest) = view.layers.last().filter(|newest| changing.is_some_and(|old| newest.index > old)) {
        summary = summary + language.pick(" ", "") + &opening(text, newest);
    }
    let Frame { layers, expected, .. } = Frame::of(view);
    plot.push((summary, Frame { layers, expected, ..frame }));
    plot
}
