//! Retrograde analysis of an endgame whose values do not fit in memory.
//!
//! Memory holds three sets of king pairs for the slices in hand, and nothing for the rest. Distances
//! pass through a log on disk, and smaller tables are read a row at a time.
//!
//! | module | job |
//! |---|---|
//! | `slices`, `moves` | The order of work, and the moves that stay inside a slice |
//! | `file`, `records`, `log`, `scratch` | The scratch files, and the checkpoint |
//! | `targets`, `start` | The smaller tables, and each position's best move out of its slice |
//! | `pass`, `ply`, `losses` | One side's wins and the other's losses |
//! | `finish`, `table` | From lists to rows, and from rows to the writer |
//! | `run`, `endgame`, `size` | The loop over stages, the runs that several metrics need, and their needs |

mod endgame;
mod file;
mod finish;
mod log;
mod losses;
mod moves;
mod pass;
mod ply;
mod records;
mod run;
mod scratch;
mod size;
mod slices;
mod start;
mod table;
mod targets;
#[cfg(test)]
mod tests;

pub use self::endgame::{Paging, solve_paged};
pub use self::scratch::discard_scratch;
pub use self::size::PagedSize;
