//! The estimate for a time or a precision: a pilot chooses an allocation, and rounds of it run until they may stop.

use std::ops::ControlFlow;
use std::time::Instant;

use serde::Serialize;
use sissa_chess::json;
use sissa_jobs::{Job, JobExt};
use sissa_sampling::Estimate;

use super::allocation::{Allocation, LEAST_DRAWS, StoppingRule};
use super::counts::StageCounts;
use super::rounds::{Rounds, strata};
use super::saved::NOT_UNIFORM;
use super::{EstimateError, PositionEstimate, Saver, bounds, save_lines};
use crate::population::Sampler;
use crate::{Population, Prover, Rank};

/// The pilot's rounds, and the part of a time budget that it may take.
const PILOT_ROUNDS: u64 = 24;
const PILOT_SHARE: f64 = 0.08;
/// The rounds of a quick estimate of the whole, and of a part.
const QUICK_ROUNDS: u64 = 100;
const QUICK_PART_ROUNDS: u64 = 4;

/// How many draws each stage of an estimate had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stages {
    /// Ranks through the cheap checks.
    #[serde(serialize_with = "json::text")]
    pub cheap: u64,
    /// Candidates through the kernel search.
    #[serde(serialize_with = "json::text")]
    pub kernels: u64,
    /// Survivors through the search for a game.
    #[serde(serialize_with = "json::text")]
    pub games: u64,
}

pub(super) fn estimate(
    stop: StoppingRule,
    seed: u64,
    prover: Prover,
    population: Population,
    mut save: Saver,
    job: &Job,
) -> Result<PositionEstimate, EstimateError> {
    let started = Instant::now();
    let pilot = Rounds {
        allocation: if strata(population) == 1 {
            Allocation::UNSTRATIFIED_PILOT
        } else {
            Allocation::PILOT
        },
        population,
        seed,
        prover,
        is_pilot: true,
        saves: false,
    };
    let work = match stop {
        StoppingRule::Seconds(seconds) => {
            StoppingRule::Seconds(seconds * rayon::current_num_threads() as f64)
        }
        precision => precision,
    };
    let chosen = Allocation::choose(&run_pilot(&pilot, stop, job)?, work);
    let name = if population.is_whole() {
        "mix".into()
    } else {
        format!("allocation for {population}")
    };
    let (allocation, planned) = job.decide(&name, || chosen)?;
    let plan = Rounds {
        allocation,
        is_pilot: false,
        saves: save.is_some(),
        ..pilot
    };

    save_lines(&mut save, &format!("{NOT_UNIFORM}\n"))?;
    let stage = format!("sampling {population}");
    if let StoppingRule::Seconds(seconds) = stop {
        job.stage(&stage, None);
        job.forecast((seconds - started.elapsed().as_secs_f64()).max(0.0));
    } else {
        job.stage(&stage, Some(planned));
        // A cluster's speed shows only in its first rounds.
        if !job.is_remote() {
            job.forecast(
                planned as f64 * allocation.seconds() / rayon::current_num_threads() as f64,
            );
        }
    }
    let mut total = StageCounts::default();
    job.start(&plan)?
        .run(0..u64::MAX, |round, (counts, lines)| {
            total.merge(&counts);
            save_lines(&mut save, &lines)?;
            job.advance(1);
            let is_done = match stop {
                StoppingRule::Seconds(seconds) => {
                    started.elapsed().as_secs_f64() >= seconds && total.cheap.size >= LEAST_DRAWS
                }
                StoppingRule::Precision(width) if is_out_of_reach(&total, width) => {
                    job.warn(super::TOO_MANY_UNKNOWN);
                    true
                }
                StoppingRule::Precision(width) => is_precise(&total, width, round + 1, planned),
            };
            Ok(if is_done {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
    Ok(report(&total, Sampler::new(population).size()))
}

/// Runs a fixed number of rounds of a fixed allocation, so that the result depends on the seed alone.
pub(super) fn estimate_quickly(
    population: Population,
    seed: u64,
    job: &Job,
) -> Result<PositionEstimate, EstimateError> {
    let (allocation, rounds) = match population.is_whole() {
        true => (Allocation::QUICK, QUICK_ROUNDS),
        false => (Allocation::QUICK_PART, QUICK_PART_ROUNDS),
    };
    let plan = Rounds {
        allocation,
        population,
        seed,
        prover: population.prover(Prover::default()),
        is_pilot: false,
        saves: false,
    };
    let mut total = StageCounts::default();
    job.stage(&format!("sampling {population}"), Some(rounds));
    let runner = job.start(&plan)?;
    runner.for_each(0..rounds, |_, (counts, _)| {
        total.merge(&counts);
        job.advance(1);
    })?;
    Ok(report(&total, runner.shared()?.size()))
}

/// The pilot's draws only choose the allocation. Leaving them out of the estimate keeps it unbiased.
fn run_pilot(pilot: &Rounds, stop: StoppingRule, job: &Job) -> Result<StageCounts, EstimateError> {
    let started = Instant::now();
    let mut total = StageCounts::default();
    job.stage("pilot", None);
    job.local().start(pilot)?.run(0..PILOT_ROUNDS, |_, (counts, _)| {
        total.merge(&counts);
        let is_late = matches!(stop, StoppingRule::Seconds(seconds) if started.elapsed().as_secs_f64() > PILOT_SHARE * seconds);
        Ok(if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(total)
}

/// The planned rounds always run, so that luck cannot end a run early.
fn is_precise(total: &StageCounts, width: f64, rounds: u64, planned: u64) -> bool {
    rounds >= planned && total.share().precision() <= width
}

/// Whether the unknown positions alone, which no more draws can remove, are likely to fill the width.
fn is_out_of_reach(total: &StageCounts, width: f64) -> bool {
    let [legal, legal_or_unknown] = total.legal_range();
    let unknown = legal_or_unknown - legal;
    let share = bounds::lower(unknown, legal_or_unknown);
    unknown >= 20 && share / (2.0 - share) > 0.9 * width
}

fn report(total: &StageCounts, size: Rank) -> PositionEstimate {
    let (share, ranks) = (total.share(), size.to_f64());
    let estimate = Estimate {
        value: (ranks * share.value).into(),
        std_error: (ranks * share.std_error).into(),
        interval: share.interval.map(|end| (ranks * end).into()),
        samples: total.cheap.size,
    };
    let kernels = total.kernels.iter().map(|sample| sample.size).sum();
    let stages = Stages {
        cheap: total.cheap.size,
        kernels,
        games: total.games.size,
    };
    PositionEstimate {
        estimate,
        ranks: size,
        exact: false,
        seconds: 0.0,
        seed: None,
        funnel: total.funnel(),
        moments: None,
        stages: Some(stages),
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use sissa_jobs::JobError;
    use sissa_sampling::{Stream, stream};

    use super::super::funnel::Fate;
    use super::super::rounds::{StageTests, run_round};
    use super::*;
    use crate::Rule;

    const ENTERS: [f64; 3] = [0.15, 0.15, 0.2];
    const SURVIVES: [f64; 3] = [0.3, 0.85, 0.999];

    /// A population in which given shares of the survivors are illegal, and legal but unknown.
    #[derive(Clone, Copy)]
    struct Known {
        illegal: f64,
        unknown: f64,
    }

    impl Known {
        fn answer(self) -> f64 {
            ENTERS
                .iter()
                .zip(SURVIVES)
                .map(|(enters, survives)| enters * survives)
                .sum::<f64>()
                * (1.0 - self.illegal)
        }

        fn run(self, seed: u64, width: f64) -> StageCounts {
            run(self, Allocation::PILOT, seed, width)
        }
    }

    /// A whole run, with its pilot.
    fn run(mut tests: impl StageTests, pilot: Allocation, seed: u64, width: f64) -> StageCounts {
        let mut random = stream(seed, "simulation", 0);
        let pilot = run_round(
            &mut tests,
            &Allocation {
                games: 8.0,
                ..pilot
            },
            0,
            &mut random,
        )
        .unwrap();
        let (allocation, planned) = Allocation::choose(&pilot, StoppingRule::Precision(width));
        let mut total = StageCounts::default();
        for round in 0.. {
            total.merge(&run_round(&mut tests, &allocation, round, &mut random).unwrap());
            if is_precise(&total, width, round + 1, planned) || is_out_of_reach(&total, width) {
                break;
            }
        }
        total
    }

    impl StageTests for Known {
        /// Whether it survives, and a number that decides its last fate.
        type Draw = (bool, f64);

        fn cheap(&mut self, random: &mut Stream) -> Result<(usize, Self::Draw), Fate> {
            let mut left: f64 = random.random();
            let stratum = ENTERS.iter().position(|share| {
                left -= share;
                left < 0.0
            });
            let stratum = stratum.ok_or(Fate::Disproved(Rule::Kings))?;
            Ok((
                stratum,
                (random.random_bool(SURVIVES[stratum]), random.random()),
            ))
        }

        fn kernel(&mut self, draw: &Self::Draw) -> Result<Option<Fate>, JobError> {
            Ok((!draw.0).then_some(Fate::Disproved(Rule::NoKernel)))
        }

        fn game(&mut self, draw: &Self::Draw) -> Result<Fate, JobError> {
            Ok(match draw.1 {
                luck if luck < self.illegal => Fate::Disproved(Rule::LastMove),
                luck if luck < self.illegal + self.unknown => Fate::Unknown,
                _ => Fate::Legal,
            })
        }
    }

    #[test]
    fn intervals_cover_a_known_answer() {
        const RUNS: u64 = 400;
        // In the second case the whole last sample is legal in most runs, though the population is not.
        for (illegal, unknown) in [
            (0.0, 0.0),
            (0.005, 0.0),
            (0.04, 0.0),
            (0.2, 0.0),
            (0.01, 0.03),
        ] {
            let population = Known { illegal, unknown };
            let shares: Vec<_> = (0..RUNS)
                .map(|seed| population.run(seed, 0.1).share())
                .collect();
            let truth = population.answer();
            let covered = shares
                .iter()
                .filter(|share| share.interval[0] <= truth && truth <= share.interval[1])
                .count();
            assert!(
                covered as f64 >= 0.93 * RUNS as f64,
                "{covered} of {RUNS} at {illegal}, {unknown}"
            );
            assert!(shares.iter().all(|share| share.precision() <= 0.1));
            if unknown == 0.0 {
                let mean = shares.iter().map(|share| share.value).sum::<f64>() / RUNS as f64;
                assert!((mean / truth - 1.0).abs() < 0.007, "{mean} for {truth}");
            }
        }
    }

    /// All of the population of [`Known`], in one stratum.
    struct Unstratified(Known);

    impl StageTests for Unstratified {
        type Draw = (bool, f64);

        fn cheap(&mut self, random: &mut Stream) -> Result<(usize, Self::Draw), Fate> {
            Ok((0, self.0.cheap(random)?.1))
        }

        fn kernel(&mut self, draw: &Self::Draw) -> Result<Option<Fate>, JobError> {
            self.0.kernel(draw)
        }

        fn game(&mut self, draw: &Self::Draw) -> Result<Fate, JobError> {
            self.0.game(draw)
        }
    }

    #[test]
    fn intervals_cover_a_known_answer_without_strata() {
        const RUNS: u64 = 400;
        for (illegal, unknown) in [(0.0, 0.0), (0.005, 0.0), (0.2, 0.0), (0.01, 0.03)] {
            let population = Known { illegal, unknown };
            let covers = |&seed: &u64| {
                let [low, high] = run(
                    Unstratified(population),
                    Allocation::UNSTRATIFIED_PILOT,
                    seed,
                    0.1,
                )
                .share()
                .interval;
                (low..=high).contains(&population.answer())
            };
            let covered = (0..RUNS).filter(covers).count();
            assert!(
                covered as f64 >= 0.93 * RUNS as f64,
                "{covered} of {RUNS} at {illegal}, {unknown}"
            );
        }
    }

    #[test]
    fn a_run_ends_when_unknowns_put_the_precision_out_of_reach() {
        let total = Known {
            illegal: 0.0,
            unknown: 0.3,
        }
        .run(1, 0.05);
        assert!(total.share().precision() > 0.05);
        assert!((total.funnel().iter().map(|row| row.share).sum::<f64>() - 1.0).abs() < 1e-9);
    }
}
