use super::*;
use crate::random::Random;

#[test]
fn it_behaves_as_an_ordered_map() {
    let limits = Limits { array_slice_size: 256, ..Limits::default() };
    let (mut random, mut array, mut model) = (Random::new(1), Array::default(), BTreeMap::new());
    let index = |random: &mut Random| [0, 0, 1 << 32, LAST_INDEX - 599][random.below(4)] + random.below(600) as u64;
    for _ in 0..3000 {
        let (at, other) = (index(&mut random), index(&mut random));
        if random.below(8) > 0 {
            let value = vec![at as u8; random.below(20)];
            assert_eq!(array.set(at, &value, &limits), model.insert(at, value).is_none());
        } else {
            let high = if random.below(30) == 0 { at.max(other) } else { at.saturating_add(9).min(LAST_INDEX) };
            assert_eq!(array.remove(at, high, &limits), model.extract_if(at..=high, |_, _| true).count());
        }
        assert_eq!(array.get(other), model.get(&other).map(Vec::as_slice));
        assert_eq!((array.count(), array.span()), (model.len(), model.keys().last().map_or(0, |last| last + 1)));
        let mut between: Vec<_> =
            model.range(at.min(other)..=at.max(other)).map(|(at, text)| (*at, &text[..])).collect();
        if at > other {
            between.reverse();
        }
        assert!(array.walk(at, other).take(20).eq(between.into_iter().take(20)));
        let rank = random.below(model.len() + 2);
        assert_eq!(array.iter_from(rank).next().map(|(at, _)| at), model.keys().nth(rank).copied());
    }
    array.remove(0, LAST_INDEX, &limits);
    assert_eq!((array.memory(), array.directory().1), (Array::default().memory(), 0));
}

#[test]
fn memory_follows_the_values_and_not_the_indexes() {
    let mut array = Array::default();
    for index in (0..20).map(|step| step * 200).chain([1 << 40, LAST_INDEX]) {
        array.set(index, b"x", &Limits::default());
    }
    assert_eq!(array.layouts().next(), Some((Layout::Dense { start: 0, room: 4096 }, 20)));
    assert!(array.memory() < 1000);
}
