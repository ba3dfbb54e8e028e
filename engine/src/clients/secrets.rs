//! The arguments that MONITOR and the slow log must not show.

use crate::resp::{Args, Keyword};
use crate::table::Row;

const SECRET_SETTINGS: [&[u8]; 5] =
    [b"requirepass", b"masterauth", b"masteruser", b"tls-key-file-pass", b"tls-client-key-file-pass"];

/// A command's words, with `(redacted)` for each password and user name.
pub fn redacted<'a>(row: &Row, words: Args<'a>) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
    let name = row.name;
    // How many of the coming words are an option's values, and whether they are secret.
    let mut values = match name {
        "auth" | "acl|setuser" | "acl|getuser" | "acl|deluser" | "hello" | "config|set" | "migrate" => {
            (row.depth, false)
        }
        _ => (usize::MAX, false),
    };
    words.enumerate().map(move |(index, word)| {
        if values.0 > 0 {
            values.0 -= 1;
            return if values.1 { b"(redacted)" } else { word };
        }
        values = match (name, &*Keyword::new(word)) {
            ("config|set", setting) => (1, SECRET_SETTINGS.contains(&setting)),
            ("migrate", _) if index < 6 => (0, false),
            ("hello", b"auth") | ("migrate", b"auth2") => (2, true),
            ("migrate", b"auth") => (1, true),
            ("hello", b"setname") => (1, false),
            ("migrate", b"keys") => (usize::MAX, false),
            ("hello" | "migrate", _) => (0, false),
            _ => return b"(redacted)",
        };
        word
    })
}
