//! Counts the legal positions of two or three men, by giving each its verdict.
//!
//! A move from a legal position extends its proof game. So the prover is asked only about those
//! that no position proved so far leads to.

use sissa_chess::{Bitboard, Color, Piece, Position, Role, Rules, Setup, Square, assume_valid};
use sissa_jobs::{Job, JobError, JobExt};
use sissa_sampling::Estimate;

use super::PositionEstimate;
use super::funnel::{Counter, Fate, funnel};
use crate::population::Sampler;
use crate::{Population, Prover, Verdict, rights};

pub(super) const MOST_MEN: u32 = 3;
/// The numbers of [`decode`] for two men, and for three.
const NUMBERS: [u32; 2] = [1 << 13, 20 << 19];

/// From the lowest bit: the turn, each king's square, the third man's, his castling right, his
/// colour and his role. `None` when that is no urposition.
fn decode(number: u32, men: u32) -> Option<Setup> {
    let field = |shift: u32, bits: u32| (number >> shift & ((1 << bits) - 1)) as usize;
    let mut setup = Setup {
        turn: Color::ALL[field(0, 1)],
        ..Setup::empty(Rules::STANDARD)
    };
    for (color, shift) in Color::ALL.into_iter().zip([1, 7]) {
        setup.put(
            Square::from_index(field(shift, 6)),
            Piece::new(color, Role::King),
        );
    }
    if men == 3 {
        let (square, role) = (Square::from_index(field(13, 6)), Role::ALL[field(21, 3)]);
        setup.put(square, Piece::new(Color::ALL[field(20, 1)], role));
        if field(19, 1) == 1 {
            setup.castling = Some(rights::castling_squares(&setup)).filter(|rooks| rooks.any())?;
        }
        if role == Role::Pawn && matches!(square.rank(), 0 | 7) {
            return None;
        }
    }
    (setup.occupied().len() == men).then_some(setup)
}

/// Every urposition with so many men, and its number.
pub(super) fn all_with(men: u32) -> impl Iterator<Item = (u32, Setup)> {
    (0..NUMBERS[men as usize - 2]).filter_map(move |number| Some((number, decode(number, men)?)))
}

fn encode(position: &Position) -> u32 {
    let square = |squares: Bitboard| squares.0.trailing_zeros();
    let [white, black] = Color::ALL.map(|color| square(position.men(color, Role::King)));
    let kings = position.turn.index() as u32 | white << 1 | black << 7;
    let third = position.occupied() & !position.by_role(Role::King);
    third
        .first()
        .and_then(|at| position.piece_at(at))
        .map_or(kings, |Piece { color, role }| {
            kings
                | square(third) << 13
                | u32::from(position.castling.any()) << 19
                | (color.index() as u32) << 20
                | (role.index() as u32) << 21
        })
}

/// Marks all that a legal position leads to without a capture.
fn mark_successors(number: u32, men: u32, promotions: bool, legal: &mut [bool]) {
    legal[number as usize] = true;
    let mut waiting = vec![number];
    while let Some(setup) = waiting.pop().and_then(|number| decode(number, men)) {
        let position = assume_valid(setup);
        for mv in position.legal_moves() {
            if !position.is_capture(mv) && (promotions || mv.promotion.is_none()) {
                let next = encode(&position.play(mv));
                if !std::mem::replace(&mut legal[next as usize], true) {
                    waiting.push(next);
                }
            }
        }
    }
}

/// The count of a population with `men` men, at most [`MOST_MEN`].
pub(super) fn count(
    men: u32,
    population: Population,
    prover: Prover,
    job: &Job,
) -> Result<PositionEstimate, JobError> {
    let numbers = NUMBERS[men as usize - 2];
    let (mut legal, mut fates) = (vec![false; numbers as usize], Counter::default());
    job.stage("proving every position", None);
    for (number, setup) in all_with(men) {
        let mut fate = Fate::Legal;
        if !legal[number as usize] {
            let verdict = prover.prove_standard(&setup, job)?;
            if let Verdict::Legal(_) = verdict {
                mark_successors(number, men, !prover.no_promotions, &mut legal);
            }
            fate = Fate::of(&verdict);
        }
        fates.add(fate, 1);
    }
    let [proved, unknown] = [Fate::Legal, Fate::Unknown].map(|fate| fates.get(fate) as f64);
    Ok(PositionEstimate {
        estimate: Estimate {
            interval: [proved.into(), (proved + unknown).into()],
            ..Estimate::certain((proved + unknown / 2.0).into(), fates.total())
        },
        ranks: Sampler::new(population).size(),
        exact: unknown == 0.0,
        seconds: 0.0,
        seed: None,
        funnel: funnel([(&fates, 1.0 / fates.total() as f64)]),
        moments: None,
        stages: None,
    })
}

#[cfg(test)]
mod tests {
    use sissa_sampling::Budget;

    use super::*;
    use crate::PositionEstimator;

    #[test]
    fn two_kings_may_stand_anywhere_apart() {
        let population = Population::default().with_pieces(2).unwrap();
        let found = count(2, population, Prover::default(), &Job::default()).unwrap();
        // A king in a corner, on an edge or inside closes 4, 6 or 9 squares.
        let apart = 4 * 60 + 24 * 58 + 36 * 55;
        assert!(found.exact && found.estimate.value.to_f64() == f64::from(2 * apart));
    }

    #[test]
    fn the_sampler_of_three_men_agrees_with_proving_them_all() {
        let population = Population::default().with_pieces(3).unwrap();
        let all = count(3, population, Prover::default(), &Job::default()).unwrap();
        assert!(all.exact);
        assert_eq!(all.estimate.samples.to_string(), all.ranks.to_string());
        let estimator = PositionEstimator {
            population,
            ..PositionEstimator::new(Budget::Samples(2000), 1)
        };
        let sampled = estimator.run(None, &Job::default()).unwrap();
        assert!(
            sampled.estimate.holds(all.estimate.value),
            "{}",
            sampled.estimate
        );
    }
}
