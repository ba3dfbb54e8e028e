//! Runs a store's transactions in IndexedDB.

use super::disk_read::Read;
use super::{clear_timeout, handler, set_timeout};
use crate::store::{Fault, JOURNAL, Key, OWNER, Outcome, Transaction};
use js_sys::{Function, Object, Reflect, Uint8Array};
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{IdbDatabase, IdbFactory, IdbKeyRange, IdbOpenDbRequest, IdbTransaction};

/// Raised only by a release that earlier ones must not open: IndexedDB then refuses them.
const VERSION: u32 = 1;
const CHUNKS: &str = "chunks";

/// A browser may lose a connection and never say so. A transaction is given up after so many beats, and one more for
/// each megabyte. Beats are counted, rather than time, because a long command or a frozen tab delays the answer too.
const BEAT: f64 = 1_000.0;
const BEATS: usize = 10;

/// Safari may fail an open with an `UnknownError`, "connection lost", and let the next one through.
const REOPENS: u8 = 3;

/// Chromium counts small deleted values against the quota until it merges the files that an origin's databases share.
/// Deleting any database makes it write those files out, and looking for a key in vain, often enough, makes it merge
/// them. It takes a few goes.
const VAIN_LOOKS: usize = 600;
const SCRATCH: &str = "glasskey-scratch";
const SHAKES: u8 = 12;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = queueMicrotask)]
    fn queue_microtask(callback: &JsValue);

    /// web-sys has durability only behind its unstable flag.
    type Database;

    #[wasm_bindgen(method, catch)]
    fn transaction(this: &Database, store: &str, mode: &str, options: &Object) -> Result<IdbTransaction, JsValue>;

    /// And it calls this deprecated.
    type Committable;

    #[wasm_bindgen(method, catch)]
    fn commit(this: &Committable) -> Result<(), JsValue>;
}

type Done = Box<dyn FnOnce(Outcome)>;

struct Flight {
    done: Done,
    timer: JsValue,
    beats_left: usize,
    reopens_left: u8,
    transaction: Option<IdbTransaction>,
    /// The values that its read has found to be lost.
    lost: Option<Vec<Key>>,
}

#[derive(Default)]
pub struct Disk {
    name: String,
    /// Opened when needed, and again after the browser has closed it.
    database: RefCell<Option<IdbDatabase>>,
    /// The epoch of our last claim.
    epoch: Cell<f64>,
    flight: RefCell<Option<Flight>>,
    /// How many flights have ended. What the browser says of one that was given up is ignored.
    landings: Cell<u32>,
    on_beat: OnceCell<Function>,
    /// Since the last delete.
    shakes: Cell<u8>,
}

pub fn describe(error: &JsValue) -> String {
    if error.is_object() { error.unchecked_ref::<Object>().to_string().into() } else { "unknown error".into() }
}

fn key_range(keys: &Range<Key>) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&(keys.start as f64).into(), &((keys.end - 1) as f64).into())
}

fn factory() -> Result<IdbFactory, JsValue> {
    Ok(Reflect::get(&js_sys::global(), &"indexedDB".into())?.unchecked_into())
}

fn when_settled(request: &IdbOpenDbRequest, then: impl FnOnce(IdbOpenDbRequest) + 'static) {
    let own = request.clone();
    let settled = Closure::once_into_js(move || then(own));
    request.set_onsuccess(Some(settled.unchecked_ref()));
    request.set_onerror(Some(settled.unchecked_ref()));
}

impl Disk {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// `done` is called later, never from within this call.
    pub fn run(self: &Rc<Self>, transaction: Rc<Transaction>, done: Done) {
        self.flight.replace(Some(Flight {
            done,
            timer: self.time_beat(),
            beats_left: 0,
            reopens_left: REOPENS,
            transaction: None,
            lost: None,
        }));
        self.attempt(transaction);
    }

    fn attempt(self: &Rc<Self>, transaction: Rc<Transaction>) {
        let bytes: usize = transaction.put.iter().map(|(_, chunk)| chunk.len()).sum();
        self.flight.borrow_mut().iter_mut().for_each(|flight| flight.beats_left = BEATS + (bytes >> 20));
        let database = self.database.borrow().clone();
        let started = match database {
            Some(database) => self.begin(&database, &transaction),
            None => self.open(transaction).map_err(|error| Fault::Denied(describe(&error))),
        };
        if let Err(fault) = started {
            let disk = self.clone();
            queue_microtask(&Closure::once_into_js(move || disk.finish(Err(fault))));
        }
    }

    fn time_beat(self: &Rc<Self>) -> JsValue {
        let on_beat = self.on_beat.get_or_init(|| {
            let disk = self.clone();
            handler(move |_| disk.beat())
        });
        set_timeout(on_beat, BEAT)
    }

    fn beat(self: &Rc<Self>) {
        match &mut *self.flight.borrow_mut() {
            Some(Flight { timer, beats_left: left @ 2.., .. }) => {
                return (*timer, *left) = (self.time_beat(), *left - 1);
            }
            // Too late if it is committing; then a later transaction waits for it, and sees what it wrote.
            Some(Flight { transaction: Some(transaction), .. }) => _ = transaction.abort(),
            _ => {}
        }
        self.finish(Err(Fault::Failed("the browser's storage did not answer".into())));
    }

    /// Tells, when called later, whether the flight that is now under way still is.
    fn watch(self: &Rc<Self>) -> impl Fn() -> Option<Rc<Self>> + 'static {
        let (disk, landings) = (self.clone(), self.landings.get());
        move || (disk.landings.get() == landings).then(|| disk.clone())
    }

    fn finish(&self, outcome: Outcome) {
        if let Err(Fault::Failed(_)) = outcome {
            self.close();
        }
        self.landings.update(|landings| landings.wrapping_add(1));
        if let Some(Flight { done, timer, .. }) = self.flight.take() {
            clear_timeout(&timer);
            done(outcome);
        }
    }

    pub fn close(&self) {
        self.database.take().iter().for_each(IdbDatabase::close);
    }

    fn open(self: &Rc<Self>, transaction: Rc<Transaction>) -> Result<(), JsValue> {
        let request = factory()?.open_with_u32(&self.name, VERSION)?;
        let upgrading = request.clone();
        request.set_onupgradeneeded(Some(&handler(move |_| {
            _ = upgrading
                .result()
                .and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(CHUNKS));
        })));
        let current = self.watch();
        when_settled(&request, move |request| {
            let database = match request.error().ok().flatten() {
                None => Ok(request.result().unwrap_throw().unchecked_into::<IdbDatabase>()),
                Some(error) if error.name() == "VersionError" => {
                    Err(Fault::Newer("its database has a later version".into()))
                }
                Some(error)
                    if error.name() == "UnknownError"
                        && let Some(disk) = current().filter(|disk| disk.may_reopen()) =>
                {
                    return disk.attempt(transaction);
                }
                Some(error) => Err(Fault::Denied(describe(&error))),
            };
            let Some(disk) = current() else { return database.iter().for_each(IdbDatabase::close) };
            if let Err(fault) = database.and_then(|database| disk.adopt(database, &transaction)) {
                disk.finish(Err(fault));
            }
        });
        Ok(())
    }

    fn may_reopen(&self) -> bool {
        match &mut *self.flight.borrow_mut() {
            Some(Flight { reopens_left: left @ 1.., .. }) => *left -= 1,
            _ => return false,
        }
        true
    }

    fn adopt(self: &Rc<Self>, database: IdbDatabase, transaction: &Rc<Transaction>) -> Result<(), Fault> {
        let disk = self.clone();
        let close = handler(move |_| disk.close());
        database.set_onversionchange(Some(&close));
        database.set_onclose(Some(&close));
        self.database.replace(Some(database.clone()));
        self.begin(&database, transaction)
    }

    fn begin(self: &Rc<Self>, database: &IdbDatabase, work: &Rc<Transaction>) -> Result<(), Fault> {
        let failed = |error| Fault::Failed(describe(&error));
        let options = Object::new();
        Reflect::set(&options, &"durability".into(), &"strict".into()).map_err(failed)?;
        let mode = if work.claim || !work.put.is_empty() || !work.delete.is_empty() { "readwrite" } else { "readonly" };
        let transaction = database.unchecked_ref::<Database>().transaction(CHUNKS, mode, &options).map_err(failed)?;
        self.flight.borrow_mut().iter_mut().for_each(|flight| flight.transaction = Some(transaction.clone()));
        // Left alone, the requests made before a failure would commit.
        self.fill(&transaction, work).inspect_err(|_| _ = transaction.abort()).map_err(failed)
    }

    /// The writes are sent together with the check of the epoch, which aborts them if it fails, to save a round trip.
    fn fill(self: &Rc<Self>, transaction: &IdbTransaction, work: &Rc<Transaction>) -> Result<(), JsValue> {
        let store = transaction.object_store(CHUNKS)?;
        let owner = (!work.unfenced).then(|| store.get(&(OWNER as f64).into())).transpose()?;
        for keys in work.delete.iter().filter(|keys| !keys.is_empty()) {
            store.delete(&key_range(keys)?.into())?;
        }
        for (key, chunk) in &work.put {
            store.put_with_key(&Uint8Array::from(&chunk[..]), &(*key as f64).into())?;
        }
        let lost = self.flight.borrow().as_ref().and_then(|flight| flight.lost.clone());
        let read = work
            .read
            .as_ref()
            .map(|(keys, limit)| Read::begin(&store, &key_range(keys)?.into(), *limit, lost))
            .transpose()?;

        let fenced = Rc::new(Cell::new(false));
        if let Some(owner) = owner {
            let (current, request, checked, tripped) =
                (self.watch(), owner.clone(), transaction.clone(), fenced.clone());
            let (claim, complete) = (work.claim, read.is_none());
            let check = Closure::once_into_js(move || {
                let epoch = request.result().ok().and_then(|epoch| epoch.as_f64());
                let sound = current().is_some_and(|disk| {
                    if claim {
                        // The time keeps an epoch from coming round again in a store that was deleted and made anew.
                        disk.epoch.set((epoch.unwrap_or(0.0) + 1.0).max(js_sys::Date::now()));
                        return store.put_with_key(&disk.epoch.get().into(), &(OWNER as f64).into()).is_ok();
                    }
                    tripped.set(epoch != Some(disk.epoch.get()));
                    !tripped.get()
                });
                if !sound {
                    _ = checked.abort();
                } else if complete {
                    // Without waiting to hear of each write.
                    _ = checked.unchecked_ref::<Committable>().commit();
                }
            });
            owner.set_onsuccess(Some(check.unchecked_ref()));
        }

        let (current, ending, work) = (self.watch(), transaction.clone(), work.clone());
        let ended = Closure::once_into_js(move |event: web_sys::Event| {
            let Some(disk) = current() else { return };
            if event.type_() == "complete" {
                disk.shakes.update(|shakes| if work.delete.is_empty() { shakes } else { 0 });
                return disk.finish(Ok(read.map(Read::chunks).unwrap_or_default()));
            }
            if let Some(keys) = read.and_then(|read| read.losses()) {
                disk.flight
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|flight| flight.lost.get_or_insert_default().extend(&keys));
                return disk.attempt(work);
            }
            match ending.error() {
                _ if fenced.get() => disk.finish(Err(Fault::Fenced)),
                Some(error) if error.name() == "QuotaExceededError" => {
                    disk.shake();
                    disk.finish(Err(Fault::Full("the browser's storage is full (QuotaExceededError)".into())));
                }
                error => disk.finish(Err(Fault::Failed(describe(&error.into())))),
            }
        });
        transaction.set_oncomplete(Some(ended.unchecked_ref()));
        transaction.set_onabort(Some(ended.unchecked_ref()));
        Ok(())
    }

    fn shake(self: &Rc<Self>) {
        let Some(factory) = factory().ok().filter(|_| self.shakes.get() < SHAKES) else { return };
        self.shakes.update(|shakes| shakes + 1);
        if let Ok(request) = factory.open(SCRATCH) {
            when_settled(&request, |request| {
                request.result().iter().filter_map(JsCast::dyn_ref).for_each(IdbDatabase::close);
            });
        }
        if let Ok(request) = factory.delete_database(SCRATCH) {
            let disk = self.clone();
            when_settled(&request, move |_| _ = disk.look_in_vain());
        }
    }

    fn look_in_vain(&self) -> Option<()> {
        let store = self.database.borrow().as_ref()?.transaction_with_str(CHUNKS).ok()?.object_store(CHUNKS).ok()?;
        (0..VAIN_LOOKS).try_for_each(|_| store.get(&(JOURNAL.start as f64 + 0.5).into()).ok().map(drop))
    }
}
