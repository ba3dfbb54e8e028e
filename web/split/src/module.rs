//! A wasm module as rustc and wasm-bindgen make them, read into its pieces.

use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::ops::Range;
use wasm_encoder::EntityType;
use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, Export, FunctionBody, Import, KnownCustom, Linking, Operator,
    Parser, Payload, RelocationEntry, SymbolInfo, TypeRef,
};

pub struct Segment<'a> {
    pub address: usize,
    pub bytes: &'a [u8],
    /// Where the bytes are in the file.
    pub position: usize,
}

#[derive(Default)]
pub struct Module<'a> {
    bytes: &'a [u8],
    /// The id of each section, and where its contents are.
    sections: Vec<(u8, Range<usize>)>,
    /// How many parameters each type has.
    pub arities: Vec<u32>,
    /// All are functions, and they have the first indexes.
    pub imports: Vec<Import<'a>>,
    /// The type of every function.
    pub types: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    /// The tables, the memory and the globals, in order.
    pub state: Vec<EntityType>,
    pub exports: Vec<Export<'a>>,
    pub start: Option<u32>,
    /// The function in each slot of the first table. A function pointer is a slot's number.
    pub slots: BTreeMap<u32, u32>,
    pub segments: Vec<Segment<'a>>,
    pub segment_names: Vec<&'a str>,
    pub symbols: Vec<SymbolInfo<'a>>,
    /// By their position in the file.
    pub relocations: BTreeMap<usize, RelocationEntry>,
}

impl<'a> Module<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut module = Self { bytes, ..Self::default() };
        for payload in Parser::new(0).parse_all(bytes) {
            let payload = payload?;
            module.sections.extend(payload.as_section());
            module.read(payload)?;
        }
        Ok(module)
    }

    fn read(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => {
                for ty in types.into_iter_err_on_gc_types() {
                    self.arities.push(ty?.params().len() as u32);
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else { bail!("{} is imported, and no function", import.name) };
                    self.imports.push(import);
                    self.types.push(ty);
                }
            }
            Payload::FunctionSection(types) => self.types.extend(all(types)?),
            Payload::TableSection(tables) => {
                for table in tables {
                    self.state.push(EntityType::Table(table?.ty.try_into()?));
                }
            }
            Payload::MemorySection(memories) => {
                self.state.extend(all(memories)?.into_iter().map(|memory| EntityType::Memory(memory.into())));
            }
            Payload::GlobalSection(globals) => {
                for global in globals {
                    self.state.push(EntityType::Global(global?.ty.try_into()?));
                }
            }
            Payload::ExportSection(exports) => self.exports = all(exports)?,
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(elements) => {
                for element in all(elements)? {
                    let (
                        ElementKind::Active { table_index: None | Some(0), offset_expr },
                        ElementItems::Functions(items),
                    ) = (element.kind, element.items)
                    else {
                        bail!("an element segment that is not a run of the first table");
                    };
                    self.slots.extend((constant(&offset_expr)?..).zip(all(items)?));
                }
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::DataSection(segments) => {
                for segment in all(segments)? {
                    let DataKind::Active { offset_expr, .. } = segment.kind else { bail!("a passive data segment") };
                    let (bytes, position) = (segment.data, segment.range.end - segment.data.len());
                    self.segments.push(Segment { address: constant(&offset_expr)? as usize, bytes, position });
                }
            }
            Payload::TagSection(_) => bail!("exception tags"),
            Payload::CustomSection(section) => self.read_custom(section.as_known())?,
            _ => {}
        }
        Ok(())
    }

    fn read_custom(&mut self, section: KnownCustom<'a>) -> Result<()> {
        match section {
            KnownCustom::Linking(linking) => {
                for part in linking.subsections() {
                    match part? {
                        Linking::SymbolTable(symbols) => self.symbols = all(symbols)?,
                        Linking::SegmentInfo(segments) => {
                            self.segment_names = all(segments)?.iter().map(|segment| segment.name).collect();
                        }
                        _ => {}
                    }
                }
            }
            KnownCustom::Reloc(relocations) => {
                // Later tools pass these on, though they may have dropped the section that they are about.
                let Some((_, contents)) = self.sections.get(relocations.section_index() as usize) else {
                    return Ok(());
                };
                let entries = all(relocations.entries())?;
                self.relocations
                    .extend(entries.into_iter().map(|entry| (contents.start + entry.offset as usize, entry)));
            }
            _ => {}
        }
        Ok(())
    }

    /// The contents of the section with this id.
    pub fn section(&self, id: u8) -> Option<&'a [u8]> {
        self.sections.iter().find(|section| section.0 == id).map(|(_, contents)| &self.bytes[contents.clone()])
    }

    /// None for an import.
    pub fn body(&self, function: u32) -> Option<&FunctionBody<'a>> {
        self.bodies.get((function as usize).checked_sub(self.imports.len())?)
    }

    /// The functions that JavaScript can call.
    pub fn entrances(&self) -> impl Iterator<Item = u32> {
        let exported = self.exports.iter().filter(|export| export.kind == wasmparser::ExternalKind::Func);
        exported.map(|export| export.index).chain(self.start)
    }
}

fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<wasmparser::Result<_>>()?)
}

fn constant(expression: &ConstExpr) -> Result<u32> {
    let mut reader = expression.get_operators_reader();
    let Operator::I32Const { value } = reader.read()? else { bail!("an offset that is not a constant") };
    ensure!(reader.is_end_then_eof(), "an offset that is computed");
    Ok(value as u32)
}
