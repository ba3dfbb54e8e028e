//! The command table in Chinese, from `web/ui/reference/`.

use crate::i18n::Language;
use crate::texts::use_text;
use glasskey_protocol::reference::phrases;
use glasskey_protocol::view::CommandDoc;
use std::rc::Rc;
use yew::prelude::*;

pub const CHINESE: &str = "zh-Hans.txt";

/// The command table's translation, once it has come, if `language` needs it.
#[hook]
pub fn use_chinese(language: Language) -> Option<Rc<str>> {
    let is_chinese = language == Language::Chinese;
    use_text(CHINESE, is_chinese).text.filter(|_| is_chinese)
}

#[derive(Clone, Default)]
pub struct Table {
    pub english: Rc<[CommandDoc]>,
    pub translation: Option<Rc<str>>,
}

impl Table {
    pub fn translated(&self) -> Vec<CommandDoc> {
        let mut commands = self.english.to_vec();
        for (key, text) in phrases(self.translation.as_deref().unwrap_or_default()) {
            for command in &mut commands {
                if command.name == key {
                    command.summary = text.into();
                } else if command.complexity == key {
                    command.complexity = text.into();
                } else if command.replaced_by.as_deref() == Some(key) {
                    command.replaced_by = Some(text.into());
                }
            }
        }
        commands
    }
}
