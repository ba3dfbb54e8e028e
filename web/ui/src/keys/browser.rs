//! The key browser's state: what is open, where it is scrolled to, and where the keyboard is.

use super::filter;
use super::purge::Doomed;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{Content, Excerpt, Place, Row, TreeQuery, TreeView, folders};

/// The height of a row in pixels, as in `keys.css`.
pub const ROW: f64 = 28.0;
/// Browsers cap an element's height, so beyond this the scroll bar stands for the rows in proportion.
const MAX_TRACK: f64 = 8_000_000.0;
/// Rows are fetched in steps of this many, and this many beyond each edge.
const SPARE: u32 = 16;
/// The oldest choices to open or close a folder are forgotten beyond this many.
const MAX_TOGGLED: usize = 256;
/// Letters typed within this many milliseconds of each other spell one name.
const SPELLING: f64 = 700.0;

/// Which keys are listed, and how.
#[derive(Clone, Default, PartialEq)]
pub struct Scope {
    pub db: u32,
    /// As typed.
    pub filter: String,
    pub kind: String,
    /// Only keys with no TTL.
    pub lasting: bool,
    pub flat: bool,
}

impl Scope {
    pub fn is_filtered(&self) -> bool {
        self.lasting || !(self.filter.is_empty() && self.kind.is_empty())
    }

    /// The keys that are listed in the folder at `path`, which is empty for all. None if SCAN cannot pick them out.
    pub fn doomed(&self, path: &[u8]) -> Option<(u32, Doomed)> {
        let (pattern, prefix) = match self.filter.is_empty() {
            true => (filter::starting(path), Vec::new()),
            false => (filter::pattern(&filter::typed(&self.filter)), path.into()),
        };
        (!self.lasting).then(|| (self.db, Doomed::Matching { pattern, kind: self.kind.clone(), prefix }))
    }
}

/// What to do with a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Delete,
}

#[derive(Default)]
pub struct Browser {
    pub scope: Scope,
    /// What the visitor has asked to delete, and its database, while the dialog is open.
    pub doomed: Option<(u32, Doomed)>,
    /// A key to hand to the inspector.
    pub picked: Option<Bytes>,
    /// The start of a name that is being typed into the tree, with its folder's path, and when it last grew.
    spelled: (Vec<u8>, f64),
    toggled: Vec<(Bytes, bool)>,
    /// The folders around the key last touched, which are open until another is.
    revealed: Vec<Bytes>,
    /// The pixels of rows above the viewport, and the viewport's height.
    top: f64,
    pub height: f64,
    rows: u32,
    /// The row at the top edge, which stays there when rows come and go above it.
    anchor: Option<(Place, u32)>,
    /// The keyboard's row, and what is in it once that is known.
    pub cursor: Option<u32>,
    held: Option<Place>,
    /// Whether to scroll to the held place when its row is known.
    seeking: bool,
    /// A row that was picked, whose key has to be fetched whole.
    picking: Option<(u32, Excerpt, Purpose)>,
    /// Whether `top` has changed other than by scrolling.
    pub moved: bool,
}

impl Browser {
    pub fn show(&mut self, scope: Scope) {
        if scope != self.scope {
            let toggled = if scope.db == self.scope.db { std::mem::take(&mut self.toggled) } else { Vec::new() };
            let doomed = self.doomed.take();
            *self = Self { scope, toggled, doomed, height: self.height, moved: true, ..Self::default() };
        }
    }

    /// From tree to list or back. The keyboard's key stays in sight.
    pub fn switch_layout(&mut self) {
        let held = self.held.take();
        self.show(Scope { flat: !self.scope.flat, ..self.scope.clone() });
        held.inspect(|place| self.reveal(&place.path));
    }

    pub fn query(&self) -> TreeQuery {
        TreeQuery {
            viewer: 0,
            db: self.scope.db,
            filter: filter::typed(&self.scope.filter).into(),
            kind: self.scope.kind.clone(),
            expires: self.scope.lasting.then_some(false),
            flat: self.scope.flat,
            toggled: self.choices(),
            first: (self.top_row() / SPARE).saturating_sub(1) * SPARE,
            count: self.page() + 3 * SPARE,
            anchor: self.anchor.clone(),
            find: self.held.clone(),
            uncut: self.picking.as_ref().map(|(row, ..)| *row),
        }
    }

    /// Takes in an answer, unless it is about other rows than those now listed.
    pub fn absorb(&mut self, query: &TreeQuery, view: &TreeView) {
        let now = self.query();
        if (query.db, &query.filter, &query.kind, query.flat) != (now.db, &now.filter, &now.kind, now.flat)
            || (&query.toggled, query.expires) != (&now.toggled, now.expires)
        {
            return;
        }
        let row = |number: u32| view.rows.get(number.checked_sub(view.first)? as usize);
        self.moved |= self.rows != view.total_rows && self.content() > MAX_TRACK;
        self.rows = view.total_rows;
        if let (true, Some((_, old)), Some(new)) = (query.anchor == self.anchor, &mut self.anchor, view.anchor) {
            let shift = f64::from(new) - f64::from(std::mem::replace(old, new));
            self.move_to(self.top + shift * ROW);
        }
        if self.held.is_none() {
            self.held = self.cursor.and_then(row).map(Row::place);
        } else if query.find == self.held {
            self.cursor = view.found;
            if self.seeking {
                self.bring_cursor_into_sight();
                self.seeking = !view.complete;
            }
        }
        self.move_to(self.top);
        // At the very top there is no anchor, so that a new first key is seen.
        match row(self.top_row()) {
            _ if self.top == 0.0 => self.anchor = None,
            Some(top) if !top.path.is_cut() => self.anchor = Some((top.place(), self.top_row())),
            _ => {}
        }
        // If rows have come or gone since it was picked, this may be another key.
        if let Some((number, cut, purpose)) = self.picking.take_if(|(number, ..)| query.uncut == Some(*number))
            && let Some(row) = row(number).filter(|row| Excerpt::new(&row.path.bytes) == cut)
        {
            self.deliver(row, purpose);
        }
    }

    /// Whether the keyboard is on this key.
    pub fn holds(&self, key: &[u8]) -> bool {
        self.held.as_ref().is_some_and(|place| !place.folder && place.path == Excerpt::new(key).bytes)
    }

    /// Opens the folders around a key, and scrolls to it.
    pub fn reveal(&mut self, key: &[u8]) {
        self.revealed = folders(key).map(Bytes::from).collect();
        self.toggled.retain(|(path, open)| *open || !self.revealed.contains(path));
        self.seek(Place { path: Bytes::from(key), folder: false });
    }

    /// Of two choices for one folder, the later counts.
    fn choices(&self) -> Vec<(Bytes, bool)> {
        self.revealed.iter().map(|path| (path.clone(), true)).chain(self.toggled.iter().cloned()).collect()
    }

    fn seek(&mut self, place: Place) {
        (self.held, self.seeking) = (Some(place), true);
    }

    fn toggle(&mut self, path: &[u8], open: bool) {
        self.toggled.retain(|(other, _)| other[..] != *path);
        if self.toggled.len() == MAX_TOGGLED {
            self.toggled.remove(0);
        }
        self.toggled.push((Bytes::from(path), open));
    }

    /// A click, Enter or Delete on a row.
    pub fn activate(&mut self, number: u32, row: &Row, purpose: Purpose) {
        self.step_to(number.into());
        self.held = Some(row.place());
        match row.path.is_cut() {
            true => self.picking = Some((number, row.path.clone(), purpose)),
            false => self.deliver(row, purpose),
        }
    }

    fn deliver(&mut self, row: &Row, purpose: Purpose) {
        let (db, path) = (self.scope.db, &row.path.bytes);
        match (&row.content, purpose) {
            (Content::Folder { open, .. }, Purpose::Open) => self.toggle(path, !open),
            (Content::Key(_), Purpose::Open) => self.picked = Some(path.clone()),
            (Content::Folder { .. }, Purpose::Delete) => self.doomed = self.scope.doomed(path),
            (Content::Key(_), Purpose::Delete) => self.doomed = Some((db, Doomed::Key(path.to_vec()))),
        }
    }

    /// Opens the folders beside `row`, of those that have been fetched.
    pub fn open_siblings(&mut self, row: &Row, rows: &[Row]) {
        let siblings = rows.iter().filter(|other| other.parent() == row.parent() && other.place().folder);
        siblings.for_each(|folder| self.toggle(&folder.path.bytes, true));
    }

    /// Goes to the row beside `row` whose name is being typed, or to the next in order.
    pub fn spell(&mut self, letter: &str, row: Option<&Row>, now: f64) {
        let (name, last) = &mut self.spelled;
        if now - std::mem::replace(last, now) > SPELLING {
            *name = row.map_or(&[][..], Row::parent).into();
        }
        name.extend(letter.bytes());
        let path = Bytes::from(&name[..]);
        self.seek(Place { folder: letter == ":", path });
    }

    /// The tree has the focus, so some row must have the cursor.
    pub fn enter(&mut self) {
        if self.cursor.is_none() && self.held.is_none() && self.rows > 0 {
            self.cursor = Some(self.top_row());
        }
    }

    /// Moves as a tree does for this key; `row` is the cursor's. Returns false if the key means nothing here.
    pub fn press(&mut self, key: &str, row: Option<&Row>) -> bool {
        let (at, page) = (self.cursor.map_or(-1, i64::from), i64::from(self.page()) - 1);
        match (key, row.map(|row| (row, &row.content))) {
            ("ArrowDown", _) | ("ArrowRight", Some((_, Content::Folder { open: true, .. }))) => self.step_to(at + 1),
            ("ArrowUp", _) => self.step_to(at - 1),
            ("PageDown", _) => self.step_to(at + page),
            ("PageUp", _) => self.step_to(at - page),
            ("Home", _) => self.step_to(0),
            ("End", _) => self.step_to(i64::MAX),
            ("ArrowRight", Some((row, Content::Folder { .. }))) => self.toggle(&row.path.bytes, true),
            ("ArrowLeft", Some((row, Content::Folder { open: true, .. }))) => self.toggle(&row.path.bytes, false),
            ("ArrowLeft", Some((row, _))) if row.depth > 0 => {
                self.seek(Place { path: Bytes::from(row.parent()), folder: true })
            }
            _ => return false,
        }
        true
    }

    fn step_to(&mut self, row: i64) {
        self.cursor = self.rows.checked_sub(1).map(|last| row.clamp(0, last.into()) as u32);
        (self.held, self.seeking) = (None, false);
        self.bring_cursor_into_sight();
    }

    fn bring_cursor_into_sight(&mut self) {
        if let Some(y) = self.cursor.map(|row| f64::from(row) * ROW) {
            self.move_to(self.top.max(y + ROW - self.height).min(y));
        }
    }

    fn move_to(&mut self, top: f64) {
        let top = top.min(self.content() - self.height).max(0.0);
        self.moved |= top != self.top;
        self.top = top;
    }

    fn top_row(&self) -> u32 {
        (self.top / ROW) as u32
    }

    fn page(&self) -> u32 {
        (self.height / ROW) as u32 + 1
    }

    fn content(&self) -> f64 {
        f64::from(self.rows) * ROW
    }

    /// The height of the element that scrolls.
    pub fn track(&self) -> f64 {
        self.content().min(MAX_TRACK)
    }

    /// Pixels of rows for each pixel of scrolling.
    fn gearing(&self) -> f64 {
        if self.content() > MAX_TRACK { (self.content() - self.height) / (MAX_TRACK - self.height) } else { 1.0 }
    }

    pub fn scroll_top(&self) -> i32 {
        (self.top / self.gearing()).round() as i32
    }

    pub fn scrolled(&mut self, scroll_top: i32) {
        if scroll_top != self.scroll_top() {
            (self.top, self.seeking) = (f64::from(scroll_top) * self.gearing(), false);
        }
    }

    /// Where on the track a row is drawn.
    pub fn offset(&self, row: u32) -> i32 {
        self.scroll_top() + (f64::from(row) * ROW - self.top) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Answers as the engine would if the rows were folders named by the numbers in `names`.
    fn pull(browser: &mut Browser, names: std::ops::Range<u32>) {
        let query = browser.query();
        let row_of = |place: &Place| str::from_utf8(&place.path).unwrap().parse::<u32>().unwrap() - names.start;
        let anchor = query.anchor.as_ref().map(|(place, _)| row_of(place));
        let first = query.first + anchor.unwrap_or(0) - query.anchor.as_ref().map_or(0, |(_, row)| *row);
        let row = |name: u32| Row {
            path: Excerpt::new(name.to_string().as_bytes()),
            depth: 0,
            position: 0,
            siblings: 0,
            change: None,
            content: Content::Folder { keys: 2, open: false },
        };
        let rows = names.clone().skip(first as usize).take(query.count as usize).map(row).collect();
        let (total_rows, found) = (names.len() as u32, query.find.as_ref().map(row_of));
        browser.absorb(
            &query,
            &TreeView { total_rows, first, rows, anchor, found, complete: true, ..TreeView::default() },
        );
    }

    fn browser(names: std::ops::Range<u32>) -> Browser {
        let mut browser = Browser { height: 10.0 * ROW, ..Browser::default() };
        pull(&mut browser, names);
        browser
    }

    #[test]
    fn scroll_and_cursor_keep_to_their_rows_as_others_arrive_above() {
        let mut browser = browser(500..900);
        browser.scrolled(100 * 28 + 5);
        browser.step_to(103);
        pull(&mut browser, 500..900);
        pull(&mut browser, 200..900);
        assert_eq!((browser.scroll_top(), browser.cursor), (400 * 28 + 5, Some(403)));
    }

    #[test]
    fn the_last_of_a_million_rows_can_be_reached() {
        let mut browser = browser(0..1_000_000);
        assert!(browser.press("End", None));
        assert_eq!(browser.offset(1_000_000), browser.track() as i32);
        assert!((browser.query().first..).take(browser.query().count as usize).any(|row| row == 999_999));
    }

    #[test]
    fn only_folders_opened_by_hand_stay_open_after_the_next_reveal() {
        let mut browser = Browser::default();
        browser.toggle(b"kept:", true);
        browser.toggle(b"b:", false);
        for key in ["kept:1", "a:1", "b:1"] {
            browser.reveal(key.as_bytes());
        }
        assert_eq!(browser.choices(), [(Bytes::from("b:"), true), (Bytes::from("kept:"), true)]);
    }

    #[test]
    fn scroll_and_cursor_keep_to_their_rows_as_others_leave_above() {
        let mut browser = browser(0..1_000_000);
        browser.step_to(700_000);
        pull(&mut browser, 0..1_000_000);
        let on_screen = browser.offset(700_000) - browser.scroll_top();
        pull(&mut browser, 600_000..1_000_000);
        assert_eq!((browser.offset(100_000) - browser.scroll_top(), browser.cursor), (on_screen, Some(100_000)));
    }

    #[test]
    fn a_revealed_key_is_scrolled_to_once() {
        let mut browser = browser(0..1000);
        browser.reveal(b"500");
        pull(&mut browser, 0..1000);
        assert_eq!(browser.top_row(), 491);
        browser.scrolled(0);
        pull(&mut browser, 0..1000);
        assert_eq!((browser.top_row(), browser.cursor), (0, Some(500)));
    }
}
