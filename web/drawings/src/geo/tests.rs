use super::halving::{DEPTH, Geohash};
use super::map::distance;
use crate::test_console::TestConsole;
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::geo::{Bounds, GeoView, Point, Task};
use glasskey_protocol::resp::Value;

/// Somewhere ordinary, the antimeridian, and far north and south.
const REGIONS: [Point; 4] = [(13.0, 45.0), (179.5, -17.0), (20.0, 83.0), (-179.0, -78.0)];

fn near((longitude, latitude): Point, random: &mut Random) -> String {
    let longitude = (longitude + 8.0 * random.unit() + 536.0) % 360.0 - 180.0;
    format!("{longitude} {}", latitude + 4.0 * random.unit() - 2.0)
}

fn filled(region: Point, len: usize, random: &mut Random) -> TestConsole {
    let (mut console, places) = (TestConsole::new(), (0..len).map(|nth| format!(" {} p{nth}", near(region, random))));
    console.run(&format!("GEOADD g{}", places.collect::<String>()));
    console.run("GEOPOS g");
    console
}

fn now(console: &mut TestConsole) -> GeoView {
    let Some(Drawing::Geo(view)) = console.view().drawing else { panic!("not a map") };
    *view
}

#[test]
fn the_candidates_that_are_accepted_are_the_reply() {
    let mut random = Random::new(1);
    for region in REGIONS {
        let mut console = filled(region, 150, &mut random);
        for round in 0..30 {
            let (centre, size) = (near(region, &mut random), [0, 20, 90, 300, 9000][random.below(5)]);
            let count = ["", "COUNT 4", "COUNT 4 ANY", "DESC COUNT 2"][random.below(4)];
            let line = match round % 3 {
                0 => format!("GEOSEARCH g FROMLONLAT {centre} BYBOX {size} {} km {count}", size / 2),
                1 => format!("GEORADIUS g {centre} {size} mi {count}"),
                _ => format!("GEORADIUSBYMEMBER_RO g p{round} {size} km {count}"),
            };
            let Value::Array(reply) = console.run(&line) else { panic!() };
            let Task::Search(search) = now(&mut console).task else { panic!("{line}") };
            let accepted: Vec<_> = search.candidates.iter().filter(|own| own.is_inside && !own.is_surplus).collect();
            assert_eq!(accepted.len(), reply.len(), "{line}");
            assert!(accepted.iter().all(|own| reply.contains(&Value::Bulk(own.place.member.bytes.to_vec()))), "{line}");
            for candidate in &search.candidates {
                let cell = &search.cells[candidate.cell as usize];
                assert!(!cell.is_useless && cell.bounds.meets(Bounds::at(candidate.place.point)), "{line}");
            }
            assert!(console.steps().len() >= 3);
        }
    }
}

#[test]
fn the_overview_holds_every_place_and_is_tight() {
    let mut random = Random::new(2);
    for (region, len) in REGIONS.into_iter().flat_map(|region| [1, 60, 3000].map(|len| (region, len))) {
        let view = now(&mut filled(region, len, &mut random));
        assert_eq!(view.places.len() + view.density.iter().map(|patch| patch.count as usize).sum::<usize>(), len);
        assert!(view.places.iter().all(|place| view.frame.meets(Bounds::at(place.point))));
        assert!(view.frame.height() < 16.0, "{len} places in {} degrees", view.frame.height());
    }
}

#[test]
fn a_large_search_is_counted_exactly_and_says_that_it_shows_a_sample() {
    let mut console = filled(REGIONS[0], 21_000, &mut Random::new(3));
    let Value::Array(reply) = console.run("GEOSEARCH g FROMLONLAT 9 45 BYRADIUS 500 km") else { panic!() };
    let Task::Search(search) = now(&mut console).task else { panic!() };
    assert_eq!(search.cells.iter().map(|cell| cell.measured).sum::<u32>(), 21_000);
    assert_eq!(search.cells.iter().map(|cell| cell.inside as usize).sum::<usize>(), reply.len());
    assert!(search.candidates.len() < 700 && console.story().caption.contains("a sample"));
}

#[test]
fn the_halvings_close_in_on_the_place_and_spell_its_score() {
    let mut random = Random::new(4);
    for region in REGIONS {
        let mut console = filled(region, 3, &mut random);
        console.run(&format!("GEOADD g NX CH {} new", near(region, &mut random)));
        let (place, steps) = (now(&mut console).named.remove(0).1.unwrap(), console.steps());
        let middle = Geohash::of(&place).unwrap().cell(DEPTH).middle();
        assert!((middle.0 - place.point.0).abs() + (middle.1 - place.point.1).abs() < 1e-9);
        let bits = steps[DEPTH as usize].scene.sprite("bits").unwrap().texts("gk-bit");
        let bits: String = (0..DEPTH as usize).flat_map(|depth| [bits[depth], bits[DEPTH as usize + depth]]).collect();
        assert_eq!(console.run("ZSCORE g new"), Value::Bulk(u64::from_str_radix(&bits, 2).unwrap().to_string().into()));
    }
}

#[test]
fn a_distance_and_a_geohash_are_the_replies() {
    let mut console = TestConsole::new();
    console.run("GEOADD g 178.4 -18.1 suva -171.8 -13.8 apia 180 85.05112878 corner");
    let Value::Bulk(metres) = console.run("GEODIST g suva apia") else { panic!() };
    assert!(console.story().steps[0].contains(&distance(metres.escape_ascii().to_string().parse().unwrap())));
    assert!(now(&mut console).frame.width() < 30.0, "the way crosses the antimeridian");
    for member in ["suva", "corner"] {
        let Value::Array(hashes) = console.run(&format!("GEOHASH g {member}")) else { panic!() };
        let Value::Bulk(hash) = &hashes[0] else { panic!() };
        assert!(console.story().steps.pop().unwrap().contains(&hash.escape_ascii().to_string()));
    }
    console.run("GEODIST g suva nowhere");
    assert!(console.story().steps[0].starts_with("nowhere is not in the set"));
}
