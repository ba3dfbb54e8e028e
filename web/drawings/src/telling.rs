//! Picks the drawing for a view, and tells what no one drawing can: a conversion, or a key's end.

use crate::label::clip;
use crate::*;
use glasskey_language::Language;
use glasskey_language::readable::name;
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::{Before, Drawing, DrawingQuery, DrawingView, Execution, Lens};

strings! {
    until_now(command: &str): "This is the key as {command} found it.", "这是 {command} 执行前这个键的样子。";
    removed(command: &str):
        "{command} removed the key. This is how it last looked.", "{command} 移除了这个键。图中是它最后的样子。";
}

/// What a drawing is told for, besides its view.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub language: Language,
    /// The query that was answered. Its `room` is the width to fill.
    pub query: &'a DrawingQuery,
    /// The step to picture. One past the end means the last.
    pub step: usize,
    /// Milliseconds since the view was taken.
    pub age: f64,
    /// Minutes from UTC to the visitor's time zone, and the Unix milliseconds on the workspace's clock.
    pub zone: i32,
    pub now: i64,
    pub execution: Option<&'a Execution>,
    /// The words of the command, or of the command that the visitor asked about.
    pub words: &'a [Bytes],
}

impl<'a> Occasion<'a> {
    pub fn new(language: Language, query: &'a DrawingQuery) -> Self {
        Self { language, query, step: usize::MAX, age: 0.0, zone: 0, now: 0, execution: None, words: &[] }
    }

    pub fn room(&self) -> i32 {
        self.query.room as i32
    }

    pub fn key(&self) -> &'a [u8] {
        self.query.key.as_ref().map_or(&[], |key| key)
    }

    /// The command's name in capitals, for a sentence; empty if there is none.
    pub fn command(&self) -> String {
        self.words.first().map(|word| clip(&name(word), 24).to_uppercase()).unwrap_or_default()
    }

    /// The key as the command found it, which may be in another structure.
    pub fn before(&self) -> Option<&'a Drawing> {
        if let Before::Drawn(drawing) = &self.execution?.before { Some(drawing) } else { None }
    }

    /// Whether the command made the key.
    pub fn is_new(&self) -> bool {
        self.execution.is_some_and(|execution| execution.before == Before::Missing)
    }

    /// The step to picture, of this many.
    pub fn step_of(&self, steps: usize) -> usize {
        self.step.min(steps.saturating_sub(1))
    }
}

/// None if there is nothing to draw.
pub fn tell(occasion: Occasion, view: &DrawingView) -> Option<Story> {
    let aim = &occasion.query.aim;
    let asked = if aim.turn == view.turn { &aim.ask[..] } else { &[] };
    // A portrait through another lens is not an earlier structure, and must not be told as a conversion.
    let is_apart = |execution: &&Execution| match &execution.before {
        Before::Drawn(before) => view.drawing.is_some() && lens_of(before) != view.lens,
        _ => false,
    };
    let unseen = view
        .execution
        .as_ref()
        .filter(is_apart)
        .map(|execution| Execution { before: Before::Unseen, ..execution.clone() });
    let execution = unseen.as_ref().or(view.execution.as_ref());
    let occasion = Occasion { execution, words: execution.map_or(asked, |execution| &execution.words), ..occasion };
    let text = Text(occasion.language);
    let as_it_was = |before| story(&Occasion { execution: None, words: &[], step: usize::MAX, ..occasion }, before);
    match (occasion.before(), &view.drawing) {
        (Some(before), None) => {
            Some(Story { steps: vec![text.removed(&occasion.command())], controls: Vec::new(), ..as_it_was(before) })
        }
        (Some(before), Some(now)) if std::mem::discriminant(before) != std::mem::discriminant(now) => {
            let mut told = story(&Occasion { step: occasion.step.saturating_sub(1), ..occasion }, now);
            told.steps.extend(conversion::why(&occasion, now));
            if told.steps.is_empty() {
                return Some(told);
            }
            told.steps.insert(0, text.until_now(&occasion.command()));
            let Story { steps, controls, .. } = told.clone();
            Some(if occasion.step == 0 { Story { steps, controls, ..as_it_was(before) } } else { told })
        }
        (_, now) => now.as_ref().map(|now| story(&occasion, now)),
    }
}

fn lens_of(drawing: &Drawing) -> Lens {
    match drawing {
        Drawing::Algebra(_) => Lens::Algebra,
        Drawing::Bitmap(_) => Lens::Bitmap,
        Drawing::Geo(_) => Lens::Geo,
        Drawing::HyperLogLog(_) => Lens::HyperLogLog,
        Drawing::Throttle(_) => Lens::Throttle,
        _ => Lens::Structure,
    }
}

fn story(occasion: &Occasion, drawing: &Drawing) -> Story {
    match drawing {
        Drawing::Algebra(view) => algebra::story(occasion, view),
        Drawing::Array(view) => array::story(occasion, view),
        Drawing::Bitmap(view) => bitmap::story(occasion, view),
        Drawing::Bloom(view) => bloom::story(occasion, view),
        Drawing::Geo(view) => geo::story(occasion, view),
        Drawing::HyperLogLog(view) => hyperloglog::story(occasion, view),
        Drawing::Intset(view) => intset::story(occasion, view),
        Drawing::Listpack(view) => listpack::story(occasion, view),
        Drawing::Quicklist(view) => quicklist::story(occasion, view),
        Drawing::Skiplist(view) => skiplist::story(occasion, view),
        Drawing::Stream(view) => stream::story(occasion, view),
        Drawing::String(view) => string::story(occasion, view),
        Drawing::Table(view) => table::story(occasion, view),
        Drawing::Throttle(view) => throttle::story(occasion, view),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_console::TestConsole;

    #[test]
    fn another_lens_is_not_told_as_a_conversion() {
        let mut console = TestConsole::new();
        console.run("SETBIT b 1 1");
        console.run("SETBIT b 2 1");
        (console.query.aim.turn, console.query.aim.lens) = (console.view().turn, Some(Lens::Structure));
        assert!(console.steps().iter().all(|story| story.title == "String"));
    }
}
