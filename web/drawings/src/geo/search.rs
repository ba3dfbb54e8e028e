//! A search: its shape, its nine cells, and what is found in each.

use super::Text;
use super::map::{Map, distance, sides};
use super::places::{Look, Mark};
use crate::Sprite;
use crate::label::columns;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::geo::{Cell, GeoView, Search};

/// The cells that are read. ANY may end the search before the last that is of use.
fn read(search: &Search) -> &[Cell] {
    let (useful, mut inside) = (search.cells.iter().filter(|cell| !cell.is_useless), 0);
    let enough = search.most.filter(|_| search.is_any).unwrap_or(u32::MAX);
    let is_needed = |cell: &&Cell| {
        inside += cell.inside;
        inside - cell.inside < enough
    };
    &search.cells[..useful.take_while(is_needed).count()]
}

/// How many steps come before the first cell's.
fn opening(search: &Search) -> usize {
    1 + usize::from(search.cells.iter().any(|cell| cell.is_useless))
}

pub fn steps(text: Text, view: &GeoView, search: &Search) -> Vec<String> {
    let (places, cells) =
        (|count| counted(text.0, count, text.place()), |count| counted(text.0, count as u32, text.cell()));
    let shape = match search.size {
        (radius, None) => text.circle(&distance(radius)),
        (width, Some(height)) => text.rectangle(&distance(width), &distance(height)),
    };
    let [width, height] = sides(search.cells[0].bounds);
    let mut steps = vec![text.sized(&shape, search.depth, &width, &height)];
    let useless = search.cells.iter().filter(|cell| cell.is_useless).count();
    steps.extend((useless > 0).then(|| text.useless(&cells(useless))));
    let (mut measured, mut inside) = (0, 0);
    for (nth, cell) in read(search).iter().enumerate() {
        (measured, inside) = (measured + cell.measured, inside + cell.inside);
        let outcome = match cell.count {
            0 => text.empty().into(),
            _ => text.measured(&places(cell.measured), &number(cell.inside), &number(cell.measured - cell.inside)),
        };
        let is_away = cell.bounds.south - search.cells[0].bounds.south;
        let aside = if is_away.abs() > 1.5 * cell.bounds.height() && !view.frame.meets(cell.bounds) {
            text.wrapped()
        } else {
            ""
        };
        steps.push(text.scanned(nth + 1, cell.scores.0, cell.scores.1) + &outcome + aside);
    }
    let found = text.found(&places(inside), &number(measured), &cells(read(search).len()), &number(view.len));
    steps.push(match search.most {
        _ if !search.is_counted => text.counting().into(),
        Some(most) if search.is_any && most == inside => found + text.stopped(),
        Some(most) if most < inside && search.is_farthest => found + &text.farthest(&number(most)),
        Some(most) if most < inside => found + &text.nearest(&number(most)),
        _ => found,
    });
    steps
}

/// Draws the cells and the shape at a step, and marks the candidates so far. Returns the labels, to go on top.
pub fn draw<'a>(
    text: Text,
    map: &Map,
    search: &'a Search,
    step: usize,
    sprites: &mut Vec<Sprite>,
    marks: &mut Vec<Mark<'a>>,
    taken: &mut Vec<[i32; 4]>,
) -> Sprite {
    let (begun, read) = ((step + 1).saturating_sub(opening(search)), read(search).len());
    let (mut cells, mut labels) = (map.sprite("cells"), map.sprite("labels"));
    for (nth, cell) in search.cells.iter().enumerate().rev() {
        let (is_skipped, is_read) = (cell.is_useless && step > 0, nth < begun.min(read));
        let is_repeated = search.cells[..nth].iter().any(|earlier| earlier.scores == cell.scores);
        for (part, ((x, y), size)) in map.boxes(cell.bounds).into_iter().enumerate() {
            let class = match () {
                _ if is_read && nth + 1 == begun => "gk-cell-read gk-trail",
                _ if is_read => "gk-cell-read",
                _ if is_skipped => "gk-cell-skipped",
                _ => "gk-link gk-dashed",
            };
            cells.rect(class, (x, y), size);
            let label = match () {
                _ if is_skipped => text.skipped().into(),
                _ if is_read && cell.count == 0 => (nth + 1).to_string(),
                _ if is_read => format!("{} · {}/{}", nth + 1, number(cell.inside), number(cell.measured)),
                _ => continue,
            };
            let label = if columns(&label) as i32 * 6 + 8 > size.0 && is_read { (nth + 1).to_string() } else { label };
            let width = columns(&label) as i32 * 6;
            if part == 0 && !is_repeated && width + 6 <= size.0 && size.1 > 18 {
                taken.push([x, y, x + width + 6, y + 16]);
                if is_read {
                    labels.rect("gk-plate gk-round", (x + 2, y + 2), (width + 4, 14));
                }
                let class = if is_read { "gk-small gk-start gk-marked" } else { "gk-small gk-start gk-muted" };
                labels.text(class, (x + 4, y + 9), label);
            }
        }
    }
    let side = |sign: f64| search.edge.iter().map(move |&(half, latitude)| (search.centre.0 + sign * half, latitude));
    let outline: Vec<_> = side(1.0).chain(side(-1.0).rev()).collect();
    cells.path("gk-searched", map.path(&outline, "z"));
    if let Some((x, y)) = map.find(search.centre) {
        labels.path("gk-line", format!("M{} {y}h14M{x} {}v14", x - 7, y - 7));
    }
    sprites.push(cells);

    let (is_over, plain) = (begun > read, std::mem::take(marks));
    for candidate in &search.candidates {
        let (look, verdict) = match () {
            _ if candidate.cell as usize >= begun => continue,
            _ if candidate.is_surplus && is_over => (Look::Surplus, text.surplus()),
            _ if candidate.is_inside => (Look::Inside, text.inside()),
            _ => (Look::Outside, text.outside()),
        };
        let mark = Mark::new(text, &candidate.place, look);
        marks.push(Mark { hint: text.away(&mark.hint, &distance(candidate.distance), verdict), ..mark });
    }
    let judged = marks.len();
    for mark in plain {
        if marks[..judged].iter().all(|other| other.place != mark.place) {
            marks.push(Mark { look: if is_over { Look::Unread } else { Look::Plain }, ..mark });
        }
    }
    labels
}
