use super::*;
use crate::random::Random;
use std::collections::VecDeque;

fn limits(size: i32) -> Limits {
    Limits { list_max_listpack_size: size, ..Limits::default() }
}

fn check(list: &List, model: &VecDeque<Vec<u8>>) {
    assert_eq!(list.len(), model.len());
    assert!(list.iter().eq(model.iter().map(|value| Element::Bytes(value))));
    assert!(list.iter_at(End::Tail).eq(model.iter().rev().map(|value| Element::Bytes(value))));
    if let List::Quicklist(chain) = list {
        assert!(chain.nodes().iter().all(|node| !node.is_empty()));
        let nodes = chain.nodes().iter().map(|node| 16 + node.memory());
        assert_eq!(list.memory(), 32 + nodes.sum::<usize>());
    }
}

#[test]
fn agrees_with_a_deque() {
    for (seed, size) in [0, 1, 4, 9, -1].into_iter().enumerate() {
        let limits = Limits { list_packed_threshold: if size == -1 { 0 } else { 300 }, ..limits(size) };
        let mut random = Random::new(seed as u64);
        let (mut list, mut model) = (List::default(), VecDeque::new());
        for _ in 0..3_000 {
            let value = match random.below(30) {
                0 => vec![b'p'; 5_000],
                n @ 1..15 => n.to_string().into_bytes(),
                n => vec![b'v'; n * 9],
            };
            let end = [End::Head, End::Tail][random.below(2)];
            let index = random.below(model.len() + 1);
            assert_eq!(list.get(index), model.get(index).map(|value: &Vec<u8>| Element::Bytes(value)));
            match random.below(11) {
                0..4 => {
                    list.push(end, &value, &limits);
                    model.insert(if end == End::Head { 0 } else { model.len() }, value);
                }
                4..7 => {
                    let pivot = model.get(index).cloned().unwrap_or_default();
                    let found = model.iter().position(|value| *value == pivot);
                    assert_eq!(list.insert(&pivot, end, &value, &limits), found.is_some());
                    found.inspect(|at| model.insert(at + usize::from(end == End::Tail), value));
                }
                7 => {
                    assert_eq!(list.set(index, &value, &limits), model.get_mut(index).map(|old| *old = value).is_some())
                }
                8 => {
                    let limit = random.below(4);
                    let mut indexes = (0..model.len()).filter(|&at| model[at] == value);
                    let mut doomed: Vec<_> = std::iter::from_fn(|| end.next(&mut indexes)).take(limit).collect();
                    assert_eq!(list.remove(&value, end, limit, &limits), doomed.len());
                    doomed.sort();
                    doomed.iter().rev().for_each(|&at| drop(model.remove(at)));
                }
                _ => {
                    let count = random.below(6);
                    list.discard(end, count, &limits);
                    (0..count).for_each(|_| drop(if end == End::Head { model.pop_front() } else { model.pop_back() }));
                }
            }
            check(&list, &model);
        }
    }
}

/// The lengths at which redis-server 8.8 converts, under RPUSH and then RPOP.
#[test]
fn converts_where_redis_does() {
    let ten: &[u8] = b"aaaaaaaaaa";
    for (size, value, up, down) in
        [(-2, ten, 683, 340), (-2, b"7", 4094, 2044), (-1, ten, 341, 170), (5, ten, 6, 2), (128, &[b'a'; 100], 80, 64)]
    {
        let (mut list, limits) = (List::default(), limits(size));
        while list.encoding() == Encoding::Listpack {
            list.push(End::Tail, value, &limits);
        }
        assert_eq!(list.len(), up);
        while list.encoding() == Encoding::Quicklist {
            list.discard(End::Tail, 1, &limits);
        }
        assert_eq!(list.len(), down);
    }
}
