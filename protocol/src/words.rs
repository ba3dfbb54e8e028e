//! Splits a command line into arguments, as redis-cli and the server's inline protocol both do.

/// Why a line cannot be split, with the byte offset of the quote at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitError {
    /// This quote is never closed.
    Unclosed(usize),
    /// This closing quote is followed by something other than a space.
    Glued(usize),
}

/// One argument, and the bytes of the line that spell it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub bytes: Vec<u8>,
    pub span: std::ops::Range<usize>,
}

pub fn split(line: &[u8]) -> Result<Vec<Word>, SplitError> {
    let mut words = Vec::new();
    let mut at = 0;
    loop {
        at += line[at..].iter().take_while(|&&byte| is_space(byte)).count();
        if at == line.len() {
            return Ok(words);
        }
        let start = at;
        // A vertical tab or form feed is skipped before a word but does not end one.
        at += line[at..].iter().take_while(|byte| !b" \t\r\n\"'".contains(byte)).count();
        let mut bytes = line[start..at].to_vec();
        if matches!(line.get(at), Some(b'"' | b'\'')) {
            at = read_quoted(line, at, &mut bytes)?;
        }
        words.push(Word { bytes, span: start..at });
    }
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

/// Appends the text of the quotation that opens at `open`, and returns the offset after it.
fn read_quoted(line: &[u8], open: usize, bytes: &mut Vec<u8>) -> Result<usize, SplitError> {
    let quote = line[open];
    let mut at = open + 1;
    loop {
        let (byte, width) = match (quote, &line[at..]) {
            (_, []) => return Err(SplitError::Unclosed(open)),
            (b'"', &[b'\\', b'x', high, low, ..]) if let Some(byte) = hex_pair(high, low) => (byte, 4),
            (b'"', &[b'\\', escaped, ..]) => (unescape(escaped), 2),
            (b'\'', [b'\\', b'\'', ..]) => (b'\'', 2),
            (_, &[byte, next, ..]) if byte == quote && !is_space(next) => return Err(SplitError::Glued(at)),
            (_, &[byte, ..]) if byte == quote => return Ok(at + 1),
            (_, &[byte, ..]) => (byte, 1),
        };
        bytes.push(byte);
        at += width;
    }
}

fn hex_pair(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

fn unescape(byte: u8) -> u8 {
    match byte {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'a' => 0x07,
        other => other,
    }
}
