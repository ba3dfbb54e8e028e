//! The wire protocol: requests in, replies out.

mod args;
mod framing;
mod parser;
mod reply;

pub use args::{Args, Keyword, Request, int_arg, int_arg_in};
pub use framing::{write_bulk, write_header};
pub use parser::{Parsed, Parser};
pub use reply::{Mark, Memo, Replied, Reply};
