//! What a link holds, once the browser has inflated it. A lesson's link holds a lesson's file.
//!
//! The parts of a workspace's link are its label, and the frames of its container, which get their lengths and
//! checksums here. An input of one part is a lab's run.

use crate::server::Server;
use crate::{SEPARATOR, material, parts, pick, values};
use glasskey_drawings::remote::{Look, Order, Showing};
use glasskey_drawings::{Act, Control};
use glasskey_lab::labs::KINDS;
use glasskey_lab::player::Player;
use glasskey_lab::{Action, Halt};
use glasskey_protocol::drawing::{Aim, DrawingQuery};
use glasskey_protocol::link::Fields;
use glasskey_protocol::resp;
use glasskey_protocol::transfer::Format;
use xxhash_rust::xxh32::xxh32;

const CONTAINER: &[u8] = b"GLASSKEY\x01";
/// How many instants of a run are played. The page too plays it a slice at a time.
const INSTANTS: u32 = 200;

pub fn check(input: &[u8]) {
    match parts(input).collect::<Vec<_>>()[..] {
        [label, ref frames @ ..] if !frames.is_empty() => workspace(label, frames, pick(input)),
        _ => run(input),
    }
}

fn workspace(label: &[u8], frames: &[&[u8]], pick: usize) {
    let Ok((fields, _)) = Fields::read(label) else { return };
    assert_eq!(Fields::read(&fields.write()), Ok((fields.clone(), fields.write().len())));
    let mut container = CONTAINER.to_vec();
    for frame in frames {
        container.extend([frame.len() as u32, xxh32(frame, 0)].map(u32::to_le_bytes).as_flattened());
        container.extend_from_slice(frame);
    }
    let mut server = Server::new();
    if server.import_one(&container).is_err() {
        return assert_eq!(server.engine.data_size(), Server::new().engine.data_size());
    }
    let [db, mode, zoom] = ["db", "mode", "zoom"].map(|name| fields.small(name));
    let (key, aim) = (fields.bytes("key").map(Vec::from), Aim { first: fields.number("first"), ..Aim::default() });
    values::show(&mut server, DrawingQuery { db, key: key.map(Into::into), room: 520, mode, zoom, aim });
    server.unlock();
    values::check(&mut server, pick);
}

fn look(player: &mut Player, elapsed: u32) -> Showing {
    let mut instants = 0..INSTANTS;
    let look = Look { elapsed, room: 760, ..Look::default() };
    player.order(Order::Look(look), &mut || instants.next().is_some()).unwrap().showing
}

fn run(input: &[u8]) {
    let mut player = Player::default();
    player.open_link(Ok(input));
    let showing = look(&mut player, 0);
    if let Some((_, link)) = player.link() {
        assert!(link.len() <= input.len());
        // Wherever it has got to is drawn.
        let Showing::Lab(frame) = showing else { panic!("a run is open, and not shown") };
        player.order(Order::Seek(frame.clock.now), &mut || true);
        look(&mut player, 0);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = material::files("lab/fixtures", "bin");
    for kind in KINDS {
        let scenarios = kind.scenarios.iter().map(|scenario| format!("{}/{}", kind.name, scenario.name));
        for (index, name) in scenarios.chain([kind.name.into()]).enumerate() {
            let mut player = Player::default();
            player.open(&name);
            let Showing::Lab(frame) = look(&mut player, 0) else { panic!("{name} does not open") };
            let console = [
                Action::Connect { console: 1, node: 1, label: None },
                Action::Send { console: 1, bytes: b"INCR n\r\n".to_vec().into() },
            ];
            let faults =
                [Action::Halt(1, Halt::Kill), Action::Start(1), Action::Delay(0, 1, 9), Action::run(1, "SET k 1")];
            let controls = frame.moment.iter().flat_map(|moment| &moment.story.controls);
            let actions = [console.into(), faults.into(), controls.flat_map(offered).collect::<Vec<_>>()];
            for action in actions[if name == kind.name { 2 } else { index % 3 }].clone() {
                player.order(Order::Do(action), &mut || true);
            }
            player.order(Order::Seek(if index % 2 == 0 { 50 } else { 3000 }), &mut || true);
            seeds.push(player.link().unwrap().1);
        }
    }
    for (index, mut server) in material::servers().enumerate() {
        if index % 8 == 0 {
            server.ask("ACL SETUSER ann on >secret ~a* +get", &[]);
            server.ask("FUNCTION LOAD $", &[b"#!lua name=l\nredis.register_function('f', function() return 1 end)"]);
        }
        let (mut label, container) = (Vec::new(), server.export(Format::Container, index % 8 != 0));
        let words = "glasskey-link 1 seed 7 key key db 0 first 00000000000000000003 mode 1 zoom 0000000001";
        resp::encode_command(&words.split(' ').collect::<Vec<_>>(), &mut label);
        let (mut parts, mut rest) = (vec![&label[..]], &container[CONTAINER.len()..]);
        while let Some((length, after)) = rest.split_first_chunk() {
            let frame;
            (frame, rest) = after[4..].split_at(u32::from_le_bytes(*length) as usize);
            parts.push(frame);
        }
        seeds.push(parts.join(SEPARATOR));
    }
    seeds
}

/// What a lab's control does, at its last choice.
fn offered(control: &Control) -> Option<Action> {
    let act = match control {
        Control::Button(_, act) => act,
        Control::Choice(_, choices, ..) => &choices.last()?.1,
        _ => return None,
    };
    if let Act::Do(action) = act { Some(action.clone()) } else { None }
}
