//! Putting a search's results in order.
//!
//! When only the first few are wanted, this is the quicksort of Bentley and McIlroy's "Engineering a Sort Function",
//! leaving alone the parts that nobody will see. Redis uses that method too, and its choice of pivots decides which of
//! several equally distant places make the cut.

use super::Hit;
use std::cmp::Ordering::{self, Equal, Greater, Less};

type Compare<'a> = &'a dyn Fn(&Hit, &Hit) -> Ordering;

/// Below this length a part is sorted outright.
const SHORT: usize = 7;
/// Above this length the pivot is the median of three medians.
const LONG: usize = 40;

/// Keeps the `count` nearest hits, or the farthest, in order.
pub fn sort_nearest(hits: &mut Vec<Hit>, count: usize, farthest: bool) {
    let compare: Compare =
        if farthest { &|a, b| b.distance.total_cmp(&a.distance) } else { &|a, b| a.distance.total_cmp(&b.distance) };
    // Running out of rounds means that the pivots are bad, and would take quadratic time.
    let rounds = if count < hits.len() { 64 } else { 0 };
    sort_front(hits, count, rounds, compare);
    hits.truncate(count);
}

fn sort_front(hits: &mut [Hit], count: usize, rounds: u32, compare: Compare) {
    let len = hits.len();
    if len < SHORT || rounds == 0 {
        return hits.sort_by(compare);
    }
    hits.swap(0, pivot(hits, compare));
    let (less, greater) = partition(hits, compare);
    sort_front(&mut hits[..less], count, rounds - 1, compare);
    if count > len - greater {
        sort_front(&mut hits[len - greater..], count - (len - greater), rounds - 1, compare);
    }
}

fn pivot(hits: &[Hit], compare: Compare) -> usize {
    let median = |[a, b, c]: [usize; 3]| {
        let order = |x: usize, y: usize| compare(&hits[x], &hits[y]);
        match (order(a, b).is_lt(), order(b, c), order(a, c).is_lt()) {
            (true, Less, _) | (false, Greater, _) => b,
            (true, _, true) | (false, _, false) => c,
            _ => a,
        }
    };
    let (middle, last, step) = (hits.len() / 2, hits.len() - 1, hits.len() / 8);
    match hits.len() {
        ..=SHORT => middle,
        len if len <= LONG => median([0, middle, last]),
        _ => median([step, middle, last - step].map(|at| median([at - step, at, at + step]))),
    }
}

/// Splits around the first hit, and says how many are less and how many greater. Its equals gather at both ends, and
/// move to the middle last.
///
/// ```text
/// │ equal │ less │ unseen │ greater │ equal │
///         front  low      high      back
/// ```
fn partition(hits: &mut [Hit], compare: Compare) -> (usize, usize) {
    let (pivot, len) = (hits[0], hits.len());
    let (mut front, mut low, mut high, mut back) = (1, 1, len, len);
    while low < high {
        match compare(&hits[low], &pivot) {
            Less => low += 1,
            Equal => {
                hits.swap(front, low);
                (front, low) = (front + 1, low + 1);
            }
            Greater => {
                high -= 1;
                match compare(&hits[high], &pivot) {
                    Greater => {}
                    Equal => {
                        back -= 1;
                        hits.swap(high, back);
                    }
                    Less => {
                        hits.swap(low, high);
                        low += 1;
                    }
                }
            }
        }
    }
    let (less, greater) = (low - front, back - high);
    for (start, end, moved) in [(0, low, less.min(front)), (low, len, greater.min(len - back))] {
        (0..moved).for_each(|nth| hits.swap(start + nth, end - moved + nth));
    }
    (less, greater)
}
