//! Promoted men, and the pawns and captures that pay for them.
//!
//! **Theorem 1.** A side's pawns and promoted pieces number at most 8. Every piece beyond one queen,
//! two rooks, two knights and one bishop on each colour of square is promoted.
//!
//! **Theorem 2.** For either side, its pawns and promoted pieces number at most
//! `pairs + captures + lost`. Here `pairs` counts the files with a black pawn above a white one,
//! `captures` the missing men of both sides, and `lost` the opponent's pawns that are neither on the
//! board nor known to be promoted.
//!
//! *Proof.* Each of those men began as a pawn that faced an enemy pawn in its own file. If neither
//! of the two has captured and the enemy has not been captured, they still face each other, and the
//! file is one of `pairs`. Otherwise one of them made a capture, which is one of `captures` and
//! belongs to no other file, or the enemy was captured as a pawn, and is one of `lost`.

use sissa_chess::{Bitboard, Color, Piece, Role, Setup};

use super::words;
use crate::{Reason, Rule};

/// The kinds of piece, each with its squares, how many a side starts with, and its name.
const KINDS: [(Role, Bitboard, u32, &str); 5] = [
    (Role::Queen, Bitboard::FULL, 1, "queen"),
    (Role::Rook, Bitboard::FULL, 2, "rook"),
    (Role::Bishop, Bitboard::LIGHT, 1, "light-squared bishop"),
    (
        Role::Bishop,
        Bitboard(!Bitboard::LIGHT.0),
        1,
        "dark-squared bishop",
    ),
    (Role::Knight, Bitboard::FULL, 2, "knight"),
];

fn surplus(setup: &Setup, color: Color) -> [u32; 5] {
    KINDS.map(|(role, squares, originals, _)| {
        (setup.men(color, role) & squares)
            .len()
            .saturating_sub(originals)
    })
}

/// How many men of one kind their number alone shows to be promoted.
pub(super) fn surplus_of(setup: &Setup, piece: Piece) -> u32 {
    let kinds = surplus(setup, piece.color).into_iter().zip(KINDS);
    kinds
        .filter(|(_, kind)| kind.0 == piece.role)
        .map(|(count, _)| count)
        .sum()
}

/// How many of each side's pieces their numbers alone show to be promoted.
pub(crate) fn promoted(setup: &Setup) -> [u32; 2] {
    Color::ALL.map(|color| surplus(setup, color).iter().sum())
}

/// A way in which the promoted men are too many.
#[derive(Clone, Copy)]
pub(super) enum Shortage {
    /// Theorem 1.
    Pawns(Color),
    /// Theorem 2.
    Captures(Color),
}

/// Whether a placement meets both theorems.
pub(crate) fn has_possible_material(setup: &Setup) -> bool {
    shortage(setup, promoted(setup)).is_none()
}

pub(super) fn inspect(setup: &Setup) -> Result<(), Reason> {
    let promoted = promoted(setup);
    let Some(shortage) = shortage(setup, promoted) else {
        return Ok(());
    };
    let setup = *setup;
    Err(Reason::new(Rule::Material, move || {
        let (Shortage::Pawns(color) | Shortage::Captures(color)) = shortage;
        let extra = surplus(&setup, color)
            .into_iter()
            .zip(KINDS)
            .filter(|(count, _)| *count > 0);
        let extra = words::list(
            extra.map(|(count, kind)| words::count(count, kind.3)),
            "and",
        );
        let preface = if extra.is_empty() {
            extra
        } else {
            format!("{color} must have promoted to {extra}; ")
        };
        preface + &shortage.explain(&setup, promoted)
    }))
}

/// Theorem 1, for a game in which no pawn promotes.
pub(crate) fn inspect_without_promotions(setup: &Setup) -> Result<(), Reason> {
    for color in Color::ALL {
        let mut kinds = surplus(setup, color).into_iter().zip(KINDS);
        if let Some((_, (role, squares, ..))) = kinds.find(|(count, _)| *count > 0) {
            let (setup, men) = (*setup, setup.men(color, role) & squares);
            return Err(Reason::new(Rule::Material, move || {
                format!(
                    "{color} cannot have {} without a promotion",
                    words::men(&setup, men)
                )
            }));
        }
    }
    Ok(())
}

/// Tests both theorems, given lower bounds on each side's promoted pieces.
pub(super) fn shortage(setup: &Setup, promoted: [u32; 2]) -> Option<Shortage> {
    let sides = Color::ALL.into_iter();
    let pawns = sides
        .clone()
        .find(|&color| former_pawns(setup, promoted, color) > 8)
        .map(Shortage::Pawns);
    pawns.or_else(|| {
        sides
            .into_iter()
            .find(|&color| slack(setup, promoted, color) < 0)
            .map(Shortage::Captures)
    })
}

/// By how much the tighter side meets theorem 2, in a position that meets theorem 1.
pub(crate) fn spare_captures(setup: &Setup) -> i32 {
    let promoted = promoted(setup);
    slack(setup, promoted, Color::White).min(slack(setup, promoted, Color::Black))
}

fn former_pawns(setup: &Setup, promoted: [u32; 2], color: Color) -> u32 {
    setup.men(color, Role::Pawn).len() + promoted[color.index()]
}

/// `pairs`, `captures` and `lost` of theorem 2.
fn allowances(setup: &Setup, promoted: [u32; 2], color: Color) -> [u32; 3] {
    let down = |set: u64| {
        [8, 16, 32]
            .into_iter()
            .fold(set, |set, shift| set | set >> shift)
    };
    let below_black = down(setup.men(Color::Black, Role::Pawn).0);
    let pairs = down(below_black & setup.men(Color::White, Role::Pawn).0) & 0xff;
    [
        pairs.count_ones(),
        32 - setup.occupied().len(),
        8 - former_pawns(setup, promoted, !color),
    ]
}

fn slack(setup: &Setup, promoted: [u32; 2], color: Color) -> i32 {
    allowances(setup, promoted, color).iter().sum::<u32>() as i32
        - former_pawns(setup, promoted, color) as i32
}

impl Shortage {
    pub fn explain(self, setup: &Setup, promoted: [u32; 2]) -> String {
        let (Shortage::Pawns(color) | Shortage::Captures(color)) = self;
        let mut men = words::count(setup.men(color, Role::Pawn).len(), "pawn");
        if promoted[color.index()] > 0 {
            men += &format!(
                " and {}",
                words::count(promoted[color.index()], "promoted piece")
            );
        }
        if let Shortage::Pawns(_) = self {
            return format!("{color} has {men}, but began with only 8 pawns");
        }
        let [pairs, captures, lost] = allowances(setup, promoted, color);
        format!(
            "{color} has {men}, and each needs a file where the pawns still face each other \
             ({pairs} here), a capture by a pawn (at most {captures}) or a captured enemy pawn (at most {lost})"
        )
    }
}
