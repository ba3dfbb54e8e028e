//! A window of the key tree's rows.

use super::catalog::Catalog;
use super::listing::Filter;
use super::outline::Outline;
use super::work::Work;
use super::{bounded, database_sizes, info, living};
use crate::Ctx;
use glasskey_protocol::view::{Content, Excerpt, Row, TreeQuery, TreeView};

const MAX_ROWS: u32 = 400;
/// How often one look may drop the dead keys that it meets, and try again.
const ATTEMPTS: usize = 4;

pub fn tree(catalog: &mut Catalog, cx: &Ctx, filter: &Filter, query: &TreeQuery) -> TreeView {
    catalog.advance(cx, filter, &mut { Work::SLICE });
    let mut view = TreeView::default();
    for _ in 0..ATTEMPTS {
        let mut dead = Vec::new();
        view = window(catalog, cx, filter, query, &mut dead);
        if dead.is_empty() {
            return view;
        }
        dead.iter().for_each(|key| catalog.check(cx, key));
    }
    catalog.suspect();
    TreeView { complete: false, busy: true, ..view }
}

/// Leaves out the rows whose keys have died, and puts those keys in `dead`.
fn window(catalog: &Catalog, cx: &Ctx, filter: &Filter, query: &TreeQuery, dead: &mut Vec<Box<[u8]>>) -> TreeView {
    let listing = catalog.listing(filter);
    let outline = Outline::new(listing.index.ranked(), &query.toggled, query.flat);
    let anchor = query.anchor.as_ref().and_then(|(place, was)| Some((outline.row_of(place)?, *was as usize)));
    let first = anchor
        .map_or(query.first as usize, |(now, was)| (query.first as usize).saturating_add(now).saturating_sub(was));
    let count = bounded(query.count, MAX_ROWS);
    let first = first.min(outline.rows().saturating_sub(count));
    let mut rows = Vec::new();
    for (line, number) in outline.lines(first, count).into_iter().zip(first as u32..) {
        let Some(object) = living(cx, catalog.db, line.key).filter(|object| filter.admits(object)) else {
            dead.push(line.key.into());
            continue;
        };
        let (path, content, change) = match line.folder {
            // An open folder's keys flash for themselves.
            Some(folder) => (
                Excerpt::new(folder.path),
                Content::Folder { keys: folder.keys as u32, open: folder.open },
                catalog
                    .recent_change(cx.real, &|key| !folder.open && key.starts_with(folder.path) && filter.passes(key)),
            ),
            None => (
                Excerpt::cut(line.key, if query.uncut == Some(number) { usize::MAX } else { Excerpt::LIMIT }),
                Content::Key(info(object, cx.now)),
                catalog.recent_change(cx.real, &|key| key == line.key),
            ),
        };
        let (depth, position, siblings) = (line.depth as u32, line.position as u32, line.siblings as u32);
        rows.push(Row { path, depth, position, siblings, change, content });
    }
    TreeView {
        db: query.db,
        databases: database_sizes(cx),
        matches: listing.matches() as u32,
        searched: listing.searched().map(|keys| keys as u32),
        complete: catalog.is_complete(listing),
        busy: !catalog.is_complete(listing) || !catalog.all.is_complete(),
        total_rows: outline.rows() as u32,
        first: first as u32,
        rows,
        anchor: anchor.map(|(row, _)| row as u32),
        found: query.find.as_ref().and_then(|place| outline.find(place)).map(|row| row as u32),
    }
}
