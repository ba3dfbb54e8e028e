//! The arguments of the six searches.

use super::places::locate;
use super::{parse_point, parse_unit};
use crate::commands::prelude::*;
use crate::number::parse_double;
use crate::types::SortedSet;
use crate::types::geo::{Point, Search, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Coordinates,
    Member,
}

#[derive(Clone, Copy)]
pub struct Form {
    /// The GEORADIUS family begins with a centre and a radius; GEOSEARCH takes them as options.
    pub fixed: Option<Origin>,
    pub stores: bool,
}

impl Form {
    /// Of the search that has this name in the table.
    #[inline]
    pub fn of(command: &str) -> Self {
        let origin = if command.contains("bymember") { Origin::Member } else { Origin::Coordinates };
        let fixed = command.starts_with("georadius").then_some(origin);
        Self { fixed, stores: command != "geosearch" && !command.ends_with("_ro") }
    }
}

#[derive(Default)]
pub struct Query<'a> {
    origin: Option<Origin>,
    centre: Point,
    /// With the metres in its unit.
    shape: Option<(Shape, f64)>,
    pub with_distance: bool,
    pub with_hash: bool,
    pub with_point: bool,
    pub descending: Option<bool>,
    pub count: Option<usize>,
    pub any: bool,
    pub destination: Option<&'a [u8]>,
    pub store_distance: bool,
}

impl<'a> Query<'a> {
    /// `set` is the source. A member is looked for as soon as it is named, so its absence wins over later errors.
    pub fn parse(mut args: Args<'a>, form: Form, set: Option<&SortedSet>) -> Result<Self> {
        let mut query = Self::default();
        match form.fixed {
            // With no key to search, Redis does not read the radius either.
            Some(Origin::Member) if set.is_none() => _ = args.split(3),
            Some(origin) => {
                query.read_centre(origin, &mut args, set)?;
                query.read_circle(&mut args)?;
            }
            None => query.destination = form.stores.then(|| args.named(1)),
        }
        while let Some(option) = args.keyword() {
            query.read_option(&option, &mut args, form, set)?;
        }
        query.check(form, args.named(0))?;
        Ok(query)
    }

    fn read_option(&mut self, option: &[u8], args: &mut Args<'a>, form: Form, set: Option<&SortedSet>) -> Result<()> {
        let free = form.fixed.is_none();
        match (option, args.len()) {
            (b"withdist", _) => self.with_distance = true,
            (b"withhash", _) => self.with_hash = true,
            (b"withcoord", _) => self.with_point = true,
            (b"any", _) => self.any = true,
            (b"asc" | b"desc", _) => self.descending = Some(option == b"desc"),
            (b"count", _) => match args.int()? {
                ..=0 => return Err(Error::new("ERR COUNT must be > 0")),
                count => self.count = Some(count.try_into().unwrap_or(usize::MAX)),
            },
            (b"storedist", _) if form.stores && free => self.store_distance = true,
            (b"store" | b"storedist", _) if form.stores && !free => {
                (self.destination, self.store_distance) = (Some(args.word()?), option == b"storedist");
            }
            (b"frommember", _) if free && self.origin != Some(Origin::Coordinates) => {
                self.read_centre(Origin::Member, args, set)?;
            }
            (b"fromlonlat", 2..) if free && self.origin != Some(Origin::Member) => {
                self.read_centre(Origin::Coordinates, args, set)?;
            }
            (b"byradius", 2..) if free && !matches!(self.shape, Some((Shape::Box { .. }, _))) => {
                self.read_circle(args)?
            }
            (b"bybox", 3..) if free && !matches!(self.shape, Some((Shape::Circle { .. }, _))) => self.read_box(args)?,
            _ => return Err(Error::SYNTAX),
        }
        Ok(())
    }

    fn read_centre(&mut self, origin: Origin, args: &mut Args, set: Option<&SortedSet>) -> Result<()> {
        self.origin = Some(origin);
        if origin == Origin::Coordinates {
            self.centre = parse_point(args)?;
        } else if let (member, Some(set)) = (args.word()?, set) {
            self.centre = locate(set, member).ok_or(Error::new("ERR could not decode requested zset member"))?;
        }
        Ok(())
    }

    fn read_circle(&mut self, args: &mut Args) -> Result<()> {
        let radius = size(args, "radius")?;
        if radius < 0.0 {
            return Err(Error::new("ERR radius cannot be negative"));
        }
        self.shape = Some((Shape::Circle { radius }, parse_unit(args.word()?)?));
        Ok(())
    }

    fn read_box(&mut self, args: &mut Args) -> Result<()> {
        let (width, height) = (size(args, "width")?, size(args, "height")?);
        if width < 0.0 || height < 0.0 {
            return Err(Error::new("ERR height or width cannot be negative"));
        }
        self.shape = Some((Shape::Box { width, height }, parse_unit(args.word()?)?));
        Ok(())
    }

    fn check(&self, form: Form, name: &[u8]) -> Result<()> {
        let free = form.fixed.is_none();
        Err(if self.destination.is_some() && self.details() > 0 {
            let what: &[u8] = if free { b"GEOSEARCHSTORE" } else { b"STORE option in GEORADIUS" };
            Error::join(&[b"ERR ", what, b" is not compatible with WITHDIST, WITHHASH and WITHCOORD options"])
        } else if free && self.origin.is_none() {
            Error::join(&[b"ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for ", name])
        } else if free && self.shape.is_none() {
            Error::join(&[b"ERR exactly one of BYRADIUS and BYBOX can be specified for ", name])
        } else if self.any && self.count.is_none() {
            Error::new("ERR the ANY argument requires COUNT argument")
        } else {
            return Ok(());
        })
    }

    /// How many things a reply says of each place, besides its name.
    pub fn details(&self) -> usize {
        usize::from(self.with_distance) + usize::from(self.with_hash) + usize::from(self.with_point)
    }

    pub fn search(&self) -> Option<Search> {
        self.shape.map(|(shape, unit)| Search { centre: self.centre, shape, unit })
    }
}

fn size(args: &mut Args, name: &str) -> Result<f64> {
    parse_double(args.word()?).ok_or_else(|| Error::join(&[b"ERR need numeric ", name.as_bytes()]))
}
