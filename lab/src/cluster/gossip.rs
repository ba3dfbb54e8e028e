//! Taking in a message: who sent it, what it says of itself, and what it has heard of the others.

use super::message::{Body, Gossip, Header, Rumour};
use super::state::Contact;
use super::{Health, Member, Name, State};
use crate::log::Tone;
use crate::network::Socket;
use glasskey_engine::Ctx;
use glasskey_engine::clients::pubsub::Topic;

impl State {
    pub(super) fn receive(&mut self, cx: &mut Ctx, socket: Socket, header: &Header, body: Body) {
        self.tally.received[body.kind()] += 1;
        if matches!(body, Body::Pong(_)) {
            self.check_identity(socket, header);
        }
        let sender = header.name;
        let is_known = sender != self.myself && self.members.contains_key(&sender);
        if is_known {
            self.hear_from(socket, header);
        }
        if matches!(body, Body::Ping(_) | Body::Meet(_)) {
            self.knows_own_ip = true;
            let gossip = self.gossip(Some(sender));
            self.send_on(socket, &Body::Pong(gossip));
        }
        match body {
            // Only MEET makes a stranger trusted, or two clusters could merge by accident.
            Body::Meet(gossip) if !is_known && sender != self.myself => {
                self.begin_handshake(header.contact.clone(), false);
                gossip.rumours.into_iter().for_each(|rumour| self.discover(rumour));
            }
            _ if !is_known => {}
            Body::Pong(gossip) => {
                self.take_role(cx, header);
                if self.dialled(socket) == Some(sender) {
                    self.take_pong(sender);
                }
                self.take_heartbeat(cx, socket, header, gossip);
            }
            Body::Ping(gossip) | Body::Meet(gossip) => {
                self.take_role(cx, header);
                self.take_heartbeat(cx, socket, header, gossip);
            }
            Body::Fail(name) => self.take_verdict(sender, name),
            Body::Publish { is_sharded, channel, message } => {
                cx.publish(None, if is_sharded { Topic::Shard } else { Topic::Channel }, &channel, &message);
            }
            Body::VoteRequest { is_manual } => self.consider_vote(header, is_manual),
            Body::Vote => self.take_vote(cx, header),
            Body::Update(claim) => self.take_update(cx, sender, &claim),
            Body::StartManual => self.pause_for(cx, sender),
        }
    }

    /// Adds a node under a made-up name, until it answers with its own.
    pub(super) fn begin_handshake(&mut self, contact: Contact, is_ours: bool) {
        let is_same = |it: &Contact| (&it.ip, it.port, it.bus_port) == (&contact.ip, contact.port, contact.bus_port);
        if !self.members.values().any(|member| member.handshake.is_some() && is_same(&member.contact)) {
            let [name, shard] = [(); 2].map(|()| Name::new(&mut self.random));
            let handshake = Some((self.now, is_ours));
            self.members.insert(name, Member { contact, shard, handshake, ..Member::default() });
        }
    }

    /// A PONG on a link that we dialled says who is really at its other end.
    fn check_identity(&mut self, socket: Socket, header: &Header) {
        let Some(expected) = self.dialled(socket).filter(|&name| name != header.name) else { return };
        let other = &header.contact.label;
        if self.members[&expected].handshake.is_none() {
            self.drop_link(expected);
            self.member(expected).contact = Contact { label: other.clone(), ..Contact::default() };
            self.note("noaddr", Tone::Warning, &|text, me| text.other_identity(me, other));
        } else if self.members.contains_key(&header.name) {
            self.remove(expected);
        } else if let Some(member) = self.members.remove(&expected) {
            self.members.insert(header.name, Member { handshake: None, contact: header.contact.clone(), ..member });
            self.note("meet", Tone::Plain, &|text, me| text.met(me, other));
        }
    }

    fn hear_from(&mut self, socket: Socket, header: &Header) {
        if let Some(&(None, since)) = self.inbound.get(&socket) {
            self.drop_inbound(header.name);
            self.inbound.insert(socket, (Some(header.name), since));
        }
        self.current_epoch = self.current_epoch.max(header.current_epoch);
        let now = self.now;
        let member = self.member(header.name);
        (member.heard_at, member.offset, member.never_stands) = (now, header.offset, header.never_stands);
        if header.primary.is_none() {
            member.epoch = member.epoch.max(header.claim.epoch);
        }
        if header.is_paused {
            self.take_final_offset(header);
        }
    }

    fn take_heartbeat(&mut self, cx: &mut Ctx, socket: Socket, header: &Header, gossip: Gossip) {
        if header.primary.is_none() {
            self.take_claim(cx, &header.claim);
            self.settle_collision(header);
        }
        self.correct(socket, &header.claim);
        for rumour in gossip.rumours {
            if !self.members.contains_key(&rumour.name) {
                self.discover(rumour);
            } else if header.primary.is_none() && rumour.name != self.myself {
                self.take_report(header.name, rumour.name, rumour.health != Health::Ok);
            }
        }
        for (name, left) in gossip.forgotten {
            if name != self.myself && Some(name) != self.me().primary && self.members.contains_key(&name) {
                let (other, teller) = (self.label(name), &header.contact.label);
                self.note("forget", Tone::Plain, &|text, me| text.forgot(me, &other, teller));
                self.remove(name);
                self.forgotten.insert(name, self.now + left);
            }
        }
    }

    fn discover(&mut self, Rumour { name, contact, primary, health }: Rumour) {
        if !self.forgotten.contains_key(&name) && !self.members.contains_key(&name) {
            let other = contact.label.clone();
            let shard = Name::new(&mut self.random);
            self.members.insert(name, Member { contact, shard, primary, health, ..Member::default() });
            self.note("discover", Tone::Plain, &|text, me| text.discovered(me, &other));
        }
    }
}
