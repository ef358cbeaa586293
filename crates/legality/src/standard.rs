//! Keeps other boards, other rules and Chess960 out: everything in this crate is about standard chess.

use sissa_chess::{Bitboard, Board, Color, Role, Rules, Setup};

/// A position that is not one of standard chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotStandard {
    /// It is on another board.
    #[error("the board is {0}, but ranks and proofs are for standard chess on 8x8")]
    Board(Board),
    /// It is on 8x8, but its pawns move or promote otherwise.
    #[error("the rules are {0}, but ranks and proofs are for standard chess")]
    Rules(Rules),
    /// It has a castling right that only Chess960 allows.
    #[error(
        "the castling rights are those of Chess960, but ranks and proofs are for standard chess"
    )]
    Chess960,
}

/// The setup as one of standard chess. File letters may name the usual castling rights.
pub(crate) fn standard(setup: &Setup) -> Result<Setup, NotStandard> {
    if !setup.board().is_standard() {
        return Err(NotStandard::Board(setup.board()));
    }
    if setup.rules != Rules::STANDARD {
        return Err(NotStandard::Rules(setup.rules));
    }
    let is_usual = |color: Color| {
        let rank = Bitboard::rank(setup.board().first_rank(color));
        let rooks = setup.castling & rank;
        let king = setup.men(color, Role::King) & rank & Bitboard::file(4);
        rooks.is_empty() || king.any() && rooks.iter().all(|rook| matches!(rook.file(), 0 | 7))
    };
    if setup.chess960 && !Color::ALL.into_iter().all(is_usual) {
        return Err(NotStandard::Chess960);
    }
    Ok(Setup {
        chess960: false,
        ..*setup
    })
}

/// Whether the side that is not to move is in check, be it from the other king.
pub(crate) fn is_waiting_side_in_check(setup: &Setup) -> bool {
    let king = setup.men(!setup.turn, Role::King).first();
    king.is_some_and(|king| setup.attackers(king, setup.turn, setup.occupied()).any())
}

/// Whether an en passant square is set, though no capture there is legal.
pub(crate) fn has_unusable_en_passant(setup: &Setup) -> bool {
    setup.en_passant.is_some()
        && !setup
            .validate()
            .is_ok_and(|position| position.en_passant.is_some())
}

#[cfg(test)]
mod tests {
    use sissa_chess::Position;

    use super::*;

    #[test]
    fn other_rules_on_the_standard_board_are_refused() {
        let start = Position::default().setup();
        assert_eq!(standard(&start), Ok(start));
        for rules in [
            Rules::STANDARD.with_double_step(false).unwrap(),
            Rules::STANDARD.with_promotions(&[Role::Queen]).unwrap(),
        ] {
            assert_eq!(
                standard(&Setup { rules, ..start }),
                Err(NotStandard::Rules(rules))
            );
        }
    }
}
