//! Which drawings suit a key.

use crate::inspect::rows::holds_places;
use crate::table::Row;
use crate::types::{Object, ValueRef};
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::view::is_text;

/// The lens that a command calls for, if it calls for one.
fn called_for(row: &Row) -> Option<Lens> {
    match row.group.name {
        "bitmap" => Some(Lens::Bitmap),
        "hyperloglog" => Some(Lens::HyperLogLog),
        "geo" => Some(Lens::Geo),
        "redis-cell" => Some(Lens::Throttle),
        "set" if super::algebra::operation(row.name).is_some() => Some(Lens::Algebra),
        _ if matches!(row.name, "set" | "append" | "incr" | "incrby" | "decr" | "decrby") => Some(Lens::Structure),
        _ => None,
    }
}

/// The lenses that suit a value that `command` last touched, and the best of them: the one that the visitor `chose`,
/// the one that the command calls for, the `last` one used, or the one that the value suggests.
pub fn lenses(
    object: Option<&Object>,
    command: Option<&Row>,
    chose: Option<Lens>,
    last: Option<Lens>,
) -> (Vec<Lens>, Lens) {
    let (called, mut offered) = (command.and_then(called_for), vec![Lens::Structure]);
    let mut suggested = Lens::Structure;
    match object.map(Object::value) {
        Some(ValueRef::String(string)) => {
            let text = string.text();
            offered.push(Lens::Bitmap);
            if text.starts_with(b"HYLL") {
                suggested = Lens::HyperLogLog;
            } else if !is_text(&text) {
                suggested = Lens::Bitmap;
            }
        }
        Some(ValueRef::SortedSet(set)) if holds_places(set) => suggested = Lens::Geo,
        _ => {}
    }
    // Only its last call makes a number a limiter, and that holds through a GET, and when the key has expired.
    let limiter = last.filter(|&last| last == Lens::Throttle && super::throttle::empty_at(object).is_some());
    let overlap = command.and_then(|row| super::algebra::operation(row.name)).map(|_| Lens::Algebra);
    for lens in [called, limiter, overlap, Some(suggested)].into_iter().flatten() {
        if !offered.contains(&lens) {
            offered.push(lens);
        }
    }
    let best = [chose, called, last].into_iter().flatten().find(|lens| offered.contains(lens));
    (offered, best.unwrap_or(suggested))
}
