//! A Bloom filter's layers, the bits that a command's items probe, and a hunt for a false positive.

use super::{Moment, Subject};
use crate::commands::bloom::plan;
use crate::inspect::work::{LOOK_UP, Work};
use crate::types::Bloom;
use crate::types::bloom::Layer;
use crate::types::murmur;
use glasskey_protocol::drawing::Execution;
use glasskey_protocol::drawing::bloom::{self as view, BloomView, Hunt, Trial, WINDOW, hunt_round};
use glasskey_protocol::resp::Value;
use glasskey_protocol::view::Excerpt;

const MOST_TRIALS: usize = 8;
/// A layer of up to this many bits is sent bit by bit, and a larger one as about [`CELLS`] densities.
const MOST_BITS: u64 = 12_288;
const CELLS: usize = 1024;
/// The names that one round of a hunt tries.
const PATIENCE: u64 = 2_000_000;

/// What takes a pass over all the bits, or longer.
#[derive(Default)]
struct Survey {
    /// For each layer begun: its set bits, and how full each of its cells is.
    layers: Vec<(u64, Vec<u8>)>,
    /// The layers finished.
    done: usize,
    digest: u64,
    hunt: Hunt,
    round: u32,
    /// The tries at which this round gives up.
    limit: u64,
    quarry: Option<Vec<u8>>,
}

fn cell_bytes(layer: &Layer) -> usize {
    if layer.modulus() <= MOST_BITS { layer.bits().len() } else { used(layer).len().div_ceil(CELLS) }
}

fn used(layer: &Layer) -> &[u8] {
    &layer.bits()[..layer.modulus().div_ceil(8) as usize]
}

impl Survey {
    /// Whether every layer has been counted.
    fn count(&mut self, filter: &Bloom, work: &mut Work) -> bool {
        while let Some(layer) = filter.layers().get(self.done) {
            self.layers.resize(self.done + 1, (0, Vec::new()));
            let (ones, cells) = &mut self.layers[self.done];
            for cell in used(layer).chunks(cell_bytes(layer)).skip(cells.len()) {
                if !work.is_left() {
                    return false;
                }
                work.spend(4, cell);
                let (words, tail) = cell.as_chunks();
                let set = words.iter().map(|&word| u64::from_le_bytes(word).count_ones()).sum::<u32>();
                let set = u64::from(set + murmur::little_endian(tail).count_ones());
                *ones += set;
                cells.push((set * 255).div_ceil(cell.len() as u64 * 8) as u8);
                self.digest = murmur::hash64(cell, self.digest);
            }
            self.done += 1;
        }
        true
    }

    /// How made-up names start. Adding one would change the bits, and with them this prefix: that is how a name is
    /// known not to have been added, which the filter itself cannot tell.
    fn prefix(&self) -> String {
        format!("stranger-{:08x}-", self.digest as u32)
    }

    fn hunt(&mut self, filter: &Bloom, round: u32, work: &mut Work) {
        if std::mem::replace(&mut self.round, round) != round {
            let is_blank = self.layers.iter().all(|&(ones, _)| ones == 0);
            (self.quarry, self.hunt.is_over, self.limit) = (None, is_blank, self.hunt.tried + PATIENCE);
        }
        let mut name = self.prefix().into_bytes();
        let stem = name.len();
        while !self.hunt.is_over && work.is_left() {
            work.spend(LOOK_UP / 2 * filter.layers().len(), &name);
            self.hunt.tried += 1;
            name.truncate(stem);
            name.extend(itoa::Buffer::new().format(self.hunt.tried).as_bytes());
            if filter.contains(&name) {
                (self.quarry, self.hunt.found) = (Some(name.clone()), self.hunt.found + 1);
            }
            self.hunt.is_over = self.quarry.is_some() || self.hunt.tried == self.limit;
        }
    }

    /// The chance that some layer has all the bits of an item, if they were chosen independently.
    fn expected(&self, filter: &Bloom) -> f64 {
        filter.layers().iter().zip(&self.layers).fold(0.0, |chance, (layer, &(ones, _))| {
            let fill = ones as f64 / layer.modulus() as f64;
            chance + (0..layer.sizing().hashes).fold(1.0 - chance, |all, _| all * fill)
        })
    }

    fn layer(&self, index: usize, layer: &Layer) -> view::Layer {
        let (bit_count, counted) = (layer.modulus(), self.layers.get(index));
        let (span, cells) = match bit_count {
            ..=MOST_BITS => (1, (0..bit_count).map(|bit| 255 * u8::from(layer.is_set(bit))).collect()),
            _ => (cell_bytes(layer) as u64 * 8, counted.map(|(_, cells)| cells.clone()).unwrap_or_default()),
        };
        view::Layer {
            index: index as u32,
            bit_count,
            hashes: layer.sizing().hashes,
            items: layer.items(),
            capacity: layer.sizing().capacity,
            ones: counted.filter(|_| index < self.done).map(|&(ones, _)| ones),
            span,
            cells: cells.into(),
        }
    }
}

fn items<'a>(subject: &Subject<'a>) -> Vec<&'a [u8]> {
    let mut args = subject.words.clone();
    let has_items = args.split(2).is_some()
        && match subject.command {
            "bf.add" | "bf.madd" | "bf.exists" | "bf.mexists" => true,
            "bf.insert" => plan::for_insert(plan::defaults(subject.cx), &mut args).is_ok(),
            _ => false,
        };
    args.take(if has_items { MOST_TRIALS } else { 0 }).collect()
}

/// The layer that each of a command's first items went into. Layers fill in turn, so the reply is enough to tell.
fn placed(filter: &Bloom, execution: &Execution) -> Vec<Option<u32>> {
    let replies = match execution.reply().filter(|_| execution.wrote) {
        Some(Value::Array(replies)) => replies,
        reply => Vec::from_iter(reply),
    };
    let is_new = |reply: &Value| matches!(reply, Value::Integer(1) | Value::Boolean(true));
    let mut later = replies.iter().filter(|reply| is_new(reply)).count() as u64;
    let mut place = || {
        later -= 1;
        let mut newer = 0u64;
        filter.layers().iter().rposition(|layer| {
            newer = newer.saturating_add(layer.items());
            newer > later
        })
    };
    replies.iter().take(MOST_TRIALS).map(|reply| Some(is_new(reply).then(&mut place)?? as u32)).collect()
}

pub fn draw(subject: &Subject) -> Option<BloomView> {
    let filter = subject.object?.get::<Bloom>()?;
    let layers = filter.layers();
    let is_before = matches!(subject.moment, Moment::Before);
    let execution = if let Moment::After(execution) = subject.moment { Some(execution) } else { None };

    let mut survey = subject.kept.take().and_then(|kept| kept.downcast::<Survey>().ok()).unwrap_or_default();
    let mut work = Work::SLICE;
    let is_counted = if is_before { survey.done == layers.len() } else { survey.count(filter, &mut work) };
    let round = hunt_round(subject.query, execution).filter(|_| !is_before);
    if let Some(round) = round.filter(|_| is_counted) {
        survey.hunt(filter, round, &mut work);
    }
    subject.is_partial.set(!is_counted || (round.is_some() && !survey.hunt.is_over));

    let (items, placed) = match round {
        Some(_) => (Vec::from_iter(survey.quarry.as_deref()), Vec::new()),
        None => (items(subject), execution.map(|execution| placed(filter, execution)).unwrap_or_default()),
    };
    let mut trials = Vec::new();
    for (at, item) in items.into_iter().enumerate() {
        let hash = filter.hash(item);
        trials.push(Trial {
            item: Excerpt::cut(item, 64),
            hash,
            probes: Vec::new(),
            found: layers.iter().rposition(|layer| layer.holds(hash)).map(|index| index as u32),
            added: placed.get(at).copied().flatten(),
            is_stranger: is_counted && item.starts_with(survey.prefix().as_bytes()),
        });
    }
    let found = trials.last().and_then(|trial| trial.found).filter(|_| !is_before);
    let window = subject.window(WINDOW, layers.len(), Some(found.map_or(layers.len() - 1, |index| index as usize)));
    for trial in &mut trials {
        let probes = |layer: &Layer| layer.probes(trial.hash).map(|bit| (bit, layer.is_set(bit))).collect();
        trial.probes = layers[window.clone()].iter().map(probes).collect();
    }
    let view = BloomView {
        layer_count: layers.len() as u32,
        layers: window.map(|index| survey.layer(index, &layers[index])).collect(),
        items: filter.items(),
        memory: filter.memory() as u64,
        expansion: filter.expansion(),
        promised: layers[0].sizing().error_rate * if filter.expansion().is_some() { 2.0 } else { 1.0 },
        expected: is_counted.then(|| survey.expected(filter)),
        trials,
        hunt: round.map(|_| survey.hunt),
    };
    subject.kept.replace(Some(survey));
    Some(view)
}
