//! Ranks the pawns: the en passant pawns, the opposing pairs and the rest.
//!
//! Squares here are in reading order: a8 is 0 and h1 is 63, so row 0 is the eighth rank.

use sissa_chess::binomials::binomial;

use super::strings;

/// Ranks 2 to 7.
pub(super) const PAWN_SQUARES: u64 = 0x00ff_ffff_ffff_ff00;
const MAX_GAPS: usize = 32;

/// `PAIRINGS[files][pairs][gaps]`: the ways to put that many pairs, with that sum of gaps, on that many files.
static PAIRINGS: [[[u64; MAX_GAPS + 1]; 9]; 9] = {
    let mut ways = [[[0; MAX_GAPS + 1]; 9]; 9];
    ways[0][0][0] = 1;
    let mut cell = 0;
    while cell < 8 * 9 * (MAX_GAPS + 1) {
        let gaps = cell % (MAX_GAPS + 1);
        let (files, pairs) = (cell / (MAX_GAPS + 1) / 9, cell / (MAX_GAPS + 1) % 9);
        let mut sum = ways[files][pairs][gaps];
        let mut gap = 0;
        while pairs > 0 && gap <= 4 && gap <= gaps {
            sum += (5 - gap as u64) * ways[files][pairs - 1][gaps - gap];
            gap += 1;
        }
        ways[files + 1][pairs][gaps] = sum;
        cell += 1;
    }
    ways
};

/// A black pawn above a white one, with no pawn between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pair {
    pub black_row: usize,
    pub white_row: usize,
}

impl Pair {
    fn gap(self) -> usize {
        self.white_row - self.black_row - 1
    }

    /// Both pawns' squares and the gap.
    fn span(self, file: usize) -> u64 {
        (self.black_row..=self.white_row).fold(0, |span, row| span | square_at(file, row))
    }

    fn all() -> impl Iterator<Item = Pair> {
        (1..6).flat_map(|black_row| {
            (black_row + 1..7).map(move |white_row| Pair {
                black_row,
                white_row,
            })
        })
    }
}

/// The pairs of one file, from the top.
pub(super) fn pairs_in_file([white, black]: [u64; 2], file: usize) -> impl Iterator<Item = Pair> {
    let mut above = None;
    (1..7).filter_map(move |row| {
        if black & square_at(file, row) != 0 {
            above = Some(row);
        } else if white & square_at(file, row) != 0 {
            return above.take().map(|black_row| Pair {
                black_row,
                white_row: row,
            });
        }
        None
    })
}

pub(super) fn square_at(file: usize, row: usize) -> u64 {
    1 << (row * 8 + file)
}

/// The pawn that has just made a double step, and the one that may take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EnPassantPawns {
    pub white_file: usize,
    pub black_file: usize,
    pub white_to_move: bool,
}

impl EnPassantPawns {
    fn numbered(number: usize, white_to_move: bool) -> EnPassantPawns {
        let (left, odd) = (number / 2, number % 2);
        EnPassantPawns {
            white_file: left + odd,
            black_file: left + 1 - odd,
            white_to_move,
        }
    }

    fn number(self) -> usize {
        2 * self.white_file.min(self.black_file) + usize::from(self.black_file < self.white_file)
    }

    /// The file of the pawn that moved.
    pub fn moved_file(self) -> usize {
        if self.white_to_move {
            self.black_file
        } else {
            self.white_file
        }
    }

    pub fn row(self) -> usize {
        if self.white_to_move { 3 } else { 4 }
    }

    /// The en passant square.
    pub fn skipped(self) -> u64 {
        if self.white_to_move {
            square_at(self.black_file, 2)
        } else {
            square_at(self.white_file, 5)
        }
    }

    /// The two squares behind the pawn that moved.
    pub fn vacated(self) -> u64 {
        let skipped = self.skipped();
        skipped
            | if self.white_to_move {
                skipped >> 8
            } else {
                skipped << 8
            }
    }
}

/// The choices that tell the urpositions of one position apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Marks {
    pub en_passant_pawns: Option<EnPassantPawns>,
    /// The marked pair of each file.
    pub pairs: [Option<Pair>; 8],
}

impl Marks {
    /// Whether any pair in the file of an en passant pawn includes that pawn.
    pub fn has_rank(&self) -> bool {
        self.en_passant_pawns.is_none_or(|en_passant_pawns| {
            let (white, black) = (
                self.pairs[en_passant_pawns.white_file],
                self.pairs[en_passant_pawns.black_file],
            );
            white.is_none_or(|pair| pair.white_row == en_passant_pawns.row())
                && black.is_none_or(|pair| pair.black_row == en_passant_pawns.row())
        })
    }

    /// The marked pawns, white and black, and all squares that are closed to the others.
    fn cover(&self) -> ([u64; 2], u64) {
        let (mut white, mut black, mut closed) = (0, 0, 0);
        if let Some(en_passant_pawns) = self.en_passant_pawns {
            white = square_at(en_passant_pawns.white_file, en_passant_pawns.row());
            black = square_at(en_passant_pawns.black_file, en_passant_pawns.row());
            closed = white | black | en_passant_pawns.vacated();
        }
        for (file, pair) in self.pairs.iter().enumerate() {
            if let Some(pair) = pair {
                white |= square_at(file, pair.white_row);
                black |= square_at(file, pair.black_row);
                closed |= pair.span(file);
            }
        }
        ([white, black], closed)
    }

    /// The files without a fixed pawn, each with the number of such files after it.
    fn free_files(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let en_passant_pawns = self.en_passant_pawns;
        let free = move |file: &usize| {
            en_passant_pawns.is_none_or(|p| *file != p.white_file && *file != p.black_file)
        };
        (0..8)
            .filter(free)
            .zip((0..if en_passant_pawns.is_some() { 6 } else { 8 }).rev())
    }
}

/// The structures that agree on which fixed pawns are paired, and on all gaps of steps 6 and 7 that
/// come before the free files.
struct Block {
    /// The gaps of the white and of the black fixed pawn's pair.
    fixed_gaps: [Option<usize>; 2],
    /// The number of pairs in free files, and the sum of their gaps.
    pairs: usize,
    gaps: usize,
    /// White and black pawns that are in no pair.
    others: [u8; 2],
    /// The ways to place those.
    strings: u64,
    start: u64,
}

/// Every pawn structure with given numbers of free pawns and pairs.
pub(super) struct PawnStructures {
    blocks: Vec<Block>,
    en_passant: bool,
    white_to_move: bool,
    /// The structures for one placing of the en passant pawns.
    each: u64,
}

impl PawnStructures {
    pub fn new(
        white_to_move: bool,
        en_passant: bool,
        pawns: [usize; 2],
        pairs: usize,
    ) -> PawnStructures {
        let mut structures = PawnStructures {
            blocks: Vec::new(),
            en_passant,
            white_to_move,
            each: 0,
        };
        let options = if en_passant { 4 } else { 1 };
        for paired in (0..options).map(|option| [option / 2, option % 2]) {
            // A fixed pawn's pair takes a free pawn of the other colour only.
            let counts = (
                pairs.checked_sub(paired[0] + paired[1]),
                (pawns[0] + paired[0]).checked_sub(pairs),
                (pawns[1] + paired[1]).checked_sub(pairs),
            );
            if let (Some(free_pairs), Some(white), Some(black)) = counts {
                for gaps in 0..=4 * pairs {
                    structures.add_blocks(paired, free_pairs, gaps, [white, black]);
                }
            }
        }
        structures
    }

    fn add_blocks(
        &mut self,
        paired: [usize; 2],
        pairs: usize,
        all_gaps: usize,
        others: [usize; 2],
    ) {
        let (files, fixed) = if self.en_passant { (6, 4) } else { (8, 0) };
        let closed = fixed + paired[0] + paired[1] + 2 * pairs + all_gaps;
        let Some(left) = 48usize.checked_sub(closed + others[0]) else {
            return;
        };
        let strings = binomial(left + others[0], others[0]) * binomial(left, others[1]);
        let widest = if self.white_to_move { [1, 2] } else { [2, 1] };
        let choices = |side: usize| {
            (0..=widest[side] * paired[side]).map(move |gap| (paired[side] == 1).then_some(gap))
        };
        for black_gap in choices(1) {
            for white_gap in choices(0) {
                let fixed_gaps = white_gap.unwrap_or(0) + black_gap.unwrap_or(0);
                let Some(gaps) = all_gaps.checked_sub(fixed_gaps) else {
                    continue;
                };
                let size = PAIRINGS[files][pairs][gaps] * strings;
                if size > 0 {
                    let (fixed_gaps, others) = ([white_gap, black_gap], others.map(|n| n as u8));
                    self.blocks.push(Block {
                        fixed_gaps,
                        pairs,
                        gaps,
                        others,
                        strings,
                        start: self.each,
                    });
                    self.each += size;
                }
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.each * if self.en_passant { 14 } else { 1 }
    }

    /// The marks, and all white and black pawns, of structure number `rank`. `place_others` takes
    /// the number of the unmarked pawns' string, its squares and their counts, and places them.
    pub fn unrank(
        &self,
        rank: u64,
        place_others: impl FnOnce(u64, u64, [u8; 2]) -> [u64; 2],
    ) -> (Marks, [u64; 2]) {
        let en_passant_pawns = self
            .en_passant
            .then(|| EnPassantPawns::numbered((rank / self.each) as usize, self.white_to_move));
        let rank = rank % self.each;
        let block = &self.blocks[self.blocks.partition_point(|block| block.start <= rank) - 1];
        let rank = rank - block.start;
        let mut marks = Marks {
            en_passant_pawns,
            pairs: [None; 8],
        };
        if let Some(en_passant_pawns) = en_passant_pawns {
            let (row, [white_gap, black_gap]) = (en_passant_pawns.row(), block.fixed_gaps);
            marks.pairs[en_passant_pawns.white_file] = white_gap.map(|gap| Pair {
                black_row: row - gap - 1,
                white_row: row,
            });
            marks.pairs[en_passant_pawns.black_file] = black_gap.map(|gap| Pair {
                black_row: row,
                white_row: row + gap + 1,
            });
        }
        let (mut pairing, mut pairs, mut gaps) = (rank / block.strings, block.pairs, block.gaps);
        for (file, later) in marks.free_files() {
            if pairs == 0 {
                break;
            }
            for (choice, ways) in file_choices(later, pairs, gaps) {
                if pairing < ways {
                    marks.pairs[file] = choice;
                    break;
                }
                pairing -= ways;
            }
            if let Some(pair) = marks.pairs[file] {
                (pairs, gaps) = (pairs - 1, gaps - pair.gap());
            }
        }
        let (marked, closed) = marks.cover();
        let others = place_others(rank % block.strings, PAWN_SQUARES & !closed, block.others);
        (marks, [marked[0] | others[0], marked[1] | others[1]])
    }

    /// The inverse of [`PawnStructures::unrank`].
    pub fn rank(&self, marks: &Marks, pawns: [u64; 2]) -> u64 {
        let fixed_gaps = marks
            .en_passant_pawns
            .map_or([None; 2], |en_passant_pawns| {
                [en_passant_pawns.white_file, en_passant_pawns.black_file]
                    .map(|file| marks.pairs[file].map(Pair::gap))
            });
        let mut gaps = marks
            .free_files()
            .filter_map(|(file, _)| marks.pairs[file])
            .map(Pair::gap)
            .sum();
        let block = self
            .blocks
            .iter()
            .find(|block| block.fixed_gaps == fixed_gaps && block.gaps == gaps);
        let block = block.expect("the marks have as many pairs as these structures");
        let (mut pairing, mut pairs) = (0, block.pairs);
        for (file, later) in marks.free_files() {
            if let Some(pair) = marks.pairs[file] {
                let earlier = file_choices(later, pairs, gaps)
                    .take_while(|&(choice, _)| choice != Some(pair));
                pairing += earlier.map(|(_, ways)| ways).sum::<u64>();
                (pairs, gaps) = (pairs - 1, gaps - pair.gap());
            }
        }
        let (marked, closed) = marks.cover();
        let others = strings::rank(
            PAWN_SQUARES & !closed,
            [pawns[0] ^ marked[0], pawns[1] ^ marked[1]],
        );
        let placing = marks.en_passant_pawns.map_or(0, EnPassantPawns::number) as u64;
        placing * self.each + block.start + pairing * block.strings + others.to::<u64>()
    }
}

/// What one file may hold, in order, each with the ways to fill the `later` files after it.
fn file_choices(
    later: usize,
    pairs: usize,
    gaps: usize,
) -> impl Iterator<Item = (Option<Pair>, u64)> {
    let paired = Pair::all().filter(move |pair| pairs > 0 && pair.gap() <= gaps);
    let paired =
        paired.map(move |pair| (Some(pair), PAIRINGS[later][pairs - 1][gaps - pair.gap()]));
    std::iter::once((None, PAIRINGS[later][pairs][gaps])).chain(paired)
}
