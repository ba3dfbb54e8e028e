//! Why an edit cannot be made.

use crate::console::Refusal;
use crate::i18n::Language;
use crate::readable::size;
use glasskey_protocol::view::Element;

strings! {
    key_gone: "The key has expired, or been deleted or replaced. Nothing was saved.", "这个键已过期、被删除或被替换，没有保存任何内容。";
    element_gone: "This element has expired or been removed. Nothing was saved.", "这个元素已过期或被移除，没有保存任何内容。";
    changed(now: &str): "This has changed since you opened it. It is now: {now}", "打开之后它已被修改，现在是：{now}";
    raced: "It was changed or removed just before the command ran. Nothing was saved.", "就在命令运行之前，它被修改或移除了，没有保存任何内容。";
    key_taken: "A key of that name already exists.", "同名的键已经存在。";
    name_taken: "That already exists in this key.", "这个键里已经有它了。";
    too_large(limit: &str):
        "Too large to edit here: the limit is {limit}. Change it in the console (SETRANGE and APPEND change part of a string), or import a file.",
        "太大，无法在这里编辑（上限 {limit}）。请在控制台中修改（SETRANGE 和 APPEND 可以只改字符串的一部分），或导入文件。";
    missing: "Fill in the empty field.", "还有一项没有填写。";
    not_text: "Plain text cannot hold these bytes. Use Escapes or Hex.", "纯文本无法表示这些字节，请使用“转义”或“十六进制”。";
    not_json(line: usize): "This is not JSON: see line {line}. Text takes anything.", "这不是 JSON，请检查第 {line} 行。“文本”可以接受任何内容。";
    bad_hex: "Hex takes two digits for each byte, such as 00 ff.", "十六进制的每个字节是两位数，例如 00 ff。";
    bad_escape: "A backslash starts an escape, such as \\r or \\xff. Write \\\\ for a backslash.", "反斜杠用于转义，例如 \\r 或 \\xff。反斜杠本身请写作 \\\\。";
    bad_score: "A score is a number, such as 12.5, 1e9 or -inf.", "分数是一个数，例如 12.5、1e9 或 -inf。";
    bad_ttl: "A TTL is a time above zero and up to 1000 years, such as 90, 15m or 1h 30m.", "剩余时间须大于零且不超过 1000 年，例如 90、15分 或 1小时30分。";
    nothing_new: "The group has no new entries to read.", "这个消费者组没有可读的新条目。";
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    KeyGone,
    ElementGone,
    /// With the start of what is there now.
    Changed(String),
    /// The command's own condition failed, or WATCH did.
    Raced,
    KeyTaken,
    NameTaken,
    TooLarge,
    Missing,
    NotText,
    /// With the line at fault.
    NotJson(usize),
    BadHex,
    BadEscape,
    BadScore,
    BadTtl,
    NothingNew,
    Refused(Refusal),
}

impl Problem {
    /// Whether it may only be that the visitor is still typing.
    pub fn is_unfinished(&self) -> bool {
        matches!(
            self,
            Self::Missing | Self::NotJson(_) | Self::BadHex | Self::BadEscape | Self::BadScore | Self::BadTtl
        )
    }

    pub fn message(&self, language: Language) -> String {
        let text = Text(language);
        let fixed = match self {
            Self::Changed(now) => return text.changed(now),
            Self::TooLarge => return text.too_large(&size(Element::LIMIT)),
            Self::NotJson(line) => return text.not_json(*line),
            Self::Refused(refusal) => return refusal.message(language),
            Self::KeyGone => text.key_gone(),
            Self::ElementGone => text.element_gone(),
            Self::Raced => text.raced(),
            Self::KeyTaken => text.key_taken(),
            Self::NameTaken => text.name_taken(),
            Self::Missing => text.missing(),
            Self::NotText => text.not_text(),
            Self::BadHex => text.bad_hex(),
            Self::BadEscape => text.bad_escape(),
            Self::BadScore => text.bad_score(),
            Self::BadTtl => text.bad_ttl(),
            Self::NothingNew => text.nothing_new(),
        };
        fixed.into()
    }
}
