use super::*;

type Model = Vec<(Vec<u8>, f64)>;

fn sort(model: &mut Model) {
    model.sort_by(|left, right| left.1.total_cmp(&right.1).then(left.0.cmp(&right.0)));
}

fn build(model: &Model, seed: u32) -> Skiplist {
    Skiplist::build(&mut model.iter().map(|(member, score)| (Element::Bytes(member), *score)), model.len(), seed)
}

fn numbered(count: usize) -> Model {
    (0..count).map(|n| (format!("member:{n:09}").into_bytes(), n as f64)).collect()
}

/// The spans of the header and of every node, which is all there is to the picture.
fn shape(list: &Skiplist) -> Vec<Vec<u32>> {
    let nodes = [list.header()].into_iter().chain((0..).map_while(|rank| list.node_at(rank)));
    nodes.map(|node| node.links().map(|link| link.span).collect()).collect()
}

fn check(list: &Skiplist, model: &Model) {
    let elements = model.iter().map(|(member, score)| (&member[..], *score));
    assert!(list.range(0..list.len(), false).eq(elements.clone()));
    assert!(list.range(0..list.len(), true).eq(elements.clone().rev()));
    for (rank, (member, score)) in elements.enumerate() {
        assert_eq!(list.rank_of_cut(Cut::Before(score, member), &mut ()), rank);
        let node = list.find(member).unwrap();
        for link in node.links() {
            let landing = list.node_at(rank + link.span as usize + usize::from(link.to.is_none()));
            assert_eq!(landing.map(NodeRef::id), link.to);
        }
    }
    assert_eq!(shape(list), shape(&build(model, 7)), "the shape depends on the members alone");
}

#[test]
fn agrees_with_a_sorted_vector() {
    let mut random = Random::new(1);
    let (mut list, mut model) = (Skiplist::with_capacity(0), Model::new());
    for step in 0..4_000 {
        let member = random.below(300).to_string().into_bytes();
        let score = [f64::NEG_INFINITY, f64::INFINITY, random.below(9) as f64, random.unit()][random.below(4)];
        match random.below(100) {
            0 => {
                let start = random.below(model.len() + 1);
                let ranks = start..start + random.below(model.len() - start + 1);
                list.remove_range(ranks.clone());
                model.drain(ranks);
            }
            1..25 => assert_eq!(list.remove(&member), model.extract_if(.., |old| old.0 == member).count() == 1),
            _ => {
                match list.find(&member).map(NodeRef::id) {
                    Ok(id) => list.set_score(id, score),
                    Err(vacancy) => list.insert(vacancy, &member, score, 7),
                }
                model.retain(|old| old.0 != member);
                model.push((member, score));
                sort(&mut model);
            }
        }
        if step % 40 == 0 {
            check(&list, &model);
        }
    }
    check(&list.clone(), &model);
}

#[test]
fn input_out_of_order_builds_the_same_list() {
    let mut jumbled = numbered(200);
    jumbled.rotate_left(70);
    jumbled.push((jumbled[0].0.clone(), -1.0));
    check(&build(&jumbled, 7), &numbered(200));
    assert_ne!(shape(&build(&jumbled, 7)), shape(&build(&jumbled, 8)));
}

#[test]
fn a_cut_by_member_does_not_depend_on_the_seed() {
    let mut model = numbered(100);
    let cut = Cut::AfterMember(b"member:000000041");
    assert_eq!(build(&model, 7).count_before(cut), 42);
    model.iter_mut().for_each(|(_, score)| *score = *score * 37.0 % 101.0);
    assert!((0..20).all(|seed| build(&model, seed).count_before(cut) == build(&model, 7).count_before(cut)));
}

#[test]
fn a_node_keeps_its_id_when_it_moves() {
    let model = numbered(50);
    let mut list = build(&model, 7);
    let id = list.node_at(3).unwrap().id();
    list.set_score(id, 99.0);
    list.remove_range(0..40);
    assert_eq!(list.header().backward(), Some(id));
    assert_eq!(list.node(id).member(), model[3].0);
}

#[test]
fn a_probe_sees_a_short_walk_down_and_to_the_right() {
    let list = build(&numbered(10_000), 7);
    let mut steps = Vec::new();
    assert_eq!(list.rank_of_cut(Cut::AfterScore(7_000.0), &mut steps), 7_001);
    let (mut at, mut levels, mut rank) = (HEADER, list.header().links().len(), 0);
    for step in &steps {
        let link = list.node(at).links().nth(levels - 1).unwrap();
        assert_eq!((step.from, step.level, step.to), (at, levels - 1, link.to));
        if step.followed { (at, rank) = (link.to.unwrap(), rank + link.span) } else { levels -= 1 }
    }
    assert_eq!((levels, rank), (0, 7_001));
    assert!(steps.len() < 60, "{} steps", steps.len());
}

#[test]
fn memory_is_tight_and_is_given_back() {
    let mut model = numbered(32_000);
    let mut list = build(&model, 7);
    assert!(list.memory() <= 65 * list.len(), "{} bytes", list.memory());
    list.remove_range(100..31_900);
    model.drain(100..31_900);
    check(&list, &model);
    assert!(list.memory() <= 100 * list.len(), "{} bytes", list.memory());
}

#[test]
fn visiting_a_range_gives_what_walking_it_does() {
    let mut random = Random::new(5);
    for len in [1, 2, 17, 129, 700] {
        let list = Skiplist::build(&mut (0..len).map(|n| (Element::Int(n), (n * 37 % 101) as f64)), 0, len as u32);
        for _ in 0..200 {
            let start = random.below(list.len());
            let (ranks, reverse) = (start..start + random.below(list.len() - start + 1), random.below(2) == 0);
            let mut walk = list.range(ranks.clone(), reverse);
            list.visit(ranks, reverse, &mut |member, score| assert_eq!(walk.next(), Some((member, score))));
            assert_eq!(walk.next(), None);
        }
    }
}
