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
    classes!(generic = b'g', string = b'$', list = b'l', set = b's', hash = b'h', zset = b'z');

    /// A change that notifies nobody.
    pub const NONE: Self = Self { class: 0, name: "" };
    pub const DEL: Self = Self::generic("del");
    pub const EXPIRE: Self = Self::generic("expire");
    pub const PERSIST: Self = Self::generic("persist");
    pub(super) const EXPIRED: Self = Self { class: class(b'x'), name: "expired" };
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

    fn announce(&mut self, event: Event, key: &[u8]) {
        if self.replaying {
            return;
        }
        let name = event.name.as_bytes();
        for (letter, space, subject, message) in [(b'K', "keyspace", key, name), (b'E', "keyevent", name, key)] {
            if self.settings.notify_classes & class(letter) != 0 {
                let channel = [format!("__{space}@{}__:", self.db).as_bytes(), subject].concat();
                self.publish(None, Topic::Channel, &channel, message);
            }
        }
    }
}
