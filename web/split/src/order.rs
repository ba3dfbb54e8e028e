//! Orders functions so that gzip, which looks back only 32 kB, finds each one's like just before it.

use std::collections::HashMap;

/// A call to one of the first this many functions takes a byte less.
const SHORT_INDEXES: usize = 128;
/// Functions are alike if they share runs of this many bytes.
const RUN: usize = 8;
/// A run that more functions than this have says nothing about any two.
const COMMON: usize = 60;
/// A likeness counts for half after a function of this many bytes.
const MEMORY: f32 = 6000.0;

/// `functions` in a better order. The most called come first, as many as follow `taken` with a short index.
pub fn arrange<'a>(
    functions: &[u32],
    taken: usize,
    calls: impl Fn(u32) -> usize,
    code: impl Fn(u32) -> &'a [u8],
) -> Vec<u32> {
    let mut order = functions.to_vec();
    order.sort_by_key(|&function| std::cmp::Reverse(calls(function)));
    let others = order.split_off(SHORT_INDEXES.saturating_sub(taken).min(order.len()));
    let bodies: Vec<_> = others.iter().map(|&function| code(function)).collect();
    order.extend(chain(&bodies).into_iter().map(|at| others[at]));
    order
}

/// Goes from each body to the one that has most in common with the last few.
fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (at, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let holders = holders.entry(run).or_default();
            if holders.last() != Some(&at) {
                holders.push(at);
            }
        }
    }
    let (mut likeness, mut left, mut order) = (vec![0f32; bodies.len()], Vec::from_iter(0..bodies.len()), Vec::new());
    while let Some(best) = (0..left.len()).max_by(|&a, &b| likeness[left[a]].total_cmp(&likeness[left[b]])) {
        let at = left.remove(best);
        order.push(at);
        let kept = MEMORY / (MEMORY + bodies[at].len() as f32);
        likeness.iter_mut().for_each(|likeness| *likeness *= kept);
        for sharers in bodies[at].windows(RUN).map(|run| &holders[run]).filter(|sharers| sharers.len() <= COMMON) {
            sharers.iter().for_each(|&other| likeness[other] += 1.0 / sharers.len() as f32);
        }
    }
    order
}

#[test]
fn like_bodies_become_neighbours() {
    let bodies: [&[u8]; 4] =
        [b"the first kind, once", b"another sort, once..", b"the first kind, again", b"another sort, again"];
    let kinds: Vec<_> = chain(&bodies).into_iter().map(|at| at % 2).collect();
    assert_eq!(kinds, [1, 1, 0, 0]);
}
