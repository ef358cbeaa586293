//! Turns what a user gave into what the libraries take.

use std::path::Path;

use sissa_chess::pgn::{self, MovetextError};
use sissa_chess::{
    Board, BoardError, Position, PositionError, Rules, Setup, Variant, VariantError, Variants,
};
use sissa_jobs::{Job, JobError, JobExt};
use sissa_sampling::{Budget, BudgetError, random_seed};

/// How long an estimate of legal positions runs when it is given no budget.
pub const POSITIONS_BUDGET: Budget = Budget::Seconds(10.0);

/// The part of a request that is wrong. A front end puts its own name for that part before it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The variant, or its file.
    #[error(transparent)]
    Variant(#[from] VariantError),
    /// A file of variants, with no choice among them.
    #[error("a file of variants needs the name of a variant too")]
    UnnamedVariant,
    /// A board that is not the variant's.
    #[error("{variant} is played on {}, not on {board}", variant.board())]
    OtherBoard {
        /// The variant.
        variant: Variant,
        /// The board that was given.
        board: Board,
    },
    /// No position, where the variant has no start.
    #[error("{0} has no start position; give a FEN")]
    NoStart(Variant),
    /// The position.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// The moves to play first.
    #[error(transparent)]
    Moves(#[from] MovetextError),
    /// The budget cannot be met.
    #[error(transparent)]
    Budget(#[from] BudgetError),
    /// More than one budget.
    #[error("give only one of samples, time and precision")]
    SeveralBudgets,
}

/// The variant of this name, if there is a name: one of the `variants.ini` at `path`, or a built-in
/// one.
pub fn find_variant(
    name: Option<&str>,
    path: Option<&Path>,
) -> Result<Option<Variant>, RequestError> {
    if name.is_none() && path.is_some() {
        return Err(RequestError::UnnamedVariant);
    }
    let variants = path.map(Variants::open).transpose()?.unwrap_or_default();
    Ok(name.map(|name| variants.get(name)).transpose()?)
}

/// The variant's rules, which must be for `board` if there is one, or else that board's own.
pub fn settle_rules(board: Option<Board>, variant: Option<Variant>) -> Result<Rules, RequestError> {
    match (board, variant) {
        (Some(board), Some(variant)) if board != variant.board() => {
            Err(RequestError::OtherBoard { variant, board })
        }
        (_, Some(variant)) => Ok(variant.rules()),
        (board, None) => Ok(Rules::new(board.unwrap_or_default())),
    }
}

/// The rules of a board or of a variant, for a front end that takes either in one place.
pub fn find_rules(name: &str, path: Option<&Path>) -> Result<Rules, RequestError> {
    let is_size = |c: char| c.is_ascii_digit() || c.is_whitespace() || "xX×".contains(c);
    match name.chars().all(is_size) {
        true => settle_rules(Some(name.parse()?), find_variant(None, path)?),
        false => settle_rules(None, find_variant(Some(name), path)?),
    }
}

/// The position after `moves`, from `fen` or else from the variant's start.
pub fn start_position(
    fen: Option<&str>,
    variant: Option<Variant>,
    moves: &str,
) -> Result<Position, RequestError> {
    let start = match fen {
        None | Some("startpos") => match variant.unwrap_or_default() {
            variant if variant.has_start() => variant.start(),
            variant => return Err(RequestError::NoStart(variant)),
        },
        Some(fen) => Position::from_fen(fen, variant)?,
    };
    Ok(pgn::play_moves(&start, moves)?)
}

/// The one budget that was given, or else `default`.
pub fn settle_budget(
    samples: Option<u64>,
    seconds: Option<f64>,
    precision: Option<f64>,
    default: Budget,
) -> Result<Budget, RequestError> {
    let budget = match (samples, seconds, precision) {
        (None, None, None) => default,
        (Some(samples), None, None) => Budget::Samples(samples),
        (None, Some(seconds), None) => Budget::Seconds(seconds),
        (None, None, Some(precision)) => Budget::Precision(precision),
        _ => return Err(RequestError::SeveralBudgets),
    };
    Ok(budget.validated()?)
}

/// The given seed, or else the checkpoint's, or else a fresh one.
pub fn settle_seed(given: Option<u64>, job: &Job) -> Result<u64, JobError> {
    let recorded = job.decide("seed", || given.unwrap_or_else(random_seed))?;
    Ok(given.unwrap_or(recorded))
}

/// The men of a FEN that has only its first field, and so leaves the turn and the rights open.
pub fn bare_diagram(text: &str) -> Option<Setup> {
    let text = Some(text.trim()).filter(|text| !text.contains(char::is_whitespace))?;
    // A link or a FEN with underscores has its own turn, and takes no other.
    format!("{text} w")
        .parse()
        .ok()
        .filter(|_| !text.contains('_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_found_by_board_variant_or_their_own_name() {
        let found = |name| find_rules(name, None).map(|rules| rules.to_string());
        assert_eq!(found("4X5").unwrap(), "4x5");
        assert_eq!(found("silverman45").unwrap(), "4x5-double-step");
        assert_eq!(found("4x5-double-step").unwrap(), "4x5-double-step");
        assert!(matches!(found("9x9"), Err(RequestError::Board(_))));
        assert!(matches!(found("gardnr"), Err(RequestError::Variant(_))));
    }

    #[test]
    fn parts_that_contradict_each_other_are_refused() {
        let rules = settle_rules("4x4".parse().ok(), Some(Variant::Gardner));
        assert_eq!(
            rules.unwrap_err().to_string(),
            "gardner is played on 5x5, not on 4x4"
        );
        let start = start_position(None, "6x6-double-step".parse().ok(), "");
        assert!(matches!(start, Err(RequestError::NoStart(_))));
        let budget = settle_budget(Some(9), Some(1.0), None, POSITIONS_BUDGET);
        assert!(matches!(budget, Err(RequestError::SeveralBudgets)));
    }

    #[test]
    fn a_resumed_run_takes_its_checkpoints_seed() {
        let folder = tempfile::tempdir().unwrap();
        let job = || {
            Job::default()
                .with_checkpoint(folder.path().join("run"))
                .unwrap()
        };
        let first = settle_seed(None, &job()).unwrap();
        assert_eq!(settle_seed(None, &job()).unwrap(), first);
    }
}
