//! The plan of `auto`: a merged frontier cut into strata, each estimated twice.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sissa_chess::Position;
use sissa_jobs::{Job, JobError, JobExt, Plan};
use sissa_machine::available_memory;
use sissa_sampling::{Budget, Wide};

use super::chess::ChessTree;
use super::pairs::Pairs;
use super::pilot::plan_levels;
use super::predictor::SizePredictor;
use super::random::Random;
use super::splitting::{Level, Start, replicate};
use super::stratify::Stratifier;
use super::tree::{all_features, move_counts};
use super::{EstimateError, Estimator};
use crate::PerftError;
use crate::frontier::Frontier;
use crate::kernel::Node;

type Levels = Vec<Arc<Level<ChessTree>>>;

/// Enough pairs of replicates to estimate the variance well.
const MIN_STRATA: u64 = 16;
/// A run that stops when its variance looks small needs more, or it stops on lucky ones.
const MIN_STRATA_FOR_PRECISION: u64 = 128;
/// A short replicate should stay in the cache. A long one needs many walkers to choose among.
const POPULATION_PER_PLY: u64 = 512;
/// The moves in a unit of a long run: a few seconds' worth.
const MOVES_PER_UNIT: u64 = 200_000_000;
/// A merged ply pays once each of its positions gets a few walks.
const SAMPLES_PER_CHILD: u64 = 2;
/// So many children are merged within the cache, and pay sooner.
const CHEAP_CHILDREN: u64 = 1 << 21;
/// Enough for ply 6 of standard chess, in under 1 GiB.
const MAX_CHILDREN: u64 = 24_000_000;
const BYTES_PER_CHILD: u64 = 64;
/// The pilot's population is the samples divided by this, up to a limit. Each member costs some
/// thirty walks.
const SAMPLES_PER_PILOT: u64 = 1000;
const MAX_PILOT: u64 = 32_768;
/// A hurried pilot learns a ply for this many moves of its stage, and at least so many plies.
const MOVES_PER_PILOT_PLY: u64 = 6000;
const MIN_PILOT_PLIES: u32 = 32;
/// A unit's number holds the population of its replicates above this bit, and its index below.
const INDEX_BITS: u32 = 43;
const MAX_POPULATION: u64 = 1 << 20;

/// The plan of one stage of `auto`. It is public for the sake of cluster workers.
#[derive(Serialize, Deserialize)]
pub struct Strata {
    position: Position,
    depth: u32,
    seed: u64,
    samples: u64,
    /// How many children may be merged to make the frontier.
    children: u64,
    min_strata: u64,
    /// The plies that the pilot learns, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pilot_plies: Option<u32>,
}

/// The size of a stage, as a checkpoint records it.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StageSize {
    /// So many samples.
    Whole(u64),
    /// So many samples, with a pilot of only so many plies.
    Hurried(u64, u32),
}

impl StageSize {
    /// A stage that takes about as long as `samples` walks. Even the smallest pilot costs as much
    /// as a thousand walks, so with few samples of a deep game it learns only the first plies.
    pub fn within(samples: u64, depth: u32) -> Self {
        let plies = (samples.saturating_mul(depth.into()) / MOVES_PER_PILOT_PLY)
            .max(MIN_PILOT_PLIES.into());
        match u32::try_from(plies) {
            Ok(plies) if plies < depth => Self::Hurried(samples.max(4), plies),
            _ => Self::Whole(samples.max(64)),
        }
    }
}

pub enum Prepared {
    /// The frontier reached the last ply, so nothing is left to chance.
    Exact(Exact),
    Sampled {
        tree: ChessTree,
        stratifier: Stratifier<Node>,
        levels: Vec<Arc<Level<ChessTree>>>,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Exact {
    pub count: Wide,
    /// The number of distinct positions whose moves were counted.
    pub positions: u64,
}

impl Exact {
    /// The games that end one ply beyond `frontier`. The halves of its counts are summed apart, so
    /// that neither sum can overflow.
    fn after(tree: &ChessTree, frontier: &Frontier) -> Self {
        let (mut high, mut low) = (0, 0);
        for (moves, &paths) in move_counts(tree, &frontier.nodes)
            .into_iter()
            .zip(&frontier.paths)
        {
            high += (paths >> 64) * u128::from(moves);
            low += u128::from(paths as u64) * u128::from(moves);
        }
        Self {
            count: Wide::new(high as f64, 64) + low as f64,
            positions: frontier.nodes.len() as u64,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum UnitEstimate {
    Exact(Exact),
    Sampled(Pairs),
}

impl Strata {
    pub(super) fn new(
        request: &Estimator,
        seed: u64,
        size: StageSize,
        job: &Job,
    ) -> Result<Self, JobError> {
        let (samples, pilot_plies) = match size {
            StageSize::Whole(samples) => (samples, None),
            StageSize::Hurried(samples, plies) => (samples, Some(plies)),
        };
        let wanted = (samples / SAMPLES_PER_CHILD)
            .max(samples.min(CHEAP_CHILDREN))
            .min(MAX_CHILDREN);
        let children = job.decide("frontier", || {
            let room = available_memory().map_or(wanted, |bytes| bytes / BYTES_PER_CHILD);
            if room < wanted {
                job.warn("memory is short, so the frontier is smaller and a seed may give other digits than usual");
            }
            wanted.min(room)
        })?;
        let Estimator {
            position, depth, ..
        } = *request;
        Ok(Self {
            position,
            depth,
            seed,
            samples,
            children,
            min_strata: match request.budget {
                Budget::Precision(_) => MIN_STRATA_FOR_PRECISION,
                // A replicate of a few walkers costs nearly as much as one of 16.
                _ if pilot_plies.is_some() => (samples / 32).clamp(2, MIN_STRATA),
                _ => MIN_STRATA,
            },
            pilot_plies,
        })
    }

    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    fn strata(&self) -> u64 {
        let population = (u64::from(self.depth) * POPULATION_PER_PLY).min(MAX_POPULATION / 8);
        (self.samples / (2 * population))
            .max(self.min_strata)
            .min(self.samples.div_ceil(2))
    }

    /// Units are kept to a few seconds, and to about a thousand while that allows.
    pub(super) fn units(&self) -> u64 {
        let strata = self.strata();
        let long_units = self.samples / (MOVES_PER_UNIT / u64::from(self.depth));
        long_units.clamp(1024, (1 << INDEX_BITS) - 1).min(strata)
    }

    /// The population of each replicate that spends `samples` on the units with these indices.
    pub(super) fn population(&self, indices: &Range<u64>, samples: u64) -> u64 {
        samples
            .div_ceil(self.replicates(indices))
            .clamp(1, MAX_POPULATION)
    }

    pub(super) fn replicates(&self, indices: &Range<u64>) -> u64 {
        2 * (self.first_stratum(indices.end) - self.first_stratum(indices.start))
    }

    /// The numbers of the units with these indices and this population.
    pub(super) fn unit_numbers(indices: &Range<u64>, population: u64) -> Range<u64> {
        (population << INDEX_BITS) + indices.start..(population << INDEX_BITS) + indices.end
    }

    fn first_stratum(&self, index: u64) -> u64 {
        (u128::from(index) * u128::from(self.strata()) / u128::from(self.units())) as u64
    }

    /// The deepest merged frontier that the samples pay for, and the plies left beyond it.
    fn frontier(&self, tree: &ChessTree, job: &Job) -> Result<(Frontier, u32), EstimateError> {
        let mut allowance = self.children;
        let (mut frontier, mut left) = (Frontier::new(Node::new(&self.position)), self.depth);
        while left > 1
            && let Some(rest) = allowance.checked_sub(frontier.child_count(&tree.kernel))
        {
            match frontier.merged_step(&tree.kernel, job) {
                Ok(next) => (frontier, left, allowance) = (next, left - 1, rest),
                Err(PerftError::Overflow) => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok((frontier, left))
    }

    /// Learns the frontier's predictor and the levels beyond it, at a few percent of the cost.
    fn pilot(
        &self,
        tree: &ChessTree,
        frontier: &Frontier,
        plies: u32,
        job: &Job,
    ) -> Result<(SizePredictor, Levels), JobError> {
        let rng = &mut Random::new(self.seed, "pilot", 0);
        let size = (self.samples / SAMPLES_PER_PILOT).clamp(16, MAX_PILOT) as usize;
        let spaced = |count: usize| {
            (0..count)
                .map(move |i| (i as u64 * frontier.nodes.len() as u64 / count as u64) as usize)
        };
        let nodes: Vec<Node> = spaced(8 * size).map(|i| frontier.nodes[i]).collect();
        let predictor = SizePredictor::learn(tree, &nodes, plies, rng);
        let start = |(i, features): (usize, _)| Start {
            node: frontier.nodes[i],
            weight: frontier.paths[i] as f64,
            size: predictor.size(features),
        };
        let starts: Vec<_> = spaced(8 * size)
            .zip(all_features(tree, &nodes))
            .map(start)
            .collect();
        let levels = plan_levels(
            tree,
            &starts,
            plies,
            self.pilot_plies.unwrap_or(plies),
            size,
            rng,
            job,
        )?;
        Ok((predictor, levels))
    }
}

impl Plan for Strata {
    const KIND: &str = "estimate-games-auto/1";
    type Shared = Prepared;
    type Output = UnitEstimate;
    type Error = EstimateError;

    fn prepare(&self, job: &Job) -> Result<Prepared, EstimateError> {
        let tree = ChessTree::new(self.position.rules);
        let (frontier, left) = self.frontier(&tree, job)?;
        if left == 1 {
            return Ok(Prepared::Exact(Exact::after(&tree, &frontier)));
        }
        let (predictor, levels) = self.pilot(&tree, &frontier, left, job)?;
        let stratifier = Stratifier::new(&tree, frontier.nodes, frontier.paths, &predictor);
        Ok(Prepared::Sampled {
            tree,
            stratifier,
            levels,
        })
    }

    fn run(
        &self,
        prepared: &Prepared,
        unit: u64,
        job: &Job,
    ) -> Result<UnitEstimate, EstimateError> {
        let (tree, stratifier, levels) = match prepared {
            Prepared::Exact(exact) => return Ok(UnitEstimate::Exact(*exact)),
            Prepared::Sampled {
                tree,
                stratifier,
                levels,
            } => (tree, stratifier, levels),
        };
        let (population, index) = ((unit >> INDEX_BITS) as usize, unit % (1 << INDEX_BITS));
        let rng = &mut Random::new(self.seed, "sweep", index);
        let mut pairs = Pairs::default();
        for stratum in self.first_stratum(index)..self.first_stratum(index + 1) {
            let starts = stratifier.stratum(stratum, self.strata());
            let mut replicate = || replicate(tree, &starts, levels, population, rng, job);
            pairs.add(replicate()?, replicate()?);
        }
        Ok(UnitEstimate::Sampled(pairs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_samples_of_a_deep_game_get_a_short_pilot_and_few_strata() {
        let (request, job) = (Estimator::new(&Position::default(), 10_000), Job::default());
        let plan = Strata::new(&request, 1, StageSize::within(50, 10_000), &job).unwrap();
        assert_eq!(plan.strata(), 2);
        let Prepared::Sampled { mut levels, .. } = plan.prepare(&job).unwrap() else {
            panic!("it cannot be exact");
        };
        let plies: usize = levels.iter().map(|level| level.proposals.len()).sum();
        // The frontier has the first ply, and the last is counted.
        assert_eq!(plies + 2, 10_000);
        levels.dedup_by(|a, b| Arc::ptr_eq(a, b));
        assert!(levels.len() < 25);
        assert!(matches!(StageSize::within(50, 13), StageSize::Whole(64)));
    }
}
