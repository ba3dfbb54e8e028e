use crate::app::{App, Fate};
use crate::{Action, Halt, Purpose, World};

fn shop() -> World {
    let mut world = World::new(7);
    let server = world.add("redis", Purpose::Server, &[], None);
    let address = world.nodes[server].address.clone();
    App::add(&mut world, "app", address);
    world.workload = 10;
    world.pass(2_000);
    world
}

fn app(world: &World) -> &App {
    world.nodes[1].program().unwrap()
}

fn settle(world: &mut World) {
    world.workload = 0;
    world.pass(5_000);
}

#[test]
fn a_short_cut_loses_nothing() {
    let mut world = shop();
    world.perform(&Action::Cut(0, 1));
    let before = app(&world).acknowledged().count();
    world.pass(2_000);
    assert_eq!(app(&world).acknowledged().count(), before);
    world.perform(&Action::Heal(0, 1));
    settle(&mut world);
    assert_eq!(app(&world).acknowledged().count(), app(&world).fates.len());
    assert_eq!(app(&world).missing_from(&[&world.nodes[0]]), []);
}

#[test]
fn a_killed_process_closes_its_connections_and_a_power_cut_does_not() {
    for (halt, is_told) in [(Halt::Kill, true), (Halt::PowerCut, false)] {
        let mut world = shop();
        world.perform(&Action::Halt(0, halt));
        world.pass(500);
        assert_eq!(app(&world).fates.contains(&Fate::Unanswered), is_told);
        world.perform(&Action::Start(0));
        world.pass(2_000);
        settle(&mut world);
        assert!(matches!(app(&world).fates.last(), Some(Fate::Acknowledged { by: 0, .. })));
        assert!(app(&world).missing_from(&[&world.nodes[0]]).contains(&1));
        assert_eq!(world.nodes[0].ends.len(), 1);
    }
}
