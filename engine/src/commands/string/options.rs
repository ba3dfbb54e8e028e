//! The options that SET, GETEX and MSETEX share, and what they do to a key's expiry.

use super::compare::Test;
use crate::commands::expiry::{Unit, invalid_expire_time};
use crate::commands::prelude::*;
use crate::keyspace::Slot;
use crate::settings::Lazy;

pub const SET: Event = Event::string("set");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Set,
    GetEx,
    MSetEx,
}

/// NX or XX.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existence {
    Missing,
    Present,
}

impl Existence {
    pub fn of(slot: &Slot<'_>) -> Self {
        if slot.object().is_some() { Self::Present } else { Self::Missing }
    }
}

#[derive(Clone, Copy)]
pub enum Lifetime<'a> {
    Keep,
    Persist,
    /// The amount is read late: every other mistake is reported first.
    Until(Unit, &'a [u8]),
}

impl Lifetime<'_> {
    pub fn ttl(self, now: i64, command: &str) -> Result<Ttl> {
        match self {
            Self::Keep => Ok(Ttl::Keep),
            Self::Persist => Ok(Ttl::Clear),
            Self::Until(unit, amount) => {
                let amount = int_arg(amount)?;
                let when = unit.deadline(amount, now).filter(|_| amount > 0);
                when.map(Ttl::At).ok_or_else(|| invalid_expire_time(command))
            }
        }
    }

    fn is_same_option(self, other: Self) -> bool {
        match (self, other) {
            (Self::Until(left, _), Self::Until(right, _)) => left == right,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

#[derive(Default)]
pub struct Options<'a> {
    pub only_if: Option<Existence>,
    pub test: Option<Test<'a>>,
    pub get: bool,
    pub lifetime: Option<Lifetime<'a>>,
}

impl<'a> Options<'a> {
    /// An option may be repeated, and the last one counts. NX and XX may follow a test, but not come before one.
    pub fn parse(mut args: Args<'a>, dialect: Dialect) -> Result<Self> {
        let mut options = Self::default();
        while let Some(option) = args.keyword() {
            let agrees = match (&*option, dialect) {
                (b"nx", Dialect::Set | Dialect::MSetEx) => options.require(Existence::Missing),
                (b"xx", Dialect::Set | Dialect::MSetEx) => options.require(Existence::Present),
                (b"keepttl", Dialect::Set | Dialect::MSetEx) => options.live(Lifetime::Keep),
                (b"persist", Dialect::GetEx) => options.live(Lifetime::Persist),
                (b"get", Dialect::Set) => {
                    options.get = true;
                    true
                }
                (name, _) => match (Unit::from_option(name), args.word()?) {
                    (Some(unit), amount) => options.live(Lifetime::Until(unit, amount)),
                    (None, operand) => {
                        dialect == Dialect::Set && Test::new(name, operand).is_some_and(|test| options.check(test))
                    }
                },
            };
            if !agrees {
                return Err(Error::SYNTAX);
            }
        }
        Ok(options)
    }

    fn require(&mut self, existence: Existence) -> bool {
        self.only_if.replace(existence).is_none_or(|earlier| earlier == existence)
    }

    fn live(&mut self, lifetime: Lifetime<'a>) -> bool {
        self.lifetime.replace(lifetime).is_none_or(|earlier| earlier.is_same_option(lifetime))
    }

    fn check(&mut self, test: Test<'a>) -> bool {
        self.only_if.is_none() && self.test.replace(test).is_none_or(|earlier| earlier.is_same_option(test))
    }

    pub fn unit(&self) -> Option<Unit> {
        if let Some(Lifetime::Until(unit, _)) = self.lifetime { Some(unit) } else { None }
    }

    /// What a new value does to the expiry.
    pub fn ttl(&self, now: i64, command: &str) -> Result<Ttl> {
        self.lifetime.unwrap_or(Lifetime::Persist).ttl(now, command)
    }
}

/// Removes a key, journalled as a plain DEL or UNLINK.
pub fn delete(cx: &mut Ctx, key: &[u8], lazy: Lazy) {
    if cx.slot(key, Access::Quiet).remove(Event::DEL).is_some() {
        cx.journal_removal(lazy, key);
    }
}

/// A value that would be dead on arrival is not stored: it removes the old one, and counts as expired.
pub fn stillborn(cx: &mut Ctx, key: &[u8]) {
    delete(cx, key, cx.settings.lazy_server_del);
    cx.stats.expired_keys += 1;
}

/// Journals a write as the SET that has the same effect.
pub fn journal_set(cx: &mut Ctx, name: &[u8], key: &[u8], value: &[u8], ttl: Ttl) {
    cx.journal_as(|record| {
        record.word(name).word(key).word(value);
        match ttl {
            Ttl::Clear => record,
            Ttl::Keep => record.word(b"KEEPTTL"),
            Ttl::At(when) => record.word(b"PXAT").int(when),
        };
    });
}
