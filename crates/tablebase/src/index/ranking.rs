//! Numbers the placements of an endgame's men, up to symmetry.
//!
//! A row is a number in mixed radix, with one digit for each group of like men. The first group
//! *leads*: its digit counts only the sets of squares that are least among their images. Each later
//! digit ranks its group among the squares still free, except that a second group of pawns ignores
//! the first, which keeps its radix fixed.

use std::ops::Range;

use sissa_chess::binomials::{binomial, columns};
use sissa_chess::{Color, Material};
use sissa_machine::{InstructionSet, Task};

use super::grid::{Grid, MIRROR_RANKS, Symmetry, inverse};
use super::kind::Kind;
use super::pairs::{Bits, KingPairs};
use super::placement::Placement;

/// Like men, which share a digit.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// What they are.
    pub kind: Kind,
    /// How many they are.
    pub count: usize,
    /// Where they may stand on an empty board.
    pub domain: u64,
    /// How many sets of squares they can take, before any symmetry is used.
    pub radix: u64,
}

impl Group {
    /// The groups of an endgame, leading group first. Bare kings have one group of no men.
    pub fn list(grid: &Grid, material: Material) -> Vec<Group> {
        let count = |kind: Kind| usize::from(material.army(kind.color()).count(kind.role()));
        let mut kinds: Vec<Kind> = Kind::all().filter(|&kind| count(kind) > 0).collect();
        // A move of a leading man may turn the board, so it is best that there be few such moves.
        kinds.sort_by_key(|&kind| (!kind.is_pawn(), count(kind), kind.role() as u8));
        if kinds.is_empty() {
            kinds.extend(Kind::all().last());
        }
        let mut placed = 0;
        let group = |kind: Kind| {
            let (domain, taken) = match kind.is_pawn() {
                true => (grid.pawn_squares(kind.color()), 0),
                false => (grid.all(), placed),
            };
            let count = count(kind);
            placed += count;
            let room = (domain.count_ones() as usize).saturating_sub(taken);
            let radix = binomial(room, count);
            Group {
                kind,
                count,
                domain,
                radix,
            }
        };
        kinds.into_iter().map(group).collect()
    }

    /// How many of its sets of squares differ under the symmetries, by Burnside's lemma.
    fn classes(&self, grid: &Grid) -> f64 {
        let symmetries = grid.symmetries(self.kind.is_pawn());
        let fixed = (0..symmetries).map(|symmetry| self.sets_fixed_by(grid, symmetry));
        fixed.sum::<f64>() / symmetries as f64
    }

    /// A symmetry leaves a set alone when the set is made of whole cycles.
    fn sets_fixed_by(&self, grid: &Grid, symmetry: Symmetry) -> f64 {
        let mut by_size = vec![0.0; self.count + 1];
        by_size[0] = 1.0;
        let mut unseen = self.domain;
        while let Some(mut square) = Bits(unseen).next() {
            let mut length = 0;
            while (unseen >> square) & 1 != 0 {
                unseen ^= 1 << square;
                square = grid.image(symmetry, square);
                length += 1;
            }
            for size in (length..=self.count).rev() {
                by_size[size] += by_size[size - length];
            }
        }
        by_size[self.count]
    }

    /// The squares among which the group is ranked, after earlier groups have `taken` theirs.
    #[inline]
    fn room(&self, taken: u64) -> u64 {
        if self.kind.is_pawn() {
            self.domain
        } else {
            self.domain & !taken
        }
    }

    #[inline(always)]
    fn digit(&self, squares: u64, taken: u64) -> u64 {
        let room = self.room(taken);
        let place = |rest: u64| (room & !rest & rest.wrapping_sub(1)).count_ones() as usize;
        let mut digit = place(squares) as u64;
        let mut rest = squares;
        for choices in &columns()[2..self.count.max(1) + 1] {
            rest &= rest - 1;
            digit += choices[place(rest)];
        }
        digit
    }

    fn squares(&self, mut digit: u64, taken: u64) -> u64 {
        let room = self.room(taken);
        (1..=self.count).rev().fold(0, |squares, k| {
            let place = match k {
                1 => digit as usize,
                _ => columns()[k].partition_point(|&ways| ways <= digit) - 1,
            };
            digit -= binomial(place, k);
            squares | lowest(room ^ lowest(room, place), 1)
        })
    }
}

/// The `count` lowest squares of `room`.
#[inline(always)]
fn lowest(room: u64, count: usize) -> u64 {
    room ^ (0..count).fold(room, |rest, _| rest & rest.wrapping_sub(1))
}

/// The set of as many squares of `room` whose digit follows that of `squares`.
#[inline(always)]
fn next_set(squares: u64, room: u64) -> Option<u64> {
    let (carried, overflow) = (squares | !room).overflowing_add(squares & squares.wrapping_neg());
    if overflow || squares == 0 {
        return None;
    }
    let high = carried & room;
    Some(high | lowest(room, (squares.count_ones() - high.count_ones()) as usize))
}

/// The sets of `count` squares of `room`, in the order of their digits.
pub fn sets(room: u64, count: usize) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(lowest(room, count)), move |&set| next_set(set, room))
}

/// The number of rows that `groups` give, exact up to 2^53.
pub fn count_rows(grid: &Grid, groups: &[Group]) -> f64 {
    let later: f64 = groups[1..].iter().map(|group| group.radix as f64).product();
    groups[0].classes(grid) * later
}

/// A bound on how many of those rows are in use, by Burnside's lemma.
pub fn most_used_rows(grid: &Grid, groups: &[Group]) -> f64 {
    let symmetries = grid.symmetries(groups[0].kind.is_pawn());
    let fixed = |symmetry| -> f64 {
        let sets = |group: &Group| group.sets_fixed_by(grid, symmetry).min(group.radix as f64);
        groups.iter().map(sets).product()
    };
    (0..symmetries).map(fixed).sum::<f64>() / symmetries as f64
}

/// What a set of squares of the leading group becomes.
#[derive(Clone, Copy)]
struct Lead {
    digit: u32,
    /// One bit for each symmetry that takes it to the least of its images.
    symmetries: u8,
}

/// The numbering of one endgame's rows.
pub struct Ranking {
    /// Its board.
    pub grid: &'static Grid,
    groups: Vec<Group>,
    /// The kinds that each colour has.
    kinds: [Vec<Kind>; 2],
    /// By the leading group's digit without symmetry.
    leads: Vec<Lead>,
    /// By the leading group's digit.
    least_sets: Vec<u64>,
}

impl Ranking {
    pub(super) fn new(grid: &'static Grid, groups: Vec<Group>) -> Ranking {
        let kinds = [Color::White, Color::Black].map(|color| {
            let own = |group: &&Group| group.kind.color() == color && group.count > 0;
            groups.iter().filter(own).map(|group| group.kind).collect()
        });
        let mut ranking = Ranking {
            grid,
            groups,
            kinds,
            leads: Vec::new(),
            least_sets: Vec::new(),
        };
        ranking.classify_leads();
        ranking
    }

    /// Sets come in rising order, so one that no earlier set has as an image is a least one.
    fn classify_leads(&mut self) {
        let (group, grid) = (self.groups[0], self.grid);
        let unseen = Lead {
            digit: 0,
            symmetries: 0,
        };
        self.leads = vec![unseen; group.radix as usize];
        for (place, set) in (0..self.leads.len()).zip(sets(group.domain, group.count)) {
            if self.leads[place].symmetries != 0 {
                continue;
            }
            for symmetry in 0..grid.symmetries(group.kind.is_pawn()) {
                let place = self.lead_place(grid.image_of_set(symmetry, set));
                let image = &mut self.leads[place];
                image.digit = self.least_sets.len() as u32;
                image.symmetries |= 1 << inverse(symmetry);
            }
            self.least_sets.push(set);
        }
    }

    #[inline(always)]
    fn lead_place(&self, squares: u64) -> usize {
        match squares {
            0 => 0,
            _ => self.groups[0].digit(squares, 0) as usize,
        }
    }

    /// The leading group's digit for each of its [`sets`].
    pub fn lead_digits(&self) -> impl Iterator<Item = u32> {
        self.leads.iter().map(|lead| lead.digit)
    }

    /// The kind of the group with the fastest digit.
    pub(super) fn last_kind(&self) -> Kind {
        self.groups[self.groups.len() - 1].kind
    }

    /// The number of rows, unused ones included.
    pub fn rows(&self) -> u64 {
        let radices = self.groups[1..].iter().map(|group| group.radix);
        radices.fold(self.least_sets.len() as u64, u64::saturating_mul)
    }

    /// The kinds that a colour has.
    #[inline]
    pub fn kinds(&self, color: Color) -> &[Kind] {
        &self.kinds[color as usize]
    }

    /// One of its placements, with the colours exchanged.
    #[inline(always)]
    pub fn flipped(&self, men: &Placement) -> Placement {
        let mut flipped = Placement::default();
        for color in Color::ALL {
            for &kind in self.kinds(color) {
                flipped[kind.flipped()] = self.grid.image_of_set(MIRROR_RANKS, men[kind]);
            }
        }
        flipped
    }

    /// The king pairs that are valid with one of its placements and `side` to move.
    #[inline(always)]
    pub fn valid_pairs<const W: usize>(&self, men: &Placement, side: Color) -> KingPairs<W> {
        let (grid, occupied) = (self.grid, men.occupied());
        let mut valid = grid.king_room(occupied);
        for &kind in self.kinds(side) {
            // Most rows of a crowded board have no valid pair.
            if valid.is_empty() {
                break;
            }
            for from in Bits(men[kind]) {
                valid &= !grid.checks(side, from, grid.attacks(kind, from, occupied));
            }
        }
        valid
    }

    #[inline(always)]
    fn lead(&self, men: &Placement) -> Lead {
        self.leads[self.lead_place(men[self.groups[0].kind])]
    }

    /// The row of the image of `men` under a symmetry that makes the leading group least.
    #[inline(always)]
    fn row_under(&self, men: &Placement, lead: Lead, symmetry: Symmetry) -> u64 {
        let image = |group: &Group| match symmetry {
            0 => men[group.kind],
            _ => self.grid.image_of_set(symmetry, men[group.kind]),
        };
        let mut row = u64::from(lead.digit);
        let mut taken = self.least_sets[lead.digit as usize];
        for group in &self.groups[1..] {
            let squares = image(group);
            row = row * group.radix + group.digit(squares, taken);
            taken |= squares;
        }
        row
    }

    /// The row of a placement, and a symmetry that takes the placement to the row's own.
    #[inline]
    pub fn rank(&self, set: impl InstructionSet, men: &Placement) -> (usize, Symmetry) {
        set.run(Rank(self, men))
    }

    /// One bit for each symmetry but the identity that leaves the placement of `row` as it is.
    /// `None` if the row is unused, because an image of the placement has a lower one.
    #[inline(always)]
    fn self_symmetries(&self, row: usize, men: &Placement) -> Option<u8> {
        let lead = self.lead(men);
        let mut symmetries = 0;
        for symmetry in Bits(u64::from(lead.symmetries & !1)) {
            match self.row_under(men, lead, symmetry).cmp(&(row as u64)) {
                std::cmp::Ordering::Less => return None,
                std::cmp::Ordering::Equal => symmetries |= 1 << symmetry,
                std::cmp::Ordering::Greater => {}
            }
        }
        Some(symmetries)
    }

    /// The placement of a row, unless it puts two pawns on one square.
    pub fn unrank(&self, row: usize) -> Option<Placement> {
        let radices = self.groups[1..].iter().map(|group| group.radix);
        let mut weight: u64 = radices.product();
        let mut taken = self.least_sets[(row as u64 / weight) as usize];
        let mut men = Placement::default();
        men[self.groups[0].kind] = taken;
        for group in &self.groups[1..] {
            weight /= group.radix;
            men[group.kind] = group.squares(row as u64 / weight % group.radix, taken);
            if men[group.kind] & taken != 0 {
                return None;
            }
            taken |= men[group.kind];
        }
        Some(men)
    }

    /// Turns a placement into that of the next row, unless a leading man would move or pawns meet.
    #[inline(always)]
    fn advance(&self, men: &mut Placement) -> bool {
        let mut taken = men.occupied();
        for (place, group) in self.groups.iter().enumerate().skip(1).rev() {
            taken ^= men[group.kind];
            if let Some(squares) = next_set(men[group.kind], group.room(taken)) {
                if squares & taken != 0 {
                    break;
                }
                men[group.kind] = squares;
                taken |= squares;
                for later in &self.groups[place + 1..] {
                    men[later.kind] = lowest(later.room(taken), later.count);
                    taken |= men[later.kind];
                }
                return true;
            }
        }
        false
    }
}

/// See [`Ranking::rank`]. It has many callers, so each instruction set gets just one copy.
pub(super) struct Rank<'a>(pub &'a Ranking, pub &'a Placement);

impl Task for Rank<'_> {
    type Output = (usize, Symmetry);
    const AVX512: bool = false;

    #[inline(always)]
    fn run<S: InstructionSet>(self, _: S) -> (usize, Symmetry) {
        let Rank(ranking, men) = self;
        let lead = ranking.lead(men);
        let mut least = u64::MAX;
        for symmetry in Bits(u64::from(lead.symmetries)) {
            least = least.min(ranking.row_under(men, lead, symmetry) * 8 + symmetry as u64);
        }
        (least as usize / 8, least as usize % 8)
    }
}

/// Finds the placements of rows, much faster than [`Ranking::unrank`] when they come in order.
pub struct Cursor<'a> {
    ranking: &'a Ranking,
    /// The row after the one that `men` is the placement of.
    next: Option<usize>,
    men: Placement,
    /// Rows known to put two pawns on one square.
    collided: Range<usize>,
}

impl<'a> Cursor<'a> {
    /// A cursor before the first row.
    pub fn new(ranking: &'a Ranking) -> Self {
        Cursor {
            ranking,
            next: None,
            men: Placement::default(),
            collided: 0..0,
        }
    }

    /// The placement of a row, unless it puts two pawns on one square.
    #[inline(always)]
    pub fn seek(&mut self, row: usize) -> Option<&Placement> {
        if !(self.next.take() == Some(row) && self.ranking.advance(&mut self.men)) {
            self.jump(row)?;
        }
        self.next = Some(row + 1);
        Some(&self.men)
    }

    fn jump(&mut self, row: usize) -> Option<()> {
        if self.collided.contains(&row) {
            return None;
        }
        let Some(men) = self.ranking.unrank(row) else {
            // The pawns are the first two groups, and stay until all later digits have run out.
            let later = self.ranking.groups[2..].iter();
            let run: usize = later.map(|group| group.radix as usize).product();
            self.collided = row..(row + 1).next_multiple_of(run);
            return None;
        };
        self.men = men;
        Some(())
    }

    /// The placement of a row that is in use, and one bit for each symmetry that leaves it alone.
    #[inline(always)]
    pub fn seek_used(&mut self, row: usize) -> Option<(&Placement, u8)> {
        let ranking = self.ranking;
        let men = self.seek(row)?;
        Some((men, ranking.self_symmetries(row, men)?))
    }
}
