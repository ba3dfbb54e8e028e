//! The visitor's consoles. Each sits on its node, so no link delays it and it answers while time stands still.

use crate::{NodeId, World};
use glasskey_engine::{ClientId, Output};
use glasskey_protocol::message::Event;

struct Console {
    number: u32,
    node: NodeId,
    client: ClientId,
}

#[derive(Default)]
pub struct Consoles {
    open: Vec<Console>,
    /// For the page to take.
    pub events: Vec<Event>,
}

impl Consoles {
    /// False if the output is not a console's.
    pub(crate) fn hear(&mut self, node: NodeId, output: &Output<'_>) -> bool {
        let Some(index) = self.open.iter().position(|it| (it.node, it.client) == (node, output.client)) else {
            return false;
        };
        let (client, bytes, status) = (self.open[index].number, output.bytes.to_vec().into(), output.status.clone());
        self.events.push(Event::Output { client, bytes, status, session: None, settled: output.settled });
        if output.closed {
            self.open.remove(index);
            self.events.push(Event::Closed { client });
        }
        true
    }

    pub(crate) fn lose(&mut self, node: NodeId) {
        let lost = self.open.extract_if(.., |console| console.node == node);
        self.events.extend(lost.map(|console| Event::Closed { client: console.number }));
    }

    pub(crate) fn numbers(&self) -> Vec<u32> {
        self.open.iter().map(|console| console.number).collect()
    }

    pub(crate) fn find(&self, number: u32) -> Option<(NodeId, ClientId)> {
        self.open.iter().find(|console| console.number == number).map(|console| (console.node, console.client))
    }
}

impl World {
    pub(crate) fn open_console(&mut self, number: u32, node: NodeId, label: Option<String>) {
        match &mut self.nodes[node].engine {
            Some(engine) => self.consoles.open.push(Console { number, node, client: engine.connect(label) }),
            None => self.consoles.events.push(Event::Closed { client: number }),
        }
    }

    pub(crate) fn send_from_console(&mut self, number: u32, bytes: &[u8]) {
        if let Some((node, client)) = self.consoles.find(number) {
            self.with_engine(node, &mut |engine, now| engine.receive(client, bytes, now));
        }
    }

    pub(crate) fn close_console(&mut self, number: u32) {
        if let Some((node, client)) = self.consoles.find(number) {
            self.consoles.open.retain(|console| console.number != number);
            self.with_engine(node, &mut |engine, _| engine.disconnect(client));
        }
    }
}
