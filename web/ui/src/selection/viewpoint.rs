//! Where in a key the inspector is looking.

use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::Lens;
use glasskey_protocol::view::{KeyQuery, Part, Room};

/// The elements on a page of a value.
pub const PAGE: u32 = 25;
/// The bytes on a page of a string.
pub const STRING_PAGE: u32 = 1024;
/// The bytes of a string that are laid out as JSON.
const JSON_PAGE: u32 = 64_000;

/// How a drawing is being looked at, as a link keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub lens: Option<Lens>,
    pub first: u64,
    pub mode: u32,
    pub zoom: u32,
    /// The turn that it holds for. A link's holds for whichever it meets.
    pub turn: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewpoint {
    pub db: u32,
    pub key: Bytes,
    /// Hex or text, if the visitor has chosen.
    pub hex: Option<bool>,
    pub json: bool,
    pub page: u32,
    /// Where the pages before this one start, since a filter cannot go back.
    pub trail: Vec<u32>,
    pub filter: String,
    pub reverse: bool,
    pub part: Part,
    pub group: Bytes,
    pub pose: Pose,
}

impl Viewpoint {
    pub fn turn_to(&mut self, db: u32, key: &Bytes) {
        if (self.db, &self.key) != (db, key) {
            *self = Self { db, key: key.clone(), ..Self::default() };
        }
    }

    /// A drawing that the visitor holds may still speak of the key before.
    pub fn keep_pose(&mut self, db: u32, key: &Bytes, pose: Pose) {
        if (self.db, &self.key) == (db, key) {
            self.pose = pose;
        }
    }

    pub fn turn_page(&mut self, page: u32) {
        if self.trail.pop_if(|before| *before == page).is_none() {
            self.trail.push(self.page);
        }
        self.page = page;
    }

    /// Goes back to the first page, because the rows are to be others.
    pub fn rewind(&mut self) -> &mut Self {
        (self.page, self.trail) = (0, Vec::new());
        self
    }

    pub fn show(&mut self, part: Part) {
        (self.part, self.rewind().filter) = (part, String::new());
    }

    pub fn query(&self) -> KeyQuery {
        KeyQuery {
            db: self.db,
            key: self.key.clone(),
            page: self.page,
            part: self.part,
            group: self.group.clone(),
            reverse: self.reverse,
            filter: Bytes::from(self.filter.as_bytes()),
            room: Room { page_elements: PAGE, page_bytes: if self.json { JSON_PAGE } else { STRING_PAGE } },
        }
    }
}
