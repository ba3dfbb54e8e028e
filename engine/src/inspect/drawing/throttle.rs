//! A rate limiter's key, with the terms of the last call on it.

use super::{Moment, Subject};
use crate::commands::throttle::{Terms, parse};
use crate::number::parse_int;
use crate::types::{Object, ValueRef};
use glasskey_protocol::drawing::throttle::ThrottleView;

/// The time that a limiter's key holds, if there is a key. None for a value that CL.THROTTLE would refuse.
pub fn empty_at(object: Option<&Object>) -> Option<Option<i64>> {
    match object.map(Object::value) {
        None => Some(None),
        Some(ValueRef::String(string)) => parse_int(&string.text()).filter(|&time| time >= 0).map(Some),
        Some(_) => None,
    }
}

pub fn draw(subject: &Subject) -> Option<ThrottleView> {
    let mut words = subject.words.clone();
    words.next();
    let mut recalled = subject.recalled.borrow_mut();
    if subject.command == "cl.throttle" && !matches!(subject.moment, Moment::Asked) && parse(words.clone()).is_ok() {
        *recalled = words.collect();
    }
    let (_, Terms { limit, count, period, quantity, interval }) = parse(recalled.args()).ok()?;
    let [burst, count, period, quantity, interval] = [limit - 1, count, period, quantity, interval].map(|n| n as i64);
    let empty_at = empty_at(subject.object)?;
    let expires_when_empty = subject.object.and_then(Object::expiry) == empty_at.map(|time| time / 1_000_000);
    Some(ThrottleView { now: subject.cx.now, empty_at, expires_when_empty, burst, count, period, quantity, interval })
}
