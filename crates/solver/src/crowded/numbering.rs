//! The index of the files, with the kings as two more digits, worked out for many boards at once.
//!
//! A *slot* is a row and a placement of the kings on its free squares, valid or not. Its slow
//! digits are its *prefix*, and the others its *tail*. Every prefix has the same tails, each on the
//! squares that it leaves free.

use sissa_chess::{Color, Piece, Role};
use sissa_machine::Masks;
use sissa_tablebase::Endgame;
use sissa_tablebase::index::grid::Grid;
use sissa_tablebase::index::ranking::{Group, count_rows};

use super::board::{Boards, Men};
use super::geometry::Reflection;

/// The slots in a word of a directory.
pub(super) const WORD: usize = 32;

/// Past this, the sets that describe a tail leave the processor's cache.
const LONGEST_TAIL: u64 = 1 << 14;

/// Like men, and how their squares are ranked.
#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub piece: Piece,
    pub count: usize,
    domain: u16,
    /// All bits, unless they are pawns, whose rank ignores the men before them.
    yields: u16,
    radix: u16,
}

impl Digit {
    fn new(piece: Piece, count: usize, domain: u64, radix: u64) -> Digit {
        Digit {
            piece,
            count,
            domain: domain as u16,
            yields: if piece.role == Role::Pawn {
                0
            } else {
                u16::MAX
            },
            radix: radix as u16,
        }
    }

    #[inline(always)]
    fn squares<M: Masks>(&self, men: &Men<M>) -> M {
        men.of(self.piece.color, self.piece.role)
    }

    #[inline(always)]
    fn of<M: Masks>(&self, mut men: M, taken: M) -> M {
        let room = M::splat(self.domain).without(taken & M::splat(self.yields));
        let mut digit = M::splat(0);
        for chosen in 0..self.count {
            let place = (room & (men - M::splat(1)).without(men)).count_bits();
            if self.count == 1 {
                return place;
            }
            let [low, high] = &BINOMIALS[(chosen + 1) % 16];
            digit = digit + place.look_up(low) + place.look_up(high).shift_up(8);
            men = men.without_lowest();
        }
        digit
    }
}

/// The ways to choose `k` of `n`: by `k`, then the low and the high byte, then `n`.
static BINOMIALS: [[[u8; 16]; 2]; 16] = {
    let (mut table, mut cell, mut ways) = ([[[0; 16]; 2]; 16], 0, 1);
    while cell < 256 {
        let (n, k): (usize, usize) = (cell / 16, cell % 16);
        ways = match k {
            0 => 1,
            _ => ways * (n + 1).saturating_sub(k) / k,
        };
        (table[k][0][n], table[k][1][n]) = (ways as u8, (ways >> 8) as u8);
        cell += 1;
    }
    table
};

/// The digits of an endgame's slots, in four runs whose numbers fit in 16 bits: the leading group,
/// two more for the prefix, and the tail.
pub(super) struct Numbering {
    pub grid: &'static Grid,
    digits: Vec<Digit>,
    /// The digits at which the runs end.
    ends: [usize; 4],
    /// How many values the last three runs have.
    pub radices: [usize; 3],
    pub prefixes: usize,
    pub slots_in_row: usize,
    pub symmetries: usize,
    tour: Vec<Reflection>,
}

impl Numbering {
    /// `None` unless the board fits in a mask, and the slots in 32 bits.
    pub fn of(endgame: Endgame) -> Option<Numbering> {
        let grid = Grid::of(endgame.rules().board());
        if grid.squares() > 16 {
            return None;
        }
        let groups = Group::list(grid, endgame.material());
        let free = (grid.squares() as u64 + 2).checked_sub(endgame.pieces().into())?;
        let slots_in_row = free * free.saturating_sub(1);
        let slots = (count_rows(grid, &groups) as u64).checked_mul(slots_in_row)?;
        u32::try_from(slots).ok().filter(|&slots| slots > 0)?;

        let of_group = |g: &Group| Digit::new(g.kind.piece(), g.count, g.domain, g.radix);
        let mut digits: Vec<Digit> = groups.iter().map(of_group).collect();
        for (color, radix) in [(Color::White, free), (Color::Black, free - 1)] {
            let role = Role::King;
            digits.push(Digit::new(Piece { color, role }, 1, grid.all(), radix));
        }
        // A longer tail costs more to describe, and a shorter one leaves more prefixes to visit.
        // A tail of the kings alone makes each row a prefix, which costs more than the cache does.
        let last_group = slots_in_row * groups[groups.len() - 1].radix;
        let longest = last_group.clamp(LONGEST_TAIL, u16::MAX.into());
        let tail = (64 * slots).isqrt().clamp(slots_in_row, longest);
        let pawns = digits.iter().filter(|digit| digit.yields == 0).count();
        let (third, tail) = longest_run(&digits, pawns.max(1)..digits.len(), tail);
        let (second, faster) = longest_run(&digits, 1..third, u16::MAX.into());
        let (first, slower) = longest_run(&digits, 1..second, u16::MAX.into());
        let symmetries = grid.symmetries(pawns > 0);
        let (prefixes, bits) = (slots as usize / tail, tail.next_multiple_of(WORD));
        (first == 1 && (prefixes as u64) * (bits as u64) < 1 << 32).then(|| Numbering {
            grid,
            ends: [first, second, third, digits.len()],
            digits,
            radices: [slower, faster, tail],
            prefixes,
            slots_in_row: slots_in_row as usize,
            symmetries,
            tour: Reflection::tour(grid, symmetries),
        })
    }

    pub fn prefix(&self) -> &[Digit] {
        &self.digits[..self.ends[2]]
    }

    pub fn tail(&self) -> &[Digit] {
        &self.digits[self.ends[2]..]
    }

    pub fn rows_in_prefix(&self) -> usize {
        self.radices[2] / self.slots_in_row
    }

    pub fn words_in_prefix(&self) -> usize {
        self.radices[2].div_ceil(WORD)
    }

    /// The number of each run, for boards that are the least of their images.
    #[inline(always)]
    pub fn runs<M: Masks>(&self, boards: Boards<M>) -> [M; 4] {
        let (mut runs, mut taken, mut start) = ([M::splat(0); 4], M::splat(0), 0);
        let all = boards.men();
        for (run, end) in runs.iter_mut().zip(self.ends) {
            for digit in &self.digits[start..end] {
                let men = digit.squares(&all);
                *run = *run * M::splat(digit.radix) + digit.of(men, taken);
                taken = taken | men;
            }
            start = end;
        }
        runs
    }

    /// The images with the least rows. A lower mask has a lower digit, so no ranking is needed.
    #[inline(always)]
    pub fn least_images<M: Masks>(&self, boards: Boards<M>) -> Boards<M> {
        let (mut least, mut image) = (boards, boards);
        for reflection in &self.tour {
            reflection.apply(&mut image);
            let men = &self.digits[..self.digits.len() - 2];
            let [is_less, _] = compare(men, &image.men(), &least.men());
            for (plane, other) in least.0.iter_mut().zip(image.0) {
                *plane = is_less.select(other, *plane);
            }
        }
        least
    }

    /// One bit for each board whose row is unused, since an image has a lower one, and one for
    /// each that has any image in a lower slot.
    #[inline(always)]
    pub fn superseded<M: Masks>(&self, boards: Boards<M>) -> [u32; 2] {
        let (men, kings) = self.digits.split_at(self.digits.len() - 2);
        let (mut image, own) = (boards, boards.men());
        let (mut by_row, mut by_kings) = (M::splat(0), M::splat(0));
        for reflection in &self.tour {
            reflection.apply(&mut image);
            let [is_less, is_equal] = compare(men, &image.men(), &own);
            by_row = by_row | is_less;
            by_kings = by_kings | (is_equal & compare(kings, &image.men(), &own)[0]);
        }
        [by_row.nonzero(), (by_row | by_kings).nonzero()]
    }
}

/// The lanes where `a` has the lower digits, and those where they are all equal.
#[inline(always)]
fn compare<M: Masks>(digits: &[Digit], a: &Men<M>, b: &Men<M>) -> [M; 2] {
    // The first masks that differ.
    let mut first = [M::splat(0); 2];
    let mut is_equal = M::splat(u16::MAX);
    for (place, digit) in digits.iter().enumerate() {
        first = [
            is_equal.select(digit.squares(a), first[0]),
            is_equal.select(digit.squares(b), first[1]),
        ];
        is_equal = first[0].equals(first[1]);
        // Before then some lane is nearly always tied, and the branch would be hard to predict.
        if place % 5 == 4 && is_equal.nonzero() == 0 {
            break;
        }
    }
    [
        first[0].min(first[1]).equals(first[0]).without(is_equal),
        is_equal,
    ]
}

/// Where the longest run starts that ends with `range` and has at most `most` values, and how many it has.
fn longest_run(digits: &[Digit], range: std::ops::Range<usize>, most: u64) -> (usize, usize) {
    let (mut start, mut values) = (range.end, 1);
    while start > range.start && values * u64::from(digits[start - 1].radix) <= most {
        start -= 1;
        values *= u64::from(digits[start].radix);
    }
    (start, values as usize)
}
