//! Lays a reply out as redis-cli prints it on a terminal, in typed spans that a console can colour.

use crate::resp::Value;
pub use crate::words::Escapes;
use crate::words::{double_quoted, push_hex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Indentation, `1) ` and a map's ` => `.
    Index,
    String,
    Integer,
    Double,
    Boolean,
    Error,
    /// `(nil)`, `(empty array)` and the like.
    Nil,
    Status,
    /// A line of unquoted text, as from INFO.
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub kind: Kind,
    pub text: String,
}

pub type Line = Vec<Span>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub escapes: Escapes,
    /// No quotes, indices or type labels: see [`prints_raw`].
    pub raw: bool,
    /// Lines past this many are only counted.
    pub max_lines: usize,
    /// A longer string is cut to this many bytes and ends with `…`.
    pub max_string: usize,
}

impl Options {
    /// The whole reply to a command, which is empty for a push.
    pub fn for_command(args: &[impl AsRef<[u8]>], escapes: Escapes) -> Self {
        Options { escapes, raw: prints_raw(args), ..Options::default() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Options { escapes: Escapes::Readable, raw: false, max_lines: usize::MAX, max_string: usize::MAX }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub lines: Vec<Line>,
    /// How many lines `max_lines` left out.
    pub hidden_lines: usize,
    /// How many bytes `max_string` cut from the lines shown.
    pub hidden_bytes: usize,
}

/// Whether redis-cli prints this command's reply as a report rather than as a quoted string.
pub fn prints_raw(args: &[impl AsRef<[u8]>]) -> bool {
    let is = |at: usize, names: &[&str]| {
        args.get(at).is_some_and(|arg| names.iter().any(|name| arg.as_ref().eq_ignore_ascii_case(name.as_bytes())))
    };
    is(0, &["info", "lolwut"])
        || is(0, &["client"]) && is(1, &["list", "info"])
        || is(0, &["memory"]) && is(1, &["doctor", "malloc-stats"])
        || is(0, &["debug"]) && is(1, &["htstats", "htstats-key", "client-eviction"])
        || is(0, &["cluster"]) && is(1, &["nodes", "info"]) && args.len() == 2
        || is(0, &["latency"]) && (is(1, &["doctor"]) && args.len() == 2 || is(1, &["graph"]) && args.len() == 3)
}

pub fn layout(value: &Value, options: Options) -> Layout {
    let mut writer = Writer { options, layout: Layout::default() };
    writer.new_line();
    match value {
        _ if options.raw => writer.raw(value),
        Value::Push(items)
            if let [Value::Bulk(name), Value::Array(keys)] = &items[..]
                && name == b"invalidate" =>
        {
            writer.invalidation(keys)
        }
        _ => writer.value(value, 0),
    }
    writer.layout
}

/// The lines of [`layout`] joined by line feeds, with none at the end.
pub fn plain(value: &Value, options: Options) -> String {
    let mut text = String::new();
    for line in layout(value, options).lines {
        text.extend(line.iter().map(|span| span.text.as_str()));
        text.push('\n');
    }
    text.pop();
    text
}

struct Writer {
    options: Options,
    layout: Layout,
}

impl Writer {
    fn new_line(&mut self) {
        if self.layout.lines.len() < self.options.max_lines {
            self.layout.lines.push(Vec::new());
        } else {
            self.layout.hidden_lines += 1;
        }
    }

    /// The text is a closure so that a hidden line costs no allocation.
    fn span(&mut self, kind: Kind, text: &dyn Fn() -> String) {
        if let (0, Some(line)) = (self.layout.hidden_lines, self.layout.lines.last_mut()) {
            line.push(Span { kind, text: text() });
        }
    }

    fn string(&mut self, kind: Kind, bytes: &[u8], spell: &dyn Fn(&[u8]) -> String) {
        let mut end = bytes.len().min(self.options.max_string);
        // Cutting inside a character would show its first bytes as escapes.
        let floor = end.saturating_sub(3);
        while end > floor && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
            end -= 1;
        }
        if self.layout.hidden_lines == 0 {
            self.layout.hidden_bytes += bytes.len() - end;
        }
        self.span(kind, &|| spell(&bytes[..end]) + if end < bytes.len() { "…" } else { "" });
    }

    fn text(&mut self, kind: Kind, label: &str, text: &[u8]) {
        for (number, line) in text.split(|&byte| byte == b'\n').enumerate() {
            if number > 0 {
                self.new_line();
            }
            let label = if number == 0 { label } else { "" };
            self.string(kind, line.strip_suffix(b"\r").unwrap_or(line), &|line| unquoted(label, line));
        }
    }

    fn value(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Array(items) | Value::Set(items) | Value::Push(items) if !items.is_empty() => {
                let mark = if matches!(value, Value::Set(_)) { '~' } else { ')' };
                for (at, item) in items.iter().enumerate() {
                    let inner = self.index(at, items.len(), mark, indent);
                    self.value(item, inner);
                }
            }
            Value::Map(pairs) if !pairs.is_empty() => {
                for (at, (key, item)) in pairs.iter().enumerate() {
                    let inner = self.index(at, pairs.len(), '#', indent);
                    self.value(key, inner);
                    self.span(Kind::Index, &|| " => ".into());
                    if is_tall(item) {
                        self.new_line();
                        self.span(Kind::Index, &|| " ".repeat(inner));
                    }
                    self.value(item, inner);
                }
            }
            Value::Attributed(_, value) => self.value(value, indent),
            _ => self.leaf(value),
        }
    }

    /// Starts an element, and returns the column where its own elements line up.
    fn index(&mut self, at: usize, count: usize, mark: char, indent: usize) -> usize {
        let digits = count.ilog10() as usize + 1;
        let width = if at == 0 { digits } else { indent + digits };
        if at > 0 {
            self.new_line();
        }
        self.span(Kind::Index, &|| format!("{:>width$}{mark} ", at + 1));
        indent + digits + 2
    }

    fn leaf(&mut self, value: &Value) {
        let escapes = self.options.escapes;
        match value {
            Value::Bulk(bytes) => self.string(Kind::String, bytes, &|bytes| double_quoted(bytes, escapes)),
            Value::Status(text) => self.text(Kind::Status, "", text),
            Value::Error(text) => self.text(Kind::Error, "(error) ", text),
            Value::Verbatim { text, .. } => self.text(Kind::Text, "", text),
            Value::Integer(number) => self.span(Kind::Integer, &|| format!("(integer) {number}")),
            Value::BigNumber(digits) => self.text(Kind::Integer, "(big number) ", digits.as_bytes()),
            Value::Double(digits) => self.text(Kind::Double, "(double) ", digits.as_bytes()),
            Value::Boolean(truth) => self.span(Kind::Boolean, &|| format!("({truth})")),
            Value::Array(_) => self.text(Kind::Nil, "(empty array)", b""),
            Value::Set(_) => self.text(Kind::Nil, "(empty set)", b""),
            Value::Push(_) => self.text(Kind::Nil, "(empty push)", b""),
            Value::Map(_) => self.text(Kind::Nil, "(empty hash)", b""),
            Value::Nil | Value::NilArray | Value::Attributed(..) => self.text(Kind::Nil, "(nil)", b""),
        }
    }

    fn raw(&mut self, value: &Value) {
        match value {
            Value::Bulk(text) | Value::Verbatim { text, .. } => {
                self.text(Kind::Text, "", text.strip_suffix(b"\n").unwrap_or(text))
            }
            Value::Error(text) => self.text(Kind::Error, "", text),
            _ => self.value(value, 0),
        }
    }

    fn invalidation(&mut self, keys: &[Value]) {
        self.text(Kind::Status, "-> invalidate: ", b"");
        for (at, key) in keys.iter().filter_map(Value::bytes).enumerate() {
            self.string(Kind::String, key, &|key| unquoted(if at == 0 { "'" } else { ", '" }, key) + "'");
        }
    }
}

/// Whether a map's value starts on a line of its own.
fn is_tall(mut value: &Value) -> bool {
    loop {
        value = match (value, value.items()) {
            (Value::Map(pairs), _) if let [(_, only)] = &pairs[..] => only,
            (Value::Map(pairs), _) => return !pairs.is_empty(),
            (_, [only]) => only,
            (_, items) => return !items.is_empty(),
        }
    }
}

fn unquoted(label: &str, bytes: &[u8]) -> String {
    let mut text = String::from(label);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        push_hex(chunk.invalid(), &mut text);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resp::{MAX_DEPTH, parse};

    /// RESP with `;` for each CRLF.
    fn value(wire: &str) -> Value {
        parse(wire.replace(';', "\r\n").as_bytes()).unwrap().unwrap().0
    }

    fn printed(wire: &str) -> String {
        plain(&value(wire), Options::default())
    }

    #[test]
    fn labels_scalars() {
        let expected = "1) (double) inf\n2) (true)\n3) (nil)\n4) (error) ERR x\n5) OK\n6) (empty set)\n7) a\nb";
        assert_eq!(printed("*7;,inf;#t;_;-ERR x;+OK;~0;=7;txt:a\nb;"), expected);
        assert_eq!(printed(">2;$10;invalidate;*2;$1;a;$1;b;"), "-> invalidate: 'a', 'b'");
    }

    #[test]
    fn aligns_nested_indices() {
        let text = printed(&format!("*10;{}", "*2;:1;~1;:2;".repeat(10)));
        assert!(text.starts_with(" 1) 1) (integer) 1\n    2) 1~ (integer) 2\n 2) 1)"), "{text}");
        assert!(text.ends_with("\n10) 1) (integer) 1\n    2) 1~ (integer) 2"), "{text}");
    }

    #[test]
    fn only_a_tall_map_value_gets_its_own_line() {
        let expected = "1# a => 1) x\n2# b => \n   1# k => \n      1~ x\n      2~ y\n3# c => (empty hash)";
        assert_eq!(printed("%3;+a;*1;+x;+b;%1;+k;~2;+x;+y;+c;%0;"), expected);
    }

    #[test]
    fn escapes_are_a_switch_and_reports_are_raw() {
        let reply = value("$8;臺\r\na\r\n;");
        assert_eq!(plain(&reply, Options::for_command(&["GET"], Escapes::Readable)), r#""臺\r\na\r\n""#);
        assert_eq!(plain(&reply, Options::for_command(&["GET"], Escapes::Ascii)), r#""\xe8\x87\xba\r\na\r\n""#);
        assert_eq!(plain(&reply, Options::for_command(&["client", "LIST"], Escapes::Ascii)), "臺\na");
    }

    #[test]
    fn limits_count_what_they_hide() {
        let reply = Value::Array(vec![Value::Bulk("臺南".into()); 1000]);
        let folded = layout(&reply, Options { max_lines: 2, max_string: 4, ..Options::default() });
        assert_eq!((folded.lines.len(), folded.hidden_lines, folded.hidden_bytes), (2, 998, 6));
        assert_eq!(folded.lines[1][1], Span { kind: Kind::String, text: "\"臺\"…".into() });
    }

    #[test]
    fn the_deepest_reply_prints() {
        assert_eq!(printed(&("*1;".repeat(MAX_DEPTH) + "+x;")), "1) ".repeat(MAX_DEPTH) + "x");
    }
}
