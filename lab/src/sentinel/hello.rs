//! Hello messages, by which sentinels find each other and the newest configuration spreads.

use super::State;
use super::group::{Group, Instance, MOST_KNOWN, Who};
use super::link::Ask;
use super::mind::Mind;
use crate::log::Tone;
use crate::{Address, Io, Time};

pub const CHANNEL: &str = "__sentinel__:hello";
pub const HELLO_PERIOD: Time = 2_000;

struct Hello<'a> {
    from: Address,
    id: &'a str,
    epoch: i64,
    group: &'a str,
    primary: Address,
    config_epoch: i64,
}

impl<'a> Hello<'a> {
    fn parse(message: &'a [u8]) -> Option<Self> {
        let fields: Vec<_> = str::from_utf8(message).ok()?.splitn(9, ',').collect();
        let [ip, port, id, epoch, group, primary_ip, primary_port, config_epoch] = fields[..] else { return None };
        let address = |ip: &str, port: &str| Some(Address { ip: ip.into(), port: port.parse().ok()? });
        let (from, primary) = (address(ip, port)?, address(primary_ip, primary_port)?);
        Some(Self { from, id, epoch: epoch.parse().ok()?, group, primary, config_epoch: config_epoch.parse().ok()? })
    }
}

impl State {
    pub(super) fn take_hello(&mut self, message: &[u8]) {
        if let Some(hello) = Hello::parse(message).filter(|hello| hello.id != self.mind.id)
            && let Some(group) = self.groups.iter_mut().find(|group| group.name == hello.group)
            && let Some(index) = group.meet(&mut self.mind, &hello)
        {
            group.sentinels[index].opinion.hello_at = self.mind.now;
            self.mind.raise_epoch(hello.epoch);
            group.adopt(&mut self.mind, &hello, index);
        }
    }
}

impl Group {
    pub(super) fn greet(&mut self, mind: &Mind, io: &mut Io<'_>, who: Who) {
        if mind.since(self.get(who).greeted_at) > HELLO_PERIOD {
            let (Address { ip, port }, primary) = (io.node().address.clone(), &self.announced().address);
            let (Mind { id, epoch, .. }, Self { name, config_epoch, .. }) = (mind, &*self);
            let message = format!("{ip},{port},{id},{epoch},{name},{},{},{config_epoch}", primary.ip, primary.port);
            let (instance, settings) = self.get_mut(who);
            instance.link.send(io, settings, &[(&["PUBLISH", CHANNEL, &message], Ask::Other)]);
            instance.greeted_at = mind.now;
        }
    }

    /// The sender's place among the sentinels. None is ever forgotten, or a minority could become a majority.
    fn meet(&mut self, mind: &mut Mind, hello: &Hello<'_>) -> Option<usize> {
        let sender = |mind: &Mind| Instance {
            run_id: hello.id.into(),
            ..Instance::new(mind, Who::Sentinel(0), hello.from.clone())
        };
        if let Some(index) = self.sentinels.iter().position(|known| known.run_id == hello.id) {
            if self.sentinels[index].address != hello.from {
                let (primary, Address { ip, port }) = (self.cite(Who::Primary), &hello.from);
                mind.emit("+sentinel-address-switch", format!("{primary} ip {ip} port {port} for {}", hello.id));
                self.sentinels[index] = sender(mind);
            }
            return Some(index);
        }
        if let Some(index) = self.sentinels.iter().position(|known| known.address == hello.from) {
            mind.emit("+sentinel-invalid-addr", self.cite(Who::Sentinel(index)));
            self.sentinels.remove(index);
        }
        let index = Some(self.sentinels.len()).filter(|&count| count < MOST_KNOWN)?;
        self.sentinels.push(sender(mind));
        let label = &self.sentinels[index].label;
        mind.tell("+sentinel", self.cite(Who::Sentinel(index)), Tone::Plain, &|text| text.met(label));
        Some(index)
    }

    fn adopt(&mut self, mind: &mut Mind, hello: &Hello<'_>, sender: usize) {
        if hello.config_epoch > self.config_epoch {
            self.config_epoch = hello.config_epoch;
            if hello.primary != self.primary.address {
                mind.emit("+config-update-from", self.cite(Who::Sentinel(sender)));
                self.switch(mind, &hello.primary, Some(&self.sentinels[sender].label.clone()));
            } else if self.failover.as_ref().is_some_and(|own| own.epoch < hello.config_epoch) {
                // Its own failover must not be announced under a newer one's epoch.
                self.give_up_failover();
            }
        }
    }
}
