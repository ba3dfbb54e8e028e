//! A hash: fields with values, and perhaps a time at which each field expires.
//!
//! ```text
//! listpack     │ header │ field │ value │ field │ value │ … │ end │              in order of insertion
//! listpackex   │ header │ field │ value │ expiry │ field │ value │ 0 │ … │ end │  soonest expiry first; 0 is never
//! hashtable    a dict of fields, and a heap of their expiry times
//! ```
//!
//! A hash starts as a listpack, gains the third column with its first expiry time, and becomes a table when it has too
//! many fields or too long a string. It never goes back. Sorting the listpack by expiry puts whatever is due at its
//! front, and is the reason that HEXPIRE changes the order of HGETALL.
//!
//! Nothing here looks at a clock: a field that is past its time stays until its owner removes it.

mod table;
#[cfg(test)]
mod tests;

use super::{Element, Encoding, Entry, Limits, Listpack, dict, listpack};
pub use table::Table;

/// The latest expiry time that a field may have, in Unix milliseconds.
pub const LATEST_EXPIRY: i64 = (1 << 46) - 1;
/// However the limits are set, a listpack stays under this size.
const LARGEST_LISTPACK: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub name: Element<'a>,
    pub value: Element<'a>,
    /// In Unix milliseconds.
    pub expiry: Option<i64>,
}

impl Field<'_> {
    /// A field lives through the millisecond that it expires in.
    #[inline]
    pub fn is_expired(&self, now: i64) -> bool {
        self.expiry.is_some_and(|expiry| expiry < now)
    }
}

#[derive(Clone)]
pub enum Hash {
    Listpack(Listpack),
    ListpackEx(Listpack),
    Table(Box<Table>),
}

impl Default for Hash {
    fn default() -> Self {
        Self::Listpack(Listpack::default())
    }
}

impl Hash {
    /// Checks a listpack from outside: whole rows, no field twice, and expiry times in range and in order.
    pub fn from_listpack(pack: Listpack, with_expiry: bool) -> Option<Self> {
        let mut times = pack.iter().skip(2).step_by(3).map(|time| match time {
            Element::Int(0) => Some(i64::MAX),
            Element::Int(time @ 1..=LATEST_EXPIRY) => Some(time),
            _ => None,
        });
        if with_expiry {
            times.try_fold(0, |previous, time| time.filter(|&time| time >= previous))?;
        }
        let columns = 2 + usize::from(with_expiry);
        let sound = pack.len().is_multiple_of(columns) && pack.is_distinct(columns);
        sound.then_some(if with_expiry { Self::ListpackEx(pack) } else { Self::Listpack(pack) })
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Listpack(pack) => pack.len() / 2,
            Self::ListpackEx(pack) => pack.len() / 3,
            Self::Table(table) => table.len(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Listpack(_) => Encoding::Listpack,
            Self::ListpackEx(_) => Encoding::ListpackEx,
            Self::Table(_) => Encoding::Hashtable,
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        match self {
            Self::Listpack(pack) | Self::ListpackEx(pack) => pack.memory(),
            Self::Table(table) => table.memory(),
        }
    }

    pub fn iter(&self) -> Iter<'_> {
        match self {
            Self::Listpack(pack) => Iter::Rows(pack.iter(), false),
            Self::ListpackEx(pack) => Iter::Rows(pack.iter(), true),
            Self::Table(table) => Iter::Table(table.dict().iter()),
        }
    }

    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<Field<'_>> {
        match self {
            Self::Listpack(pack) => row(&mut pack.between(pack.find(name, 1)?..pack.end()), false),
            Self::ListpackEx(pack) => row(&mut pack.between(pack.find(name, 2)?..pack.end()), true),
            Self::Table(table) => table.dict().get(name).map(Table::field),
        }
    }

    /// The soonest expiry time of any field.
    #[inline]
    pub fn next_expiry(&self) -> Option<i64> {
        match self {
            Self::Listpack(_) => None,
            Self::ListpackEx(pack) => row(&mut pack.iter(), true)?.expiry,
            Self::Table(table) => table.next_expiry(),
        }
    }

    #[inline]
    pub fn has_expired_fields(&self, now: i64) -> bool {
        self.next_expiry().is_some_and(|expiry| expiry < now)
    }

    /// Becomes a table at once if a batch of this many fields is too large in itself, even if some are repeats.
    #[inline]
    pub fn reserve(&mut self, fields: usize, limits: &Limits) {
        if fields > limits.hash_max_listpack_entries {
            self.make_table(fields);
        }
    }

    /// Sets a field, which loses any expiry time. Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, name: &[u8], value: &[u8], limits: &Limits) -> bool {
        self.write(name, value, false, limits)
    }

    /// Sets a field, which keeps any expiry time. Returns whether it is new.
    #[inline]
    pub fn update(&mut self, name: &[u8], value: &[u8], limits: &Limits) -> bool {
        self.write(name, value, true, limits)
    }

    fn write(&mut self, name: &[u8], value: &[u8], keep_expiry: bool, limits: &Limits) -> bool {
        if let Self::Listpack(pack) | Self::ListpackEx(pack) = self
            && (name.len().max(value.len()) > limits.hash_max_listpack_value
                || pack.size() + name.len() + value.len() > LARGEST_LISTPACK)
        {
            self.make_table(0);
        }
        let (pack, columns) = match self {
            Self::Listpack(pack) => (pack, 2),
            Self::ListpackEx(pack) => (pack, 3),
            Self::Table(table) => return table.write(name, value, keep_expiry),
        };
        let mut found = pack.find(name, columns - 1);
        let is_new = found.is_none();
        if let Some(at) = found.take_if(|at| columns == 3 && !keep_expiry && pack.get(pack.skip(*at, 2)) != NEVER) {
            pack.remove(at, columns);
        }
        match found {
            Some(at) => pack.replace(pack.next(at), Element::Bytes(value)),
            None => pack.insert(pack.end(), &[Element::new(name), Element::new(value), NEVER][..columns]),
        }
        if self.len() > limits.hash_max_listpack_entries {
            self.make_table(0);
        }
        is_new
    }

    pub fn remove(&mut self, name: &[u8]) -> bool {
        let (pack, columns) = match self {
            Self::Listpack(pack) => (pack, 2),
            Self::ListpackEx(pack) => (pack, 3),
            Self::Table(table) => return table.remove(name),
        };
        pack.find(name, columns - 1).map(|at| pack.remove(at, columns)).is_some()
    }

    /// Gives a listpack its column of expiry times.
    pub fn allow_expiry(&mut self) {
        if let Self::Listpack(_) = self {
            *self = Self::ListpackEx(self.iter().flat_map(|field| [field.name, field.value, NEVER]).collect());
        }
    }

    /// Sets or clears the expiry time of a field, if it exists. A time is from 1 to [`LATEST_EXPIRY`].
    pub fn set_expiry(&mut self, name: &[u8], expiry: Option<i64>) {
        self.allow_expiry();
        match self {
            Self::Listpack(pack) | Self::ListpackEx(pack) => {
                let Some(at) = pack.find(name, 2) else { return };
                let value = pack.get(pack.next(at)).text().to_vec();
                pack.remove(at, 3);
                let place = expiry.map_or(pack.end(), |expiry| expired_rows(pack, expiry, usize::MAX, &mut |_| {}).0);
                pack.insert(place, &[Element::new(name), Element::new(&value), expiry.map_or(NEVER, Element::Int)]);
            }
            Self::Table(table) => table.set_expiry(name, expiry),
        }
    }

    /// Makes every field that expires do so this many milliseconds later.
    pub fn postpone(&mut self, delay: i64) {
        let expiring = self.iter().filter_map(|field| Some((field.name.text().to_vec(), field.expiry?)));
        // From the back, so that fields that expire together keep their order in a listpack.
        for (name, when) in expiring.collect::<Vec<_>>().into_iter().rev() {
            self.set_expiry(&name, Some(when.saturating_add(delay).clamp(1, LATEST_EXPIRY)));
        }
    }

    /// Removes up to `limit` fields that have expired by `now`, soonest first, and tells `removed` their names.
    pub fn remove_expired(&mut self, now: i64, limit: usize, removed: &mut dyn FnMut(&[u8])) {
        match self {
            Self::Listpack(_) => {}
            Self::ListpackEx(pack) => {
                let (_, rows) = expired_rows(pack, now, limit, &mut |at| removed(&pack.get(at).text()));
                pack.remove(Listpack::FIRST, 3 * rows);
            }
            Self::Table(table) => table.remove_expired(now, limit, removed),
        }
    }

    /// Converts to a table with room for at least this many fields, unless it is one already.
    pub fn make_table(&mut self, fields: usize) {
        if !matches!(self, Self::Table(_)) {
            *self = Self::Table(Box::new(self.to_table(fields)));
        }
    }

    fn to_table(&self, fields: usize) -> Table {
        let mut table = Table::with_capacity(fields.max(self.len()));
        for field in self.iter() {
            table.write(&field.name.text(), &field.value.text(), false);
            if field.expiry.is_some() {
                table.set_expiry(&field.name.text(), field.expiry);
            }
        }
        table
    }
}

const NEVER: Element = Element::Int(0);

#[inline]
fn row<'a>(entries: &mut listpack::Iter<'a>, with_expiry: bool) -> Option<Field<'a>> {
    let (name, value) = (entries.next()?, entries.next()?);
    let expiry = if with_expiry { entries.next()?.int().filter(|&time| time != 0) } else { None };
    Some(Field { name, value, expiry })
}

/// Visits where up to `limit` leading rows that expire before `time` are. Returns the position after them, and how many.
fn expired_rows(pack: &Listpack, time: i64, limit: usize, visit: &mut dyn FnMut(usize)) -> (usize, usize) {
    let mut entries = pack.iter();
    let (mut position, mut count) = (entries.position(), 0);
    while count < limit {
        entries.pass(2);
        if entries.next_int().is_none_or(|expiry| expiry == 0 || expiry >= time) {
            break;
        }
        visit(position);
        (position, count) = (entries.position(), count + 1);
    }
    (position, count)
}

pub enum Iter<'a> {
    /// The entries of a listpack, and whether it has a column of expiry times.
    Rows(listpack::Iter<'a>, bool),
    Table(dict::Iter<'a, Entry>),
}

impl<'a> Iterator for Iter<'a> {
    type Item = Field<'a>;

    #[inline]
    fn next(&mut self) -> Option<Field<'a>> {
        match self {
            Self::Rows(entries, with_expiry) => row(entries, *with_expiry),
            Self::Table(entries) => entries.next().map(Table::field),
        }
    }

    fn nth(&mut self, passed: usize) -> Option<Field<'a>> {
        match self {
            Self::Rows(entries, with_expiry) => entries.pass(passed.saturating_mul(2 + usize::from(*with_expiry))),
            Self::Table(entries) => entries.pass(passed),
        }
        self.next()
    }
}
