//! Plays an example on an empty workspace of its own, which is gone when it ends.

use crate::timer::sleep;
use crate::workspace::{Health, Workspace};
use glasskey_protocol::format::{Escapes, Options, plain};
use glasskey_protocol::message::{Event, Request};
use glasskey_protocol::reference::{Step, steps};
use glasskey_protocol::resp::{self, Value};
use glasskey_protocol::words;
use std::cell::RefCell;
use std::rc::Rc;

pub const CLIENTS: [&str; 2] = ["A", "B"];

/// Something that reached a client.
#[derive(Clone, PartialEq)]
pub struct Heard {
    /// The step after which it came.
    pub step: usize,
    pub client: usize,
    /// None when the connection closed.
    pub text: Option<String>,
    pub is_error: bool,
}

#[derive(Default)]
struct Inbox {
    bytes: [Vec<u8>; 2],
    closed: [bool; 2],
}

/// None if the engine failed.
pub async fn play(workspace: Workspace, example: &str) -> Option<Vec<Heard>> {
    let inbox = Rc::new(RefCell::new(Inbox::default()));
    let ids = CLIENTS.map(|_| workspace.next_id());
    let shared = inbox.clone();
    let _listener = workspace.listen(move |event| {
        let mut inbox = shared.borrow_mut();
        match event {
            Event::Output { client, bytes, .. } => inbox.bytes[usize::from(*client == ids[1])].extend_from_slice(bytes),
            Event::Closed { client } => inbox.closed[usize::from(*client == ids[1])] = true,
            _ => {}
        }
    });
    let (mut heard, mut last) = (Vec::new(), [None, None]);
    let mut is_sound = !matches!(workspace.health(), Health::Crashed(_));
    for (at, step) in steps(example).into_iter().enumerate() {
        let (mut speaker, mut wait) = (0, None);
        match step {
            _ if !is_sound => break,
            Step::Note { .. } => continue,
            Step::Wait(time) => wait = Some(time),
            Step::Command { client, line, .. } => {
                let (args, mut bytes) = (words::arguments(line.as_bytes()).unwrap_or_default(), Vec::new());
                if last[client].replace(Options::for_command(&args, Escapes::Readable)).is_none() {
                    let label = Some(CLIENTS[client].into());
                    workspace.send(&Request::Connect {
                        client: ids[client],
                        label,
                        session: Vec::new(),
                        address: None,
                    });
                }
                resp::encode_command(&args, &mut bytes);
                workspace.send(&Request::Send { client: ids[client], bytes: bytes.into() });
                speaker = client;
            }
        }
        match wait {
            Some(time) => sleep(time).await,
            None => _ = workspace.stands().await,
        }
        is_sound = matches!(workspace.health(), Health::Open(_));
        let mut inbox = inbox.borrow_mut();
        for client in [speaker, 1 - speaker] {
            while let (Ok(Some((value, length))), Some(options)) = (resp::parse(&inbox.bytes[client]), last[client]) {
                inbox.bytes[client].drain(..length);
                let text = Some(plain(&value, options).trim_end().replace('\r', ""));
                heard.push(Heard { step: at, client, text, is_error: matches!(value, Value::Error(_)) });
            }
            if std::mem::take(&mut inbox.closed[client]) {
                heard.push(Heard { step: at, client, text: None, is_error: false });
            }
        }
    }
    workspace.close();
    is_sound.then_some(heard)
}
