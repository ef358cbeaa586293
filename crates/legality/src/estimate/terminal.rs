//! The estimate of legal checkmates or stalemates: independent runs of splitting, and verdicts on
//! what each has found.

use std::ops::ControlFlow;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use sissa_chess::assume_valid;
use sissa_jobs::{Job, JobExt, Plan};
use sissa_sampling::{Budget, Estimate, Tally, Wide};

use super::funnel::{Counter, Fate, funnel};
use super::splitting::{RANKS, Splitting, Terminal};
use super::{EstimateError, PositionEstimate, bounds};
use crate::population::Sampler;
use crate::{Population, Prover, rights};

/// How many of a run's positions get a verdict.
const VERDICTS: usize = 128;
/// With fewer runs, an interval that is narrow enough may be so by luck.
const LEAST_RUNS_TO_STOP: u64 = 64;
/// A search for a precision gives up if so many runs have found no legal position.
const MOST_EMPTY_RUNS: u64 = 256;

/// The plan behind an estimate of checkmates or stalemates. A unit is one run of splitting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TerminalRuns {
    pub(super) terminal: Terminal,
    pub(super) population: Population,
    pub(super) seed: u64,
    pub(super) prover: Prover,
}

/// The verdicts of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TerminalRun {
    fates: Counter<Fate>,
    /// The share of the ranks that each stands for.
    weight: f64,
}

impl Plan for TerminalRuns {
    const KIND: &str = "positions-terminal/1";
    type Shared = Sampler;
    type Output = TerminalRun;
    type Error = EstimateError;

    fn prepare(&self, _: &Job) -> Result<Sampler, EstimateError> {
        Ok(Sampler::new(self.population))
    }

    fn run(&self, sampler: &Sampler, unit: u64, job: &Job) -> Result<TerminalRun, EstimateError> {
        let TerminalRuns {
            terminal,
            population,
            ..
        } = *self;
        let random = &mut population.stream(self.seed, &format!("{terminal:?}"), unit);
        let (mut found, share) = Splitting {
            terminal,
            population,
        }
        .run(sampler, random, job)?;
        found.truncate(VERDICTS);
        let mut fates = Counter::default();
        for setup in found.iter().flat_map(rights::variants) {
            if assume_valid(setup).count_moves() == 0 {
                fates.add(Fate::of(&self.prover.prove_standard(&setup, job)?), 1);
            }
        }
        let weight = share / found.len().max(1) as f64;
        Ok(TerminalRun { fates, weight })
    }
}

impl TerminalRuns {
    pub(super) fn estimate(
        &self,
        budget: Budget,
        job: &Job,
    ) -> Result<PositionEstimate, EstimateError> {
        let (started, mut total) = (Instant::now(), Total::default());
        let planned = match budget {
            Budget::Samples(samples) => Some(samples.div_ceil(RANKS).max(2)),
            _ => None,
        };
        job.stage("splitting", planned);
        let units = 0..planned.unwrap_or(u64::MAX);
        job.start(self)?.run(units, |unit, run| {
            total.add(run);
            job.advance(1);
            let is_done = match budget {
                Budget::Samples(_) => false,
                Budget::Seconds(seconds) => unit > 0 && started.elapsed().as_secs_f64() >= seconds,
                Budget::Precision(width) => total.may_stop(width, job),
            };
            Ok(if is_done {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if total.is_thin() {
            job.warn(
                "the runs are too few for how much they differ, so the interval may well miss",
            );
        }
        let (ranks, share) = (Sampler::new(self.population).size(), total.share());
        let (size, runs) = (ranks.to_f64(), total.runs.len() as f64);
        Ok(PositionEstimate {
            estimate: Estimate {
                value: share.value * size,
                std_error: share.std_error * size,
                interval: share.interval.map(|end| end * size),
                samples: share.samples,
            },
            ranks,
            exact: false,
            seconds: 0.0,
            seed: None,
            funnel: funnel(total.runs.iter().map(|run| (&run.fates, run.weight / runs))),
            moments: None,
            stages: None,
        })
    }
}

#[derive(Default)]
struct Total {
    runs: Vec<TerminalRun>,
    /// Each run's share of legal positions, with the unknown ones as illegal, as half, and as legal.
    shares: [Tally; 3],
}

impl Total {
    fn add(&mut self, run: TerminalRun) {
        let [legal, unknown] = [Fate::Legal, Fate::Unknown].map(|fate| run.fates.get(fate) as f64);
        for (tally, part) in self.shares.iter_mut().zip([0.0, 0.5, 1.0]) {
            tally.add(run.weight * (legal + part * unknown));
        }
        self.runs.push(run);
    }

    fn is_thin(&self) -> bool {
        !self.shares[1].mean().is_zero() && self.shares[1].is_thin()
    }

    fn share(&self) -> Estimate {
        let [low, middle, high] = self.shares.map(|tally| tally.estimate());
        let samples = (self.runs.len() as u64).saturating_mul(RANKS);
        let upper = match high.value.is_zero() {
            true => Wide::from(bounds::upper(0, samples)),
            false => high.interval[1],
        };
        Estimate {
            interval: [low.interval[0], upper],
            samples,
            ..middle
        }
    }

    fn may_stop(&self, width: f64, job: &Job) -> bool {
        let runs = self.runs.len() as u64;
        let [low, middle, high] = self.shares.map(|tally| tally.mean().to_f64());
        if runs < LEAST_RUNS_TO_STOP || self.is_thin() {
            return false;
        }
        if high == 0.0 {
            return runs >= MOST_EMPTY_RUNS;
        }
        let unknown: u64 = self
            .runs
            .iter()
            .map(|run| run.fates.get(Fate::Unknown))
            .sum();
        if unknown >= 20 && (high - low) / 2.0 > 0.9 * width * middle {
            job.warn(super::TOO_MANY_UNKNOWN);
            return true;
        }
        self.share()
            .precision()
            .is_some_and(|reached| reached <= width)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use sissa_sampling::stream;

    use super::super::exact::all_with;
    use super::*;
    use crate::PositionEstimator;

    #[test]
    fn three_men_agree_with_proving_every_terminal_position() {
        let (prover, job) = (Prover::default(), Job::default());
        let mut legal = [0.0; 2];
        for position in all_with(3).filter_map(|(_, setup)| setup.validate().ok()) {
            if position.count_moves() == 0 {
                let verdict = prover.prove_standard(&position, &job).unwrap();
                assert_ne!(Fate::of(&verdict), Fate::Unknown, "{position}");
                legal[usize::from(!position.is_check())] +=
                    f64::from(Fate::of(&verdict) == Fate::Legal);
            }
        }
        for (terminal, legal) in [Terminal::Checkmate, Terminal::Stalemate]
            .into_iter()
            .zip(legal)
        {
            let estimator = PositionEstimator {
                population: Population::default().with_pieces(3).unwrap(),
                terminal: Some(terminal),
                ..PositionEstimator::new(Budget::Samples(8 * RANKS), 1)
            };
            let found = estimator.run(None, &job).unwrap().estimate;
            let (gap, error) = (found.value.to_f64() - legal, found.std_error.to_f64());
            assert!(
                gap.abs() < 4.0 * error && error < 0.2 * legal,
                "{found} for {legal}"
            );
        }
    }

    /// Runs whose weights are lognormal with a mean of 1, and whose unknown positions are all legal.
    #[test]
    fn intervals_cover_a_known_answer() {
        const TRIALS: u64 = 400;
        for (spread, unknown) in [(0.1, 0.0), (0.8, 0.0), (0.8, 0.03)] {
            let covers = |&seed: &u64| {
                let (mut random, mut total) = (stream(seed, "simulation", 0), Total::default());
                while !total.may_stop(0.1, &Job::default()) {
                    let normal = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
                    let weight =
                        f64::exp(spread * normal - spread * spread / 2.0) / VERDICTS as f64;
                    let mut fates = Counter::default();
                    for luck in (0..VERDICTS)
                        .map(|_| random.random::<f64>())
                        .filter(|&luck| luck < 0.5)
                    {
                        fates.add(
                            if luck < unknown {
                                Fate::Unknown
                            } else {
                                Fate::Legal
                            },
                            1,
                        );
                    }
                    total.add(TerminalRun { fates, weight });
                }
                total.share().holds(0.5.into())
            };
            let covered = (0..TRIALS).filter(covers).count();
            assert!(
                covered as f64 >= 0.92 * TRIALS as f64,
                "{covered} at {spread}, {unknown}"
            );
        }
    }
}
