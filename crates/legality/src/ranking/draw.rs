//! Uniformly random urpositions, without their ranks.
//!
//! Each choice of the order is drawn in proportion to the urpositions that follow it. That needs no
//! wide division, and so takes a fraction of the time of unranking a random number.

use rand::Rng;
use sissa_chess::Setup;

use super::cases::{Case, interval_of};
use super::skeleton::Skeleton;
use super::u192::random_below;
use super::{Ranking, Urposition, parts, strings};

/// An urposition whose index and multiplicity are yet to be found, since few draws need them.
pub(crate) struct Draw {
    pub setup: Setup,
    skeleton: Skeleton,
}

impl Draw {
    pub fn urposition(&self) -> Urposition {
        self.skeleton.urposition(self.setup)
    }
}

impl Ranking {
    /// One of all urpositions, the supplement's included.
    pub(crate) fn draw(&self, random: &mut impl Rng) -> Draw {
        let rank = random_below(self.full_size().0, random);
        let cases = match rank < self.size().0 {
            true => &self.published,
            false => self.supplement(),
        };
        let number = interval_of(&cases.starts, rank);
        let case = &cases.cases[number];
        let groups = case.draw_groups(rank - cases.starts[number], random);
        draw_in_cell(case, groups, random)
    }
}

/// One of the urpositions of a white and a black group.
pub(super) fn draw_in_cell(case: &Case, groups: [usize; 2], random: &mut impl Rng) -> Draw {
    let groups = [0, 1].map(|side| &case.armies[side].groups[groups[side]]);
    let armies = groups.map(|group| {
        let class = group.class_at(random.random_range(0..group.weight));
        class.armies[random.random_range(0..class.armies.len() as u32) as usize]
    });
    let wings = [0, 1].map(|side| random.random_range(0..case.fixed.wings(side) as u32) as usize);
    let number = random.random_range(0..case.pawn_structures(groups));
    let place_others = |_, squares, counts| strings::draw(squares, counts, random);
    let mut skeleton = Skeleton::new(case, groups, wings, number, place_others);
    let (squares, counts) = (
        skeleton.parts.piece_squares(),
        parts::piece_counts(case.fixed, armies),
    );
    skeleton.parts.pieces = strings::draw(squares, counts, random);
    Draw {
        setup: skeleton.parts.setup(),
        skeleton,
    }
}

#[cfg(test)]
mod tests {
    use sissa_chess::{Bitboard, Color, Role};
    use sissa_sampling::{Tally, stream};

    use super::super::Subset;
    use super::*;

    /// Numbers that every step of the order bears on.
    fn traits(urposition: &Urposition) -> Vec<f64> {
        let setup = &urposition.setup;
        let mut traits = vec![
            setup.turn.index() as u32,
            setup.castling.len(),
            (setup.castling & Bitboard::file(0)).len(),
            setup.en_passant.is_some().into(),
            urposition.index,
            urposition.multiplicity,
        ];
        for (color, role) in Color::ALL
            .into_iter()
            .flat_map(|c| Role::ALL.map(|r| (c, r)))
        {
            let men = setup.men(color, role);
            let squares = men.iter().map(|square| square.index() as u32);
            traits.extend([men.len(), men.len().pow(2), squares.sum()]);
        }
        traits.into_iter().map(f64::from).collect()
    }

    fn assert_alike(mut draw: impl FnMut() -> Draw, mut unrank: impl FnMut() -> Urposition) {
        let mut tallies = vec![[Tally::default(); 2]; 42];
        for _ in 0..40_000 {
            let drawn = draw().urposition();
            let rank = Ranking::get().rank(&drawn).unwrap();
            assert_eq!(Ranking::get().unrank(rank).unwrap(), drawn);
            for (way, urposition) in [drawn, unrank()].iter().enumerate() {
                for (tallies, value) in tallies.iter_mut().zip(traits(urposition)) {
                    tallies[way].add(value);
                }
            }
        }
        for (number, tallies) in tallies.iter().enumerate() {
            let [a, b] = tallies.map(|tally| tally.estimate());
            let error = a.std_error.to_f64().hypot(b.std_error.to_f64());
            let gap = (a.value - b.value).to_f64().abs();
            assert!(gap <= 4.0 * error, "trait {number}: {a} and {b}");
        }
    }

    #[test]
    fn draws_are_like_the_urpositions_of_random_ranks() {
        let ranking = Ranking::get();
        let [mut first, mut second] = [0, 1].map(|unit| stream(1, "test", unit));
        assert_alike(
            || ranking.draw(&mut first),
            || (ranking.unrank(ranking.full_size().draw_below(&mut second))).unwrap(),
        );
        for subset in [Subset::new(Some(31), true), Subset::new(None, false)] {
            assert_alike(
                || subset.draw(&mut first),
                || ranking.unrank(subset.draw_rank(&mut second)).unwrap(),
            );
        }
    }
}
