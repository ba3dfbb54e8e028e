//! Imports, exports and copies of a workspace: running one, and saying what came of it.

pub mod outcome;
mod task;

pub use outcome::{explain, under_way};
pub use task::{Step, Task};
