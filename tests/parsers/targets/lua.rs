//! The libraries that scripts parse with. Each check is a script, and fails by an `assert` of its own.

use crate::server::{Server, is_error};
use crate::{SEPARATOR, first_parts};
use glasskey_protocol::resp::Value;
use std::cell::RefCell;

/// Whether two values are equal, but for a share `slack` of each number.
const SAME: &str = "
    local function same(one, other, slack)
        if type(one) ~= type(other) then return false end
        if type(one) == 'number' and one ~= other then
            return one ~= one and other ~= other or math.abs(one - other) <= slack * math.abs(one)
        end
        if type(one) ~= 'table' then return one == other end
        for key, value in pairs(one) do if not same(value, other[key], slack) then return false end end
        for key in pairs(other) do if one[key] == nil then return false end end
        return true
    end";

thread_local! {
    /// Kept, since a new interpreter costs far more than any check.
    static SERVER: RefCell<Server> = RefCell::new(Server::new());
}

/// For a script that often runs to its time limit.
pub fn run_briefly(script: &str, arguments: &[&[u8]]) {
    let allow =
        |time: &str| SERVER.with_borrow_mut(|server| server.call(&["CONFIG", "SET", "script-time-limit", time]));
    assert!(!is_error(&allow("100")));
    run(script, arguments);
    allow("5000");
}

/// Only a limit may end it.
fn run(script: &str, arguments: &[&[u8]]) -> Value {
    let script = [SAME, script].concat();
    let reply =
        SERVER.with_borrow_mut(|server| server.call(&[&[b"EVAL", script.as_bytes(), b"0"], arguments].concat()));
    if let Value::Error(error) = &reply {
        let error = String::from_utf8_lossy(error);
        assert!(error.contains("-limit") || error.contains(" limit of "), "{error}");
    }
    reply
}

const CJSON: &str = "
    cjson.decode_invalid_numbers(#ARGV[1] % 4 > 0)
    local ok, value = pcall(cjson.decode, ARGV[1])
    if not ok then return assert(type(value) == 'string') end
    local ok, text = pcall(cjson.encode, value)
    if not ok then return assert(text:find('must not be NaN or Inf'), text) end
    -- Fourteen digits are written, which can round the largest numbers up to infinity.
    assert(text:find('e+308', 1, true) or same(value, cjson.decode(text), 1e-13), text)
    assert(cjson.decode(cjson.encode(ARGV[1])) == ARGV[1])";

pub fn check_cjson(input: &[u8]) {
    run(CJSON, &[input]);
}

pub fn json() -> Vec<Vec<u8>> {
    let texts = [
        r#"{"a":[1,-2.5e3,true,false,null],"b":{"":"x"}}"#,
        r#""\u00e9\ud83d\ude00\n\/""#,
        "[0x1F, +1, -Infinity, nan, 01]",
    ];
    texts.map(Vec::from).into()
}

const CMSGPACK: &str = "
    -- A table that is a key has no equal, and one that is nested too deep is packed as nil.
    local function comes_back(value, depth)
        if type(value) ~= 'table' then return true end
        for key, item in pairs(value) do
            if type(key) == 'table' or not comes_back(item, depth + 1) then return false end
        end
        return depth < 16
    end
    local is_whole, first = pcall(cmsgpack.unpack, ARGV[1])
    local offset, count = 0, 0
    while offset >= 0 and offset < #ARGV[1] and count < 20 do
        local ok, after, value = pcall(cmsgpack.unpack_one, ARGV[1], offset)
        assert(ok or not is_whole, after)
        if not ok then return end
        assert(after == -1 or after > offset)
        local packed = cmsgpack.pack(value)
        if comes_back(value, 0) then
            assert(same(value, cmsgpack.unpack(packed), 0))
            assert(count > 0 or not is_whole or same(value, first, 0))
        end
        pcall(cjson.encode, value)
        offset, count = after, count + 1
    end";

pub fn check_cmsgpack(input: &[u8]) {
    run(CMSGPACK, &[input]);
}

pub fn messages() -> Vec<Vec<u8>> {
    let values =
        ["{1, -200, 2^40, 0.1, 1.5, true}", "{a = {b = {}}, [2] = ('x'):rep(40)}", "nil, -1, 'y', -2^33, 70000"];
    values.map(|values| run(&format!(" return cmsgpack.pack({values})"), &[]).bytes().unwrap().into()).into()
}

const STRUCT: &str = "
    local format, data = ARGV[1], ARGV[2]
    local is_fixed, size = pcall(struct.size, format)
    pcall(struct.unpack, format, data, tonumber(ARGV[3]))
    pcall(struct.pack, format, data, ARGV[3], -1, 2^63, 0/0, data)
    local values = {pcall(struct.unpack, format, data)}
    if not table.remove(values, 1) then return end
    local after = table.remove(values)
    assert(after >= 1 and after <= #data + 1)
    assert(not is_fixed or after == size + 1)
    if #values > 100 then return end
    local ok, packed = pcall(struct.pack, format, unpack(values))
    -- Unpacking `c0` uses up the value before it, and an integer of more than 53 bits has lost some.
    if format:find('c0') or format:find('[lLT]') or format:find('[iI]%d') then return end
    assert(ok and #packed == after - 1, packed)
    local again = {struct.unpack(format, packed)}
    assert(table.remove(again) == after and same(values, again, 0))";

pub fn check_struct(input: &[u8]) {
    run(STRUCT, &first_parts::<3>(input));
}

pub fn structs() -> Vec<Vec<u8>> {
    let data: &[u8] = b"\x03abc\0\xff\xfe\x80\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\x7f";
    ["Bc0x>hI", "!4 <b i3 d", "s f H c2", "!lT", ">I17"]
        .map(|format| [format.as_bytes(), data, b"2"].join(SEPARATOR))
        .into()
}
