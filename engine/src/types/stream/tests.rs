use super::*;
use crate::random::Random;
use crate::types::{Limits, Listpack};
use std::collections::BTreeMap;

fn id(ms: usize) -> Id {
    Id { ms: ms as u64, seq: ms as u64 % 3 }
}

#[test]
fn a_sorted_map_agrees_with_a_tree() {
    let (mut random, mut map, mut model) = (Random::new(1), Sorted::default(), BTreeMap::new());
    for step in 0..12_000 {
        let key = random.below(1500);
        if random.below(12_000) > step {
            assert_eq!(map.insert(key, step), model.insert(key, step));
        } else {
            assert_eq!(map.remove(&key), model.remove(&key));
        }
        let from = random.below(1500);
        assert!(map.iter_from(&from).map(|(key, value)| (key, value)).take(3).eq(model.range(from..).take(3)));
        assert_eq!((map.len(), map.get(&from)), (model.len(), model.get(&from)));
    }
}

#[test]
fn a_log_agrees_with_a_tree_and_loads_again() {
    let limits = Limits { stream_node_max_entries: 5, ..Limits::default() };
    let (mut random, mut log, mut model) = (Random::new(2), Log::default(), BTreeMap::new());
    let contents = |entry: Entry| {
        (entry.id, entry.fields().flat_map(|(name, value)| [name, value]).map(|word| word.text().to_vec()).collect())
    };
    for step in 1..400 {
        let words: Vec<Vec<u8>> = (0..2 + 2 * random.below(2)).map(|_| vec![b"a7"[random.below(2)]]).collect();
        log.append(id(step), words.iter().map(Vec::as_slice), &limits);
        model.insert(id(step), words);
        let [doomed, start, end] = [(); 3].map(|()| id(random.below(step + 2)));
        assert_eq!(log.delete(doomed), model.remove(&doomed).is_some());
        let expected: Vec<_> = model.clone().into_iter().filter(|(id, _)| (start..=end).contains(id)).collect();
        assert_eq!(log.range(start, end, false).map(contents).collect::<Vec<_>>(), expected);
        assert!(log.range(start, end, true).map(contents).eq(expected.into_iter().rev()));
        assert_eq!(log.iter_from(step / 3).next().map(|entry| entry.id), model.keys().nth(step / 3).copied());
    }
    let mut copy = Log::default();
    for node in log.nodes() {
        assert!(copy.load(Node::from_listpack(node.base, node.pack().clone()).unwrap()));
    }
    assert_eq!((copy.len(), copy.first_id()), (model.len(), log.first_id()));
}

#[test]
fn a_node_that_lacks_any_part_is_refused() {
    let words = [&b"name"[..], b"ann", b"age", b"30"];
    let mut node = Node::new(id(1), words.into_iter());
    node.push(id(1), words.into_iter());
    node.push(id(2), words[..2].iter().copied());
    for missing in 0..node.pack().len() {
        let mut pack: Listpack = node.pack().clone();
        pack.remove(pack.seek(missing), 1);
        assert!(Node::from_listpack(id(1), pack).is_none(), "{missing}");
    }
}

#[test]
fn memory_returns_when_everything_is_removed() {
    let mut stream = Stream::default();
    stream.producers.start(&Limits::default());
    let empty = stream.memory();
    stream.add_group(b"workers", Group::default());
    for step in 1..300 {
        stream.log.append(id(step), [&b"job"[..], b"mail"].into_iter(), &Limits::default());
        stream.producers.remember(&[step as u8 % 2], step.to_string().as_bytes(), id(step));
        stream.edit_group(b"workers", |group, _| {
            let (name, _) = group.greet(b"ann", 0);
            group.assign(id(step), Some(&name), 0, 1);
        });
    }
    assert_eq!(stream.producers.tracked(1000), (2, 200));
    let threshold = Threshold::MaxLen(0);
    assert_eq!(
        stream.trim(Trim { threshold, approximate: false, limit: u64::MAX, references: References::Delete }).0,
        299
    );
    assert_eq!(stream.edit_group(b"workers", |group, _| group.remove_consumer(b"ann")), Some(Some(0)));
    stream.remove_group(b"workers");
    stream.producers.sweep(200_000);
    assert_eq!(stream.memory(), empty);
}
