//! What can be reached from a linked module's exports without passing a cut.

use crate::module::Module;
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use wasmparser::{RelocationType, SymbolInfo};

/// What the first part goes without.
#[derive(Default)]
pub struct Plan {
    pub late_slots: BTreeSet<u32>,
    /// Those of the late slots that the first part points to.
    pub cut_slots: BTreeSet<u32>,
    /// For each address.
    pub is_late_byte: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Function(u32),
    /// The index of its symbol.
    Data(u32),
}

struct Definition {
    name: String,
    /// In the file. It is empty for an import, and for data that begins as zeros.
    place: Range<usize>,
}

pub struct Reach {
    definitions: BTreeMap<Item, Definition>,
    /// Each with what first led to it.
    reached: BTreeMap<Item, Option<Item>>,
    cut: BTreeSet<Item>,
}

impl Reach {
    pub fn find(module: &Module, cuts: &[&str]) -> Result<Self> {
        ensure!(!module.relocations.is_empty(), "The module has no relocations: link it with --emit-relocs.");
        let mut reach = Self { definitions: definitions(module), reached: BTreeMap::new(), cut: BTreeSet::new() };
        let mut queue: VecDeque<_> = module.entrances().map(|function| (Item::Function(function), None)).collect();
        while let Some((item, from)) = queue.pop_front() {
            if reach.reached.contains_key(&item) {
                continue;
            }
            reach.reached.insert(item, from);
            let Some(definition) = reach.definitions.get(&item) else { continue };
            for (_, relocation) in module.relocations.range(definition.place.clone()) {
                // Its index is a type's, not a symbol's.
                if relocation.ty == RelocationType::TypeIndexLeb {
                    continue;
                }
                let target = match module.symbols[relocation.index as usize] {
                    SymbolInfo::Func { index, .. } => Item::Function(index),
                    SymbolInfo::Data { .. } => Item::Data(relocation.index),
                    _ => continue,
                };
                let is_pointer =
                    matches!(relocation.ty, RelocationType::TableIndexSleb | RelocationType::TableIndexI32);
                if is_pointer && cuts.iter().any(|cut| reach.name(target).contains(cut)) {
                    reach.cut.insert(target);
                } else {
                    queue.push_back((target, Some(item)));
                }
            }
        }
        let is_idle = |cut: &&&str| !reach.definitions.values().any(|definition| definition.name.contains(**cut));
        if let Some(cut) = cuts.iter().find(is_idle) {
            bail!("No function's name contains {cut}.");
        }
        Ok(reach)
    }

    fn name(&self, item: Item) -> &str {
        self.definitions.get(&item).map_or("", |definition| &definition.name)
    }

    pub fn plan(&self, module: &Module) -> Plan {
        let mut plan = Plan::default();
        for (&slot, &function) in &module.slots {
            if !self.reached.contains_key(&Item::Function(function)) {
                plan.late_slots.insert(slot);
                plan.cut_slots.extend(self.cut.contains(&Item::Function(function)).then_some(slot));
            }
        }
        // Only constants wait, since the rest may write a byte again. Two symbols can share bytes, so the reached go last.
        let constants = module.segments.iter().zip(&module.segment_names).find(|(_, name)| **name == ".rodata");
        let Some((constants, _)) = constants else { return plan };
        plan.is_late_byte = vec![false; constants.address + constants.bytes.len()];
        for is_late in [true, false] {
            for (item, Definition { place, .. }) in &self.definitions {
                let offset =
                    place.start.checked_sub(constants.position).filter(|&offset| offset < constants.bytes.len());
                if let Some(offset) = offset.filter(|_| self.reached.contains_key(item) != is_late) {
                    plan.is_late_byte[constants.address + offset..][..place.len()].fill(is_late);
                }
            }
        }
        plan
    }

    /// A line for each item reached: its bytes, its name and the name of what led to it.
    pub fn explain(&self) -> String {
        let line = |(&item, &from): (&Item, &Option<Item>)| {
            let size = self.definitions.get(&item).map_or(0, |definition| definition.place.len());
            format!("{size}\t{}\t{}\n", self.name(item), from.map_or("", |from| self.name(from)))
        };
        self.reached.iter().map(line).collect()
    }
}

fn definitions(module: &Module) -> BTreeMap<Item, Definition> {
    let mut definitions = BTreeMap::new();
    for (number, symbol) in (0..).zip(&module.symbols) {
        let (item, name, place) = match *symbol {
            SymbolInfo::Func { index, name, .. } => {
                (Item::Function(index), name.unwrap_or(""), module.body(index).map(|body| body.range()))
            }
            SymbolInfo::Data { name, symbol: Some(data), .. } => {
                let start =
                    module.segments.get(data.index as usize).map(|segment| segment.position + data.offset as usize);
                (Item::Data(number), name, start.map(|start| start..start + data.size as usize))
            }
            _ => continue,
        };
        let name = format!("{:#}", rustc_demangle::demangle(name));
        definitions.insert(item, Definition { name, place: place.unwrap_or_default() });
    }
    definitions
}
