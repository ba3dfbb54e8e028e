//! Writes the two parts of a module.

use crate::module::Module;
use crate::order::arrange;
use crate::reach::Plan;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, Encode, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, ImportSection, RawSection, SectionId, StartSection,
};
use wasmparser::Operator;

/// If the module exports this, a call to a cut that has not arrived calls it, and then tries again.
const LOADER: &str = "need_rest";
/// The rest has its own copy of a function this short, which it can then call for less, or inline.
const COPIED_BYTES: usize = 100;
/// A gap this short costs less than another data segment.
const BRIDGED_BYTES: usize = 12;

/// A function's code, and where in it another's index is.
#[derive(Default)]
struct Code<'a> {
    bytes: &'a [u8],
    calls: Vec<(Range<usize>, u32)>,
}

struct Splitter<'a> {
    module: &'a Module<'a>,
    plan: &'a Plan,
    /// For every function. An import's is empty.
    code: Vec<Code<'a>>,
}

/// The first part, and the rest. The rest imports the first's exports, as the module `""`.
pub fn split(module: &Module, plan: &Plan) -> Result<[Vec<u8>; 2]> {
    let code = (0..module.types.len() as u32).map(|function| read_code(module, function)).collect::<Result<_>>()?;
    let splitter = Splitter { module, plan, code };
    let is_import = |function: &u32| module.body(*function).is_none();
    let imports = 0..module.imports.len() as u32;

    let early = splitter.called_from(module.entrances().chain(splitter.slots(false).map(|slot| slot.1)), |_| true);
    let is_copied = |function| !is_import(&function) && splitter.code[function as usize].bytes.len() <= COPIED_BYTES;
    let is_late = |function| !is_import(&function) && !early.contains(&function);
    let used = splitter
        .called_from(splitter.slots(true).map(|slot| slot.1), |function| is_late(function) || is_copied(function));
    let (own, shared): (Vec<u32>, Vec<u32>) =
        used.iter().partition(|&&function| is_late(function) || is_copied(function));

    let defined: Vec<u32> = early.iter().copied().filter(|function| !is_import(function)).collect();
    let first: Vec<u32> = imports.chain(splitter.arranged(&defined, module.imports.len())).collect();
    Ok([splitter.first(&first, &shared), splitter.rest(&shared, &splitter.arranged(&own, shared.len()))])
}

fn read_code<'a>(module: &Module<'a>, function: u32) -> Result<Code<'a>> {
    let Some(body) = module.body(function) else { return Ok(Code::default()) };
    let (mut reader, start, mut calls) = (body.get_operators_reader()?, body.range().start, Vec::new());
    while !reader.eof() {
        if let (Operator::Call { function_index } | Operator::ReturnCall { function_index }, at) =
            reader.read_with_offset()?
        {
            calls.push((at + 1 - start..reader.original_position() - start, function_index));
        }
    }
    Ok(Code { bytes: body.as_bytes(), calls })
}

/// Each function's index in a part that has these, in this order.
fn numbered(functions: impl IntoIterator<Item = u32>) -> BTreeMap<u32, u32> {
    functions.into_iter().zip(0..).collect()
}

impl Splitter<'_> {
    /// The late slots or the others, each with its function.
    fn slots(&self, is_late: bool) -> impl Iterator<Item = (u32, u32)> {
        let slots = self.module.slots.iter().map(|(&slot, &function)| (slot, function));
        slots.filter(move |(slot, _)| self.plan.late_slots.contains(slot) == is_late)
    }

    /// `roots` and all that they call, looking only inside the functions that `enters` accepts.
    fn called_from(&self, roots: impl Iterator<Item = u32>, enters: impl Fn(u32) -> bool) -> BTreeSet<u32> {
        let (mut found, mut stack) = (BTreeSet::new(), roots.collect::<Vec<_>>());
        while let Some(function) = stack.pop() {
            if found.insert(function) && enters(function) {
                stack.extend(self.code[function as usize].calls.iter().map(|call| call.1));
            }
        }
        found
    }

    /// For a part that has `taken` functions before these.
    fn arranged(&self, functions: &[u32], taken: usize) -> Vec<u32> {
        let mut calls = vec![0; self.code.len()];
        let callees = functions.iter().flat_map(|&function| &self.code[function as usize].calls);
        callees.for_each(|&(_, callee)| calls[callee as usize] += 1);
        arrange(functions, taken, |function| calls[function as usize], |function| self.code[function as usize].bytes)
    }

    /// `functions` begins with the imports. It exports `shared` for the rest.
    fn first(&self, functions: &[u32], shared: &[u32]) -> Vec<u8> {
        let (module, index) = (self.module, numbered(functions.iter().copied()));
        let (mut types, mut code) = self.define(&functions[module.imports.len()..], &index);
        let mut slots: BTreeMap<u32, u32> =
            self.slots(false).map(|(slot, function)| (slot, index[&function])).collect();
        if let Some(loader) = module.exports.iter().find(|export| export.name == LOADER) {
            for (&slot, number) in self.plan.cut_slots.iter().zip(functions.len() as u32..) {
                let ty = module.types[module.slots[&slot] as usize];
                types.function(ty);
                code.function(&stand_in(index[&loader.index], slot, ty, module.arities[ty as usize]));
                slots.insert(slot, number);
            }
        }

        let mut exports = ExportSection::new();
        for export in &module.exports {
            let kind = ExportKind::from(export.kind);
            exports.export(
                export.name,
                kind,
                if kind == ExportKind::Func { index[&export.index] } else { export.index },
            );
        }
        for (number, entity) in module.state.iter().enumerate() {
            let peers = module.state[..number].iter().filter(|other| kind(other) == kind(entity));
            exports.export(&number.to_string(), kind(entity), peers.count() as u32);
        }
        for (number, function) in (module.state.len()..).zip(shared) {
            exports.export(&number.to_string(), ExportKind::Func, index[function]);
        }

        let mut part = wasm_encoder::Module::new();
        self.copy(&mut part, &[SectionId::Type, SectionId::Import]);
        part.section(&types);
        self.copy(&mut part, &[SectionId::Table, SectionId::Memory, SectionId::Global]);
        part.section(&exports);
        if let Some(start) = module.start {
            part.section(&StartSection { function_index: index[&start] });
        }
        part.section(&elements(slots)).section(&code).section(&self.data(false));
        part.finish()
    }

    fn rest(&self, shared: &[u32], own: &[u32]) -> Vec<u8> {
        let index = numbered(shared.iter().chain(own).copied());
        let functions = shared.iter().map(|&function| EntityType::Function(self.module.types[function as usize]));
        let mut imports = ImportSection::new();
        for (number, entity) in self.module.state.iter().copied().chain(functions).enumerate() {
            imports.import("", &number.to_string(), entity);
        }
        let (types, code) = self.define(own, &index);
        let slots = self.slots(true).map(|(slot, function)| (slot, index[&function])).collect();

        let mut part = wasm_encoder::Module::new();
        self.copy(&mut part, &[SectionId::Type]);
        part.section(&imports).section(&types).section(&elements(slots)).section(&code).section(&self.data(true));
        part.finish()
    }

    fn copy(&self, part: &mut wasm_encoder::Module, ids: &[SectionId]) {
        for id in ids.iter().map(|&id| u8::from(id)) {
            if let Some(data) = self.module.section(id) {
                part.section(&RawSection { id, data });
            }
        }
    }

    fn define(&self, functions: &[u32], index: &BTreeMap<u32, u32>) -> (FunctionSection, CodeSection) {
        let (mut types, mut section) = (FunctionSection::new(), CodeSection::new());
        for &function in functions {
            let Code { bytes, calls } = &self.code[function as usize];
            let (mut body, mut copied) = (Vec::new(), 0);
            for (place, callee) in calls {
                body.extend(&bytes[copied..place.start]);
                index[callee].encode(&mut body);
                copied = place.end;
            }
            body.extend(&bytes[copied..]);
            types.function(self.module.types[function as usize]);
            section.raw(&body);
        }
        (types, section)
    }

    /// The late bytes, or the others.
    fn data(&self, is_late: bool) -> DataSection {
        let mut section = DataSection::new();
        for segment in &self.module.segments {
            let is_wanted = |at: &usize| (self.plan.is_late_byte.get(segment.address + at) == Some(&true)) == is_late;
            let wanted: Vec<usize> = (0..segment.bytes.len()).filter(is_wanted).collect();
            for run in wanted.chunk_by(|a, b| b - a <= BRIDGED_BYTES) {
                let bytes = &segment.bytes[run[0]..=run[run.len() - 1]];
                section.active(0, &ConstExpr::i32_const((segment.address + run[0]) as i32), bytes.iter().copied());
            }
        }
        section
    }
}

fn kind(entity: &EntityType) -> ExportKind {
    match entity {
        EntityType::Table(_) => ExportKind::Table,
        EntityType::Memory(_) => ExportKind::Memory,
        _ => ExportKind::Global,
    }
}

/// Holds a cut's slot until the rest has come.
fn stand_in(loader: u32, slot: u32, ty: u32, arity: u32) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.call(loader);
    for parameter in 0..arity {
        code.local_get(parameter);
    }
    code.i32_const(slot as i32).call_indirect(0, ty).end();
    function
}

fn elements(slots: BTreeMap<u32, u32>) -> ElementSection {
    let (slots, mut section) = (Vec::from_iter(slots), ElementSection::new());
    for run in slots.chunk_by(|a, b| a.0 + 1 == b.0) {
        let functions = run.iter().map(|slot| slot.1).collect();
        section.active(None, &ConstExpr::i32_const(run[0].0 as i32), Elements::Functions(functions));
    }
    section
}
