//! Finds checkmates and stalemates among the valid positions, and the share of ranks that they take.
//!
//! A stalemate is far too rare to be drawn. Multilevel splitting (also called subset simulation)
//! reaches it through ever lower limits on the number of legal moves. At each limit, the positions
//! that meet it are copied to make up their number, and each copy takes a random walk that leaves
//! the uniform distribution as it is. The product of the shares that met the limits is unbiased,
//! however little the walks have mixed.

use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use sissa_chess::{Bitboard, Color, Piece, Role, Setup, Square, assume_valid};
use sissa_jobs::{Job, JobError, JobExt};
use sissa_sampling::Stream;

use crate::Population;
use crate::disproof::{has_possible_material, promoted};
use crate::population::Sampler;
use crate::squares::own_rank;
use crate::standard::is_waiting_side_in_check;

/// The ranks that one run starts from.
pub(super) const RANKS: u64 = 1 << 14;
/// The positions that go from one limit to the next.
const WALKERS: usize = 512;
/// The changes that each of them tries at each limit.
const STEPS: usize = 400;
/// The first limit on the way to a stalemate. Each next one is lower by a tenth, or by one.
const FIRST_LIMIT: u32 = 54;

/// A way for a game to end with no legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Terminal {
    /// The side to move is in check.
    Checkmate,
    /// It is not.
    Stalemate,
}

/// The positions of a population that have no right, and that only the number of their legal
/// moves can keep from being `terminal`. Each has a rank.
#[derive(Clone, Copy)]
pub(super) struct Splitting {
    pub terminal: Terminal,
    pub population: Population,
}

impl Splitting {
    /// Terminal positions without rights, in random order, and the share of the sampler's ranks
    /// that they stand for together.
    pub fn run(
        self,
        sampler: &Sampler,
        random: &mut Stream,
        job: &Job,
    ) -> Result<(Vec<Setup>, f64), JobError> {
        let mut walkers: Vec<_> = (0..RANKS)
            .filter_map(|_| {
                let draw = sampler.draw(random);
                let setup = draw.setup;
                let has_rights = setup.castling.any() || setup.en_passant.is_some();
                let moves = self.moves(&setup).filter(|_| !has_rights)?;
                draw.urposition().is_first().then_some((setup, moves))
            })
            .collect();
        let (mut share, mut tried) = (1.0, RANKS as usize);
        let mut limit = match self.terminal {
            Terminal::Checkmate => 0,
            Terminal::Stalemate => FIRST_LIMIT,
        };
        loop {
            job.check()?;
            walkers.retain(|&(_, moves)| moves <= limit);
            walkers.shuffle(random);
            share *= walkers.len() as f64 / tried as f64;
            if limit == 0 || walkers.is_empty() {
                return Ok((walkers.iter().map(|walker| walker.0).collect(), share));
            }
            let copies = walkers.iter().cycle().take(WALKERS);
            walkers = copies.map(|&from| self.walk(from, limit, random)).collect();
            (tried, limit) = (WALKERS, limit - (limit / 10).max(1));
        }
    }

    /// The number of legal moves, if the position is one of those in question.
    fn moves(self, setup: &Setup) -> Option<u32> {
        let last_ranks = Bitboard(own_rank(Color::White, 0) | own_rank(Color::White, 7));
        let is_check = || {
            let king = setup.men(setup.turn, Role::King).first();
            king.is_some_and(|king| setup.attackers(king, !setup.turn, setup.occupied()).any())
        };
        let belongs = (setup.by_role(Role::Pawn) & last_ranks).is_empty()
            && is_check() == (self.terminal == Terminal::Checkmate)
            && !is_waiting_side_in_check(setup)
            && has_possible_material(setup)
            && (self.population.has_promotions() || promoted(setup) == [0; 2]);
        belongs.then(|| assume_valid(*setup).count_moves())
    }

    /// Metropolis's walk among the positions with at most `limit` moves.
    fn walk(self, mut walker: (Setup, u32), limit: u32, random: &mut Stream) -> (Setup, u32) {
        for _ in 0..STEPS {
            if let Some(next) = self.propose(walker.0, random)
                && let Some(moves) = self.moves(&next).filter(|&moves| moves <= limit)
            {
                walker = (next, moves);
            }
        }
        walker
    }

    /// A random change, which is exactly as likely as its reverse.
    fn propose(self, mut setup: Setup, random: &mut Stream) -> Option<Setup> {
        let occupied = setup.occupied();
        let kind = random.random_range(0..10u32) as usize;
        let other_man = Piece::new(Color::ALL[kind / 5], Role::ALL[kind % 5]);
        let anywhere = Square::from_index(random.random_range(0..64u32) as usize);
        let change = random.random_range(0..4u32);
        if change < 2 {
            // A man comes to an empty square, or goes with the chance that he had to come.
            match setup.piece_at(anywhere) {
                _ if self.population.pieces().is_some() => return None,
                None => setup.put(anywhere, other_man),
                Some(man) if man == other_man => setup.remove(anywhere),
                Some(_) => return None,
            }
            return Some(setup);
        }
        let square = (occupied.iter()).nth(random.random_range(0..occupied.len()) as usize)?;
        let man = setup.piece_at(square)?;
        setup.remove(square);
        if change == 2 {
            setup.put(square, other_man);
            return (man.role != Role::King).then_some(setup);
        }
        if let Some(displaced) = setup.piece_at(anywhere) {
            setup.put(square, displaced);
        }
        setup.put(anywhere, man);
        Some(setup)
    }
}

#[cfg(test)]
mod tests {
    use sissa_sampling::stream;

    use super::*;
    use crate::{Ranking, Urposition};

    #[test]
    fn a_walk_stays_among_the_positions_that_have_a_rank() {
        let mut random = stream(1, "test", 0);
        let all = Population::default();
        for population in [all, all.without_promotions()] {
            let terminal = Terminal::Stalemate;
            let (splitting, sampler) = (
                Splitting {
                    terminal,
                    population,
                },
                Sampler::new(population),
            );
            let mut draws = std::iter::repeat_with(|| sampler.draw(&mut random).setup);
            let start = draws.find(|setup| {
                splitting.moves(setup).is_some()
                    && setup.castling.is_empty()
                    && setup.en_passant.is_none()
            });
            let (mut walker, mut counts) = ((start.unwrap(), 0), Vec::new());
            for _ in 0..500 {
                walker = splitting.walk(walker, u32::MAX, &mut random);
                assert!(walker.0.validate().is_ok());
                assert!(Ranking::get().rank(&Urposition::from(walker.0)).is_ok());
                counts.push(walker.0.occupied().len());
            }
            assert!(counts.iter().min() < counts.iter().max());
        }
    }
}
