//! An error reply.

use std::borrow::Cow;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The text of an error reply, beginning with its code: `ERR syntax error`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Cow<'static, [u8]>);

impl Error {
    pub const SYNTAX: Self = Self::new("ERR syntax error");
    pub const WRONG_TYPE: Self = Self::new("WRONGTYPE Operation against a key holding the wrong kind of value");
    pub const NOT_INTEGER: Self = Self::new("ERR value is not an integer or out of range");
    pub const NOT_FLOAT: Self = Self::new("ERR value is not a valid float");
    pub const NOT_POSITIVE: Self = Self::new("ERR value is out of range, must be positive");
    pub const NO_KEY: Self = Self::new("ERR no such key");
    pub const OVERFLOW: Self = Self::new("ERR increment or decrement would overflow");

    pub const fn new(text: &'static str) -> Self {
        Self(Cow::Borrowed(text.as_bytes()))
    }

    /// An error that quotes a user's bytes. As in Redis, a quoted part ends at its first NUL, and line breaks at the
    /// very end are dropped.
    #[cold]
    pub fn join(parts: &[&[u8]]) -> Self {
        let mut text: Vec<u8> = parts.iter().flat_map(|part| until_nul(part)).copied().collect();
        while text.pop_if(|byte| matches!(byte, b'\r' | b'\n')).is_some() {}
        Self(text.into())
    }

    #[cold]
    pub fn arity(command: &str) -> Self {
        Self::join(&[b"ERR wrong number of arguments for '", command.as_bytes(), b"' command"])
    }

    #[cold]
    pub fn while_subscribed(command: &str) -> Self {
        let allowed = b"': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
        Self::join(&[b"ERR Can't execute '", command.as_bytes(), allowed])
    }

    /// This error as the reason why EXEC ran nothing.
    #[cold]
    pub fn aborting_exec(&self) -> Self {
        Self::join(&[b"EXECABORT Transaction discarded because of: ", self.without_code()])
    }

    /// Its words, to quote in a sentence: without `ERR`, though with any other code.
    pub fn reason(&self) -> String {
        String::from_utf8_lossy(self.without_code()).into()
    }

    fn without_code(&self) -> &[u8] {
        self.text().strip_prefix(b"ERR ").unwrap_or(self.text())
    }

    pub fn text(&self) -> &[u8] {
        &self.0
    }
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        Self(Cow::Owned(text.into_bytes()))
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&String::from_utf8_lossy(&self.0))
    }
}

impl std::error::Error for Error {}

/// What C sees of these bytes, wherever Redis treats an argument as a C string.
pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.iter().position(|&byte| byte == 0).map_or(bytes, |end| &bytes[..end])
}
