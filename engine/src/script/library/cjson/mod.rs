//! The `cjson` library and its settings.

mod decode;
mod encode;

use rilua::vm::state::LuaState;
use rilua::vm::value::Userdata;
use rilua::{LuaResult, Val};

use super::frame::{Frame, TableRef};
use super::{Functions, describe, register};

const NULL: Val = Val::LightUserdata(0);

/// The field of a metatable that makes even an empty table an array.
const ARRAY_MARK: &str = "__is_cjson_array";

/// The letter after a backslash, and the byte that it stands for.
const ESCAPES: [(u8, u8); 8] =
    [(b'"', b'"'), (b'\\', b'\\'), (b'/', b'/'), (b'b', 8), (b'f', 12), (b'n', b'\n'), (b'r', b'\r'), (b't', b'\t')];

const FUNCTIONS: Functions = &[
    ("decode", decode::decode),
    ("decode_array_with_array_mt", |state| configure(state, &[Switch(|it| &mut it.marks_arrays)])),
    ("decode_invalid_numbers", |state| configure(state, &[Switch(|it| &mut it.reads_invalid_numbers)])),
    ("decode_max_depth", |state| configure(state, &[Number(|it| &mut it.decode_depth, 1, i32::MAX)])),
    ("encode", encode::encode),
    ("encode_invalid_numbers", |state| configure(state, &[SwitchOrNull(|it| &mut it.writes_invalid_numbers)])),
    ("encode_keep_buffer", |state| configure(state, &[Switch(|it| &mut it.keeps_buffer)])),
    ("encode_max_depth", |state| configure(state, &[Number(|it| &mut it.encode_depth, 1, i32::MAX)])),
    ("encode_number_precision", |state| configure(state, &[Number(|it| &mut it.precision, 1, 14)])),
    ("encode_sparse_array", |state| configure(state, SPARSE)),
    ("new", |state| open(state).and_then(|table| state.give(&[Val::Table(table)]))),
];

const SPARSE: &[Setting] = &[
    Switch(|it| &mut it.converts_sparse),
    Number(|it| &mut it.sparse_ratio, 0, i32::MAX),
    Number(|it| &mut it.never_sparse, 0, i32::MAX),
];

const OFF: i32 = 0;
const ON: i32 = 1;

/// One copy of the library's settings, which last from script to script.
#[derive(Clone, Copy)]
struct Settings {
    converts_sparse: i32,
    sparse_ratio: i32,
    /// The length up to which an array may have any holes.
    never_sparse: i32,
    encode_depth: i32,
    decode_depth: i32,
    precision: i32,
    /// This changes nothing here.
    keeps_buffer: i32,
    writes_invalid_numbers: i32,
    reads_invalid_numbers: i32,
    marks_arrays: i32,
}

const DEFAULTS: Settings = Settings {
    converts_sparse: OFF,
    sparse_ratio: 2,
    never_sparse: 10,
    encode_depth: 1000,
    decode_depth: 1000,
    precision: 14,
    keeps_buffer: ON,
    writes_invalid_numbers: OFF,
    reads_invalid_numbers: ON,
    marks_arrays: OFF,
};

type Field = fn(&mut Settings) -> &mut i32;

enum Setting {
    Switch(Field),
    SwitchOrNull(Field),
    Number(Field, i32, i32),
}
use Setting::{Number, Switch, SwitchOrNull};

pub fn open(state: &mut LuaState) -> LuaResult<TableRef> {
    let table = state.gc.alloc_table(rilua::vm::table::Table::new());
    let settings = state.gc.alloc_userdata(Userdata::new(Box::new(DEFAULTS)));
    register(state, table, FUNCTIONS, &[Val::Userdata(settings)])?;
    state.set_field(table, "null", NULL)?;
    describe(state, table, &[("_NAME", "cjson"), ("_VERSION", "2.1.0")])?;
    Ok(table)
}

fn stored(state: &mut LuaState) -> Option<&mut Settings> {
    let [Val::Userdata(settings)] = *state.upvalues() else { return None };
    state.gc.userdata.get_mut(settings)?.downcast_mut()
}

fn settings(state: &mut LuaState) -> Settings {
    stored(state).map_or(DEFAULTS, |settings| *settings)
}

/// Changes each setting whose argument is not nil, and returns them all.
fn configure(state: &mut LuaState, parameters: &[Setting]) -> LuaResult<u32> {
    state.require(state.count() <= parameters.len(), parameters.len() + 1, "found too many arguments")?;
    state.set_count(parameters.len());
    for (n, parameter) in (1..).zip(parameters) {
        let (Switch(field) | SwitchOrNull(field) | Number(field, ..)) = parameter;
        let value = match (parameter, state.arg(n)) {
            (_, Val::Nil) => *field(&mut settings(state)),
            (&Number(_, least, most), _) => {
                let (value, fault) = (state.int(n)?, format!("expected integer between {least} and {most}"));
                state.require((least..=most).contains(&value), 1, &fault).map(|()| value)?
            }
            (_, Val::Bool(on)) => on.into(),
            (Switch(_), _) => state.choice(n, &["off", "on"])? as i32,
            (SwitchOrNull(_), _) => state.choice(n, &["off", "on", "null"])? as i32,
        };
        if let Some(settings) = stored(state) {
            *field(settings) = value;
        }
        match (parameter, value) {
            (Number(..), _) => state.give_number(value.into())?,
            (_, OFF | ON) => state.give(&[Val::Bool(value == ON)])?,
            _ => state.give_bytes(b"null")?,
        };
    }
    Ok(parameters.len() as u32)
}
