//! An estimate for each number of men, and their sum.

use serde::Serialize;
use sissa_sampling::Estimate;

use super::funnel::Fate;
use super::{EstimateError, PositionEstimate};
use crate::Population;

/// The legal positions by their number of men.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ByPieces {
    /// The sum of the rows, with its 95% interval.
    #[serde(flatten)]
    pub total: Estimate,
    /// From 2 men to 32.
    pub rows: Vec<PiecesRow>,
}

/// The legal positions with one number of men.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PiecesRow {
    /// The men, kings and pawns included.
    pub pieces: u32,
    /// Their estimate.
    #[serde(flatten)]
    pub positions: PositionEstimate,
}

impl ByPieces {
    /// Divides a population by its men, and makes an `estimate` of each part.
    pub(super) fn of(
        population: Population,
        estimate: impl Fn(Population) -> Result<PositionEstimate, EstimateError>,
    ) -> Result<ByPieces, EstimateError> {
        let row = |pieces| {
            let part = population
                .with_pieces(pieces)
                .expect("the number is in range");
            estimate(part).map(|positions| PiecesRow { pieces, positions })
        };
        (2..=32)
            .map(row)
            .collect::<Result<_, _>>()
            .map(ByPieces::new)
    }

    fn new(rows: Vec<PiecesRow>) -> ByPieces {
        let parts = rows.iter().map(|row| {
            let PositionEstimate {
                estimate,
                funnel,
                ranks,
                ..
            } = &row.positions;
            let unknown = funnel.iter().filter(|row| row.fate == Fate::Unknown);
            (
                *estimate,
                unknown.map(|row| row.share * ranks.to_f64()).sum(),
            )
        });
        ByPieces {
            total: sum(parts),
            rows,
        }
    }
}

/// Adds independent estimates, each with its unknown positions. Those may all fall the same way, so
/// they add in full, and what is left of each interval adds as squares.
fn sum(parts: impl Iterator<Item = (Estimate, f64)>) -> Estimate {
    let (mut value, mut error, mut unknown, mut samples) = (0.0, 0f64, 0.0, 0u64);
    let mut reaches = [0f64; 2];
    for (part, unsettled) in parts {
        for (reach, end) in reaches.iter_mut().zip(part.interval) {
            *reach = reach.hypot(((end - part.value).to_f64().abs() - unsettled / 2.0).max(0.0));
        }
        value += part.value.to_f64();
        error = error.hypot(part.std_error.to_f64());
        unknown += unsettled;
        samples = samples.saturating_add(part.samples);
    }
    let [below, above] = reaches.map(|reach| reach + unknown / 2.0);
    Estimate {
        value: value.into(),
        std_error: error.into(),
        interval: [(value - below).max(0.0).into(), (value + above).into()],
        samples,
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use sissa_sampling::stream;

    use super::super::scores::Scores;
    use super::*;

    /// Ten parts of different yields, in which every unknown position is legal.
    #[test]
    fn the_interval_of_a_sum_covers_a_known_answer() {
        const RUNS: u64 = 400;
        let yields = (1..=10).map(|tenths| 0.08 * f64::from(tenths));
        for unknown in [0.0, 0.05] {
            let covers = |&seed: &u64| {
                let mut random = stream(seed, "simulation", 0);
                let rows = yields.clone().map(|share| {
                    let mut scores = Scores::default();
                    for _ in 0..(0..500).filter(|_| random.random_bool(share)).count() {
                        scores.add(
                            if random.random_bool(unknown) {
                                Fate::Unknown
                            } else {
                                Fate::Legal
                            },
                            1,
                        );
                    }
                    PiecesRow {
                        pieces: 2,
                        positions: scores.estimate(500, "1000".parse().unwrap()),
                    }
                });
                ByPieces::new(rows.collect())
                    .total
                    .holds((1000.0 * yields.clone().sum::<f64>()).into())
            };
            let covered = (0..RUNS).filter(covers).count();
            assert!(
                covered as f64 >= 0.93 * RUNS as f64,
                "{covered} of {RUNS} at {unknown}"
            );
        }
    }
}
