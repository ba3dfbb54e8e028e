//! Function libraries. Unlike EVAL's scripts they are data: journalled, and in every snapshot.

use super::register::{self, Allowance, BAD_NAME, Function, Registered};
use super::vm::{Call, Input, Room, Vm};
use super::{api, flags};
use crate::error::{Error, Result};
use crate::resp::Reply;
use crate::table::Outcome;
use crate::{Ctx, NameMap};
use glasskey_protocol::words;
use rilua::Val;
use std::rc::Rc;

pub struct Library {
    pub name: Vec<u8>,
    /// With its `#!` line.
    pub source: Vec<u8>,
    registered: Registered,
}

impl Library {
    pub fn functions(&self) -> &[Function] {
        &self.registered.functions
    }
}

/// What to do about the libraries that are there already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// FUNCTION LOAD's, which refuses a name that is taken before it looks at the code.
    Add,
    Append,
    Replace,
    Flush,
}

/// A function, as its library and its place there.
pub type Entry = (Rc<Library>, usize);

/// Libraries, of which no two share a name or a function's name.
#[derive(Default)]
struct Registry {
    libraries: NameMap<Rc<Library>>,
    /// By name in lower case.
    functions: NameMap<Entry>,
    /// The bytes of all the sources.
    size: usize,
}

impl Registry {
    /// Fails if one of its functions is in a library that is not `leaving`.
    fn check_functions(&self, library: &Library, leaving: &dyn Fn(&[u8]) -> bool) -> Result<()> {
        let is_taken = |function: &&Function| {
            self.functions.get(&function.name.to_ascii_lowercase()[..]).is_some_and(|(owner, _)| !leaving(&owner.name))
        };
        match library.functions().iter().find(is_taken) {
            Some(function) => Err(Error::join(&[b"ERR Function ", &function.name, b" already exists"])),
            None => Ok(()),
        }
    }

    fn add(&mut self, library: Rc<Library>) {
        for (index, function) in library.functions().iter().enumerate() {
            self.functions.insert(function.name.to_ascii_lowercase().into(), (library.clone(), index));
        }
        self.size += library.source.len();
        self.libraries.insert(library.name[..].into(), library);
    }
}

#[derive(Default)]
pub struct Functions {
    /// Away while a function runs.
    vm: Option<Box<Vm>>,
    registry: Registry,
}

fn new_vm() -> Box<Vm> {
    Vm::new(&[api::COMMANDS])
}

/// A library's name and code.
fn read_header(source: &[u8]) -> Result<(Vec<u8>, &[u8])> {
    const INVALID: Error = Error::new("ERR Invalid library metadata");
    if !source.starts_with(b"#!") {
        return Err(Error::new("ERR Missing library metadata"));
    }
    let (line, code) = flags::split_shebang(source).ok_or(INVALID)?;
    let words = words::arguments(line).map_err(|_| INVALID)?;
    let mut name = None;
    for word in &words[1..] {
        let option = word.split_at_checked(5).filter(|(key, _)| key.eq_ignore_ascii_case(b"name="));
        let (_, value) = option.ok_or_else(|| Error::join(&[b"ERR Invalid metadata value given: ", word]))?;
        if name.replace(value).is_some() {
            return Err(Error::new("ERR Invalid metadata value, name argument was given multiple times"));
        }
    }
    let (name, engine) = (name.ok_or(Error::new("ERR Library name was not given"))?, &words[0][2..]);
    if !register::is_valid_name(name) {
        return Err(Error::join(&[b"ERR ", BAD_NAME.as_bytes()]));
    }
    if !engine.eq_ignore_ascii_case(b"lua") {
        return Err(Error::join(&[b"ERR Engine '", engine, b"' not found"]));
    }
    Ok((name.into(), code))
}

impl Functions {
    /// In the order they were loaded.
    pub fn libraries(&self) -> impl ExactSizeIterator<Item = &Library> + Clone {
        self.registry.libraries.values().map(|library| &**library)
    }

    pub fn count(&self) -> usize {
        self.registry.functions.len()
    }

    pub fn size(&self) -> usize {
        self.registry.size
    }

    pub fn memory(&self) -> usize {
        self.vm.as_ref().map_or(0, |vm| vm.memory())
    }

    pub fn find(&self, name: &[u8]) -> Option<Entry> {
        let functions = &self.registry.functions;
        functions.get(name).or_else(|| functions.get(&name.to_ascii_lowercase()[..])).cloned()
    }

    /// False if there is no such library.
    pub fn delete(&mut self, name: &[u8]) -> bool {
        let Some(library) = self.registry.libraries.shift_remove(name) else { return false };
        for function in library.functions() {
            self.registry.functions.swap_remove(&function.name.to_ascii_lowercase()[..]);
        }
        self.registry.size -= library.source.len();
        self.release(&library);
        true
    }

    fn release(&mut self, library: &Library) {
        if let Some(vm) = &mut self.vm {
            vm.release(Val::Table(library.registered.callbacks));
        }
    }

    /// Runs a library's code and puts it on `new`, which is apart from what FCALL sees.
    fn stage(&mut self, new: &mut Registry, source: &[u8], policy: Policy, mut allowance: Allowance) -> Result<()> {
        let (name, code) = read_header(source)?;
        if new.libraries.contains_key(&name[..])
            || (policy == Policy::Add && self.registry.libraries.contains_key(&name[..]))
        {
            return Err(already_exists(&name));
        }
        allowance.room.held += new.size;
        let vm = self.vm.get_or_insert_with(new_vm);
        let library = Library { name, source: source.into(), registered: register::run_library(vm, code, allowance)? };
        new.check_functions(&library, &|_| false)?;
        vm.keep(Val::Table(library.registered.callbacks));
        new.add(Rc::new(library));
        Ok(())
    }

    fn check_merge(&self, new: &Registry, policy: Policy) -> Result<()> {
        if policy == Policy::Append
            && let Some(name) = new.libraries.keys().find(|name| self.registry.libraries.contains_key(*name))
        {
            return Err(Error::join(&[b"ERR Library ", name, b" already exists"]));
        }
        let leaving = |name: &[u8]| policy == Policy::Flush || new.libraries.contains_key(name);
        new.libraries.values().try_for_each(|library| self.registry.check_functions(library, &leaving))
    }

    /// Loads all of `sources`, or changes nothing.
    fn load(&mut self, sources: &[&[u8]], policy: Policy, allowance: Allowance) -> Result<()> {
        let mut new = Registry::default();
        let staged = sources.iter().try_for_each(|source| self.stage(&mut new, source, policy, allowance));
        if let Err(error) = staged.and_then(|()| self.check_merge(&new, policy)) {
            new.libraries.values().for_each(|library| self.release(library));
            return Err(error);
        }
        if policy == Policy::Flush {
            std::mem::take(&mut self.registry).libraries.values().for_each(|library| self.release(library));
        }
        new.libraries.keys().for_each(|name| _ = self.delete(name));
        new.libraries.into_values().for_each(|library| self.registry.add(library));
        Ok(())
    }

    /// Loads a library that this workspace has accepted before. Its code sees no clock and no data, so it does what it
    /// did then, and no limit may refuse it now.
    pub fn reload(&mut self, source: &[u8]) -> Result<()> {
        self.load(&[source], Policy::Replace, UNLIMITED)
    }
}

const UNLIMITED: Allowance = Allowance { stopwatch: || 0, room: Room { limit: usize::MAX, held: 0 } };

fn already_exists(name: &[u8]) -> Error {
    Error::join(&[b"ERR Library '", name, b"' already exists"])
}

impl Ctx {
    /// The source of each library, as an RDB file holds it.
    pub fn library_sources(&self) -> impl Iterator<Item = &[u8]> {
        self.scripts.functions.libraries().map(|library| &library.source[..])
    }

    /// Loads all of `sources`, or changes nothing. It does not write to the journal.
    pub fn load_libraries(&mut self, sources: &[&[u8]], policy: Policy) -> Result<()> {
        let room = Room { limit: self.settings.script_memory_limit(), held: self.scripts.functions.size() };
        let allowance = if self.replaying { UNLIMITED } else { Allowance { stopwatch: self.stopwatch, room } };
        self.scripts.functions.load(sources, policy, allowance)
    }

    /// Loads one library, and returns its name.
    pub(crate) fn load_library(&mut self, source: &[u8], replace: bool) -> Result<Vec<u8>> {
        self.load_libraries(&[source], if replace { Policy::Replace } else { Policy::Add })?;
        Ok(self.scripts.functions.registry.libraries.last().map(|(name, _)| name.to_vec()).unwrap_or_default())
    }

    pub(crate) fn run_function(&mut self, (library, index): &Entry, input: Input<'_>, out: &mut Reply) -> Outcome {
        let Function { name, flags, callback, .. } = &library.functions()[*index];
        let mut vm = self.scripts.functions.vm.take().unwrap_or_else(new_vm);
        let outcome = vm.run(self, Call { function: *callback, name, flags: *flags }, input, out);
        self.scripts.functions.vm = Some(vm);
        outcome
    }
}
