//! Shares the work among the stages so that the interval is as narrow as its cost allows.

use serde::{Deserialize, Serialize};
use sissa_sampling::Z_95;

use super::counts::{STRATA, StageCounts};

/// About what one draw costs in each stage. Only their ratios matter, and an error by a factor of two
/// widens the interval by a few percent. Timing them instead would keep runs from repeating.
const CHEAP_SECONDS: f64 = 1e-6;
const KERNEL_SECONDS: [f64; STRATA] = [1e-4, 2e-4, 4e-4];
const GAME_SECONDS: f64 = 4e-3;
/// The fewest draws for the cheap stage's normal interval to stand on.
pub(super) const LEAST_DRAWS: u64 = 2000;
/// When `n` games are all legal, the exact interval reaches down by about this over `n`.
const ALL_LEGAL_REACH: f64 = 3.7;
/// The pilot is small, so aim at a little more than the precision asked for.
const MARGIN: f64 = 0.95;
/// The shortest and longest that a round should take, and how many rounds to aim for.
const ROUND_SECONDS: [f64; 2] = [0.01, 2.0];
const ROUNDS: f64 = 500.0;

/// When a staged estimate stops.
#[derive(Clone, Copy)]
pub(super) enum StoppingRule {
    Seconds(f64),
    Precision(f64),
}

/// How many draws a round gives each stage. Fractions add up over the rounds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Allocation {
    pub cheap: f64,
    pub kernels: [f64; STRATA],
    pub games: f64,
}

impl Allocation {
    /// Enough for a first look at each stage's variance.
    pub const PILOT: Allocation = Allocation {
        cheap: 1000.0,
        kernels: [6.0; STRATA],
        games: 0.5,
    };

    /// The same for draws that all go into the first stratum.
    pub const UNSTRATIFIED_PILOT: Allocation = Allocation {
        cheap: 2000.0,
        kernels: [20.0, 0.0, 0.0],
        games: 0.5,
    };

    /// About what a pilot chooses for a few seconds.
    pub const QUICK: Allocation = Allocation {
        cheap: 7000.0,
        kernels: [90.0, 15.0, 3.0],
        games: 5.0,
    };

    /// A rough look at a part of the positions.
    pub const QUICK_PART: Allocation = Allocation {
        cheap: 5000.0,
        kernels: [50.0, 0.0, 0.0],
        games: 6.0,
    };

    /// About how long a round takes on one thread.
    pub fn seconds(&self) -> f64 {
        self.cheap * CHEAP_SECONDS
            + (self.kernels.iter().zip(KERNEL_SECONDS))
                .map(|(draws, seconds)| draws * seconds)
                .sum::<f64>()
            + self.games * GAME_SECONDS
    }

    /// A stage's draws in one round. The first round has at least one.
    pub fn quota(rate: f64, round: u64) -> u64 {
        let so_far = |rounds: u64| (rate * rounds as f64).ceil() as u64;
        so_far(round + 1) - so_far(round)
    }

    /// The best allocation for the stopping rule, and the rounds that it should take. A limit in
    /// seconds counts the time of all threads together.
    pub fn choose(pilot: &StageCounts, stop: StoppingRule) -> (Allocation, u64) {
        let model = Model::of(pilot);
        let (mut low, mut high) = (1e-6f64, 1e30f64);
        for _ in 0..100 {
            let middle = (low * high).sqrt();
            let is_enough = match stop {
                StoppingRule::Seconds(seconds) => model.seconds(&model.sizes(middle)) >= seconds,
                StoppingRule::Precision(width) => {
                    model.precision(&model.sizes(middle)) <= MARGIN * width
                }
            };
            *if is_enough { &mut high } else { &mut low } = middle;
        }
        let sizes = model.sizes(high);
        let seconds = model.seconds(&sizes);
        let rounds =
            (seconds / (seconds / ROUNDS).clamp(ROUND_SECONDS[0], ROUND_SECONDS[1])).ceil();
        let allocation = Allocation {
            cheap: sizes.cheap / rounds,
            kernels: sizes.kernels.map(|size| size / rounds),
            games: sizes.games / rounds,
        };
        (allocation, rounds as u64)
    }
}

/// What one draw costs in a stage, and what it adds to the squared relative width of the interval.
#[derive(Clone, Copy)]
struct Stage {
    seconds: f64,
    variance: f64,
}

impl Stage {
    fn new(seconds: f64, relative_variance: f64) -> Stage {
        Stage {
            seconds,
            variance: Z_95 * Z_95 * relative_variance,
        }
    }

    /// Neyman's allocation, with a floor for the normal interval to stand on.
    fn size(self, scale: f64, least: f64) -> f64 {
        (scale * (self.variance / self.seconds).sqrt()).max(least)
    }
}

struct Model {
    cheap: Stage,
    kernels: [Stage; STRATA],
    games: Stage,
}

impl Model {
    fn of(pilot: &StageCounts) -> Model {
        let (cheap, strata) = pilot.variances();
        let unit = pilot.survivors().max(1e-3).powi(2);
        // A small pilot seldom meets a failed game, so allow for a few.
        let is_part = pilot.kernels[1].size == 0;
        let failed = (1.0 - pilot.legal_range()[0] as f64 / pilot.games.size as f64)
            .max(if is_part { 0.001 } else { 0.0003 });
        let (mut kernel_seconds, mut game_seconds) = (KERNEL_SECONDS, GAME_SECONDS);
        if is_part {
            // In a part of the positions, the search for a draw that reaches a stage can cost more than the stage.
            let [candidates, survivors] =
                [pilot.candidates(), pilot.survivors()].map(|share| share.max(1e-4));
            kernel_seconds[0] += CHEAP_SECONDS / candidates;
            game_seconds += kernel_seconds[0] * candidates / survivors;
        }
        Model {
            cheap: Stage::new(CHEAP_SECONDS, cheap / unit),
            kernels: std::array::from_fn(|stratum| {
                Stage::new(kernel_seconds[stratum], strata[stratum] / unit)
            }),
            games: Stage::new(game_seconds, failed),
        }
    }

    /// The sizes at which a second more in any stage narrows the squared width by `1 / scale²`.
    fn sizes(&self, scale: f64) -> Allocation {
        let for_exact_bound = (2.0 * (ALL_LEGAL_REACH * scale).powi(2) / self.games.seconds).cbrt();
        Allocation {
            cheap: self.cheap.size(scale, LEAST_DRAWS as f64),
            kernels: self
                .kernels
                .map(|stage| stage.size(scale, if stage.variance > 0.0 { 10.0 } else { 0.0 })),
            games: self.games.size(scale, for_exact_bound.max(1.0)),
        }
    }

    fn stages(&self, sizes: &Allocation) -> impl Iterator<Item = (Stage, f64)> {
        [(self.cheap, sizes.cheap), (self.games, sizes.games)]
            .into_iter()
            .chain(self.kernels.into_iter().zip(sizes.kernels))
    }

    fn seconds(&self, sizes: &Allocation) -> f64 {
        self.stages(sizes)
            .map(|(stage, size)| stage.seconds * size)
            .sum()
    }

    fn precision(&self, sizes: &Allocation) -> f64 {
        let variance: f64 = self
            .stages(sizes)
            .map(|(stage, size)| stage.variance / size.max(1.0))
            .sum();
        variance.sqrt().hypot(ALL_LEGAL_REACH / sizes.games)
    }
}
