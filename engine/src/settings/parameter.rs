//! A row of the table of parameters.

use super::Settings;
use super::format::Format;
use crate::Ctx;

pub(super) type Check = fn(&Settings) -> Result<(), &'static str>;

pub struct Parameter {
    pub name: &'static str,
    /// Its older name, which still works.
    pub alias: Option<&'static str>,
    pub default: &'static str,
    /// It can be set only at start-up.
    pub fixed: bool,
    /// CONFIG SET needs `enable-protected-configs`.
    pub protected: bool,
    /// CONFIG GET gives it by name, but not for a pattern.
    pub hidden: bool,
    consulted: bool,
    pub(super) format: Format,
    pub(super) apply: Option<fn(&mut Settings, i64)>,
    pub(super) guard: Option<Check>,
    pub(super) check: Option<Check>,
    pub(super) react: Option<fn(&mut Ctx)>,
}

pub(super) const fn row(name: &'static str, default: &'static str, format: Format) -> Parameter {
    Parameter {
        name,
        alias: None,
        default,
        fixed: false,
        protected: false,
        hidden: false,
        consulted: false,
        format,
        apply: None,
        guard: None,
        check: None,
        react: None,
    }
}

impl Parameter {
    pub(super) const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub(super) const fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    pub(super) const fn protected(self) -> Self {
        Self { protected: true, ..self }
    }

    pub(super) const fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// Copies its number into a field, for a path that is run often.
    pub(super) const fn apply(self, apply: fn(&mut Settings, i64)) -> Self {
        Self { apply: Some(apply), ..self }
    }

    /// Something reads it by name, with [`Settings::text`] or [`Settings::number`].
    pub(super) const fn consulted(self) -> Self {
        Self { consulted: true, ..self }
    }

    /// A rule that is tested as soon as this parameter is applied, so that the order of a CONFIG SET matters.
    pub(super) const fn guard(self, guard: Check) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// A rule between parameters, tested once a whole CONFIG SET has been applied.
    pub(super) const fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    /// Called after its value has changed: by CONFIG SET, at start-up, in replay, on loading and on clearing.
    pub(super) const fn react(self, react: fn(&mut Ctx)) -> Self {
        Self { react: Some(react), ..self }
    }

    /// Whether its value changes nothing in this engine.
    pub fn is_inert(&self) -> bool {
        !self.consulted && self.apply.is_none() && self.react.is_none()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.alias)
    }

    /// The words that it may be, if it is one of a few.
    pub fn choices(&self) -> &'static [&'static str] {
        match self.format {
            Format::Switch => &["no", "yes"],
            Format::Choice(words) => words,
            _ => &[],
        }
    }

    #[inline]
    pub fn is_named(&self, name: &[u8]) -> bool {
        let is = |own: &str| own.len() == name.len() && own.as_bytes().eq_ignore_ascii_case(name);
        is(self.name) || self.alias.is_some_and(is)
    }
}
