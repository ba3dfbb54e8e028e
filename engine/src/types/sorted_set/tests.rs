use super::*;

#[test]
fn both_encodings_give_the_same_answers() {
    let roomy = Limits::default();
    let tight = Limits { zset_max_listpack_entries: 3, ..Limits::default() };
    let (mut packed, mut linked) = (SortedSet::default(), SortedSet::default());
    let mut random = Random::new(1);
    for _ in 0..3_000 {
        let member = random.below(60).to_string().into_bytes();
        let [score, other] = [(); 2].map(|()| random.below(40) as f64 / 4.0 - 5.0);
        match random.below(4) {
            0 => assert_eq!(packed.remove(&member), linked.remove(&member)),
            _ => assert_eq!(packed.insert(&member, score, &roomy), linked.insert(&member, score, &tight)),
        }
        assert_eq!(packed.rank(&member), linked.rank(&member));

        let cuts = |at| [Cut::Start, Cut::End, Cut::BeforeScore(at), Cut::AfterScore(at), Cut::Rank(9)];
        let (min, max) = (cuts(score)[random.below(5)], cuts(other)[random.below(5)]);
        let (reverse, skip) = (random.below(2) == 0, random.below(4));
        let ranks = [&packed, &linked].map(|set| set.between(min, max, reverse, skip));
        assert!(packed.range(ranks[0].clone(), reverse).eq(linked.range(ranks[1].clone(), reverse)));
        if random.below(50) == 0 {
            packed.remove_range(ranks[0].clone());
            linked.remove_range(ranks[1].clone());
        }
    }
    assert_eq!((packed.encoding(), linked.encoding()), (Encoding::Listpack, Encoding::Skiplist));
    assert!(SortedSet::from_sorted(&Vec::from_iter(linked.iter()), &roomy).iter().eq(packed.iter()));
}

#[test]
fn a_listpack_from_outside_is_checked() {
    let from =
        |text: &str| SortedSet::from_listpack(text.split(' ').map(|word| Element::new(word.as_bytes())).collect());
    assert_eq!(from("a 1 b 1.5 c inf").and_then(|set| set.rank(b"b")), Some((1, 1.5)));
    for text in ["a", "a nan", "a x", "a 2 b 1", "b 1 a 1", "a 1 a 2"] {
        assert!(from(text).is_none(), "{text}");
    }
}
