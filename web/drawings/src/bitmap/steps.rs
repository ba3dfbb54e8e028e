//! A command as a series of frames: a sentence, and what is lit and written so far.

use super::Text;
use crate::Occasion;
use glasskey_language::readable::{counted, number};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::bitmap::{BitmapView, Field, Form, Overflow, Verb};
use glasskey_protocol::resp::Value;
use std::ops::Range;

/// A count is told byte by byte only over so many.
const MOST_TALLIED: u64 = 8;

#[derive(Clone)]
pub struct Frame {
    pub sentence: String,
    pub lit: Vec<Range<u64>>,
    /// The bit that the command singles out.
    pub found: Option<u64>,
    /// How many of the view's fields have been worked.
    pub done: usize,
    /// The string's bytes so far.
    pub len: u32,
}

impl Frame {
    pub fn is_lit(&self, offset: u64) -> bool {
        self.lit.iter().any(|range| range.contains(&offset))
    }

    /// A bit of the window, with the fields that are still to come undone.
    pub fn bit(&self, view: &BitmapView, offset: u64) -> bool {
        match view.fields.iter().skip(self.done).find(|field| bits_of(field).contains(&offset)) {
            Some(field) => field.old >> (bits_of(field).end - 1 - offset) & 1 == 1,
            None => bit_in(&view.bytes, offset - 8 * u64::from(view.first)),
        }
    }

    pub fn byte(&self, view: &BitmapView, index: u64) -> u8 {
        (0..8).fold(0, |byte, bit| byte << 1 | u8::from(self.bit(view, 8 * index + bit)))
    }
}

pub fn bit_in(bytes: &[u8], offset: u64) -> bool {
    bytes.get((offset / 8) as usize).is_some_and(|byte| byte << (offset % 8) >= 0x80)
}

pub fn bits_of(field: &Field) -> Range<u64> {
    field.offset..field.offset + u64::from(field.width)
}

/// As BITFIELD writes it: `u8`.
pub fn kind_of(field: &Field) -> String {
    format!("{}{}", if field.is_signed { "i" } else { "u" }, field.width)
}

struct Teller<'a> {
    occasion: &'a Occasion<'a>,
    view: &'a BitmapView,
    text: Text,
    /// As it will be at the next sentence.
    frame: Frame,
    told: Vec<Frame>,
}

/// At least one frame. A lone one may have no sentence.
pub fn frames(occasion: &Occasion, view: &BitmapView) -> Vec<Frame> {
    let lit = view.span.iter().map(|&(start, end)| start..end).collect();
    let frame = Frame { sentence: String::new(), lit, found: None, done: 0, len: view.len };
    let mut teller = Teller { occasion, view, text: Text(occasion.language), frame, told: Vec::new() };
    let Some(execution) = occasion.execution else { return vec![Frame { done: view.fields.len(), ..teller.frame }] };
    let reply = if let Some(Value::Integer(reply)) = execution.reply() { reply } else { 0 };
    match (execution.command.as_str(), view.span, &view.fields[..]) {
        ("bitcount" | "bitpos", Some((start, end)), _) if start >= end => {
            teller.say(teller.text.no_range(&occasion.command(), reply));
        }
        ("bitcount", Some((start, end)), _) => teller.count(start..end, reply),
        ("bitpos", Some((start, end)), _) => teller.search(start..end, reply),
        ("getbit" | "setbit", _, [field]) => teller.one_bit(field),
        ("bitop", ..) if !view.operands.is_empty() => teller.combine(),
        (_, _, [_, ..]) => teller.fields(),
        _ if execution.wrote => teller.say(teller.text.left(&occasion.command(), &teller.bytes(view.len))),
        _ => teller.say(String::new()),
    }
    teller.told
}

impl Teller<'_> {
    fn say(&mut self, sentence: String) {
        self.told.push(Frame { sentence, ..self.frame.clone() });
    }

    fn light(&mut self, bits: Range<u64>) {
        self.frame.lit.clear();
        self.frame.lit.push(bits);
    }

    fn bytes(&self, count: u32) -> String {
        counted(self.text.0, count, self.text.byte())
    }

    /// An argument of a command that succeeded, so a number or a keyword.
    fn word(&self, at: usize) -> Option<&str> {
        str::from_utf8(self.occasion.words.get(at)?).ok()
    }

    fn is_day(&self, offset: u64) -> bool {
        self.view.form == Form::Calendar && offset < super::calendar::Month::of(self.occasion).days()
    }

    /// The length that the command found, and a sentence on it, if the command made the string longer.
    fn growth(&self) -> Option<(u32, String)> {
        let len = self.bytes(self.view.len);
        match self.occasion.before() {
            Some(Drawing::Bitmap(old)) if old.len < self.view.len => {
                Some((old.len, self.text.grown(&self.bytes(old.len), &len)))
            }
            _ => self.occasion.is_new().then(|| (0, self.text.made(&len))),
        }
    }

    fn one_bit(&mut self, field @ &Field { offset, old, new, verb, .. }: &Field) {
        let (text, at, growth) = (self.text, number(offset), self.growth());
        self.light(bits_of(field));
        self.frame.found = Some(offset);
        self.frame.len = growth.as_ref().map_or(self.view.len, |(len, _)| *len);
        self.say(match self.is_day(offset) {
            true => text.located_day(offset, offset + 1),
            false => text.located(&at, &number(offset / 8), offset % 8),
        });
        self.frame.len = self.view.len;
        let mut outcome = match verb {
            Verb::Get if offset / 8 >= self.view.len.into() => text.got_nothing(&at),
            Verb::Get => text.got(&at, old),
            _ if old == new => text.unflipped(&at, old),
            _ => text.flipped(&at, new, old),
        };
        if let Some((len, sentence)) = growth {
            if len > 0 {
                outcome = outcome + text.0.pick(" ", "") + &sentence;
            }
            self.say(sentence);
        }
        self.frame.done = 1;
        self.say(outcome);
    }

    /// Says how the range that begins at this word comes to these bits.
    fn range(&mut self, at: usize, bits: &Range<u64>) {
        let (text, first, last) = (self.text, number(bits.start), number(bits.end - 1));
        let Some(start) = self.word(at) else { return self.say(text.whole(&self.occasion.command(), &last)) };
        let end = self.word(at + 1);
        let is_backwards = start.starts_with('-') || end.is_some_and(|end| end.starts_with('-'));
        let sentence = match self
            .word(at + 2)
            .is_some_and(|unit| unit.get(..3).is_some_and(|unit| unit.eq_ignore_ascii_case("bit")))
        {
            true => text.in_bits(start, end.unwrap_or("-1"), &first, &last),
            false => text.in_bytes(start, end.unwrap_or("-1"), &first, &last),
        };
        self.say(sentence + if is_backwards || end.is_none() { text.backwards() } else { "" });
    }

    fn count(&mut self, bits: Range<u64>, reply: i64) {
        self.range(2, &bits);
        let (view, bytes) = (self.view, bits.start / 8..bits.end.div_ceil(8));
        let is_seen = bytes.start >= view.first.into() && bytes.end <= u64::from(view.first) + view.bytes.len() as u64;
        if is_seen && (2..=MOST_TALLIED).contains(&(bytes.end - bytes.start)) {
            let mut sum = 0;
            for byte in bytes {
                let part = bits.start.max(8 * byte)..bits.end.min(8 * byte + 8);
                let ones = part.clone().filter(|&offset| self.frame.bit(view, offset)).count() as u32;
                sum += ones;
                self.light(part);
                self.say(self.text.tallied(&number(byte), ones, sum));
            }
        }
        self.light(bits.clone());
        self.say(self.text.counted(&number(bits.start), &number(bits.end - 1), &number(reply as u64)));
    }

    fn search(&mut self, bits: Range<u64>, reply: i64) {
        self.range(3, &bits);
        let (text, first) = (self.text, number(bits.start));
        let bit = if self.word(2) == Some("1") { "1" } else { "0" };
        let Ok(found) = u64::try_from(reply) else {
            return self.say(text.not_found(bit, &first, &number(bits.end - 1)));
        };
        let passed = bits.start..found / 8 * 8;
        if passed.end >= passed.start + 8 {
            self.light(passed.clone());
            self.say(text.passed(&first, &number(passed.end - 1), bit));
        }
        self.light(bits.start..bits.end.min(found + 1));
        self.frame.found = Some(found);
        self.say(match found {
            _ if found >= bits.end => text.found_beyond(&number(found)),
            _ if self.is_day(found) => text.found_day(bit, found, found + 1),
            _ => text.found(bit, &first, &number(found)),
        });
    }

    fn fields(&mut self) {
        let (text, fields) = (self.text, &self.view.fields);
        if let Some((_, sentence)) = self.growth() {
            self.say(sentence);
        }
        let mut replies = Vec::new();
        for field in fields {
            self.light(bits_of(field));
            self.frame.done += 1;
            self.say(self.field(field));
            replies.push(match (field.overflow, field.verb) {
                (Some(Overflow::Fail), _) => "nil".into(),
                (_, Verb::Add(_)) => field.new.to_string(),
                _ => field.old.to_string(),
            });
        }
        if fields.len() > 1 {
            self.frame.lit = fields.iter().map(bits_of).collect();
            let replies = crate::label::clip(&replies.join(", "), 80);
            self.say(text.fields_done(&self.occasion.command(), fields.len(), &replies));
        }
    }

    fn field(&self, field @ &Field { offset, width, old, new, .. }: &Field) -> String {
        let (text, name) = (self.text, self.text.field_at(&kind_of(field), &number(offset)));
        let wanted = match (field.verb, field.overflow) {
            (Verb::Get, _) => {
                let bits: String =
                    (0..width).rev().map(|place| if old >> place & 1 == 1 { '1' } else { '0' }).collect();
                let mut sentence = text.field_read(&name, &bits, old) + if old < 0 { text.negative() } else { "" };
                if offset == 0 && !field.is_signed && self.is_day(u64::from(width) - 1) {
                    sentence += &text.streak(&counted(text.0, old.trailing_ones(), text.day()), width.into());
                }
                return sentence;
            }
            (Verb::Set(_), None) => return text.field_set(&name, old, new),
            (Verb::Add(amount), None) => return text.field_added(&name, old, amount, new),
            (Verb::Set(value), _) => value.to_string(),
            (Verb::Add(amount), _) => format!("{old} {} {}", if amount < 0 { "−" } else { "+" }, amount.unsigned_abs()),
        };
        let max = ((1u64 << (width - u32::from(field.is_signed))) - 1) as i64;
        let outcome = match field.overflow {
            Some(Overflow::Wrap) => text.wrapped(new),
            Some(Overflow::Saturate) => text.saturated(new),
            _ => text.failed(old),
        };
        text.unfit(&name, if field.is_signed { -max - 1 } else { 0 }, max, &wanted) + &outcome
    }

    fn combine(&mut self) {
        let (text, view, operator) = (self.text, self.view, super::stack::operator(self.occasion));
        let rule = match operator.as_str() {
            "AND" => text.and(),
            "OR" => text.or(),
            "XOR" => text.xor(),
            "NOT" => text.not(),
            "DIFF" => text.diff(),
            "DIFF1" => text.diff1(),
            "ANDOR" => text.andor(),
            _ => text.only_one(),
        };
        self.frame.len = view.first;
        self.say(text.lined_up().into());
        for byte in (view.first..).take(view.bytes.len()).filter(|_| view.len > 1) {
            self.frame.len = byte + 1;
            self.light(8 * u64::from(byte)..8 * u64::from(byte + 1));
            self.say(text.combined_byte(&number(byte), rule));
        }
        (self.frame.len, self.frame.lit) = (view.len, Vec::new());
        self.say(text.combined(&operator, &self.bytes(view.len), rule));
    }
}
