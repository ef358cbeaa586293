//! Instruction sets and their dispatch, and what the machine has to spare.
//!
//! Vector code is written once, as a [`Task`] that is generic over an [`InstructionSet`].
//! [`dispatch`] compiles it for each set and runs the copy that a [`Simd`] names. The set gives the
//! task its operations, such as the vectors of [`Words`] and the [`Shuffles`], so the task needs no `unsafe`.
//!
//! ```
//! use sissa_machine::{InstructionSet, Simd, Task, Words, dispatch};
//!
//! struct CountBits<'a>(&'a [u64; 64]);
//!
//! impl Task for CountBits<'_> {
//!     type Output = u64;
//!
//!     #[inline(always)]
//!     fn run<S: InstructionSet>(self, _: S) -> u64 {
//!         let mut counts = S::Words::zero();
//!         for words in self.0.chunks(S::Words::LANES) {
//!             counts = counts + S::Words::load(words).count();
//!         }
//!         counts.to_array().iter().sum()
//!     }
//! }
//!
//! for simd in Simd::available() {
//!     assert_eq!(dispatch(simd, CountBits(&[0b111; 64])), 192);
//! }
//! ```
//!
//! [`prefetch`] and [`prefer_huge_pages`] speed up large tables, and [`available_memory`] and
//! [`free_disk`] say how large those may be.

mod bits;
mod cache;
mod dispatch;
mod features;
mod heap;
mod masks;
mod resources;
mod shuffles;
mod simd;
mod tokens;
mod words;

pub use bits::BitOps;
pub use cache::{HUGE_PAGE, prefer_huge_pages, prefetch};
pub use dispatch::{InstructionSet, Task, dispatch};
pub use heap::release_freed;
pub use masks::{MAX_MASKS, Masks};
pub use resources::{available_memory, cpu_time, free_disk, set_memory_limit};
pub use shuffles::{Bytes, Permutation, Shorts, Shuffles};
pub use simd::{Simd, SimdError};
pub use words::{MAX_LANES, Words};
