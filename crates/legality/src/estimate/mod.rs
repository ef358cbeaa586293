//! Estimates the number of legal positions from random ranks.

mod allocation;
mod bounds;
mod by_pieces;
mod counts;
mod every_draw;
mod exact;
mod funnel;
mod rounds;
mod saved;
mod scores;
mod splitting;
mod staged;
mod terminal;
mod verdict_file;

use std::io;
use std::time::Instant;

use serde::Serialize;
use sissa_chess::json;
use sissa_jobs::{Job, JobError};
use sissa_sampling::{Budget, BudgetError, Estimate};

use allocation::StoppingRule;
pub use by_pieces::{ByPieces, PiecesRow};
pub use every_draw::EveryDraw;
pub use funnel::{Fate, FunnelRow};
pub use rounds::Rounds;
pub use scores::Moments;
pub use splitting::Terminal;
pub use staged::Stages;
pub use terminal::TerminalRuns;
pub use verdict_file::{VerdictFile, VerdictLineError};

use crate::{Population, Prover, Rank};

const TOO_MANY_UNKNOWN: &str =
    "too many positions stay unknown for this precision: raise the effort";

/// An estimate of the number of legal positions, and how it came about.
///
/// The interval's low end counts the unknown positions as illegal and its high end as legal. The
/// value counts them half.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionEstimate {
    /// The figure and its 95% interval. Its samples are the ranks drawn.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// How many ranks the draws were made from.
    pub ranks: Rank,
    /// Whether every position has its verdict, so that the figure is a count.
    pub exact: bool,
    /// The time taken, by the clock.
    pub seconds: f64,
    /// The seed of the draws, unless they came from a file.
    #[serde(serialize_with = "json::optional_text")]
    pub seed: Option<u64>,
    /// What became of the draws.
    pub funnel: Vec<FunnelRow>,
    /// The statistics of the scores, when every draw went through every stage.
    pub moments: Option<Moments>,
    /// The sizes of the stages, when they differed.
    pub stages: Option<Stages>,
}

/// Why there is no estimate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EstimateError {
    /// The budget cannot be met.
    #[error(transparent)]
    Budget(#[from] BudgetError),
    /// A variance needs two draws.
    #[error("an interval needs at least 2 samples")]
    OneSample,
    /// A file has more verdicts than there were draws.
    #[error("the file has {lines} verdicts, but there were only {samples} samples")]
    TooManyLines {
        /// The verdicts read.
        lines: u64,
        /// The draws claimed.
        samples: u64,
    },
    /// A file does not say how many draws it covers, and nor did the caller.
    #[error("the file does not say how many draws it covers")]
    UnknownSamples,
    /// A file has the verdicts of the later stages only, or of a part of the ranks.
    #[error(
        "these verdicts were saved by a run for a time, a precision or a part of the positions, so they are no uniform sample"
    )]
    NotUniform,
    /// The verdicts could not be written.
    #[error("cannot save the verdicts: {0}")]
    Save(io::Error),
    /// The job stopped.
    #[error(transparent)]
    Job(#[from] JobError),
}

impl EstimateError {
    /// Whether the caller's input is at fault, rather than the work or the machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            EstimateError::Job(error) => error.is_bad_input(),
            EstimateError::Save(_) => false,
            _ => true,
        }
    }
}

/// Where verdicts are saved, one line each: the FEN, then the [`crate::Verdict`].
pub type Saver<'a> = Option<&'a mut (dyn io::Write + Send)>;

/// Draws ranks, proves or disproves them, and estimates the number of legal positions.
///
/// With [`Budget::Samples`] every draw goes through every stage, and the result depends on nothing
/// but the arguments. With a time or a precision, the dearer stages get fewer draws, and only their
/// verdicts are saved. Only a time makes the result depend on the machine.
///
/// ```
/// use sissa_jobs::Job;
/// use sissa_legality::estimate_positions;
/// use sissa_sampling::Budget;
///
/// let result = estimate_positions(Budget::Samples(500), 1, 1, None, &Job::default())?;
/// assert!(result.estimate.holds(4.82e44.into()));
/// # Ok::<(), sissa_legality::EstimateError>(())
/// ```
pub fn estimate_positions(
    budget: Budget,
    seed: u64,
    effort: u32,
    save: Saver,
    job: &Job,
) -> Result<PositionEstimate, EstimateError> {
    PositionEstimator {
        effort,
        ..PositionEstimator::new(budget, seed)
    }
    .run(save, job)
}

/// An estimate to make, of all legal positions or of a part.
///
/// ```
/// use sissa_jobs::Job;
/// use sissa_legality::{Population, PositionEstimator};
/// use sissa_sampling::Budget;
///
/// let mut estimator = PositionEstimator::new(Budget::Precision(0.01), 1);
/// estimator.population = Population::default().with_pieces(2)?;
/// let kings = estimator.run(None, &Job::default())?;
/// assert!(kings.exact && kings.estimate.value.to_f64() == 7224.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PositionEstimator {
    /// When to stop. With a time or a precision, two and three men are counted exactly instead.
    pub budget: Budget,
    /// The seed of the draws.
    pub seed: u64,
    /// That of the [`Prover`].
    pub effort: u32,
    /// What to count.
    pub population: Population,
    /// Counts only the checkmates or the stalemates of the population. No verdicts are then saved.
    pub terminal: Option<Terminal>,
}

impl PositionEstimator {
    /// An estimate of all legal positions, with the default effort.
    pub fn new(budget: Budget, seed: u64) -> PositionEstimator {
        PositionEstimator {
            budget,
            seed,
            effort: Prover::default().effort,
            population: Population::default(),
            terminal: None,
        }
    }

    /// Makes the estimate, as [`estimate_positions`] describes. An exact count saves no verdicts.
    pub fn run(&self, save: Saver, job: &Job) -> Result<PositionEstimate, EstimateError> {
        let (
            started,
            PositionEstimator {
                seed, population, ..
            },
        ) = (Instant::now(), *self);
        let prover = population.prover(Prover::new(self.effort, Prover::default().seed));
        let few_men = population.pieces().filter(|&men| men <= exact::MOST_MEN);
        let staged = |rule, save| staged::estimate(rule, seed, prover, population, save, job);
        let result = match (self.budget.validated()?, self.terminal, few_men) {
            (Budget::Samples(1), ..) => return Err(EstimateError::OneSample),
            (budget, Some(terminal), _) => TerminalRuns {
                terminal,
                population,
                seed,
                prover,
            }
            .estimate(budget, job)?,
            (Budget::Samples(samples), ..) => {
                every_draw::estimate(samples, seed, prover, population, save, job)?
            }
            (.., Some(men)) => exact::count(men, population, prover, job)?,
            (Budget::Seconds(seconds), ..) => staged(StoppingRule::Seconds(seconds), save)?,
            (Budget::Precision(width), ..) => staged(StoppingRule::Precision(width), save)?,
        };
        Ok(PositionEstimate {
            seconds: started.elapsed().as_secs_f64(),
            seed: Some(seed),
            ..result
        })
    }

    /// An estimate for each of 2 to 32 men, whatever number the population has. Samples and a
    /// precision are for each, and a time is shared among them.
    pub fn by_pieces(&self, job: &Job) -> Result<ByPieces, EstimateError> {
        let budget = match self.budget.validated()? {
            Budget::Seconds(seconds) => Budget::Seconds(seconds / f64::from(32 - exact::MOST_MEN)),
            budget => budget,
        };
        ByPieces::of(self.population, |population| {
            PositionEstimator {
                budget,
                population,
                ..*self
            }
            .run(None, job)
        })
    }
}

/// A staged estimate that depends on nothing but its arguments. That of the whole is to within about
/// 2%, in a few seconds. That of a part is rough, and takes a fraction of a second.
pub fn estimate_positions_quickly(
    population: Population,
    seed: u64,
    job: &Job,
) -> Result<PositionEstimate, EstimateError> {
    let started = Instant::now();
    let result = match population.pieces() {
        Some(2) => exact::count(2, population, population.prover(Prover::default()), job)?,
        _ => staged::estimate_quickly(population, seed, job)?,
    };
    Ok(PositionEstimate {
        seconds: started.elapsed().as_secs_f64(),
        seed: Some(seed),
        ..result
    })
}

/// Such an estimate for each number of men.
pub fn estimate_by_pieces_quickly(seed: u64, job: &Job) -> Result<ByPieces, EstimateError> {
    ByPieces::of(Population::default(), |part| {
        estimate_positions_quickly(part, seed, job)
    })
}

fn save_lines(save: &mut Saver, lines: &str) -> Result<(), EstimateError> {
    match save {
        Some(file) => file
            .write_all(lines.as_bytes())
            .map_err(EstimateError::Save),
        None => Ok(()),
    }
}
