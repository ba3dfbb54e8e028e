//! A sorted set as places on a map.

mod search;
mod survey;

use super::{Moment, Subject};
use crate::commands::geo::locate;
use crate::types::geo::{Cell, Point};
use crate::types::{SortedSet, ValueRef};
use glasskey_protocol::drawing::DrawingQuery;
use glasskey_protocol::drawing::geo::{Bounds, FRAME_ALL, GeoView, Place, Task, map_size};
use glasskey_protocol::view::Excerpt;
use survey::{Survey, extent};

/// How many of the members that a command names are shown, and the bytes that are sent of any member.
const NAMED: usize = 16;
const NAME: usize = 64;

/// A view, kept while its search is measured in slices.
struct Kept(DrawingQuery, GeoView);

pub fn draw(subject: &Subject) -> Option<GeoView> {
    let ValueRef::SortedSet(set) = subject.value()? else { return None };
    let is_waited_for = matches!(subject.moment, Moment::Before);
    let search = search::parse(subject, set).filter(|_| !is_waited_for);
    let kept = subject.kept.take().and_then(|kept| kept.downcast::<Kept>().ok());
    let mut view = match kept.filter(|kept| kept.0 == *subject.query && search.is_some()) {
        Some(kept) => kept.1,
        None => {
            let mut view = GeoView { len: set.len() as u32, ..GeoView::default() };
            let focus = match &search {
                Some(search) => {
                    Some(search.begin(&mut view, subject.query.mode)).filter(|_| subject.query.mode != FRAME_ALL)
                }
                None => name(subject, set, &mut view),
            };
            let room = subject.query.room;
            view.frame = focus.map_or_else(|| extent(set).framed(room, 1.25), |focus| focus.framed(room, 1.12));
            let across = if is_waited_for { 16 } else { (map_size(room).0 / 7).min(72) };
            Survey { places: view.places, density: view.density, .. } = Survey::of(set, view.frame, across);
            view
        }
    };
    if let (Some(search), Task::Search(found)) = (search, &mut view.task) {
        search.measure(found);
        subject.is_partial.set(!found.is_counted);
        subject.kept.replace(Some(Box::new(Kept(subject.query.clone(), view.clone()))));
    }
    Some(view)
}

/// Finds the members that a command names. Returns the area to frame, if it is not that of all the places.
fn name(subject: &Subject, set: &SortedSet, view: &mut GeoView) -> Option<Bounds> {
    let (words, len) = (&subject.words, subject.words.len());
    let (task, first, step, end) = match subject.command {
        // Its options come first, and then three words for each place.
        "geoadd" => {
            let is_option = |word: &&[u8]| word.first().is_some_and(u8::is_ascii_alphabetic);
            (Task::Add, 4 + words.clone().skip(2).take_while(is_option).count(), 3, len)
        }
        "geopos" | "geohash" => (Task::Position, 2, 1, len),
        "geodist" => (Task::Position, 2, 1, 4),
        _ => return None,
    };
    let members = (first..end).step_by(step).take(NAMED).filter_map(|at| words.get(at));
    view.named.extend(
        members.map(|member| (Excerpt::cut(member, NAME), set.score(member).map(|score| place(member, score)))),
    );
    view.task = task;
    let from = locate(set, words.get(2)?)?;
    if subject.command == "geohash" {
        view.task = Task::Hash(String::from_utf8_lossy(&from.geohash()).into());
    } else if subject.command == "geodist" {
        let to = locate(set, words.get(3)?)?;
        let mut way = vec![(from.longitude, from.latitude)];
        travel(from, to, 5, &mut way);
        let bounds = way.iter().fold(Bounds::at(way[0]), |bounds, &point| bounds.with(Bounds::at(point)));
        view.task = Task::Distance(from.distance(to), way);
        return Some(bounds.framed(subject.query.room, 1.4));
    }
    None
}

/// Adds the points of a great circle after `from`, halving the way `depth` times.
fn travel(from: Point, to: Point, depth: u32, way: &mut Vec<(f64, f64)>) {
    if depth == 0 {
        return way.push(Bounds::at((to.longitude, to.latitude)).near(way[way.len() - 1].0).middle());
    }
    let middle = from.halfway(to);
    travel(from, middle, depth - 1, way);
    travel(middle, to, depth - 1, way);
}

fn place(member: &[u8], score: f64) -> Place {
    let Point { longitude, latitude } = Point::from_score(score);
    Place { member: Excerpt::cut(member, NAME), point: (longitude, latitude), score }
}

fn bounds(cell: Cell) -> Bounds {
    let (longitudes, latitudes) = (cell.longitudes(), cell.latitudes());
    Bounds { west: longitudes.start, south: latitudes.start, east: longitudes.end, north: latitudes.end }
}
