use crate::test_console::TestConsole;
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::array::ArrayView;
use glasskey_protocol::resp::Value;

fn view(console: &mut TestConsole) -> ArrayView {
    let Some(Drawing::Array(view)) = console.view().drawing else { panic!("not an array") };
    *view
}

fn last_step(console: &mut TestConsole, line: &str) -> String {
    console.run(line);
    console.story().steps.pop().unwrap()
}

#[test]
fn the_way_from_an_index_ends_at_what_arget_replies_and_the_slices_are_arinfos() {
    let mut console = TestConsole::new();
    console.run("ARSET a 0 keep");
    for round in 1..400u64 {
        let scattered = |salt: u64| {
            let bits = (round * 3 + salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            [0, 1, 7, 1 << 40][bits as usize % 4] * 4096 + 1 + bits / 4 % 40
        };
        let at = scattered(0);
        console.run(&if round % 100 < 60 {
            format!("ARSET a {at} v{round}")
        } else {
            format!("ARDELRANGE a {at} {}", at + 9)
        });
        console.steps();
        let reply = console.run(&format!("ARGET a {}", scattered(1)));
        let (view, story) = (view(&mut console), console.story());
        let drawn = story.scene.sprite(&format!("cell:{}", scattered(1))).map(|cell| cell.texts("gk-value").concat());
        assert_eq!(drawn.as_deref().map(str::as_bytes), reply.bytes());

        let info = console.run("ARINFO a FULL");
        let figure = |name: &str| {
            let pair = info.items().chunks(2).find(|pair| pair[0].bytes() == Some(name.as_bytes())).unwrap();
            let Value::Integer(figure) = pair[1] else { panic!("not a number") };
            figure as usize
        };
        let dense = view.slices.iter().filter(|slice| slice.window.is_some()).count();
        let values = view.slices.iter().flat_map(|slice| &slice.density).map(|&values| usize::from(values)).sum();
        assert_eq!([dense, view.slices.len() - dense, values], ["dense-slices", "sparse-slices", "count"].map(figure));
    }
}

#[test]
fn a_write_tells_what_became_of_its_slice() {
    let mut console = TestConsole::new();
    assert!(last_step(&mut console, "ARSET a 0 a b c d e f g h i j").contains("Slice 0 was made"));
    assert!(last_step(&mut console, "ARSET a 10 k").contains("turns dense: a window of 16 cells"));
    assert!(last_step(&mut console, "ARSET a 40 l").contains("from 16 cells to 64"));
    assert!(last_step(&mut console, "ARDELRANGE a 3 50").contains("back to a sparse list. The array lost 9 values"));
    assert!(last_step(&mut console, "ARSET a 18446744073709551614 z").contains("now holds “z”"));
    assert!(last_step(&mut console, "ARDEL a 18446744073709551614").contains("was freed"));
}

#[test]
fn the_cells_that_an_insert_or_a_ring_wrote_are_those_named() {
    let mut console = TestConsole::new();
    console.run("ARINSERT a x y z");
    assert_eq!(view(&mut console).named, [(0, 2)]);
    assert_eq!(console.run("ARRING a 4 p q r"), Value::Integer(1));
    assert_eq!(view(&mut console).named, [(3, 3), (0, 1)]);
}

#[test]
fn many_slices_are_a_window() {
    let mut console = TestConsole::new();
    console.run(&format!("ARMSET a {}", (0..1000).map(|at| format!("{} x ", at * 10_000)).collect::<String>()));
    console.run("ARGET a 5000000");
    let view = view(&mut console);
    assert_eq!((view.slices.len(), view.slice_count), (5, 1000));
    assert!(view.earlier.is_some() && view.later.is_some() && console.story().scene.height < 560);
}
