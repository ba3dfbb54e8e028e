//! The catalogs behind several key browsers and memory views. Those on one database share its index, and none disturbs
//! another's.

use super::catalog::{Catalog, ChangedKey};
use super::listing::Filter;
use super::memory::Survey;
use super::tree::tree;
use crate::{Ctx, DATABASES};
use glasskey_protocol::view::{MemoryQuery, TreeQuery, View};

/// What a key browser last looked at.
struct Viewpoint {
    viewer: u32,
    db: usize,
    filter: Filter,
}

#[derive(Default)]
pub struct Browsers {
    viewpoints: Vec<Viewpoint>,
    surveys: Vec<Survey>,
    catalogs: Vec<Catalog>,
}

impl Browsers {
    pub fn is_empty(&self) -> bool {
        self.catalogs.is_empty()
    }

    pub fn hear(&mut self, changes: Option<&[ChangedKey]>, cx: &Ctx) {
        self.catalogs.iter_mut().for_each(|catalog| catalog.hear(changes, cx));
    }

    pub fn tree(&mut self, cx: &Ctx, query: &TreeQuery) -> View {
        let (db, filter) = (query.db as usize, Filter::new(&query.filter, &query.kind, query.expires));
        self.viewpoints.retain(|viewpoint| viewpoint.viewer != query.viewer);
        if db < DATABASES {
            self.viewpoints.push(Viewpoint { viewer: query.viewer, db, filter: filter.clone() });
        } else {
            self.surveys.retain(|survey| survey.query.viewer != query.viewer);
        }
        let Some(at) = self.turn_to(cx, db) else { return View::Unavailable };
        View::Tree(tree(&mut self.catalogs[at], cx, &filter, query))
    }

    pub fn memory(&mut self, cx: &Ctx, query: &MemoryQuery) -> View {
        self.surveys.retain(|survey| survey.query.viewer != query.viewer || survey.answers(query));
        let kept = self.surveys.iter().position(|survey| survey.query.viewer == query.viewer);
        let survey = kept.unwrap_or(self.surveys.len());
        if kept.is_none() {
            self.surveys.push(Survey::new(query));
        }
        let Some(at) = self.turn_to(cx, query.db as usize) else { return View::Unavailable };
        View::Memory(Box::new(self.surveys[survey].view(&mut self.catalogs[at], cx, query)))
    }

    /// Which catalog is that of `db`, if there is such a database. Whatever nobody looks at any more is freed.
    fn turn_to(&mut self, cx: &Ctx, db: usize) -> Option<usize> {
        if db < DATABASES && self.catalogs.iter().all(|catalog| catalog.db != db) {
            self.catalogs.push(Catalog::new(cx, db));
        }
        self.catalogs.retain_mut(|catalog| {
            let db = catalog.db;
            catalog.keep_filters(&|filter| {
                self.viewpoints.iter().any(|viewpoint| viewpoint.db == db && viewpoint.filter == *filter)
            });
            self.viewpoints.iter().any(|viewpoint| viewpoint.db == db)
                || self.surveys.iter().any(|it| it.query.db as usize == db)
        });
        self.catalogs.iter().position(|catalog| catalog.db == db)
    }
}
