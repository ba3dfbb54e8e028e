//! JSON to Lua values.

use rilua::vm::state::LuaState;
use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::super::buffer::Buffer;
use super::super::frame::{Frame, TableRef, Text};
use super::super::{MAX_NESTING, numeral};
use super::{ARRAY_MARK, NULL, ON, Settings};
use crate::script::{budget, readonly, values};

pub fn decode(state: &mut LuaState) -> LuaResult<u32> {
    state.require(state.count() == 1, 1, "expected 1 argument")?;
    let (text, settings) = (state.text(1)?, super::settings(state));
    if let [0, _, ..] | [_, 0, ..] = state.bytes(text) {
        return Err(runtime_error("JSON parser does not support UTF-16 or UTF-32"));
    }
    let mut array_metatable = None;
    if settings.marks_arrays == ON {
        let mark = values::record(state, ARRAY_MARK, Val::Bool(true));
        let sealed = readonly::seal(state, mark);
        state.push(Val::Table(sealed));
        array_metatable = Some(sealed);
    }
    let mut decoder = Decoder { state, settings, array_metatable, text, at: 0, token: END, start: 0 };
    decoder.advance()?;
    decoder.value(0)?;
    decoder.advance()?;
    decoder.expect(END, "the end").map(|()| 1)
}

// A token is known by what an error calls it. One that is a value is also pushed on the stack as it is read.
const OBJECT_BEGIN: &str = "T_OBJ_BEGIN";
const OBJECT_END: &str = "T_OBJ_END";
const ARRAY_BEGIN: &str = "T_ARR_BEGIN";
const ARRAY_END: &str = "T_ARR_END";
const COLON: &str = "T_COLON";
const COMMA: &str = "T_COMMA";
const END: &str = "T_END";
const STRING: &str = "T_STRING";
const NUMBER: &str = "T_NUMBER";
const BOOLEAN: &str = "T_BOOLEAN";
const NULL_WORD: &str = "T_NULL";

struct Decoder<'a> {
    state: &'a mut LuaState,
    settings: Settings,
    array_metatable: Option<TableRef>,
    text: Text,
    at: usize,
    token: &'static str,
    /// Where the token starts, or where it went wrong.
    start: usize,
}

impl Decoder<'_> {
    fn rest(&self) -> &[u8] {
        &self.state.bytes(self.text)[self.at..]
    }

    fn unexpected(&self, wanted: &str) -> LuaError {
        runtime_error(format!("Expected {wanted} but found {} at character {}", self.token, self.start + 1))
    }

    fn expect(&self, token: &str, wanted: &str) -> LuaResult<()> {
        if self.token == token { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    /// Leaves on the stack the value that starts with the current token.
    fn value(&mut self, depth: usize) -> LuaResult<()> {
        let (closer, wanted) = match self.token {
            STRING | NUMBER | BOOLEAN | NULL_WORD => return Ok(()),
            OBJECT_BEGIN => (OBJECT_END, "comma or object end"),
            ARRAY_BEGIN => (ARRAY_END, "comma or array end"),
            _ => return Err(self.unexpected("value")),
        };
        let table = self.open_table(depth + 1)?;
        self.advance()?;
        if self.token == closer {
            return Ok(());
        }
        for index in 1.. {
            if closer == OBJECT_END {
                self.expect(STRING, "object key string")?;
                self.advance()?;
                self.expect(COLON, "colon")?;
                self.advance()?;
            }
            self.value(depth + 1)?;
            let value = self.state.pop();
            let key = if closer == OBJECT_END { self.state.pop() } else { Val::Num(index.into()) };
            self.state.set(table, key, value)?;
            budget::reserve(self.state, 0)?;
            self.advance()?;
            if self.token == closer {
                break;
            }
            self.expect(COMMA, wanted)?;
            self.advance()?;
        }
        Ok(())
    }

    fn open_table(&mut self, depth: usize) -> LuaResult<TableRef> {
        if depth > MAX_NESTING.min(self.settings.decode_depth as usize) {
            let at = self.at;
            return Err(runtime_error(format!("Found too many nested data structures ({depth}) at character {at}")));
        }
        let table = self.state.push_table();
        if self.token == ARRAY_BEGIN {
            self.state.set_metatable(table, self.array_metatable);
        }
        Ok(table)
    }

    fn advance(&mut self) -> LuaResult<()> {
        self.at += self.rest().iter().take_while(|byte| b" \t\n\r".contains(byte)).count();
        self.start = self.at;
        let (token, length, value) = match self.rest() {
            [] | [0, ..] => (END, 0, None),
            [b'{', ..] => (OBJECT_BEGIN, 1, None),
            [b'}', ..] => (OBJECT_END, 1, None),
            [b'[', ..] => (ARRAY_BEGIN, 1, None),
            [b']', ..] => (ARRAY_END, 1, None),
            [b':', ..] => (COLON, 1, None),
            [b',', ..] => (COMMA, 1, None),
            [b'"', ..] => (self.string()?, 1, None),
            [b't', b'r', b'u', b'e', ..] => (BOOLEAN, 4, Some(Val::Bool(true))),
            [b'f', b'a', b'l', b's', b'e', ..] => (BOOLEAN, 5, Some(Val::Bool(false))),
            [b'n', b'u', b'l', b'l', ..] => (NULL_WORD, 4, Some(NULL)),
            _ => match self.number() {
                Ok((number, length)) => (NUMBER, length, Some(Val::Num(number))),
                Err(fault) => (fault, 0, None),
            },
        };
        (self.token, self.at) = (token, self.at + length);
        self.state.give(value.as_slice()).map(drop)
    }

    /// Unless told otherwise, cjson takes whatever C does: hexadecimal, leading zeros, a plus, infinity and NaN.
    fn number(&self) -> Result<(f64, usize), &'static str> {
        let (text, is_lenient) = (self.rest(), self.settings.reads_invalid_numbers == ON);
        let unsigned = text.strip_prefix(b"-").unwrap_or(text);
        let is_word = |word: &[u8]| unsigned.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let is_irregular =
            matches!(unsigned, [b'0', b'x' | b'X' | b'0'..=b'9', ..]) || is_word(b"inf") || is_word(b"nan");
        match text[0] {
            b'-' | b'0'..=b'9' if is_lenient || !is_irregular => {}
            b'-' | b'0'..=b'9' => return Err("invalid number"),
            first if is_lenient && (first == b'+' || is_irregular) => {}
            _ => return Err("invalid token"),
        }
        numeral::parse_prefix(text).ok_or("invalid number")
    }

    /// Reads as far as the closing quote.
    fn string(&mut self) -> LuaResult<&'static str> {
        let mut out = Buffer::default();
        self.at += 1;
        let fault = loop {
            let plain = self.rest().iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | 0)).count();
            out.add_part(self.state, self.text, self.at..self.at + plain)?;
            self.at += plain;
            let (character, length) = match *self.rest() {
                [b'"', ..] => return out.finish(self.state).map(|_| STRING),
                [b'\\', b'u', ..] => match unicode_escape(self.rest()) {
                    Some(character) => (character, 6 * character.len_utf16()),
                    None => break "invalid unicode escape code",
                },
                [b'\\', ref rest @ ..] => {
                    match super::ESCAPES.iter().find(|(letter, _)| rest.first() == Some(letter)) {
                        Some(&(_, meaning)) => (meaning.into(), 2),
                        None => break "invalid escape code",
                    }
                }
                _ => break "unexpected end of string",
            };
            out.add(self.state, character.encode_utf8(&mut [0; 4]).as_bytes())?;
            self.at += length;
        };
        self.start = self.at;
        Ok(fault)
    }
}

/// Reads `\u0041`, or a surrogate pair of such escapes.
fn unicode_escape(text: &[u8]) -> Option<char> {
    let units = text.chunks_exact(6).map_while(|escape| {
        let digits = escape.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    });
    char::decode_utf16(units).next()?.ok()
}
