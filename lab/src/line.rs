//! A program's RESP connection to one server, which pairs each reply with what it answers.

use crate::network::Socket;
use crate::{Address, Io, News, Time};
use glasskey_engine::Value;
use glasskey_protocol::resp;
use std::collections::VecDeque;

pub enum Heard<T> {
    Reply(T, Value),
    /// It answers nothing, as a published message does.
    Unasked(Value),
    /// The connection ended first.
    Lost(T),
}

/// `T` says what a command was for. It connects whenever it has something to send.
pub struct Line<T> {
    pub address: Address,
    pub socket: Option<Socket>,
    /// The commands not yet answered, with when each was sent.
    pub pending: VecDeque<(Time, T)>,
}

impl<T> Line<T> {
    pub fn new(address: Address) -> Self {
        Self { address, socket: None, pending: VecDeque::new() }
    }

    pub fn send(&mut self, io: &mut Io<'_>, words: &[impl AsRef<[u8]>], purpose: T) {
        let mut bytes = Vec::new();
        resp::encode_command(words, &mut bytes);
        self.send_encoded(io, bytes, [purpose]);
    }

    /// Several commands in one packet, with a purpose for each.
    pub fn send_encoded(&mut self, io: &mut Io<'_>, bytes: Vec<u8>, purposes: impl IntoIterator<Item = T>) {
        self.socket = self.socket.or_else(|| io.dial(&self.address));
        self.pending.extend(purposes.into_iter().map(|purpose| (io.now(), purpose)));
        if let Some(socket) = self.socket {
            io.send(socket, bytes);
        }
    }

    /// Takes the news of its own socket.
    pub fn hear(&mut self, news: News<'_>) -> Vec<Heard<T>> {
        let mut heard = Vec::new();
        match news {
            News::Data(mut bytes) => {
                while let Ok(Some((value, len))) = resp::parse(bytes) {
                    bytes = &bytes[len..];
                    heard.push(match self.pending.pop_front() {
                        Some((_, purpose)) => Heard::Reply(purpose, value),
                        None => Heard::Unasked(value),
                    });
                }
            }
            News::Closed => {
                self.socket = None;
                heard.extend(self.pending.drain(..).map(|(_, purpose)| Heard::Lost(purpose)));
            }
            News::Accepted | News::Connected => {}
        }
        heard
    }

    /// When the oldest unanswered command was sent.
    pub fn waits_since(&self) -> Option<Time> {
        self.pending.front().map(|&(sent, _)| sent)
    }

    /// Gives up on the connection, and on what it had yet to answer.
    pub fn close(&mut self, io: &mut Io<'_>) -> Vec<Heard<T>> {
        self.socket.into_iter().for_each(|socket| io.close(socket));
        self.hear(News::Closed)
    }
}
