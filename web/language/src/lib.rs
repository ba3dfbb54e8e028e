//! The language table. Each module declares its own strings with [`strings!`], both languages side by side.

pub mod readable;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Language {
    #[default]
    English,
    /// Simplified, for every `zh` locale.
    Chinese,
}

impl Language {
    pub fn from_tag(tag: &str) -> Self {
        let primary = tag.split(['-', '_']).next().unwrap_or_default();
        if primary.eq_ignore_ascii_case("zh") { Self::Chinese } else { Self::English }
    }

    /// The BCP 47 tag, for `lang` attributes and `Intl`.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-Hans")
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// Declares `struct Text(Language)` in the calling module, with a method for each string. One without arguments
/// returns `&'static str`; one with arguments formats them into a `String`. Leaving out a language does not compile.
///
/// ```text
/// strings! {
///     keys: "Keys", "键";
///     members(count: u64): "{count} members", "{count} 个成员";
/// }
///
/// let text = Text(use_language());
/// html! { <h2 title={text.members(3)}>{text.keys()}</h2> }
/// ```
#[macro_export]
macro_rules! strings {
    ($($name:ident $(($($argument:ident: $type:ty),+))?: $english:literal, $chinese:literal;)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct Text(pub $crate::Language);

        impl Text {
            $($crate::strings!(@method $name $(($($argument: $type),+))?: $english, $chinese);)+
        }
    };
    (@method $name:ident: $english:literal, $chinese:literal) => {
        pub fn $name(self) -> &'static str {
            self.0.pick($english, $chinese)
        }
    };
    (@method $name:ident ($($argument:ident: $type:ty),+): $english:literal, $chinese:literal) => {
        pub fn $name(self, $($argument: $type),+) -> String {
            std::fmt::format(self.0.pick(format_args!($english), format_args!($chinese)))
        }
    };
}

#[cfg(test)]
mod tests {
    use super::Language;

    strings! {
        plain: "Keys", "键";
        moved(count: u32, key: &str): "{count} from {key}", "{key} 中的 {count} 个";
    }

    #[test]
    fn every_zh_locale_is_chinese() {
        for tag in ["zh", "zh-CN", "ZH-tw", "zh-Hant-HK", "zh_SG"] {
            assert_eq!(Language::from_tag(tag), Language::Chinese);
        }
        for tag in ["", "en-GB", "zha", "ja"] {
            assert_eq!(Language::from_tag(tag), Language::English);
        }
    }

    #[test]
    fn each_language_orders_its_own_arguments() {
        assert_eq!(Text(Language::English).moved(2, "k"), "2 from k");
        assert_eq!(Text(Language::Chinese).moved(2, "k"), "k 中的 2 个");
        assert_eq!(Text(Language::Chinese).plain(), "键");
    }
}
