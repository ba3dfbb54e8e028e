//! Notes the last command on each key that is being drawn, with the key as that command found it.
//!
//! A key is watched from when a drawing asks for it or a console names it. The watch dozes off after a number of
//! commands with nobody asking, so a drawing that has closed, or cannot keep up, costs commands nothing.

use super::drawing::{Census, Moment, Subject, lenses};
use super::{length, living};
use crate::clients::secrets::redacted;
use crate::resp::{Args, Request};
use crate::table::flags::WRITE;
use crate::table::{self, Row, chief_key};
use crate::{Ctx, DATABASES};
use glasskey_protocol::Bytes;
use glasskey_protocol::drawing::{Before, DrawingQuery, DrawingView, Execution, Lens};
use std::any::Any;
use std::cell::{Cell, RefCell};

/// Enough for the drawings that can be on screen together, in every tab.
const MOST_WATCHES: usize = 8;
/// Between two looks, this many commands are examined, and this many keys drawn as a command found them.
const MOST_EXAMINED: u32 = 256;
const MOST_DRAWN: u32 = 8;
/// Programs wake the witness at most once in this many milliseconds.
const PROGRAM_REST: u64 = 250;
/// The words that are kept of a command too long to keep whole, and the bytes of each.
const START: (usize, usize) = (4, 64);

#[derive(Default)]
pub struct Witness {
    /// The most recently used first.
    watches: Vec<Watch>,
    commands_left: u32,
    drawings_left: u32,
    serial: u64,
    /// The width of the last drawing, for a key that has had none yet.
    room: u32,
    /// When a program last woke it, and whether that program's key is yet to be watched.
    program_time: i64,
    awaits_program: bool,
}

#[derive(Default)]
struct Watch {
    query: DrawingQuery,
    turn: u64,
    lens: Option<Lens>,
    first: Cell<u64>,
    kept: RefCell<Option<Box<dyn Any>>>,
    recalled: RefCell<Request>,
    execution: Option<Execution>,
    /// Of the key when it was last seen. Another means that it has changed with no command: a field has expired, say.
    outline: Option<(usize, usize)>,
}

/// A command that is under way, and for each watch that it concerns, the key as it was found.
pub struct Running {
    execution: Execution,
    found: Vec<(u32, Option<Bytes>, Before)>,
}

impl Witness {
    #[inline]
    pub fn is_alert(&self) -> bool {
        self.commands_left > 0
    }

    /// For each look, and for the last command that a console has sent, which is the one that will be seen.
    pub fn wake(&mut self) {
        (self.commands_left, self.drawings_left) = (MOST_EXAMINED, MOST_DRAWN);
    }

    /// A program at a person's pace is witnessed as a console is. A flood is only sampled.
    pub fn wake_for_program(&mut self, now: i64) {
        if now.abs_diff(self.program_time) >= PROGRAM_REST {
            self.wake();
            (self.program_time, self.awaits_program) = (now, true);
        }
    }

    /// For when keys may have changed unseen.
    pub fn forget(&mut self) {
        self.watches.iter_mut().for_each(Watch::forget);
    }

    /// Brings a key's watch to the front, beginning it if need be.
    fn watch(&mut self, db: u32, key: Option<&[u8]>) -> &mut Watch {
        let watch = match self.watches.iter().position(|watch| watch.is_on(db, key)) {
            Some(at) => self.watches.remove(at),
            None => {
                let query = DrawingQuery { db, key: key.map(Bytes::from), room: self.room, ..DrawingQuery::default() };
                Watch { query, ..Watch::default() }
            }
        };
        self.watches.truncate(MOST_WATCHES - 1);
        self.watches.insert(0, watch);
        &mut self.watches[0]
    }
}

impl Watch {
    fn key(&self) -> Option<&[u8]> {
        self.query.key.as_ref().map(|key| &key[..])
    }

    fn is_on(&self, db: u32, key: Option<&[u8]>) -> bool {
        (self.query.db, self.key()) == (db, key)
    }

    fn forget(&mut self) {
        self.turn_page();
        self.with_census(&mut Census::doubt);
    }

    /// Drops what was noted for the last command. A census outlives it, because it is told of each write.
    fn turn_page(&mut self) {
        self.execution = None;
        self.kept.get_mut().take_if(|kept| !kept.is::<Census>());
    }

    fn with_census(&self, tell: &mut dyn FnMut(&mut Census)) {
        self.kept.borrow_mut().as_mut().and_then(|kept| kept.downcast_mut()).map(tell);
    }

    fn outline(&self, cx: &Ctx) -> Option<(usize, usize)> {
        let db = self.query.db as usize;
        let Some(key) = self.key() else { return Some((cx.keyspace.keys(db).len(), 0)) };
        living(cx, db, key).map(|object| (length(object.value()), object.encoding() as usize))
    }

    fn look<'a>(&'a self, cx: &'a Ctx, row: Option<&Row>, words: Args<'a>, moment: Moment<'a>) -> DrawingView {
        let query = &self.query;
        let is_typed = matches!(moment, Moment::Before) && cx.clients.current().label.is_some();
        let aim = Some(&query.aim).filter(|aim| aim.turn == self.turn && !is_typed);
        let pinned = aim.and_then(|aim| aim.first).inspect(|&first| self.first.set(first));
        let object = self.key().and_then(|key| living(cx, query.db as usize, key));
        let calling = row.filter(|_| query.key.is_some());
        let (lenses, lens) = lenses(object, calling, aim.and_then(|aim| aim.lens), self.lens);
        if self.lens != Some(lens) && pinned.is_none() {
            self.first.set(0);
        }
        let subject = Subject {
            cx,
            query,
            object,
            command: row.map_or("", |row| row.name),
            words,
            moment,
            is_pinned: pinned.is_some(),
            first: &self.first,
            kept: &self.kept,
            recalled: &self.recalled,
            is_partial: Cell::new(false),
        };
        let drawing = subject.draw(lens);
        DrawingView { turn: self.turn, lenses, lens, drawing, execution: None, is_partial: subject.is_partial.get() }
    }
}

impl Ctx {
    pub(super) fn view_drawing(&mut self, query: &DrawingQuery) -> DrawingView {
        if query.db as usize >= DATABASES {
            return DrawingView::default();
        }
        self.witness.room = query.room;
        self.witness.wake();
        self.witness.watch(query.db, query.key.as_ref().map(|key| &key[..])).query = query.clone();
        let outline = self.witness.watches[0].outline(self);
        let watch = &mut self.witness.watches[0];
        // A limiter's key expires when its funnel has drained, which is no reason to stop drawing the funnel.
        if std::mem::replace(&mut watch.outline, outline) != outline && watch.lens != Some(Lens::Throttle) {
            watch.forget();
        }

        let watch = &self.witness.watches[0];
        let is_asked = query.aim.turn == watch.turn && !query.aim.ask.is_empty();
        let execution = watch.execution.as_ref().filter(|_| !is_asked);
        let asked = Some(&query.aim.ask).filter(|_| is_asked);
        let mut request = Request::default();
        let words = asked.or(execution.filter(|execution| !execution.is_cut).map(|execution| &execution.words));
        words.into_iter().flatten().for_each(|word| request.push(word));
        let row = match execution {
            Some(execution) => table::find_full(execution.command.as_bytes()),
            None => asked.and_then(|words| table::resolve(&request.args()).ok().filter(|row| row.accepts(words.len()))),
        };
        let view = watch.look(self, row, request.args(), execution.map_or(Moment::Asked, Moment::After));
        let view = DrawingView { execution: execution.cloned(), ..view };
        self.witness.watches[0].lens = Some(view.lens).filter(|_| view.drawing.is_some());
        view
    }

    /// Just before a handler runs. None if its command concerns no drawing.
    #[cold]
    pub(crate) fn begin_execution(&mut self, row: &'static Row, words: &Args<'_>) -> Option<Box<Running>> {
        let (db, is_typed) = (self.db as u32, self.clients.current().label.is_some());
        let is_unseen = self.clients.current().no_touch && !is_typed && !row.is(WRITE);
        // A script's own calls say more than the script does.
        if is_unseen || row.group.name == "scripting" {
            return None;
        }
        let (keys, witness) = (row.find_keys(words.clone()), &mut self.witness);
        let is_sampled = witness.awaits_program && self.clients.current().is_followed;
        if (is_typed || is_sampled) && (row.name == "scan" || !keys.is_empty()) {
            witness.awaits_program &= !is_sampled;
            witness.watch(db, chief_key(&keys));
        }
        witness.commands_left = witness.commands_left.saturating_sub(1);
        // FLUSHALL, SWAPDB, MOVE and COPY change keys that they do not name in this database.
        if witness.commands_left == 0 || (row.is(WRITE) && (keys.is_empty() || matches!(row.name, "move" | "copy"))) {
            witness.forget();
        }
        if witness.commands_left == 0 {
            return None;
        }
        let (mut found, mut drawings_left) = (Vec::new(), witness.drawings_left);
        let is_cut = words.size() > Execution::LONGEST;
        for watch in self.witness.watches.iter().filter(|watch| watch.query.db == db) {
            let is_concerned = match watch.key() {
                Some(key) => keys.iter().any(|&(named, _)| named == key),
                None => row.name == "scan" || !keys.is_empty(),
            };
            if !is_concerned {
                continue;
            }
            if let Some(key) = watch.key().filter(|_| row.is(WRITE)) {
                watch.with_census(&mut |census| census.foresee(self, key, row.name, words.clone()));
            }
            let before = if !row.is(WRITE) || drawings_left == 0 {
                Before::Unseen
            } else {
                drawings_left -= 1;
                watch
                    .look(self, Some(row), words.clone(), Moment::Before)
                    .drawing
                    .map_or(Before::Missing, Before::Drawn)
            };
            found.push((db, watch.query.key.clone(), before));
        }
        self.witness.drawings_left = drawings_left;
        if found.is_empty() {
            return None;
        }
        let (count, len) = if is_cut { START } else { (usize::MAX, usize::MAX) };
        let execution = Execution {
            serial: 0,
            command: row.name.into(),
            words: redacted(row, words.clone())
                .take(count)
                .map(|word| Bytes::from(&word[..word.len().min(len)]))
                .collect(),
            is_cut,
            reply: Bytes::new(),
            client: self.clients.peer(self.clients.current().id),
            time: self.now,
            wrote: false,
            before: Before::Unseen,
        };
        Some(Box::new(Running { execution, found }))
    }

    /// Just after the handler, if it succeeded.
    #[cold]
    pub(crate) fn end_execution(&mut self, Running { mut execution, found }: Running, reply: &[u8]) {
        if self.wait.is_some() {
            return;
        }
        self.version += 1;
        self.witness.serial += 1;
        (execution.serial, execution.wrote) = (self.witness.serial, self.call.wrote);
        if reply.len() <= Execution::LONGEST {
            execution.reply = Bytes::from(reply);
        }
        for (db, key, before) in found {
            let key = key.as_ref().map(|key| &key[..]);
            let Some(at) = self.witness.watches.iter().position(|watch| watch.is_on(db, key)) else { continue };
            let outline = self.witness.watches[at].outline(self);
            let watch = &mut self.witness.watches[at];
            watch.turn_page();
            watch.turn = if execution.client.label.is_some() { execution.serial } else { watch.turn };
            (watch.outline, watch.execution) = (outline, Some(Execution { before, ..execution.clone() }));
        }
    }
}
