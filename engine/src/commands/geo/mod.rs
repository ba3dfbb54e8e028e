//! Geospatial commands, which keep places in a sorted set.

mod places;
mod query;
mod search;

pub use places::locate;
pub use query::{Form, Query};
pub use search::find;

use super::prelude::*;
use crate::number::{format_fixed, parse_double};
use crate::types::geo::Point;

pub const ROWS: &[&[Command]] = &[places::ROWS, search::ROWS];

fn parse_point(args: &mut Args) -> Result<Point> {
    let mut angle = || parse_double(args.word()?).ok_or(Error::NOT_FLOAT);
    let point = Point { longitude: angle()?, latitude: angle()? };
    if !point.is_on_map() {
        let [longitude, latitude] = [point.longitude, point.latitude].map(|angle| format_fixed(angle, 6));
        return Err(Error::join(&[b"ERR invalid longitude,latitude pair ", &longitude, b",", &latitude]));
    }
    Ok(point)
}

/// The metres in a unit.
fn parse_unit(word: &[u8]) -> Result<f64> {
    match &*Keyword::new(word) {
        b"m" => Ok(1.0),
        b"km" => Ok(1000.0),
        b"ft" => Ok(0.3048),
        b"mi" => Ok(1609.34),
        _ => Err(Error::new("ERR unsupported unit provided. please use M, KM, FT, MI")),
    }
}

fn write_point(point: Point, out: &mut Reply) -> Replied {
    out.array(2);
    out.double(point.longitude);
    out.double(point.latitude)
}

/// With four decimals, and as a string in both protocols.
fn write_distance(distance: f64, out: &mut Reply) -> Replied {
    let mut left = (distance * 10_000.0).round_ties_even() as u64;
    let (mut text, mut start) = ([b'.'; 24], 24);
    while left > 0 || start > 18 {
        start -= if start == 20 { 2 } else { 1 };
        text[start] = b'0' + (left % 10) as u8;
        left /= 10;
    }
    out.bulk(&text[start..])
}
