//! EVAL's scripts, compiled once and found by their text or their SHA-1.

use super::vm::{Call, Input, Room, Vm};
use super::{flags, sha1};
use crate::error::Result;
use crate::resp::Reply;
use crate::table::Outcome;
use crate::{Ctx, NameMap};
use rilua::Val;
use std::cell::Cell;
use std::rc::Rc;

/// How many scripts are kept for EVAL alone. Those from SCRIPT LOAD stay until a flush.
const RECENT: usize = 500;

pub struct Script {
    pub sha: [u8; 40],
    function: Val,
    pub(super) flags: u32,
    /// When it last ran, by the cache's own count.
    used: Cell<u64>,
}

#[derive(Default)]
pub struct Cache {
    /// Away while a script runs.
    vm: Option<Box<Vm>>,
    /// Finding a script by its text spares EVAL the SHA-1.
    by_text: NameMap<Rc<Script>>,
    by_sha: NameMap<Rc<Script>>,
    /// The scripts that may be evicted, with their texts.
    recent: Vec<(Rc<Script>, Box<[u8]>)>,
    runs: u64,
    /// The bytes of all the texts.
    pub size: usize,
}

impl Cache {
    pub fn count(&self) -> usize {
        self.by_sha.len()
    }

    pub fn memory(&self) -> usize {
        self.vm.as_ref().map_or(0, |vm| vm.memory())
    }

    /// By SHA-1 in lower case.
    pub fn find(&self, sha: &[u8]) -> Option<Rc<Script>> {
        self.by_sha.get(sha).cloned()
    }

    fn evict_oldest(&mut self) {
        let Some(oldest) = (0..self.recent.len()).min_by_key(|&at| self.recent[at].0.used.get()) else { return };
        let (script, text) = self.recent.swap_remove(oldest);
        self.by_text.swap_remove(&text);
        self.by_sha.swap_remove(&script.sha[..]);
        self.size -= text.len();
        if let Some(vm) = &mut self.vm {
            vm.release(script.function);
        }
    }
}

impl Ctx {
    /// The script with this text, compiled now if it is new.
    pub(crate) fn cache_script(&mut self, text: &[u8], evictable: bool) -> Result<Rc<Script>> {
        let cache = &mut self.scripts.cache;
        if let Some(script) = cache.by_text.get(text) {
            return Ok(script.clone());
        }
        let (flags, code) = flags::of_script(text)?;
        let limit = self.settings.script_memory_limit();
        // A few long scripts must not crowd out the room to run them.
        while !cache.recent.is_empty() && cache.size + text.len() > limit / 16 {
            cache.evict_oldest();
            self.stats.evicted_scripts += 1;
        }
        let vm = cache.vm.get_or_insert_with(Vm::for_eval);
        let prefix = "ERR Error compiling script (new function): ";
        let function = vm.compile(code, "@user_script", prefix, Room { limit, held: cache.size })?;
        vm.keep(function);
        let script = Rc::new(Script { sha: sha1(text), function, flags, used: Cell::new(cache.runs) });
        if evictable {
            if cache.recent.len() == RECENT {
                cache.evict_oldest();
                self.stats.evicted_scripts += 1;
            }
            cache.recent.push((script.clone(), text.into()));
        }
        cache.by_text.insert(text.into(), script.clone());
        cache.by_sha.insert(script.sha.into(), script.clone());
        cache.size += text.len();
        Ok(script)
    }

    pub(crate) fn run_script(&mut self, script: &Script, input: Input<'_>, out: &mut Reply) -> Outcome {
        let cache = &mut self.scripts.cache;
        cache.runs += 1;
        script.used.set(cache.runs);
        let mut vm = cache.vm.take().unwrap_or_else(Vm::for_eval);
        let call = Call { function: script.function, name: &script.sha, flags: script.flags };
        let outcome = vm.run(self, call, input, out);
        self.scripts.cache.vm = Some(vm);
        outcome
    }
}
