//! Requests, and the kind of each error, settled once for all front ends.
//!
//! The command line, the explorer and Python each parse their own syntax, and then come here. The
//! functions at the root settle the rules, a position, a budget, a seed and the threads, and [`tables`] has
//! the work on tables that spans several crates. Whatever fails, [`ErrorKind::of`] says whose fault
//! it is. Errors carry facts, and a front end adds advice in its own terms.
#![forbid(unsafe_code)]

mod diagram;
mod error;
mod request;
pub mod tables;
mod threads;

pub use diagram::{ArrowError, Diagram};
pub use error::ErrorKind;
pub use request::{
    POSITIONS_BUDGET, RequestError, bare_diagram, find_rules, find_variant, settle_budget,
    settle_rules, settle_seed, start_position,
};
pub use threads::thread_pool;
