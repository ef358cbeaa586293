//! Which chess positions can arise in a game, and how many there are.
//!
//! Three parts do the work:
//!
//! - [`Ranking`] numbers a set that covers every legal position, and [`sample`] draws from it.
//! - [`Prover`] gives a [`Verdict`] on one position: a proof game, a disproof, or neither.
//!   It also shortens a game, and lists last moves as a [`Retraction`].
//! - [`PositionEstimator`] joins the two, and [`VerdictFile`] does so from saved verdicts.
//!
//! The prover tries the theorems of `disproof`, then the search for a proof `kernel`, which may
//! also disprove, then the search for a `game`, which a kernel guides. An illegal verdict rests on
//! the first two, where each theorem stands beside its code. A legal one rests only on replaying
//! the game. All three share `squares`, `placement` and the theorem of `unmoved` men.
//!
//! ```
//! use sissa_jobs::Job;
//! use sissa_legality::{Prover, sample};
//!
//! // About one random rank in 18 is a legal position.
//! let (prover, job) = (Prover::default(), Job::default());
//! let mut legal = 0;
//! for (_rank, urposition) in sample(1).take(200) {
//!     legal += u32::from(prover.prove(&urposition.setup, &job)?.name() == "legal");
//! }
//! assert!((3..25).contains(&legal));
//! # Ok::<(), sissa_legality::ProveError>(())
//! ```
#![forbid(unsafe_code)]

mod batch;
mod disproof;
mod estimate;
mod game;
mod generator;
mod kernel;
mod placement;
mod playout;
mod population;
mod prover;
mod ranking;
mod rights;
mod sample;
mod squares;
mod standard;
mod unmoved;
mod verdict;

pub use batch::ProofBatch;
pub use estimate::{
    ByPieces, EstimateError, EveryDraw, Fate, FunnelRow, Moments, PiecesRow, PositionEstimate,
    PositionEstimator, Rounds, Stages, Terminal, TerminalRuns, VerdictFile, VerdictLineError,
    estimate_by_pieces_quickly, estimate_positions, estimate_positions_quickly,
};
pub use playout::playout;
pub use population::{PiecesError, Population};
pub use prover::{
    LastMove, ProveError, Prover, Retraction, Right, RightStatus, Turn, disprove_fully,
};
pub use ranking::{Rank, RankError, Ranking, Urposition};
pub use sample::{LegalSample, sample};
pub use standard::NotStandard;
pub use verdict::{ProofGame, Reason, Rule, Verdict};
