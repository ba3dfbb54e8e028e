//! Keyspace notifications.

use crate::Ctx;
use crate::clients::pubsub::Topic;

/// The letters of `notify-keyspace-events`, in the order that Redis prints them. A letter's bit is its index.
const LETTERS: &[u8] = b"g$lshzxetdanocKEmSTIV";

pub const fn class(letter: u8) -> u32 {
    let mut bit = 0;
    while LETTERS[bit] != letter {
        bit += 1;
    }
    1 << bit
}

/// What `A` stands for: every class before `n`.
const ALL: u32 = class(b'n') - 1;
const SUBKEY_CHANNELS: u32 = class(b'S') | class(b'T') | class(b'I') | class(b'V');
/// Redis leaves these out when it prints `A`, though `A` does not include them.
const HIDDEN_BY_ALL: u32 = class(b'n') | class(b'o') | class(b'c');

pub fn parse_classes(letters: &[u8]) -> Option<u32> {
    let bits = |letter: &u8| if *letter == b'A' { Some(ALL) } else { LETTERS.contains(letter).then(|| class(*letter)) };
    letters.iter().try_fold(0, |classes, letter| Some(classes | bits(letter)?))
}

pub fn print_classes(classes: u32) -> Vec<u8> {
    let (all, rest) =
        if classes & ALL == ALL { (&b"A"[..], classes & !(ALL | HIDDEN_BY_ALL)) } else { (&b""[..], classes) };
    all.iter().chain(LETTERS.iter().filter(|&&letter| rest & class(letter) != 0)).copied().collect()
}

/// Something that happened to a key, as a notification names it: `Event::set("sadd")`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    class: u32,
    pub name: &'static str,
}

macro_rules! classes {
    ($($constructor:ident = $letter:literal),+) => {$(
        pub const fn $constructor(name: &'static str) -> Self {
            Self { class: const { class($letter) }, name }
        }
    )+};
}

impl Event {
    classes!(generic = b'g', string = b'$', list = b'l', set = b's', hash = b'h', zset = b'z', array = b'a');
    classes!(stream = b't');

    /// A change that notifies nobody.
    pub const NONE: Self = Self { class: 0, name: "" };
    pub const DEL: Self = Self::generic("del");
    pub const EXPIRE: Self = Self::generic("expire");
    pub const PERSIST: Self = Self::generic("persist");
    pub(crate) const EXPIRED: Self = Self { class: class(b'x'), name: "expired" };
    pub(super) const EVICTED: Self = Self { class: class(b'e'), name: "evicted" };
    pub(super) const MISS: Self = Self { class: class(b'm'), name: "keymiss" };
    pub(super) const NEW: Self = Self { class: class(b'n'), name: "new" };
    pub const OVERWRITTEN: Self = Self { class: class(b'o'), name: "overwritten" };
    pub const TYPE_CHANGED: Self = Self { class: class(b'c'), name: "type_changed" };
}

impl Ctx {
    /// The door calls this for each change. A handler calls it only for a second event, or one in an unusual order.
    #[inline]
    pub fn notify(&mut self, event: Event, key: &[u8]) {
        if self.settings.notify_classes & event.class != 0 {
            self.announce(event, key);
        }
    }

    /// Whether anyone could hear which parts of a key an event was about.
    #[inline]
    pub fn notifies_subkeys(&self, event: Event) -> bool {
        self.settings.notify_classes & SUBKEY_CHANNELS != 0 && self.settings.notify_classes & event.class != 0
    }

    /// Follows an event with the parts of the key, such as a hash's fields, that it was about.
    #[inline]
    pub fn notify_subkeys(&mut self, event: Event, key: &[u8], subkeys: &mut dyn Iterator<Item = &[u8]>) {
        if self.notifies_subkeys(event) {
            self.announce_subkeys(event.name.as_bytes(), key, &subkeys.collect::<Vec<_>>());
        }
    }

    fn announce_subkeys(&mut self, event: &[u8], key: &[u8], subkeys: &[&[u8]]) {
        if subkeys.is_empty() {
            return;
        }
        let counted = |text: &[u8]| [format!("{}:", text.len()).as_bytes(), text].concat();
        let list = subkeys.iter().map(|subkey| counted(subkey)).collect::<Vec<_>>().join(&b',');
        self.send(b'S', "subkeyspace", &[key], &[event, b"|", &list]);
        self.send(b'T', "subkeyevent", &[event], &[&counted(key), b"|", &list]);
        // A line feed in the key would make this channel's name ambiguous.
        for subkey in subkeys.iter().filter(|_| !key.contains(&b'\n')) {
            self.send(b'I', "subkeyspaceitem", &[key, b"\n", subkey], &[event]);
        }
        self.send(b'V', "subkeyspaceevent", &[event, b"|", key], &[&list]);
    }

    fn announce(&mut self, event: Event, key: &[u8]) {
        self.send(b'K', "keyspace", &[key], &[event.name.as_bytes()]);
        self.send(b'E', "keyevent", &[event.name.as_bytes()], &[key]);
    }

    /// Publishes to the family of channels that `letter` turns on.
    fn send(&mut self, letter: u8, family: &str, subject: &[&[u8]], message: &[&[u8]]) {
        if self.settings.notify_classes & class(letter) != 0 && !self.replaying {
            let channel = [format!("__{family}@{}__:", self.db).into_bytes(), subject.concat()].concat();
            self.publish(None, Topic::Channel, &channel, &message.concat());
        }
    }
}
