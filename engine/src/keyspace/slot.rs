//! Changing a key as a whole: its value, its expiry, its existence.

use super::edit::Effect;
use super::{Access, Event};
use crate::Ctx;
use crate::error::{Error, Result};
use crate::types::dict::{Place, Vacancy};
use crate::types::{Element, Object, Stored, Value};

/// What a new value does to a key's expiry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ttl {
    Clear,
    Keep,
    At(i64),
}

/// A name that has been looked up, whether or not it holds a key: look at it, then decide.
pub struct Slot<'a> {
    cx: &'a mut Ctx,
    key: &'a [u8],
    found: Result<Place, Vacancy>,
}

impl Ctx {
    #[inline]
    pub fn slot<'a>(&'a mut self, key: &'a [u8], access: Access) -> Slot<'a> {
        Slot { found: self.locate(key, access), cx: self, key }
    }

    /// Removes the destination of an empty result. Redis does not look at the expiry here, so a key that has expired
    /// unnoticed is deleted, not expired.
    pub fn store_nothing(&mut self, key: &[u8]) {
        Slot { found: self.keys().find(key), cx: self, key }.remove(Event::DEL);
    }

    /// Stores the result of a command such as SUNIONSTORE. An empty one removes the key.
    pub fn store<T: Stored + Into<Value<'static>>>(&mut self, key: &[u8], value: T, event: Event) {
        if value.is_void() {
            self.store_nothing(key);
        } else {
            self.slot(key, Access::Write).put(value.into(), Ttl::Clear, event);
        }
    }
}

impl Slot<'_> {
    #[inline]
    pub fn object(&self) -> Option<&Object> {
        self.found.ok().map(|place| self.cx.keys().at(place))
    }

    #[inline]
    pub fn string(&self) -> Result<Option<Element<'_>>> {
        self.object().map(|object| object.string().ok_or(Error::WRONG_TYPE)).transpose()
    }

    /// The server, to read: the time, the settings, the room left.
    #[inline]
    pub fn cx(&self) -> &Ctx {
        self.cx
    }

    /// Sets the key, whatever it held, as SET does.
    #[inline]
    pub fn put(mut self, value: Value<'_>, ttl: Ttl, event: Event) {
        if let (Ok(place), Value::Text(text), Ttl::Clear) = (self.found, &value, ttl)
            && self.cx.keyspace.prepare(self.cx.db, place).set_text(text)
        {
            self.cx.notify(Event::OVERWRITTEN, self.key);
            return self.cx.modified(self.key, Some(place), Effect::change(event));
        }
        let (place, old) = self.write(value, ttl);
        if let Some(old) = old {
            self.overwritten(&old, place);
        }
        self.cx.modified(self.key, Some(place), Effect::change(event));
    }

    /// Sets the key as RENAME does: it is a new key, with no history, even where it takes the place of an old one.
    pub fn supplant(mut self, value: Value<'_>, ttl: Ttl, events: &[(Event, &[u8])]) {
        let old = self.found.ok().map(|place| self.cx.keyspace.take(self.cx.db, place));
        self.found = self.cx.keys().find(self.key);
        let (place, _) = self.write(value, ttl);
        self.cx.modified(self.key, Some(place), Effect::change(Event::NONE));
        events.iter().for_each(|&(event, key)| self.cx.notify(event, key));
        if let Some(old) = old {
            self.overwritten(&old, place);
        }
    }

    #[inline]
    fn overwritten(&mut self, old: &Object, place: Place) {
        self.cx.notify(Event::OVERWRITTEN, self.key);
        if old.kind() != self.cx.keys().at(place).kind() {
            self.cx.signal_loss(self.cx.db, self.key);
            self.cx.notify(Event::TYPE_CHANGED, self.key);
        }
    }

    /// Gives a string a value worked out from its old one, as INCR does. This is not an overwrite.
    #[inline]
    pub fn revise(mut self, value: Value<'_>, ttl: Ttl, event: Event) {
        let place = match (self.found, &value, ttl) {
            (Ok(place), &Value::Int(number), Ttl::Keep) if self.cx.keyspace.set_int(self.cx.db, place, number) => place,
            _ => self.write(value, ttl).0,
        };
        self.cx.modified(self.key, Some(place), Effect::change(event));
    }

    fn write(&mut self, value: Value<'_>, ttl: Ttl) -> (Place, Option<Object>) {
        let old = self.object();
        let expiry = match ttl {
            Ttl::Clear => None,
            Ttl::Keep => old.and_then(Object::expiry),
            Ttl::At(when) => Some(when),
        };
        let mut object = Object::new(self.key, value, expiry);
        object.set_access(old.map_or_else(|| self.cx.first_access(), Object::access));
        match self.found {
            Ok(place) => (place, Some(self.cx.keyspace.replace(self.cx.db, place, object))),
            Err(vacancy) => {
                let place = self.cx.keyspace.insert(self.cx.db, vacancy, object);
                self.cx.created(self.key);
                (place, None)
            }
        }
    }

    /// Does nothing if there is no key. For a time that [`Ctx::is_past`], remove the key instead.
    pub fn set_expiry(self, expiry: Option<i64>, event: Event) {
        let Ok(place) = self.found else { return };
        self.cx.keyspace.alter(self.cx.db, place, &mut |object| object.set_expiry(expiry));
        self.cx.modified(self.key, Some(place), Effect::change(event));
    }

    /// Sets the key's access history, as RESTORE can. This is not a change.
    pub fn set_access(self, access: u32) {
        if let Ok(place) = self.found {
            self.cx.keyspace.dbs[self.cx.db].keys.at_mut(place).set_access(access);
        }
    }

    pub fn remove(self, event: Event) -> Option<Object> {
        self.take(Effect::change(event))
    }

    /// Removes the key as half of a change, which the other half counts and announces.
    pub fn displace(self) -> Option<Object> {
        self.take(Effect::expiry(Event::NONE))
    }

    fn take(self, effect: Effect) -> Option<Object> {
        let object = self.cx.keyspace.take(self.cx.db, self.found.ok()?);
        self.cx.modified(self.key, None, effect);
        Some(object)
    }
}
