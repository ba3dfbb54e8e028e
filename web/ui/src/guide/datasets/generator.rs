//! Data of any size, as one repeated command: the console runs it in batches, shows its progress and can stop it.

use crate::console::Job;
use crate::i18n::Language;
use glasskey_protocol::repeat::PLACEHOLDERS;
use glasskey_protocol::words;

strings! {
    strings: "Strings", "字符串";
    hash: "Hash", "哈希";
    list: "List", "列表";
    set: "Set", "集合";
    sorted_set: "Sorted set", "有序集合";
    stream: "Stream", "流";
    geo: "Places", "地理位置";
    bitmap: "Bitmap", "位图";
    hyperloglog: "HyperLogLog", "HyperLogLog";
    bad_key: "Give a name with no spaces, quotes, backslashes, {i}, {rand} or {now}.", "请输入名称，其中不能有空格、引号、反斜杠、{i}、{rand} 或 {now}。";
    bad_size: "Give the size as a whole number, from 1.", "数量必须是从 1 起的整数。";
}

pub struct Kind {
    pub label: fn(Text) -> &'static str,
    /// `$` is the key.
    template: &'static str,
}

/// The first makes many keys, and so guards each of them itself.
pub const KINDS: [Kind; 9] = [
    Kind { label: Text::strings, template: "SET $:{i} value:{rand} NX" },
    Kind { label: Text::hash, template: "HSET $ field:{i} {rand}" },
    Kind { label: Text::list, template: "RPUSH $ item:{i}" },
    Kind { label: Text::set, template: "SADD $ member:{i}" },
    Kind { label: Text::sorted_set, template: "ZADD $ {rand} player:{i}" },
    Kind { label: Text::stream, template: "XADD $ * number {i} reading {rand}" },
    Kind { label: Text::geo, template: "GEOADD $ 116.{rand} 39.{rand} place:{i}" },
    Kind { label: Text::bitmap, template: "BITFIELD $ SET u1 {i} {rand}" },
    Kind { label: Text::hyperloglog, template: "PFADD $ visitor:{i}" },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    Key,
    Size,
}

impl Mistake {
    pub fn explain(self, language: Language) -> &'static str {
        if self == Self::Key { Text(language).bad_key() } else { Text(language).bad_size() }
    }
}

/// Digits, with or without commas between the thousands.
fn count(size: &str) -> Option<i64> {
    let is_grouped = size.split(',').skip(1).all(|group| group.len() == 3);
    size.replace(',', "").parse().ok().filter(|&count| count > 0 && is_grouped)
}

impl Kind {
    /// A placeholder is filled in only outside quotes, so the key must need none.
    pub fn line(&self, key: &str, size: &str) -> Result<String, Mistake> {
        let key = key.trim();
        let is_plain = |c: char| words::is_visible(c) && !c.is_whitespace() && !"\"'\\“”‘’".contains(c);
        if key.is_empty() || !key.chars().all(is_plain) || PLACEHOLDERS.iter().any(|name| key.contains(name)) {
            return Err(Mistake::Key);
        }
        Ok(format!("{} {}", count(size.trim()).ok_or(Mistake::Size)?, self.template.replace('$', key)))
    }

    pub fn makes_many(&self) -> bool {
        self.template.ends_with(" NX")
    }

    pub fn job(&self, line: String) -> Job {
        if self.makes_many() { Job::Line(line) } else { Job::Create(line) }
    }
}
