//! The wire protocol: requests in, replies out.

mod args;
mod parser;
mod reply;

pub use args::{Args, Keyword, Request, int_arg, int_arg_in};
pub use parser::{Parsed, Parser};
pub use reply::{Mark, Memo, Replied, Reply, write_bulk, write_header};
