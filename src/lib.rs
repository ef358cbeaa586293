//! How big is chess? Exact counts, honest estimates and tablebases for any board up to 8x8.
//!
//! What this crate names is Sissa's stable interface. The crates under it are internal.
//!
//! ```
//! use sissa::games::Perft;
//! use sissa::{Job, Position};
//!
//! let position: Position = "rnbqk/ppppp/5/PPPPP/RNBQK w".parse()?;
//! assert_eq!(Perft::new(&position, 4).count(&Job::default())?, 4775);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

pub use sissa_chess::pgn::Game;
pub use sissa_chess::{
    Army, Bitboard, Board, BoardError, Color, CustomVariant, Fault, FenError, InvalidPosition,
    Material, MaterialError, Move, MoveError, Piece, Position, PositionError, Role, Rules,
    RulesError, Setup, Square, Variant, VariantError, Variants,
};
pub use sissa_facade::{ArrowError, Diagram, ErrorKind, thread_pool};
pub use sissa_jobs::{Job, JobError, Progress};
pub use sissa_sampling::{Budget, BudgetError, Estimate, Wide};

/// How many games there are: exact perft, and estimates beyond its reach.
pub mod games {
    pub use sissa_games::estimate::{
        Branch, EstimateError, Estimator, GameEstimate, KnownCount, Method, PlayedPositions,
        Source, Trial,
    };
    pub use sissa_games::perft::{Difference, EngineError};
    pub use sissa_games::{Detail, Perft, PerftError};
}

/// Exact numbers of positions, checkmates and endgames.
pub mod counting {
    pub use sissa_counting::{
        BigUint, ByRights, CountError, Counts, Effort, EnPassant, EndgameCounts, EndgameRow,
        EndgameTally, Endgames, Limit, PositionCounts, PositionRow, PositionSampler, RightsCounts,
        RightsRow, Scope, Split, Terminal,
    };
}

/// How many of a board's positions are won, drawn and lost.
pub mod outcomes {
    pub use sissa_outcomes::{
        OutcomeError, OutcomeEstimate, OutcomeEstimator, OutcomeRow, OutcomeStage, Outcomes,
    };
}

/// Which 8x8 positions can arise in a game, and how many do.
pub mod legality {
    pub use sissa_legality::{
        ByPieces, EstimateError, Fate, FunnelRow, LastMove, Moments, NotStandard, PiecesError,
        PiecesRow, Population, PositionEstimate, PositionEstimator, ProofGame, ProveError, Prover,
        Rank, RankError, Ranking, Reason, Retraction, Right, RightStatus, Rule, Stages, Terminal,
        Turn, Urposition, Verdict, estimate_positions,
    };
}

/// Deciding one position without its table, and checking the proof.
pub mod search {
    pub use sissa_search::{
        CheckError, CheckedProof, DecideError, DecidedMove, Decider, Decision, Proof, ProofFile,
        SearchLimit, StrategyMove,
    };
}

/// Tablebases: building, checking, probing and mining them.
pub mod tables {
    pub use sissa_analysis::mine::{
        DrawnPuzzles, Finds, Grouping, Mine, Motif, Puzzles, Stake, Theme, ThemeError,
    };
    pub use sissa_analysis::{Depth, Restriction, Scope, Stats, Tally, Verification, verify};
    pub use sissa_facade::tables::{
        ExportError, ExportedEndgame, Report, Request, Target, export_syzygy, pack, solve,
    };
    pub use sissa_tablebase::{
        Endgame, Error, Evaluation, Folder, Mark, MarkedLine, Metric, Outcome, Packing, Probe,
        ProbedMove, Prober, Summary, TableId, Tablebase, Value,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
