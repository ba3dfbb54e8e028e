use crate::test_console::TestConsole;
use crate::{Act, Control, Shape, Story};
use glasskey_engine::random::Random;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::bloom::BloomView;
use glasskey_protocol::resp::Value;

fn view(console: &mut TestConsole) -> BloomView {
    let Some(Drawing::Bloom(view)) = console.view().drawing else { panic!("not a filter") };
    *view
}

/// The values in the boxes of a layer's probes.
fn probed(story: &Story, layer: u32) -> Vec<&str> {
    story.scene.sprite(&format!("probes-{layer}")).unwrap().texts("gk-bold")
}

fn press(console: &mut TestConsole, wanted: &str) {
    let act = console.story().controls.into_iter().find_map(|control| match control {
        Control::Button(label, act) if label == wanted => Some(act),
        _ => None,
    });
    match act.unwrap() {
        Act::View { mode, zoom, .. } => (console.query.mode, console.query.zoom) = (mode, zoom),
        Act::Run(commands) => _ = console.run(str::from_utf8(&commands[0].join(&b' ')).unwrap()),
        _ => panic!("an unexpected act"),
    }
}

#[test]
fn the_drawn_probes_agree_with_bf_exists() {
    let (mut console, mut random, mut seen) = (TestConsole::new(), Random::new(1), [0; 2]);
    console.run("BF.RESERVE k 0.2 8");
    for _ in 0..80 {
        console.run(&format!("BF.ADD k i{}", random.below(60)));
        let reply = console.run(&format!("BF.EXISTS k i{}", random.below(100)));
        let (story, view) = (console.story(), view(&mut console));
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
    let (mut console, mut ones, mut layers) = (TestConsole::new(), 0, 1);
    console.run("BF.RESERVE k 0.05 5");
    for nth in 0..30 {
        let is_new = console.run(&format!("BF.ADD k i{nth}")) == Value::Integer(1);
        let (sentence, view) = (console.story().steps.pop().unwrap(), view(&mut console));
        let now: u64 = view.layers.iter().map(|layer| layer.ones.unwrap()).sum();
        assert_eq!(sentence.contains(&format!("sets {} bit", now - ones)), is_new, "{sentence}");
        assert_eq!(sentence.contains("opened"), view.layer_count > layers);
        assert_eq!(console.run("BF.INFO k FILTERS"), Value::Array(vec![Value::Integer(view.layer_count.into())]));
        (ones, layers) = (now, view.layer_count);
    }
    assert_eq!(layers, 3);
}

#[test]
fn the_items_of_one_command_are_played_in_turn() {
    for start in ["BF.MADD k", "BF.INSERT k NOCREATE ITEMS"] {
        let (mut together, mut apart) = (TestConsole::new(), TestConsole::new());
        for console in [&mut together, &mut apart] {
            console.run("BF.RESERVE k 0.01 3");
            console.run("BF.ADD k z");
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
    let mut console = TestConsole::new();
    console.run("BF.RESERVE k 0.01 100");
    press(&mut console, "Find a false positive");
    assert!(console.story().steps[0].starts_with("No bit is set"));
    (0..4).for_each(|_| press(&mut console, "Add 25 items"));
    assert_eq!(view(&mut console).hunt, None);
    let digest = console.run("BF.SCANDUMP k 1");
    press(&mut console, "Find a false positive");
    let first = view(&mut console).trials.remove(0).item;
    press(&mut console, "Find another");
    let second = view(&mut console);
    assert!(second.trials[0].item != first && second.hunt.unwrap().found == 2);
    press(&mut console, "Confirm with BF.EXISTS");
    assert_eq!(console.view().execution.unwrap().reply(), Some(Value::Integer(1)));
    assert!(console.story().steps.pop().unwrap().contains("is a real false positive"));
    assert_eq!(console.run("BF.SCANDUMP k 1"), digest);
}

#[test]
fn a_made_up_name_that_is_added_is_no_longer_a_stranger() {
    let mut console = TestConsole::new();
    console.run("BF.RESERVE k 0.1 20");
    press(&mut console, "Add 25 items");
    press(&mut console, "Find a false positive");
    let name = String::from_utf8(view(&mut console).trials.remove(0).item.bytes.into_vec()).unwrap();
    let nth = (0..).find(|nth| console.run(&format!("BF.ADD k {name}x{nth}")) == Value::Integer(1)).unwrap();
    console.run(&format!("BF.EXISTS k {name}x{nth}"));
    assert!(console.story().steps.pop().unwrap().contains("was probably added"));
}

#[test]
fn a_large_filter_is_counted_in_slices_and_drawn_small() {
    let mut console = TestConsole::new();
    console.run("BF.RESERVE k 0.001 5000000");
    console.run("BF.ADD k a");
    let (view, story) = (view(&mut console), console.story());
    assert_eq!(view.layers[0].ones, Some(view.layers[0].hashes.into()));
    assert!(view.layers[0].cells.len() <= 1024);
    let shapes = &story.scene.sprite("probes-0").unwrap().shapes;
    let rings = shapes.iter().filter(|shape| matches!(shape, Shape::Dot { class: "gk-trail", .. }));
    assert_eq!(rings.count(), view.layers[0].hashes as usize);
}

#[test]
fn the_window_goes_to_the_layer_that_holds_the_item() {
    let mut console = TestConsole::new();
    console.run("BF.RESERVE k 0.0001 1 EXPANSION 1");
    console.run("BF.MADD k a b c d e f g h i j k l");
    assert!(console.story().steps.pop().unwrap().starts_with("BF.MADD found 12 of 12 items to be new"));
    console.run("BF.EXISTS k b");
    assert!(probed(&console.story(), 1).iter().all(|&value| value == "1"));
}

#[test]
fn false_positives_come_about_as_often_as_theory_says() {
    let mut console = TestConsole::new();
    console.run("BF.RESERVE k 0.05 200");
    (0..20).for_each(|_| press(&mut console, "Add 25 items"));
    press(&mut console, "Find a false positive");
    for _ in 1..200 {
        console.view();
        console.query.mode += 1;
    }
    let view = view(&mut console);
    let ratio = 200.0 / view.hunt.unwrap().tried as f64 / view.expected.unwrap();
    assert!((0.75..1.33).contains(&ratio), "{ratio}");
}
