//! The engine on a loopback port and the real clock, in a thread of this process. It may dial other loopback ports.

use super::Native;
use glasskey_engine::{ClientId, Engine, Options};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

/// It stops when this is dropped.
pub struct Hosted {
    pub port: u16,
    _alive: Arc<()>,
}

impl Hosted {
    pub fn start() -> Hosted {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        listener.set_nonblocking(true).expect("an open socket");
        let (port, alive) = (listener.local_addr().expect("a bound socket").port(), Arc::new(()));
        let owner = Arc::downgrade(&alive);
        thread::spawn(move || {
            let (native, began, mut sockets) = (Native::new(Options::default()), Instant::now(), BTreeMap::new());
            let engine = &mut *native.engine.borrow_mut();
            engine.allow_dialling();
            engine.configure("port", &port.to_string()).expect("a port");
            while owner.strong_count() > 0 {
                turn(engine, &listener, &mut sockets, native.now + began.elapsed().as_millis() as i64);
                thread::sleep(Duration::from_millis(1));
            }
        });
        Hosted { port, _alive: alive }
    }
}

fn addresses(stream: &TcpStream) -> [String; 2] {
    _ = stream.set_nodelay(true);
    [stream.peer_addr(), stream.local_addr()].map(|address| address.map(|it| it.to_string()).unwrap_or_default())
}

fn turn(engine: &mut Engine, listener: &TcpListener, sockets: &mut BTreeMap<ClientId, TcpStream>, now: i64) {
    while let Ok((stream, _)) = listener.accept() {
        sockets.insert(engine.accept(addresses(&stream), now), stream);
    }
    sockets.retain(|&client, stream| {
        let mut bytes = Vec::new();
        let end = stream.set_nonblocking(true).and_then(|()| stream.read_to_end(&mut bytes));
        if !bytes.is_empty() {
            engine.receive(client, &bytes, now);
        }
        let is_open = end.is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        if !is_open {
            engine.disconnect(client);
        }
        is_open
    });
    if engine.deadline().is_some_and(|deadline| deadline <= now) {
        engine.tick(now);
    }
    while let Some(dial) = engine.next_dial() {
        assert_eq!(dial.host, "127.0.0.1");
        match TcpStream::connect((&*dial.host, dial.port)) {
            Ok(stream) => {
                engine.dialled(dial.client, addresses(&stream), now);
                sockets.insert(dial.client, stream);
            }
            Err(_) => engine.disconnect(dial.client),
        }
    }
    engine.drain_output(|output| {
        if let Some(stream) = sockets.get_mut(&output.client) {
            // A write fails when the peer has hung up, which the next read reports.
            _ = stream.set_nonblocking(false).and_then(|()| stream.write_all(output.bytes));
        }
        if output.closed {
            sockets.remove(&output.client);
        }
    });
}
