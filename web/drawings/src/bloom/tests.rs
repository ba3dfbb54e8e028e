use crate::stage::Stage;
use crate::{Act, Control, Shape, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::bloom::BloomView;
use glasskey_protocol::resp::Value;

fn view(stage: &mut Stage) -> BloomView {
    let Some(Drawing::Bloom(view)) = stage.view().drawing else { panic!("not a filter") };
    *view
}

/// The values in the boxes of a layer's probes.
fn probed(story: &Story, layer: u32) -> Vec<&str> {
    story.scene.sprite(&format!("probes-{layer}")).unwrap().texts("gk-bold")
}

fn press(stage: &mut Stage, wanted: &str) {
    let act = stage.story().controls.into_iter().find_map(|control| match control {
        Control::Button(label, act) if label == wanted => Some(act),
        _ => None,
    });
    match act.unwrap() {
        Act::View { mode, zoom, .. } => (stage.query.mode, stage.query.zoom) = (mode, zoom),
        Act::Run(commands) => _ = stage.run(str::from_utf8(&commands[0].join(&b' ')).unwrap()),
        _ => panic!("an unexpected act"),
    }
}

#[test]
fn the_drawn_probes_agree_with_bf_exists() {
    let (mut stage, mut random, mut seen) = (Stage::new(), Random::new(1), [0; 2]);
    stage.run("BF.RESERVE k 0.2 8");
    for _ in 0..80 {
        stage.run(&format!("BF.ADD k i{}", random.below(60)));
        let reply = stage.run(&format!("BF.EXISTS k i{}", random.below(100)));
        let (story, view) = (stage.story(), view(&mut stage));
        let is_held = view.layers.iter().any(|layer| probed(&story, layer.index) == vec!["1"; layer.hashes as usize]);
        assert_eq!(reply, Value::Integer(is_held.into()));
        for (layer, probes) in view.layers.iter().zip(&view.trials[0].probes) {
            assert!(probes.iter().all(|&(bit, is_set)| (layer.cells[bit as usize] > 0) == is_set));
        }
        seen[usize::from(is_held)] += 1;
    }
    assert!(seen[0] > 10 && seen[1] > 10);
}

#[test]
fn an_add_tells_the_bits_that_it_set_and_the_layer_that_it_opened() {
    let (mut stage, mut ones, mut layers) = (Stage::new(), 0, 1);
    stage.run("BF.RESERVE k 0.05 5");
    for nth in 0..30 {
        let is_new = stage.run(&format!("BF.ADD k i{nth}")) == Value::Integer(1);
        let (sentence, view) = (stage.story().steps.pop().unwrap(), view(&mut stage));
        let now: u64 = view.layers.iter().map(|layer| layer.ones.unwrap()).sum();
        assert_eq!(sentence.contains(&format!("sets {} bit", now - ones)), is_new, "{sentence}");
        assert_eq!(sentence.contains("opened"), view.layer_count > layers);
        assert_eq!(stage.run("BF.INFO k FILTERS"), Value::Array(vec![Value::Integer(view.layer_count.into())]));
        (ones, layers) = (now, view.layer_count);
    }
    assert_eq!(layers, 3);
}

#[test]
fn the_items_of_one_command_are_played_in_turn() {
    for start in ["BF.MADD k", "BF.INSERT k NOCREATE ITEMS"] {
        let (mut together, mut apart) = (Stage::new(), Stage::new());
        for stage in [&mut together, &mut apart] {
            stage.run("BF.RESERVE k 0.01 3");
            stage.run("BF.ADD k z");
        }
        together.run(&format!("{start} a b a c z d"));
        let told = together.story().steps;
        let mut told = told.iter();
        for item in ["a", "b", "a", "c", "z", "d"] {
            apart.run(&format!("BF.ADD k {item}"));
            let alone = apart.story().steps.pop().unwrap();
            assert!(told.any(|sentence| alone.starts_with(sentence)), "{alone}");
        }
        assert!(told.next().unwrap().contains("found 4 of 6 items to be new"));
    }
}

#[test]
fn a_false_positive_is_real() {
    let mut stage = Stage::new();
    stage.run("BF.RESERVE k 0.01 100");
    press(&mut stage, "Find a false positive");
    assert!(stage.story().steps[0].starts_with("No bit is set"));
    (0..4).for_each(|_| press(&mut stage, "Add 25 items"));
    assert_eq!(view(&mut stage).hunt, None);
    let digest = stage.run("BF.SCANDUMP k 1");
    press(&mut stage, "Find a false positive");
    let first = view(&mut stage).trials.remove(0).item;
    press(&mut stage, "Find another");
    let second = view(&mut stage);
    assert!(second.trials[0].item != first && second.hunt.unwrap().found == 2);
    press(&mut stage, "Confirm with BF.EXISTS");
    assert_eq!(stage.view().execution.unwrap().reply(), Some(Value::Integer(1)));
    assert!(stage.story().steps.pop().unwrap().contains("is a real false positive"));
    assert_eq!(stage.run("BF.SCANDUMP k 1"), digest);
}

#[test]
fn a_made_up_name_that_is_added_is_no_longer_a_stranger() {
    let mut stage = Stage::new();
    stage.run("BF.RESERVE k 0.1 20");
    press(&mut stage, "Add 25 items");
    press(&mut stage, "Find a false positive");
    let name = String::from_utf8(view(&mut stage).trials.remove(0).item.bytes.into_vec()).unwrap();
    let nth = (0..).find(|nth| stage.run(&format!("BF.ADD k {name}x{nth}")) == Value::Integer(1)).unwrap();
    stage.run(&format!("BF.EXISTS k {name}x{nth}"));
    assert!(stage.story().steps.pop().unwrap().contains("was probably added"));
}

#[test]
fn a_large_filter_is_counted_in_slices_and_drawn_small() {
    let mut stage = Stage::new();
    stage.run("BF.RESERVE k 0.001 5000000");
    stage.run("BF.ADD k a");
    let (view, story) = (view(&mut stage), stage.story());
    assert_eq!(view.layers[0].ones, Some(view.layers[0].hashes.into()));
    assert!(view.layers[0].cells.len() <= 1024);
    let shapes = &story.scene.sprite("probes-0").unwrap().shapes;
    let rings = shapes.iter().filter(|shape| matches!(shape, Shape::Dot { class: "gk-trail", .. }));
    assert_eq!(rings.count(), view.layers[0].hashes as usize);
}

#[test]
fn the_window_goes_to_the_layer_that_holds_the_item() {
    let mut stage = Stage::new();
    stage.run("BF.RESERVE k 0.0001 1 EXPANSION 1");
    stage.run("BF.MADD k a b c d e f g h i j k l");
    assert!(stage.story().steps.pop().unwrap().starts_with("BF.MADD found 12 of 12 items to be new"));
    stage.run("BF.EXISTS k b");
    assert!(probed(&stage.story(), 1).iter().all(|&value| value == "1"));
}

#[test]
fn false_positives_come_about_as_often_as_theory_says() {
    let mut stage = Stage::new();
    stage.run("BF.RESERVE k 0.05 200");
    (0..20).for_each(|_| press(&mut stage, "Add 25 items"));
    press(&mut stage, "Find a false positive");
    for _ in 1..200 {
        stage.view();
        stage.query.mode += 1;
    }
    let view = view(&mut stage);
    let ratio = 200.0 / view.hunt.unwrap().tried as f64 / view.expected.unwrap();
    assert!((0.75..1.33).contains(&ratio), "{ratio}");
}
