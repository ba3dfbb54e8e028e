//! A page of the rows that match a filter, sought a short step at a time.

use super::bounded;
use super::page::MAX_ELEMENTS;
use super::rows::{Row, Rows, table_of};
use crate::glob::Glob;
use glasskey_protocol::view::{Item, KeyQuery, Page, is_glob};

/// The work in one step, in bytes compared.
const STEP: usize = 1_500_000;
/// What reaching a row costs, in the same unit.
const PER_ROW: usize = 50;
/// How much of a long name or value is searched.
const SEARCHED: usize = 250_000;
/// Enough for the tabs that can be on screen together.
const MAX_PASSES: usize = 4;

/// The searches that are under way.
#[derive(Default)]
pub struct RowSearch(Vec<Pass>);

struct Pass {
    query: KeyQuery,
    /// The engine's, when the pass began.
    version: u64,
    position: u32,
    items: Vec<Item>,
    /// What the pass before found, which is shown until this one ends.
    earlier: Option<Page>,
}

impl RowSearch {
    pub fn page(&mut self, rows: Rows, version: u64) -> Page {
        let query = rows.query;
        let known = self.0.iter().position(|pass| pass.query == *query);
        let fresh = |earlier| Pass { query: query.clone(), version, position: query.page, items: Vec::new(), earlier };
        let mut pass = known.map_or_else(|| fresh(None), |index| self.0.remove(index));
        if pass.position == query.page {
            pass.version = version;
        }
        let (next, is_full) = pass.step(rows);
        let scanned = table_of(rows.value).is_some();
        let len = rows.len() as u32;
        let found = Page { first: query.page, len, scanned, items: pass.items.clone(), ..Page::default() };
        let page = match next {
            Some(position) if !is_full => {
                let whole = if scanned { 1 << 32 } else { u64::from(len) };
                let searched = Some((u64::from(position) * 100 / whole) as u32);
                pass.position = position;
                Page { is_stale: true, ..pass.earlier.clone().unwrap_or(Page { searched, ..found }) }
            }
            // The pass is over. The next begins with the next look, which is asked for if this one missed a write.
            _ => {
                let (page, is_stale) = (Page { next, ..found }, pass.version != version);
                pass = fresh(Some(page.clone()));
                Page { is_stale, ..page }
            }
        };
        self.0.truncate(MAX_PASSES - 1);
        self.0.insert(0, pass);
        page
    }
}

impl Pass {
    /// Returns where to go on, if there is more to search, and whether the page is full.
    fn step(&mut self, rows: Rows) -> (Option<u32>, bool) {
        let (filter, count) = (&rows.query.filter[..], bounded(rows.query.room.page_elements, MAX_ELEMENTS));

        let glob = if is_glob(filter) { Glob::unchecked(filter, true) } else { Glob::containing(filter) };
        let holds = |text: &[u8]| glob.matches(&text[..text.len().min(SEARCHED)]);
        // A row of exactly that name comes first, and at once.
        let (mut exact, is_start) = (None, self.position == 0 && self.items.is_empty());
        rows.look_up(filter, &mut |row| {
            exact = Some(row.name.to_vec());
            self.items.extend(is_start.then(|| row.item(rows.now)));
            true
        });
        let mut work = 0;
        let next = rows.walk(self.position, &mut |row: Row| {
            work += PER_ROW + (row.name.len() + row.value.map_or(0, <[u8]>::len)).min(2 * SEARCHED);
            if exact.as_deref() != Some(row.name) && (holds(row.name) || row.value.is_some_and(holds)) {
                self.items.push(row.item(rows.now));
            }
            work < STEP && self.items.len() < count
        });
        (next, self.items.len() >= count)
    }
}
