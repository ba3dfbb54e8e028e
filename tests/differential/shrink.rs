//! Cuts a failing case down to the steps and words that it needs.

use super::Failure;
use super::generate::{Step, defuse};
use super::subjects;

/// A failure that needs hundreds of members would otherwise take minutes to shrink word by word.
const MOST_WORDS: usize = 24;

pub fn shrink(mut steps: Vec<Step>, mut failure: Failure, play: &mut dyn FnMut(&[Step]) -> Option<Failure>) -> Failure {
    let mut adopt = |steps: &mut Vec<Step>, candidate: Vec<Step>| {
        let Some(same) = play(&candidate).filter(|found| found.title == failure.title) else { return false };
        (*steps, failure) = (candidate, same);
        true
    };
    // Shorter commands can make more steps needless, hence the second round.
    for sizes in [&[32, 8, 3, 1, 1][..], &[1]] {
        for &size in sizes {
            let mut end = steps.len();
            while end > 0 {
                let start = end.saturating_sub(size);
                let candidate = [&steps[..start], &steps[end..]].concat();
                adopt(&mut steps, candidate);
                end = start;
            }
        }
        for at in 0..steps.len() {
            for width in [2, 1] {
                for word in (1..MOST_WORDS).rev() {
                    if let Some(candidate) = without_words(&steps, at, word..word + width) {
                        adopt(&mut steps, candidate);
                    }
                }
            }
        }
    }
    failure
}

fn without_words(steps: &[Step], at: usize, words: std::ops::Range<usize>) -> Option<Vec<Step>> {
    let Step::Send(client, args) = &steps[at] else { return None };
    let subject =
        subjects::called(args).filter(|subject| words.start >= subject.row.depth && words.end <= args.len())?;
    let mut args = args.clone();
    args.drain(words);
    defuse(subject, &mut args);
    let mut candidate = steps.to_vec();
    candidate[at] = Step::Send(client, args);
    Some(candidate)
}
