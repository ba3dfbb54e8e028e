//! The libraries that a script sees, apart from the `redis` table.

mod compile;

use rilua::{Lua, LuaApiMut, LuaResult, StdLib};

pub use compile::compile;

use super::budget;

/// Fills the globals of a `Lua::new_empty()`, and puts it under the [`budget`].
pub fn install(lua: &mut Lua) -> LuaResult<()> {
    let state = lua.state_mut();
    let libraries = StdLib::BASE | StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::COROUTINE;
    rilua::stdlib::open_libs_selective(state, libraries)?;
    budget::install(state);
    for name in ["print", "dofile", "loadfile", "newproxy", "getfenv", "setfenv"] {
        lua.set_global_val(name, rilua::Val::Nil)?;
    }
    Ok(())
}
