//! Places as marks with their names, or as shading where they are too many.

use super::map::{Map, coordinates, decimal, round_below};
use super::{Text, name_of};
use crate::label::{clip, columns};
use crate::{Act, Occasion, SHADES, Spot, Sprite, command};
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::geo::{Bounds, GeoView, Patch, Place};
use std::rc::Rc;

/// The most names that are written beside their marks.
const NAMES: usize = 40;

/// In the order that they get room for their names.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Named,
    Inside,
    Surplus,
    Outside,
    Plain,
    Unread,
}

const LOOKS: [(Look, &str); 6] = [
    (Look::Named, "gk-lit"),
    (Look::Inside, "gk-found"),
    (Look::Surplus, "gk-surplus"),
    (Look::Outside, "gk-missed"),
    (Look::Plain, "gk-place"),
    (Look::Unread, "gk-place gk-dim"),
];

pub struct Mark<'a> {
    pub place: &'a Place,
    pub look: Look,
    pub hint: String,
}

impl<'a> Mark<'a> {
    pub fn new(text: Text, place: &'a Place, look: Look) -> Self {
        Self { place, look, hint: text.located(&name_of(&place.member), &coordinates(place.point)) }
    }
}

/// Shades go by the square root of a count, so that a thin scatter shows beside a crowd.
pub fn shading(map: &Map, density: &[Patch], is_faint: bool) -> Sprite {
    let (mut sprite, most) = (map.sprite("density"), density.iter().map(|patch| patch.count).max().unwrap_or(1));
    let mut paths = vec![String::new(); SHADES.len()];
    for patch in density {
        let shade = ((f64::from(patch.count) / f64::from(most)).sqrt() * 6.0).ceil() as usize;
        for ((x, y), (width, height)) in map.boxes(patch.bounds) {
            paths[if is_faint { shade.div_ceil(3) } else { shade }.clamp(1, 6)] +=
                &format!("M{x} {y}h{width}v{height}h-{width}z");
        }
    }
    SHADES.into_iter().zip(paths).skip(1).for_each(|(class, path)| sprite.path(class, path));
    sprite.class = if is_faint { "gk-dim" } else { "" };
    if !is_faint && !density.is_empty() {
        let (label, y) = (number(most), map.height + 30);
        let right = map.width - label.len() as i32 * 6 - 4;
        (1..=6).for_each(|shade| sprite.rect(SHADES[shade as usize], (right - 8 * (7 - shade), y - 4), (8, 8)));
        sprite.text("gk-small gk-end", (right - 52, y), "1");
        sprite.text("gk-small gk-end", (map.width, y), label);
    }
    sprite
}

/// `taken` holds the boxes that names must keep clear of.
pub fn marks(map: &Map, marks: &[Mark], mut taken: Vec<[i32; 4]>) -> Sprite {
    let (mut sprite, mut names) = (map.sprite("places"), Vec::new());
    let shown: Vec<_> = marks.iter().filter_map(|mark| Some((mark, map.find(mark.place.point)?))).collect();
    let is_crowded = shown.len() > 120;
    taken.extend(shown.iter().map(|(_, (x, y))| [x - 2, y - 2, x + 2, y + 2]));
    for (look, class) in LOOKS {
        let (mut path, radius) = (
            String::new(),
            if look == Look::Named {
                5
            } else if is_crowded {
                2
            } else {
                3 + i32::from(look == Look::Inside)
            },
        );
        for &(mark, (x, y)) in shown.iter().filter(|(mark, _)| mark.look == look) {
            let (left, across) = (x - radius, 2 * radius);
            path += &match look {
                Look::Outside => format!("M{left} {}l{across} {across}m0 -{across}l-{across} {across}", y - radius),
                _ => format!("M{left} {y}a{radius} {radius} 0 1 0 {across} 0a{radius} {radius} 0 1 0 -{across} 0"),
            };
            if names.len() >= NAMES || (is_crowded && look != Look::Named) {
                continue;
            }
            let name = clip(&name_of(&mark.place.member), 14);
            let (width, gap) = (columns(&name) as i32 * 6, radius + 4);
            let corners = [
                (x + gap, y - 6),
                (x - gap - width, y - 6),
                (x - width / 2, y - gap - 11),
                (x - width / 2, y + gap - 1),
            ];
            let is_free = |&[left, top, right, bottom]: &[i32; 4]| {
                let is_clear =
                    |other: &[i32; 4]| right < other[0] || other[2] < left || bottom < other[1] || other[3] < top;
                left > 0
                    && top > 0
                    && right < map.width
                    && bottom < map.height
                    && ((look == Look::Named && names.is_empty()) || taken.iter().all(is_clear))
            };
            if let Some(spot) = corners.into_iter().map(|(x, y)| [x, y, x + width, y + 12]).find(is_free) {
                taken.push(spot);
                names.push((look, (spot[0], spot[1] + 6), name));
            }
        }
        sprite.path(if is_crowded && look == Look::Outside { "gk-missed gk-dim" } else { class }, path);
    }
    sprite.shapes.reverse();
    for (look, at, name) in names {
        let class = match look {
            Look::Named => "gk-small gk-start gk-halo gk-marked",
            Look::Inside => "gk-small gk-start gk-halo gk-bold",
            Look::Plain | Look::Surplus => "gk-small gk-start gk-halo",
            Look::Outside | Look::Unread => "gk-small gk-start gk-halo gk-muted",
        };
        sprite.text(class, at, name);
    }
    sprite
}

/// Lies over the map. It tells of the place or the patch that is pointed at, and a click traces a search there.
pub fn pointer(occasion: &Occasion, view: &GeoView, map: Map, marks: Vec<Mark>) -> Sprite {
    let (text, key, density) = (Text(occasion.language), occasion.key().to_vec(), view.density.clone());
    let hints: Vec<_> = marks.into_iter().filter_map(|mark| Some((map.find(mark.place.point)?, mark.hint))).collect();
    let radius = decimal(round_below(map.metres_wide() / 14.0).max(1.0), 0).replace(',', "");
    let mut sprite = map.sprite("pointer");
    sprite.rect("gk-glass", (0, 0), (map.width, map.height));
    sprite.spots = Some(Rc::new(move |x, y| {
        let point = map.point(x.clamp(1, map.width - 1), y.clamp(1, map.height - 1));
        let nearest =
            hints.iter().map(|(at, hint)| ((at.0 - x).abs() + (at.1 - y).abs(), hint)).min_by_key(|near| near.0);
        let hint = match (nearest, density.iter().find(|patch| patch.bounds.meets(Bounds::at(point)))) {
            (Some((..10, hint)), _) => hint.clone(),
            (_, Some(patch)) => {
                text.patch(&counted(text.0, patch.count, text.place()), &coordinates(patch.bounds.middle()))
            }
            _ => text.search_here(&coordinates(point)),
        };
        let [longitude, latitude] = [point.0, point.1].map(|angle| decimal(angle, 6));
        let search = command(&[&"GEOSEARCH", &key, &"FROMLONLAT", &longitude, &latitude, &"BYRADIUS", &radius, &"m"]);
        Some(Spot { hint, act: Some(Act::Ask(search)) })
    }));
    sprite
}
