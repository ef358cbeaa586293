//! Attacks on the 8x8 grid.
//!
//! A ray that leaves a smaller board never comes back, so masking a result with
//! [`Board::mask`](crate::Board::mask) gives the attacks on that board.

use crate::geometry::{self, BISHOP, PAWN_CAPTURES, ROOK, Step};
use crate::{Bitboard, Board, Color, Piece, Role, Square};

const GRID: Board = Board::STANDARD;

static KING: [u64; 64] = reach(&geometry::KING, Bitboard::FULL);
static KNIGHT: [u64; 64] = reach(&geometry::KNIGHT, Bitboard::FULL);
static PAWN: [[u64; 64]; 2] = [
    reach(&PAWN_CAPTURES[0], Bitboard::FULL),
    reach(&PAWN_CAPTURES[1], Bitboard::FULL),
];
static ROOK_LINES: [u64; 64] = reach(&ROOK, Bitboard::EMPTY);
static BISHOP_LINES: [u64; 64] = reach(&BISHOP, Bitboard::EMPTY);
static FILE: [u64; 64] = reach(ROOK.split_at(2).0, Bitboard::EMPTY);
static DIAGONAL: [u64; 64] = reach(BISHOP.split_at(2).0, Bitboard::EMPTY);
static ANTIDIAGONAL: [u64; 64] = reach(BISHOP.split_at(2).1, Bitboard::EMPTY);
/// Attacks along one rank, by the occupancy of its six inner files and the slider's file.
static RANK: [[u8; 8]; 64] = rank_attacks();
static BETWEEN: [[u64; 64]; 64] = pairs(false);
static LINE: [[u64; 64]; 64] = pairs(true);

const fn reach(steps: &[Step], occupied: Bitboard) -> [u64; 64] {
    let mut table = [0; 64];
    let mut i = 0;
    while i < 64 {
        table[i] = geometry::rays(GRID, steps, Square::from_index(i), occupied).0;
        i += 1;
    }
    table
}

const fn rank_attacks() -> [[u8; 8]; 64] {
    let mut table = [[0; 8]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        let (from, occupied) = (Square::from_index(i % 8), Bitboard((i as u64 / 8) << 1));
        table[i / 8][i % 8] = geometry::rays(GRID, ROOK.split_at(2).1, from, occupied).0 as u8;
        i += 1;
    }
    table
}

const fn pairs(whole_line: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        let (from, step) = (Square::from_index(i / 8), geometry::KING[i % 8]);
        let line = geometry::rays(GRID, &[step, step.reversed()], from, Bitboard::EMPTY).with(from);
        let (mut square, mut between) = (from, Bitboard::EMPTY);
        while let Some(to) = step.from(GRID, square) {
            table[from.index()][to.index()] = if whole_line { line.0 } else { between.0 };
            (square, between) = (to, between.with(to));
        }
        i += 1;
    }
    table
}

/// Slides both ways along a line with one square a rank: a subtraction's borrow runs up to the
/// first blocker, and swapping bytes turns the line upside down for the other way.
#[inline]
fn slide(square: Square, line: u64, occupied: Bitboard) -> u64 {
    let (slider, blockers) = (Bitboard::of(square).0, occupied.0 & line);
    let up = blockers.wrapping_sub(slider);
    let down = blockers
        .swap_bytes()
        .wrapping_sub(slider.swap_bytes())
        .swap_bytes();
    (up ^ down) & line
}

/// What a king attacks.
#[inline]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

/// What a knight attacks.
#[inline]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

/// What a pawn attacks.
#[inline]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][square.index()])
}

/// What a bishop attacks, blockers included.
#[inline]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let index = square.index();
    Bitboard(
        slide(square, DIAGONAL[index], occupied) | slide(square, ANTIDIAGONAL[index], occupied),
    )
}

/// What a rook attacks, blockers included.
#[inline]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let shift = square.index() & 56;
    let along_rank = RANK[(occupied.0 >> (shift + 1)) as usize & 63][square.index() & 7];
    Bitboard(slide(square, FILE[square.index()], occupied) | u64::from(along_rank) << shift)
}

/// What a rook and a bishop attack on an empty board.
#[inline]
pub(crate) fn lines(square: Square) -> [Bitboard; 2] {
    let index = square.index();
    [Bitboard(ROOK_LINES[index]), Bitboard(BISHOP_LINES[index])]
}

/// What a queen attacks, blockers included.
#[inline]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    rook(square, occupied) | bishop(square, occupied)
}

/// What any man attacks, blockers included.
#[inline]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => pawn(piece.color, square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}

/// The squares strictly between two that share a file, rank or diagonal; otherwise none.
#[inline]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The whole file, rank or diagonal through two squares; none if they share none.
#[inline]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(LINE[a.index()][b.index()])
}
