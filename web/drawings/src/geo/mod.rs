//! A sorted set's places on a scaled grid, and the cells that a command reads or halves.

mod halving;
mod map;
mod places;
mod search;
#[cfg(test)]
mod tests;
mod text;

use crate::label::clip;
use crate::*;
use glasskey_language::readable::{counted, excerpt, number};
use glasskey_protocol::drawing::geo::{Bounds, FRAME_ALL, FRAME_SHAPE, GeoView, MAX_LATITUDE, Task};
use glasskey_protocol::view::Excerpt;
use halving::{DEPTH, Geohash};
use map::{BELOW, Map, TOP, coordinates, decimal, distance, round_below};
use places::{Look, Mark};
use std::rc::Rc;
use text::Text;

/// The most places in the text alternative.
const LISTED: usize = 60;

pub fn story(occasion: &Occasion, view: &GeoView) -> Story {
    let (text, room) = (Text(occasion.language), occasion.query.room);
    let first = view.named.first().and_then(|(_, place)| place.as_ref());
    let is_pair = occasion.command() == "GEODIST";
    let hash = first.and_then(Geohash::of).filter(|_| !is_pair);
    let steps = steps(occasion, view, hash);
    let step = occasion.step_of(steps.len());
    let halving = hash.filter(|_| step + 1 < steps.len());
    let map = Map::new(halving.map_or(view.frame, |hash| hash.cell(step as u32).framed(room, 1.06)), room);

    let named = || view.named.iter().filter_map(|(_, place)| place.as_ref());
    let others = view.places.iter().filter(|place| named().all(|own| own != *place));
    let mut marks: Vec<_> = named().map(|place| Mark::new(text, place, Look::Named)).collect();
    marks.extend(others.map(|place| Mark::new(text, place, Look::Plain)));
    let is_search = matches!(view.task, Task::Search(_));
    let density = if halving.is_some() { &[] } else { &view.density[..] };
    let mut sprites = vec![places::shading(&map, density, is_search), map.grid(text)];
    let (mut taken, mut labels, mut caption) = (Vec::new(), None, text.caption().to_owned());
    let mut legend =
        vec![if view.density.is_empty() { ("gk-solid", text.a_place()) } else { ("gk-shade-4", text.denser()) }];
    let mut controls = vec![form(occasion, view, &map)];
    match &view.task {
        Task::Search(search) => {
            labels = Some(search::draw(text, &map, search, step, &mut sprites, &mut marks, &mut taken));
            legend = vec![
                ("gk-cell-read", text.read()),
                ("gk-cell-skipped", text.skipped()),
                ("gk-good", text.inside()),
                ("gk-bad", text.outside()),
            ];
            legend.extend(search.candidates.iter().any(|own| own.is_surplus).then(|| ("gk-blank", text.surplus())));
            caption += text.key();
            caption.extend((search.stride > 1).then(|| text.sampled(&number(search.stride))));
            let frames = [(text.cells(), 0), (text.shape(), FRAME_SHAPE), (text.all(), FRAME_ALL)];
            let frames = frames.map(|(name, mode)| (name.into(), Act::View { mode, zoom: 0, first: None }));
            controls
                .insert(0, Control::Choice(text.frame(), frames.into(), occasion.query.mode.min(FRAME_ALL) as usize));
        }
        Task::Distance(metres, way) => {
            let mut sprite = map.sprite("way");
            sprite.path("gk-trail", map.path(way, ""));
            let (x, y) = map.find(way[way.len() / 2]).unwrap_or_default();
            let (x, y) = (x.clamp(36, map.width - 36), (y - 12).max(10));
            sprite.text("gk-marked gk-halo", (x, y), distance(*metres));
            taken.push([x - 36, y - 8, x + 36, y + 8]);
            sprites.push(sprite);
        }
        _ => {
            sprites.extend(halving.map(|hash| hash.quarters(&map, step as u32)).or(hash.map(|hash| hash.nest(&map))));
            legend.extend(hash.map(|_| ("gk-cell-read", text.nested())));
            caption += if view.density.is_empty() { "" } else { text.counted() };
        }
    }
    let patches = view
        .density
        .iter()
        .map(|patch| text.patch(&counted(text.0, patch.count, text.place()), &coordinates(patch.bounds.middle())));
    let mut outline: Vec<_> = marks.iter().map(|mark| mark.hint.clone()).chain(patches).take(LISTED).collect();
    if outline.is_empty() {
        outline.push(text.nothing_here().into());
    }
    sprites.push(places::marks(&map, &marks, taken));
    sprites.extend(labels);
    sprites.push(places::pointer(occasion, view, map, marks));
    let mut height = TOP + map.height + BELOW;
    if let Some(hash) = hash {
        sprites.push(hash.bits(text, &map, height + 2, halving.map_or(DEPTH, |_| step as u32 + 1), halving.is_some()));
        height += halving::HEIGHT;
    }
    let scene = Scene { width: occasion.room(), height, sprites, sight: None };
    let facts = vec![counted(text.0, view.len, text.place())];
    Story {
        title: text.title(),
        tint: "zset",
        facts,
        steps,
        scene,
        caption,
        legend,
        controls,
        outline,
        ..Story::default()
    }
}

fn steps(occasion: &Occasion, view: &GeoView, hash: Option<Geohash>) -> Vec<String> {
    let text = Text(occasion.language);
    if let Task::Search(search) = &view.task {
        return search::steps(text, view, search);
    }
    let needed = if occasion.command() == "GEODIST" { 2 } else { 1 };
    if let Some((member, _)) = view.named.iter().take(needed).find(|(_, place)| place.is_none()) {
        return vec![text.absent(&name_of(member))];
    }
    let Some((_, Some(place))) = view.named.first() else { return Vec::new() };
    let (member, point) = (name_of(&place.member), coordinates(place.point));
    let stored = if hash.is_some() { Text::stored } else { Text::no_geohash }(text, &member, place.score, &point);
    let last = match (&view.task, &view.named[..]) {
        (Task::Distance(metres, _), [_, (to, _)]) => text.apart(&member, &name_of(to), &distance(*metres)),
        (Task::Hash(letters), _) => stored + &text.standard(letters),
        (Task::Add, _) if occasion.execution.is_some_and(|execution| !execution.wrote) => stored + text.unchanged(),
        _ => stored,
    };
    hash.into_iter()
        .flat_map(|hash| (0..DEPTH).map(move |depth| hash.sentence(text, place, depth)))
        .chain([last])
        .collect()
}

fn name_of(member: &Excerpt) -> String {
    clip(&excerpt(member), 32)
}

fn form(occasion: &Occasion, view: &GeoView, map: &Map) -> Control {
    let (text, whole) = (Text(occasion.language), Map { frame: view.frame, ..*map });
    let member = view.places.get(view.places.len() / 2).filter(|place| !place.member.is_cut());
    let member = member.and_then(|place| str::from_utf8(&place.member.bytes).ok()).map(String::from);
    let centre = member.unwrap_or_else(|| coordinates(Bounds::at(view.frame.middle()).near(0.0).middle()));
    let size = decimal(round_below(whole.metres_wide() / 5000.0), 4).replace(',', "");
    let submit = |label, is_box: bool| {
        let key = occasion.key().to_vec();
        let read = move |texts: &[String]| {
            let (size, mut search) = (texts[1].trim(), command(&[&"GEOSEARCH", &key]));
            size.parse::<f64>().ok().filter(|&size| size >= 0.0).ok_or(text.bad_size())?;
            let words: Vec<_> = texts[0].split([' ', ',', '，']).filter(|word| !word.is_empty()).collect();
            search.extend(match words.iter().map(|word| word.parse::<f64>().ok()).collect::<Vec<_>>()[..] {
                [Some(x), Some(y)] if x.abs() <= 180.0 && y.abs() <= MAX_LATITUDE => {
                    command(&[&"FROMLONLAT", &words[0], &words[1]])
                }
                [Some(_), Some(_)] => return Err(text.bad_point().into()),
                _ => command(&[&"FROMMEMBER", &texts[0]]),
            });
            search.extend(if is_box {
                command(&[&"BYBOX", &size, &size, &"km"])
            } else {
                command(&[&"BYRADIUS", &size, &"km"])
            });
            Ok(Act::Ask(search))
        };
        Submit { label, act: Rc::new(read) }
    };
    let fields = vec![Field { label: text.centre(), example: centre }, Field { label: text.size(), example: size }];
    Control::Form(fields, vec![submit(text.by_radius(), false), submit(text.by_box(), true)])
}
