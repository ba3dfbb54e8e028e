//! A user: how it logs in, and its selectors.

use super::selector::{Refusal, SYNTAX, one_word};
use super::{DEFAULT_USER, Selector};
use crate::NameMap;
use crate::clients::pubsub::Topic;
use crate::error::{Error, Result};
use crate::resp::{Args, Keyword, Request};

#[derive(Clone, PartialEq)]
pub struct User {
    pub name: Vec<u8>,
    pub enabled: bool,
    /// `nopass`.
    pub any_password: bool,
    /// Only remembered: every payload is checked in full.
    sanitizes: bool,
    /// SHA-256, in hexadecimal. The passwords themselves are never kept.
    pub hashes: NameMap<()>,
    /// The first is the user's own rules; the rest were given in parentheses.
    pub selectors: Vec<Selector>,
}

pub fn hex(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| b"0123456789abcdef"[usize::from(digit)]).collect()
}

fn hash(password: &[u8]) -> Vec<u8> {
    hex(&hmac_sha256::Hash::hash(password))
}

fn given_hash(text: &[u8]) -> Result<Vec<u8>, Refusal> {
    if text.len() != 64 || !text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')) {
        return Err(
            "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters",
        );
    }
    Ok(text.into())
}

fn refused(rule: &[u8], why: Refusal) -> Error {
    Error::join(&[b"ERR Error in ACL SETUSER modifier '", rule, b"': ", why.as_bytes()])
}

/// Makes one rule of each selector that came as several arguments.
fn join_selectors(mut args: Args<'_>) -> Result<Vec<Vec<u8>>> {
    let mut rules = Vec::new();
    while let Some(first) = args.next() {
        let mut rule = first.to_vec();
        while rule.starts_with(b"(") && !rule.ends_with(b")") {
            let unmatched = || Error::join(&[b"ERR Unmatched parenthesis in acl selector starting at '", first, b"'."]);
            rule.push(b' ');
            rule.extend_from_slice(args.next().ok_or_else(unmatched)?);
        }
        rules.push(rule);
    }
    Ok(rules)
}

impl User {
    /// A user who can do nothing. `all_channels`, here and below, is `acl-pubsub-default`.
    pub fn new(name: &[u8], all_channels: bool) -> Result<Self> {
        one_word(name).map_err(|_| Error::new("ERR Usernames can't contain spaces or null characters"))?;
        Ok(Self::with(name, Selector::new(all_channels)))
    }

    fn with(name: &[u8], selector: Selector) -> Self {
        let (name, selectors) = (name.into(), vec![selector]);
        Self { name, enabled: false, any_password: false, sanitizes: true, hashes: NameMap::default(), selectors }
    }

    /// The default user of a new server.
    pub(super) fn administrator() -> Self {
        Self { enabled: true, any_password: true, ..Self::with(DEFAULT_USER, Selector::unrestricted()) }
    }

    pub fn apply_all(&mut self, rules: Args<'_>, all_channels: bool) -> Result<()> {
        let rules = join_selectors(rules)?;
        rules.iter().try_for_each(|rule| self.apply(rule, all_channels).map_err(|why| refused(rule, why)))
    }

    fn apply(&mut self, rule: &[u8], all_channels: bool) -> Result<(), Refusal> {
        match (&*Keyword::new(rule), rule) {
            (_, []) => {}
            (word @ (b"on" | b"off"), _) => self.enabled = word == b"on",
            (b"sanitize-payload", _) => self.sanitizes = true,
            (b"skip-sanitize-payload", _) => self.sanitizes = false,
            (word @ (b"nopass" | b"resetpass"), _) => {
                (self.any_password, self.hashes) = (word == b"nopass", NameMap::default())
            }
            (b"clearselectors", _) => self.selectors.truncate(1),
            (b"reset", _) => *self = Self::with(&self.name, Selector::new(all_channels)),
            (_, [b'>', password @ ..]) => self.add_hash(hash(password)),
            (_, [b'#', text @ ..]) => self.add_hash(given_hash(text)?),
            (_, [b'<', password @ ..]) => self.remove_hash(&hash(password))?,
            (_, [b'!', text @ ..]) => self.remove_hash(&given_hash(text)?)?,
            (_, [b'(', rules @ .., b')']) => {
                let mut selector = Selector::new(all_channels);
                let rules = glasskey_protocol::words::arguments(rules).map_err(|_| SYNTAX)?;
                rules.iter().try_for_each(|rule| selector.apply(rule))?;
                self.selectors.push(selector);
            }
            _ => self.selectors[0].apply(rule)?,
        }
        Ok(())
    }

    fn add_hash(&mut self, hash: Vec<u8>) {
        self.any_password = false;
        self.hashes.insert(hash.into(), ());
    }

    fn remove_hash(&mut self, hash: &[u8]) -> Result<(), Refusal> {
        self.hashes.shift_remove(hash).ok_or("The password you are trying to remove from the user does not exist")
    }

    /// An empty one means that any will do.
    pub(super) fn set_only_password(&mut self, password: &[u8]) {
        (self.any_password, self.hashes) = (true, NameMap::default());
        if !password.is_empty() {
            self.add_hash(hash(password));
        }
    }

    pub(super) fn accepts(&self, password: &[u8]) -> bool {
        self.enabled && (self.any_password || self.hashes.contains_key(&*hash(password)))
    }

    pub(super) fn is_unrestricted(&self) -> bool {
        self.selectors.contains(&Selector::unrestricted())
    }

    pub(super) fn may_hear(&self, name: &[u8], topic: Topic) -> bool {
        self.selectors.iter().any(|selector| selector.may_hear(name, topic))
    }

    pub fn flags(&self) -> Vec<&'static str> {
        let mut flags = vec![if self.enabled { "on" } else { "off" }];
        flags.extend(self.any_password.then_some("nopass"));
        flags.push(if self.sanitizes { "sanitize-payload" } else { "skip-sanitize-payload" });
        flags
    }

    /// Its name, and the rules for all but its selectors.
    fn identity(&self) -> Vec<Vec<u8>> {
        let mut words = vec![self.name.clone()];
        words.extend(self.flags().into_iter().map(Vec::from));
        words.extend(self.hashes.keys().map(|hash| [b"#", &**hash].concat()));
        words
    }

    /// Its line in ACL LIST.
    pub fn describe(&self) -> Vec<u8> {
        let mut line = [&b"user "[..], &self.identity().join(&b' ')].concat();
        for (index, selector) in self.selectors.iter().enumerate() {
            let (open, close): (&[u8], &[u8]) = if index == 0 { (b" ", b"") } else { (b" (", b")") };
            line.extend([open, &selector.all_rules("~").join(&b' '), close].concat());
        }
        line
    }

    /// As it is stored: its identity, then each selector's rules after a `(`. Every rule is a word of its own, so that
    /// none needs quoting.
    pub(super) fn saved(&self) -> Request {
        let mut words = self.identity();
        for selector in &self.selectors {
            words.push(b"(".into());
            words.append(&mut selector.all_rules("%RW~"));
        }
        words.iter().map(Vec::as_slice).collect()
    }

    pub(super) fn restore(mut saved: Args<'_>) -> Result<Self> {
        let (mut user, mut selectors) = (Self::new(saved.word()?, false)?, Vec::<Selector>::new());
        for rule in saved {
            match selectors.last_mut() {
                _ if rule == b"(" => selectors.push(Selector::default()),
                Some(selector) => selector.apply(rule).map_err(|why| refused(rule, why))?,
                None => user.apply(rule, false).map_err(|why| refused(rule, why))?,
            }
        }
        if selectors.is_empty() { Err(Error::SYNTAX) } else { Ok(Self { selectors, ..user }) }
    }
}
