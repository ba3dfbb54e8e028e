//! The rows that an index shows as a tree, given which folders are open. A folder needs two keys: one alone is
//! shown under its longer name.

use super::index::Ranked;
use glasskey_protocol::Bytes;
use glasskey_protocol::view::{MAX_DEPTH, Place, folders};
use std::ops::Range;

/// With no more keys than this, every folder starts open.
const FEW_KEYS: usize = 200;
/// Otherwise a folder starts open if it is alone, or has no more keys than this and no more rows beside it.
const SMALL: usize = 48;

/// An open folder, or the top of the tree.
struct Open {
    ranks: Range<usize>,
    /// The depth of its rows.
    depth: usize,
    children: usize,
    /// Its rows and those of the open folders in it.
    rows: usize,
    /// Those folders, by their position among the children.
    inner: Vec<(usize, Open)>,
}

impl Open {
    fn inner_at(&self, position: usize) -> Option<&Open> {
        self.inner.iter().find(|(at, _)| *at == position).map(|(_, open)| open)
    }
}

pub struct Line<'a> {
    /// The key, or a folder's first key.
    pub key: &'a [u8],
    pub folder: Option<Folder<'a>>,
    pub depth: usize,
    pub position: usize,
    pub siblings: usize,
}

pub struct Folder<'a> {
    pub path: &'a [u8],
    pub keys: usize,
    pub open: bool,
}

pub struct Outline<'a> {
    names: Ranked<'a>,
    top: Open,
    /// Whether every key has a row at the top, and there are no folders.
    flat: bool,
}

impl<'a> Outline<'a> {
    pub fn new(names: Ranked<'a>, toggled: &[(Bytes, bool)], flat: bool) -> Self {
        let len = names.len();
        let top = match flat {
            // No two names share more folders than this, so each starts a row.
            true => Open { ranks: 0..len, depth: MAX_DEPTH, children: len, rows: len, inner: Vec::new() },
            false => open(&names, toggled, &[], 0..len),
        };
        Self { names, top, flat }
    }

    pub fn rows(&self) -> usize {
        self.top.rows
    }

    pub fn lines(&self, first: usize, count: usize) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        self.collect(&self.top, first, count, &mut lines);
        lines
    }

    fn collect(&self, folder: &Open, first: usize, count: usize, lines: &mut Vec<Line<'a>>) {
        // The child whose rows hold the first one, and how far into them it is.
        let (mut position, mut within) = (first, 0);
        for (at, inner) in &folder.inner {
            if position <= at + inner.rows {
                (position, within) = (position.min(*at), position.saturating_sub(*at));
                break;
            }
            position -= inner.rows;
        }
        let Open { depth, children: siblings, .. } = *folder;
        let mut rank = self.names.skip(folder.ranks.start, depth, position);
        while position < siblings && lines.len() < count {
            let (key, end, inner) = (self.names.name(rank), self.names.skip(rank, depth, 1), folder.inner_at(position));
            if within == 0 {
                let folder = folders(key).nth(depth).filter(|_| end - rank > 1).map(|path| Folder {
                    path,
                    keys: end - rank,
                    open: inner.is_some(),
                });
                lines.push(Line { key, folder, depth: if self.flat { 0 } else { depth }, position, siblings });
            }
            if let Some(inner) = inner {
                self.collect(inner, within.saturating_sub(1), count, lines);
            }
            (rank, position, within) = (end, position + 1, 0);
        }
    }

    /// As [`row_of`](Self::row_of), but the start of a name, as it is typed, leads to a folder before a key.
    pub fn find(&self, place: &Place) -> Option<usize> {
        let name = |rank| (rank < self.names.len()).then(|| self.names.name(rank));
        let (own, folder) = (self.names.rank(&place.path), self.names.rank(&[&place.path[..], b":"].concat()));
        let is_start = !place.folder
            && name(own) != Some(&place.path)
            && name(folder).is_some_and(|name| name.starts_with(&place.path));
        self.row_at(if is_start { folder } else { own }, place)
    }

    /// The row of `place`, of the closed folder that hides it, or of what follows it.
    pub fn row_of(&self, place: &Place) -> Option<usize> {
        self.row_at(self.names.rank(&place.path), place)
    }

    fn row_at(&self, rank: usize, place: &Place) -> Option<usize> {
        let rank = rank.min(self.names.len().checked_sub(1)?);
        let depth = folders(&place.path).count().saturating_sub(usize::from(place.folder));
        let (mut folder, mut row) = (&self.top, 0);
        loop {
            let position = self.names.rows(folder.ranks.start..rank + 1, folder.depth) - 1;
            let above = folder.inner.iter().take_while(|(at, _)| *at < position);
            row += position + above.map(|(_, inner)| inner.rows).sum::<usize>();
            match folder.inner_at(position) {
                Some(inner) if folder.depth < depth => (folder, row) = (inner, row + 1),
                _ => return Some(row),
            }
        }
    }
}

fn open(names: &Ranked, toggled: &[(Bytes, bool)], path: &[u8], ranks: Range<usize>) -> Open {
    let depth = folders(path).count();
    let children = names.rows(ranks.clone(), depth);
    let mut inner: Vec<(usize, Open)> = Vec::new();
    let mut consider = |rank: usize, by_default: &dyn Fn(usize) -> bool| {
        let Some(path) = folders(names.name(rank)).nth(depth) else { return };
        let end = names.skip(rank, depth, 1);
        let choice = toggled.iter().rfind(|(toggled, _)| toggled[..] == *path);
        if end - rank > 1 && choice.map_or_else(|| by_default(end - rank), |&(_, open)| open) {
            let position = names.rows(ranks.start..rank, depth);
            if let Err(at) = inner.binary_search_by_key(&position, |(position, _)| *position) {
                inner.insert(at, (position, open(names, toggled, path, rank..end)));
            }
        }
    };
    let few = names.len() <= FEW_KEYS;
    if few || children <= SMALL {
        let mut rank = ranks.start;
        while rank < ranks.end {
            consider(rank, &|keys| few || keys <= SMALL || children == 1);
            rank = names.skip(rank, depth, 1);
        }
    } else {
        for (child, _) in toggled.iter().filter(|(child, _)| folders(child).nth(depth) == Some(child)) {
            let rank = names.rank(child);
            if ranks.contains(&rank) && names.name(rank).starts_with(child) {
                consider(rank, &|_| false);
            }
        }
    }
    let rows = children + inner.iter().map(|(_, inner)| inner.rows).sum::<usize>();
    Open { ranks, depth, children, rows, inner }
}
