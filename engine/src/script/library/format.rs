//! `string.format`.

use rilua::vm::state::LuaState;
use rilua::{LuaResult, runtime_error};

use super::buffer::Buffer;
use super::frame::{Frame, until_nul};
use super::{errors, numeral};

pub fn format(state: &mut LuaState) -> LuaResult<u32> {
    let template = state.text(1)?;
    let (mut out, mut at, mut n) = (Buffer::default(), 0, 1);
    loop {
        let percent = numeral::skip(state.bytes(template), at, &|byte| byte != b'%');
        out.add_part(state, template, at..percent)?;
        match &state.bytes(template)[percent..] {
            [] => return out.finish(state),
            [_, b'%', ..] => {
                out.add(state, b"%")?;
                at = percent + 2;
            }
            [_, rest @ ..] => {
                n += 1;
                state.require(n <= state.count(), n, "no value")?;
                let (directive, length) = Directive::read(rest)?;
                directive.write(state, n, &mut out)?;
                at = percent + 1 + length;
            }
        }
    }
}

struct Directive {
    flags: [u8; 5],
    width: usize,
    precision: Option<usize>,
    conversion: u8,
}

impl Directive {
    /// Reads what follows a `%`, and says how long it is.
    fn read(text: &[u8]) -> LuaResult<(Self, usize)> {
        let mut flags = [0; 5];
        let mut at = numeral::skip(text, 0, &|byte| b"-+ #0".contains(&byte));
        flags
            .get_mut(..at)
            .ok_or_else(|| runtime_error("invalid format (repeated flags)"))?
            .copy_from_slice(&text[..at]);
        let number = |at: &mut usize| {
            let digits = &text[*at..numeral::skip(text, *at, &|byte| byte.is_ascii_digit())];
            *at += digits.len();
            if digits.len() > 2 {
                return Err(runtime_error("invalid format (width or precision too long)"));
            }
            Ok(digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0')))
        };
        let (width, mut precision) = (number(&mut at)?, None);
        if text.get(at) == Some(&b'.') {
            at += 1;
            precision = Some(number(&mut at)?);
        }
        Ok((Self { flags, width, precision, conversion: text.get(at).copied().unwrap_or(0) }, at + 1))
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn write(&self, state: &mut LuaState, n: usize, out: &mut Buffer) -> LuaResult<()> {
        let mut item = match self.conversion {
            b'c' => {
                let code = numeral::to_long(state.number(n)?);
                self.pad("", &[i32::try_from(code).unwrap_or(0) as u8], false)
            }
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => self.integer(state.number(n)?),
            b'e' | b'E' | b'f' | b'g' | b'G' => {
                let (number, style) = (state.number(n)?, self.conversion.to_ascii_lowercase());
                let digits = numeral::magnitude(number, style, self.precision.unwrap_or(6), self.has(b'#'));
                self.pad(self.sign(number.is_sign_negative()), digits.as_bytes(), number.is_finite())
            }
            b'q' => return quote(state, n, out),
            b's' => {
                let text = state.text(n)?;
                let bytes = state.bytes(text);
                // Lua hands only a short string to C, which stops at a NUL.
                if self.precision.is_none() && bytes.len() >= 100 {
                    return out.add_part(state, text, 0..bytes.len());
                }
                self.pad("", until_nul(&bytes[..bytes.len().min(self.precision.unwrap_or(100))]), false)
            }
            other => return errors::raise(state, &[b"invalid option '%", until_nul(&[other]), b"' to 'format'"]),
        };
        if self.conversion.is_ascii_uppercase() {
            item.make_ascii_uppercase();
        }
        out.add(state, until_nul(&item))
    }

    fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.has(b'+'), self.has(b' ')) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (_, _, true) => " ",
            _ => "",
        }
    }

    fn integer(&self, number: f64) -> Vec<u8> {
        let (signed, unsigned) = (numeral::to_long(number), numeral::to_unsigned(number));
        let (prefix, digits) = match self.conversion {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{unsigned:o}")),
            _ => (if self.has(b'#') && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        let digits = digits.trim_start_matches('0');
        let width =
            self.precision.unwrap_or(1).max(digits.len() + usize::from(self.conversion == b'o' && self.has(b'#')));
        self.pad(prefix, format!("{digits:0>width$}").as_bytes(), self.precision.is_none())
    }

    fn pad(&self, prefix: &str, body: &[u8], allows_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        let (spaces, zeros) = (&[b' '; 99][..missing], &[b'0'; 99][..missing]);
        match (self.has(b'-'), self.has(b'0') && allows_zeros) {
            (true, _) => [prefix, body, spaces],
            (_, true) => [prefix, zeros, body],
            _ => [spaces, prefix, body],
        }
        .concat()
    }
}

fn quote(state: &mut LuaState, n: usize, out: &mut Buffer) -> LuaResult<()> {
    let text = state.text(n)?;
    out.add_quoted(
        state,
        text,
        |byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r' | 0),
        |byte, bytes| match byte {
            b'\r' => bytes.extend(b"\\r"),
            0 => bytes.extend(b"\\000"),
            _ => bytes.extend([b'\\', byte]),
        },
    )
}
