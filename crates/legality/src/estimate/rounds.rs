//! One round of a staged estimate: fresh draws for every stage, in the numbers of an allocation.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use sissa_jobs::{Job, JobError, JobExt, Plan};
use sissa_sampling::Stream;

use super::EstimateError;
use super::allocation::Allocation;
use super::counts::{STRATA, StageCounts};
use super::funnel::Fate;
use crate::disproof::spare_captures;
use crate::population::Sampler;
use crate::prover::Candidate;
use crate::standard::{has_unusable_en_passant, is_waiting_side_in_check};
use crate::{Population, Prover, Rule, Urposition, Verdict};

/// Three ever dearer tests of random draws. A simulation with a known answer stands in for them in tests.
pub(super) trait StageTests {
    type Draw;

    /// Makes a draw, and returns it with its stratum if it passes the cheap stage.
    fn cheap(&mut self, random: &mut Stream) -> Result<(usize, Self::Draw), Fate>;
    /// The fate of a draw, if the second stage stops it.
    fn kernel(&mut self, draw: &Self::Draw) -> Result<Option<Fate>, JobError>;
    /// The fate of a survivor.
    fn game(&mut self, draw: &Self::Draw) -> Result<Fate, JobError>;
}

/// Runs round `round`. A later stage finds its draws by passing new ones through the earlier
/// stages, so that all samples are independent and have the sizes planned.
pub(super) fn run_round<S: StageTests>(
    tests: &mut S,
    allocation: &Allocation,
    round: u64,
    random: &mut Stream,
) -> Result<StageCounts, JobError> {
    let mut counts = StageCounts::default();
    for _ in 0..Allocation::quota(allocation.cheap, round) {
        let passed = tests
            .cheap(random)
            .map(|(stratum, _)| counts.entered[stratum] += 1);
        counts.cheap.add(passed.err());
    }

    let mut wanted = allocation
        .kernels
        .map(|rate| Allocation::quota(rate, round));
    while wanted != [0; STRATA] {
        if let Ok((stratum, draw)) = tests.cheap(random)
            && wanted[stratum] > 0
        {
            wanted[stratum] -= 1;
            counts.kernels[stratum].add(tests.kernel(&draw)?);
        }
    }

    while counts.games.size < Allocation::quota(allocation.games, round) {
        if let Ok((_, draw)) = tests.cheap(random)
            && tests.kernel(&draw)?.is_none()
        {
            counts.games.add(Some(tests.game(&draw)?));
        }
    }
    Ok(counts)
}

/// How many strata are used. In a part of the positions, some might be empty.
pub(super) fn strata(population: Population) -> usize {
    if population.is_whole() { STRATA } else { 1 }
}

/// The plan behind an estimate for a time or a precision. A unit is one round through all stages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rounds {
    #[serde(rename = "mix")]
    pub(super) allocation: Allocation,
    pub(super) seed: u64,
    pub(super) prover: Prover,
    /// The pilot has random streams of its own.
    pub(super) is_pilot: bool,
    pub(super) saves: bool,
    #[serde(default, skip_serializing_if = "Population::is_whole")]
    pub(super) population: Population,
}

impl Plan for Rounds {
    const KIND: &str = "positions-rounds/1";
    type Shared = Sampler;
    /// The counts, and the lines to save.
    type Output = (StageCounts, String);
    type Error = EstimateError;

    fn prepare(&self, _: &Job) -> Result<Sampler, EstimateError> {
        Ok(Sampler::new(self.population))
    }

    fn run(&self, sampler: &Sampler, unit: u64, job: &Job) -> Result<Self::Output, EstimateError> {
        let mut random = self.population.stream(
            self.seed,
            if self.is_pilot {
                "positions pilot"
            } else {
                "positions"
            },
            unit,
        );
        let mut tests = ChessTests {
            plan: self,
            sampler,
            job,
            lines: String::new(),
        };
        let counts = run_round(&mut tests, &self.allocation, unit, &mut random)?;
        Ok((counts, tests.lines))
    }
}

struct ChessTests<'a> {
    plan: &'a Rounds,
    sampler: &'a Sampler,
    job: &'a Job,
    lines: String,
}

impl ChessTests<'_> {
    fn record(&mut self, urposition: &Urposition, verdict: &Verdict) -> Fate {
        if self.plan.saves {
            let _ = writeln!(self.lines, "{urposition} {verdict}");
        }
        Fate::of(verdict)
    }
}

impl StageTests for ChessTests<'_> {
    type Draw = (Urposition, Candidate);

    /// Only the first rank of a position counts, so no draw needs a weight and exact bounds apply.
    fn cheap(&mut self, random: &mut Stream) -> Result<(usize, Self::Draw), Fate> {
        let draw = self.sampler.draw(random);
        // Three draws in four end here, where no reason has to be worded.
        if is_waiting_side_in_check(&draw.setup) {
            return Err(Fate::Disproved(Rule::Kings));
        }
        let candidate = self
            .plan
            .prover
            .check_cheaply(&draw.setup)
            .map_err(|reason| Fate::Disproved(reason.rule()))?;
        let urposition = draw.urposition();
        if has_unusable_en_passant(&urposition.setup) {
            return Err(Fate::UnusableEnPassant);
        }
        if !urposition.is_first() {
            return Err(Fate::Duplicate);
        }
        // The more captures a position has to spare, the surer it is to have a kernel.
        let stratum =
            (spare_captures(&urposition.setup) as usize).min(strata(self.plan.population) - 1);
        Ok((stratum, (urposition, candidate)))
    }

    fn kernel(&mut self, (urposition, candidate): &Self::Draw) -> Result<Option<Fate>, JobError> {
        self.job.check()?;
        let reason = self.plan.prover.search_kernels(candidate).err();
        Ok(reason.map(|reason| self.record(urposition, &Verdict::Illegal(reason))))
    }

    fn game(&mut self, (urposition, candidate): &Self::Draw) -> Result<Fate, JobError> {
        let verdict = self.plan.prover.prove_candidate(candidate, self.job)?;
        Ok(self.record(urposition, &verdict))
    }
}
