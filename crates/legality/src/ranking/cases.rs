//! Counts the urpositions of one case by the classes of the two armies (step 3 of the ranking).
//!
//! The count for a pair of classes is the product of their weights and a factor that depends on
//! their profiles alone. So running sums over pairs of profiles are enough to find any class.

use std::sync::{Arc, OnceLock};

use rand::RngCore;
use sissa_chess::binomials::binomial;

use super::armies::{Armies, ArmyIndex, Class, Group, pairs_needed};
use super::missed::MissedTable;
use super::pawns::PawnStructures;
use super::u192::{U192, divide, random_below, small_quotient, times};

/// The pawn structures for one side to move, by en passant, free pawns and pairs.
pub(super) struct PawnTable(Vec<PawnStructures>);

impl PawnTable {
    pub fn new(white_to_move: bool) -> PawnTable {
        let entry = |i: usize| {
            let (en_passant, pawns) = (i / 729, [i / 81 % 9, i / 9 % 9]);
            // No army has a ninth pawn, so those entries stay empty.
            let pawns = if pawns[0].max(pawns[1]) + en_passant > 8 {
                [0, 0]
            } else {
                pawns
            };
            PawnStructures::new(white_to_move, en_passant == 1, pawns, i % 9)
        };
        PawnTable((0..2 * 729).map(entry).collect())
    }

    pub fn get(&self, fixed: FixedMen, pawns: [u8; 2], pairs: usize) -> &PawnStructures {
        let cell = usize::from(fixed.fixed_pawns) * 81 + usize::from(pawns[0] * 9 + pawns[1]);
        &self.0[cell * 9 + pairs]
    }
}

/// The pawn structures that a case numbers.
#[derive(Clone)]
pub(super) enum Pawns {
    Published(Arc<PawnTable>),
    Missed(Arc<MissedTable>),
}

/// Which men are fixed.
#[derive(Clone, Copy)]
pub(super) struct FixedMen {
    /// White's and Black's rooks with a castling right.
    pub fixed_rooks: [u8; 2],
    /// One a side when an en passant square is set.
    pub fixed_pawns: u8,
}

impl FixedMen {
    pub const COUNT: usize = 18;

    pub fn numbered(number: usize) -> FixedMen {
        let number = number as u8;
        FixedMen {
            fixed_rooks: [number / 6, number / 2 % 3],
            fixed_pawns: number % 2,
        }
    }

    pub fn number(self) -> usize {
        usize::from(self.fixed_rooks[0] * 6 + self.fixed_rooks[1] * 2 + self.fixed_pawns)
    }

    /// The choices of castling side for one colour.
    pub fn wings(self, side: usize) -> u64 {
        if self.fixed_rooks[side] == 1 { 2 } else { 1 }
    }

    /// The squares left for free pawns and pieces.
    fn space(self) -> usize {
        let castlers = self.fixed_rooks.map(|rooks| rooks + rooks.min(1));
        usize::from(64 - castlers[0] - castlers[1] - 4 * self.fixed_pawns)
    }
}

/// The urpositions of one case and side to move.
pub(super) struct Case {
    pub fixed: FixedMen,
    pub armies: [Arc<Armies>; 2],
    pub white_to_move: bool,
    pub pawns: Pawns,
    /// The first rank of each white group, and last the size of the case.
    starts: Vec<U192>,
    /// For each white group, the same over the black groups, for one unit of white weight. Most rows
    /// are never needed, so they are built on demand.
    rows: Vec<OnceLock<Vec<U192>>>,
}

/// A pair of classes, and a rank among its urpositions.
pub(super) struct ClassPair<'a> {
    pub groups: [&'a Group; 2],
    pub classes: [&'a Class; 2],
    pub rank: U192,
}

impl Case {
    /// A case with these armies, which are by fixed pawns and then fixed rooks.
    pub fn new(
        white_to_move: bool,
        fixed: FixedMen,
        armies: &[[Arc<Armies>; 3]; 2],
        pawns: Pawns,
    ) -> Case {
        let armies = &armies[usize::from(fixed.fixed_pawns)];
        let armies = fixed
            .fixed_rooks
            .map(|rooks| armies[usize::from(rooks)].clone());
        let mut case = Case {
            fixed,
            rows: vec![OnceLock::new(); armies[0].groups.len()],
            armies,
            white_to_move,
            pawns,
            starts: Vec::new(),
        };
        let size = |white: &Group| times(case.row_terms(white).sum(), white.weight);
        case.starts = running_sums(case.armies[0].groups.iter().map(size));
        case
    }

    fn row_terms<'a>(&'a self, white: &'a Group) -> impl Iterator<Item = U192> + 'a {
        self.armies[1]
            .groups
            .iter()
            .map(move |black| times(self.factor([white, black]), black.weight))
    }

    fn row(&self, white: usize) -> &[U192] {
        self.rows[white].get_or_init(|| running_sums(self.row_terms(&self.armies[0].groups[white])))
    }

    pub fn size(&self) -> U192 {
        last(&self.starts)
    }

    /// The squares open to the free pieces of these groups.
    pub fn piece_squares(&self, groups: [&Group; 2]) -> usize {
        self.fixed.space() - usize::from(groups[0].profile.pawns + groups[1].profile.pawns)
    }

    pub fn locate(&self, rank: U192) -> ClassPair<'_> {
        let white = interval_of(&self.starts, rank);
        let (white_group, row) = (&self.armies[0].groups[white], self.row(white));
        let rank = rank - self.starts[white];
        let white_class = white_group.class_at(small_quotient(rank, last(row)));
        let rank = rank - times(last(row), white_class.start);

        let black = interval_of(row, divide(rank, white_class.weight()).0);
        let groups = [white_group, &self.armies[1].groups[black]];
        let rank = rank - times(row[black], white_class.weight());
        let unit = times(self.factor(groups), white_class.weight());
        let black_class = groups[1].class_at(small_quotient(rank, unit));
        ClassPair {
            groups,
            classes: [white_class, black_class],
            rank: rank - times(unit, black_class.start),
        }
    }

    /// The white group of a uniformly random `rank`, and a black group to go with it.
    pub fn draw_groups(&self, rank: U192, random: &mut impl RngCore) -> [usize; 2] {
        let white = interval_of(&self.starts, rank);
        let row = self.row(white);
        [white, interval_of(row, random_below(last(row), random))]
    }

    /// The urpositions of a white and a black group.
    pub fn cell_size(&self, [white, black]: [usize; 2]) -> U192 {
        let groups = [&self.armies[0].groups[white], &self.armies[1].groups[black]];
        times(
            times(self.factor(groups), groups[0].weight),
            groups[1].weight,
        )
    }

    /// The rank of one of those. They lie in one run for each white class.
    pub fn rank_in_cell(&self, [white, black]: [usize; 2], number: U192) -> U192 {
        let row = self.row(white);
        let unit = row[black + 1] - row[black];
        let class = self.armies[0].groups[white].class_at(small_quotient(number, unit));
        let run =
            self.starts[white] + times(last(row), class.start) + times(row[black], class.weight());
        run + number - times(unit, class.start)
    }

    /// The first rank of the pair of classes that holds these armies.
    pub fn start(&self, [white, black]: [ArmyIndex; 2]) -> U192 {
        let row = self.row(white.group);
        let groups = [
            &self.armies[0].groups[white.group],
            &self.armies[1].groups[black.group],
        ];
        let in_row = row[black.group] + times(self.factor(groups), black.class.start);
        self.starts[white.group]
            + times(last(row), white.class.start)
            + times(in_row, white.class.weight())
    }

    /// The ways to place the pawns, or 0 if the groups do not fit each other.
    pub fn pawn_structures(&self, [white, black]: [&Group; 2]) -> u64 {
        let Some(pairs) = pairs_needed(white.profile, black.profile, self.fixed.fixed_pawns) else {
            return 0;
        };
        let pawns = [white.profile.pawns, black.profile.pawns];
        match &self.pawns {
            Pawns::Published(table) => table.get(self.fixed, pawns, pairs).count(),
            Pawns::Missed(table) => table.get(self.white_to_move, pawns, pairs).count(),
        }
    }

    /// The ways to place the pawns and fixed rooks, and to choose the squares of each side's free pieces.
    fn factor(&self, [white, black]: [&Group; 2]) -> U192 {
        let structures = self.pawn_structures([white, black]);
        if structures == 0 {
            return U192::ZERO;
        }
        let squares = self.piece_squares([white, black]);
        let ways = [
            self.fixed.wings(0) * self.fixed.wings(1) * binomial(squares, white.pieces),
            binomial(squares - white.pieces, black.pieces),
        ];
        ways.into_iter().fold(U192::from(structures), times)
    }
}

/// Zero, then the sum after each term.
pub(super) fn running_sums(terms: impl Iterator<Item = U192>) -> Vec<U192> {
    let mut sum = U192::ZERO;
    let sums = terms.map(|term| {
        sum += term;
        sum
    });
    std::iter::once(U192::ZERO).chain(sums).collect()
}

/// The index of the last running sum that is at most `value`.
pub(super) fn interval_of(sums: &[U192], value: U192) -> usize {
    sums.partition_point(|&sum| sum <= value) - 1
}

pub(super) fn last(sums: &[U192]) -> U192 {
    sums[sums.len() - 1]
}
