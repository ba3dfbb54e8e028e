//! Scripts that try to outlast, outgrow or out-nest their limits.

use std::cell::Cell;

use rilua::{Lua, LuaApiMut};

use super::errors::protected_call;
use super::frame::Frame;
use super::{compile, install};
use crate::script::budget::{self, Limit};

const MEMORY: usize = 4 << 20;

thread_local! {
    static READINGS: Cell<u64> = const { Cell::new(0) };
}

fn stopwatch() -> u64 {
    READINGS.replace(READINGS.get() + 1)
}

/// The script's result or error as text, or the limit that stopped it, given so many readings of the stopwatch.
fn run(source: &str, readings: u64) -> Result<String, Limit> {
    // Unoptimised frames are several times their usual size.
    let builder = std::thread::Builder::new().stack_size(16 << 20);
    std::thread::scope(|scope| builder.spawn_scoped(scope, || run_here(source, readings)).unwrap().join().unwrap())
}

fn run_here(source: &str, readings: u64) -> Result<String, Limit> {
    let mut lua = Lua::new_empty();
    install(&mut lua).unwrap();
    let state = lua.state_mut();
    let function = match compile(state, source.as_bytes(), "=test") {
        Ok(function) => function,
        Err(message) => return Ok(String::from_utf8(message).unwrap()),
    };
    budget::begin(state, stopwatch, readings, MEMORY);
    let slot = state.top;
    state.push(function);
    let value = protected_call(state, slot, 1, &mut |_, error| error).map_or_else(|error| error, |()| state.pop());
    assert!(READINGS.get() <= readings + 2, "{source} ran on");
    assert!(state.gc.gc_state.max_bytes < MEMORY * 2, "{source} took {}", state.gc.gc_state.max_bytes);
    let text = state.as_text(value).map(|text| String::from_utf8_lossy(state.bytes(text)).into_owned());
    budget::tripped().map_or(Ok(text.unwrap_or_default()), Err)
}

#[test]
fn nothing_outlasts_the_time_limit() {
    for source in [
        "while true do end",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "return pcall(function() while true do end end)",
        "while true do xpcall(error, function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end",
        "local function f() pcall(f) pcall(f) end f()",
        "return load(function() while true do end end)",
        "return load(math.random)",
        "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
        "return ('a'):rep(1e5):gsub('.-b', '')",
        "return ('('):rep(1e5):match('%b()')",
        "return ('a'):rep(2e5):find(('a'):rep(1e5) .. 'b', 1, true)",
        "table.insert({}, -2^31, 1)",
        "local t = {} for i = 1, 1000 do t[i] = ('a'):rep(2000) end table.sort(t)",
        "local t = {} for i = 1, 15 do t = {t, t, t, t} end return cmsgpack.pack(t)",
    ] {
        assert_eq!(run(source, 20), Err(Limit::Time), "{source}");
    }
}

#[test]
fn nothing_outgrows_the_memory_limit() {
    let long = "local s = ('x'):rep(1e6) ";
    for source in [
        "return ('x'):rep(2^31 - 1)",
        "return pcall(string.rep, 'x', 1e9)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} for i = 1, 1e9 do t[i] = i end",
        "local t = {} for i = 1, 1e9 do t[i] = 'key' .. i end",
        "local t while true do t = {t} end",
        "local t = {} while true do table.insert(t, 1) end",
        "local t = {} for i = 1, 1e9 do rawset(t, -i, i) end",
        "local t = {} for i = 1, 1e9 do t[i] = coroutine.create(function() end) end",
        "local t = {} for i = 1, 1e9 do t[i] = loadstring('return 1', ('n'):rep(1000)) end",
        "local function f(...) return 1 + f(...) end f(unpack({}, 1, 7000))",
        "return cjson.decode('[' .. ('{},'):rep(1e5) .. '1]')",
        "return cmsgpack.unpack('\\221\\255\\255\\255\\255' .. ('\\144'):rep(1e5))",
        &format!("{long} return {}s", "s .. ".repeat(100)),
        &format!("{long} return setmetatable({{}}, {{__concat = type}}) .. {}s", "s .. ".repeat(100)),
        &format!("{long} return s:gsub('.', s)"),
        &format!("{long} return table.concat({{1, 2, 3, 4, 5, 6}}, s)"),
        &format!("{long} return ('%s%s%s%s%s'):format(s, s, s, s, s)"),
        &format!("{long} return cjson.encode({{s, s, s, s, s}})"),
        &format!("{long} local function f() (s .. 'y'):gsub('y', f) end f()"),
    ] {
        assert_eq!(run(source, 100_000), Err(Limit::Memory), "{source}");
    }
}

#[test]
fn garbage_does_not_count_and_what_is_live_survives() {
    let source = "
        local function twice(text) return coroutine.yield(text) .. text end
        local echo = coroutine.wrap(function()
            while true do
                local got = twice('a')
                local kept, total = {got}, 0
                for i = 1, 400 do total = total + #got end
                coroutine.yield(kept[1]:upper() .. total)
            end
        end)
        for i = 1, 100 do
            echo()
            local filler = ('x'):rep(2e5 + i)
            assert(echo('b' .. i % 10) == 'B' .. i % 10 .. 'A1200')
        end
        return 'done'";
    assert_eq!(run(source, 100_000).as_deref(), Ok("done"));
}

#[test]
fn recursion_ends_in_an_error() {
    for source in [
        "local function f() return select(2, pcall(f)) end return f()",
        "local function f() ('x'):gsub('x', f) end f()",
        "local function f() table.sort({1, 2}, f) end f()",
        "local function f() for _ in f do end end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() error(select(2, load(f)), 0) end f()",
        "return setmetatable({}, {__index = function(t, k) return t[k] end}).x",
        "return tostring(setmetatable({}, {__tostring = tostring}))",
    ] {
        assert!(run(source, 100_000).unwrap().ends_with("C stack overflow"), "{source}");
    }
    let source = "cjson.decode_max_depth(1e6) cjson.decode(('['):rep(1e5))";
    assert!(run(source, 100_000).unwrap().contains("too many nested data structures (1001)"));
    assert!(run("cmsgpack.unpack(('\\145'):rep(1e5))", 100_000).unwrap().contains("stack overflow"));
}

#[test]
fn sources_are_bounded() {
    for link in ["+a", ".b", "()", "[1]", "''", ":b()", " or a", "..a"] {
        let chain = |links| run(&format!("if false then return a{} end return 'compiled'", link.repeat(links)), 100);
        assert_eq!(chain(150).as_deref(), Ok("compiled"), "{link}");
        assert_eq!(chain(20_000).as_deref(), Ok("test:1: chunk has too many syntax levels"), "{link}");
    }
    let longest = format!("local a = 1 return a{}", "+a".repeat(495));
    assert_eq!(run(&longest, 100).as_deref(), Ok("496"));
    let statements = format!("local t = {{n = 0}} {} return t.n", "t.n = t.n + 1 type(t) ".repeat(2000));
    assert_eq!(run(&statements, 100).as_deref(), Ok("2000"));
}

#[test]
fn a_string_that_is_slow_to_convert_never_is() {
    let source = "return (('1'):rep(1e4) .. ('x'):rep(1e4)) + setmetatable({}, {__add = type})";
    assert_eq!(run(source, 100).as_deref(), Ok("attempt to perform arithmetic on a string value"));
}
