//! What keeps a setup from being a valid position.

use std::fmt;

use crate::{Bitboard, Board, Color, Position, Role, Setup, Square};

/// One reason why a setup is not a valid position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("a man stands on {square}, which is not on a {board} board")]
    OffBoard { square: Square, board: Board },
    #[error("{color} has {count} kings, and needs exactly one")]
    Kings { color: Color, count: u32 },
    #[error("{color}'s pawn on {square} is on a rank where no pawn may stand")]
    PawnRank { color: Color, square: Square },
    #[error("the kings stand next to each other")]
    AdjacentKings,
    #[error("{color} is in check from the {role} on {square}, but is not to move")]
    WaitingSideInCheck {
        color: Color,
        role: Role,
        square: Square,
    },
    #[error("there is no castling on a {0} board")]
    CastlingBoard(Board),
    #[error("{color} has a castling right, but its king is not on {home}")]
    CastlingKing { color: Color, home: &'static str },
    #[error("{color} has a castling right, but no rook on {square}")]
    CastlingRook { color: Color, square: Square },
    #[error("{0} has two castling rights on one side of its king")]
    CastlingTwice(Color),
    #[error("there is no en passant on a {0} board")]
    EnPassantBoard(Board),
    #[error("the en passant square {square} is on the wrong rank with {turn} to move")]
    EnPassantRank { square: Square, turn: Color },
    #[error("the en passant square is {square}, but there is no pawn on {pawn} that just moved")]
    EnPassantPawn { square: Square, pawn: Square },
    #[error("the en passant square is {square}, but a man stands on {blocked}, behind the pawn")]
    EnPassantBlocked { square: Square, blocked: Square },
}

/// Every fault of a setup, and the FEN that was probably meant when only its rights are wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidPosition {
    faults: Vec<Fault>,
    probably_meant: Option<String>,
    fits_chess960: bool,
}

impl InvalidPosition {
    /// The faults, at least one.
    #[doc(hidden)]
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The FEN with its rights mended, if that makes it valid.
    pub fn probably_meant(&self) -> Option<&str> {
        self.probably_meant.as_deref()
    }
}

impl fmt::Display for InvalidPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes: Vec<String> = self.faults.iter().map(Fault::to_string).collect();
        write!(f, "not a valid position: {}", causes.join("; "))?;
        if let Some(fen) = &self.probably_meant {
            write!(f, ". Did you mean \"{fen}\"?")?;
        }
        if self.fits_chess960 {
            write!(
                f,
                " For Chess960, give the rooks' file letters or the variant chess960."
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for InvalidPosition {}

impl Setup {
    /// The valid position, or every reason why this is none.
    pub fn validate(&self) -> Result<Position, InvalidPosition> {
        let faults = self.faults();
        if faults.is_empty() {
            return Ok(Position::assume_valid(*self));
        }
        let mended = self.with_rights_mended();
        Err(InvalidPosition {
            faults,
            probably_meant: mended.faults().is_empty().then(|| mended.to_string()),
            fits_chess960: self.read_as_chess960().faults().is_empty(),
        })
    }

    /// The FEN with its rights mended, if that makes an invalid setup valid.
    #[doc(hidden)]
    pub fn probably_meant(&self) -> Option<String> {
        self.validate().err()?.probably_meant
    }

    /// Every fault; none if the setup is valid.
    #[doc(hidden)]
    pub fn faults(&self) -> Vec<Fault> {
        let board = self.board();
        let outside = (self.occupied() & !board.mask()).iter();
        let mut faults: Vec<Fault> = outside
            .map(|square| Fault::OffBoard { square, board })
            .collect();
        for color in Color::ALL {
            let count = self.men(color, Role::King).len();
            if count != 1 {
                faults.push(Fault::Kings { color, count });
            }
            let misplaced = self.men(color, Role::Pawn) & board.mask() & !board.pawn_squares(color);
            faults.extend(
                misplaced
                    .iter()
                    .map(|square| Fault::PawnRank { color, square }),
            );
        }
        faults.extend(self.check_fault());
        faults.extend(
            self.castling
                .iter()
                .filter_map(|rook| self.castling_fault(rook)),
        );
        faults.extend(
            self.en_passant
                .and_then(|square| self.en_passant_fault(square)),
        );
        faults.dedup();
        faults
    }

    fn check_fault(&self) -> Option<Fault> {
        let color = !self.turn;
        let king = self.men(color, Role::King).first()?;
        let square = self.attackers(king, self.turn, self.occupied()).first()?;
        Some(match self.role_at(square)? {
            Role::King => Fault::AdjacentKings,
            role => Fault::WaitingSideInCheck {
                color,
                role,
                square,
            },
        })
    }

    fn castling_fault(&self, rook: Square) -> Option<Fault> {
        if !self.board().is_standard() {
            return Some(Fault::CastlingBoard(self.board()));
        }
        let color = if rook.rank() < 4 {
            Color::White
        } else {
            Color::Black
        };
        let rank = Bitboard::rank(self.board().first_rank(color));
        let (king_squares, rook_squares, home) = if self.chess960 {
            (rank, rank, "its first rank")
        } else {
            let corners = rank & (Bitboard::file(0) | Bitboard::file(7));
            (
                rank & Bitboard::file(4),
                corners,
                ["e1", "e8"][color.index()],
            )
        };
        let Some(king) = (self.men(color, Role::King) & king_squares).first() else {
            return Some(Fault::CastlingKing { color, home });
        };
        let rooks = self.men(color, Role::Rook) & rook_squares;
        if !rooks.contains(rook) {
            return Some(Fault::CastlingRook {
                color,
                square: rook,
            });
        }
        let is_further_out = |other| {
            if rook > king {
                other > rook
            } else {
                other < rook
            }
        };
        (self.castling & rooks)
            .iter()
            .any(is_further_out)
            .then_some(Fault::CastlingTwice(color))
    }

    /// The square that the other side's pawn on this file would just have passed.
    fn passed_square(&self, file: u8) -> Square {
        Square::new(file, [5, 2][self.turn.index()])
    }

    fn en_passant_fault(&self, square: Square) -> Option<Fault> {
        if !self.board().is_standard() {
            return Some(Fault::EnPassantBoard(self.board()));
        }
        if square != self.passed_square(square.file()) {
            return Some(Fault::EnPassantRank {
                square,
                turn: self.turn,
            });
        }
        let pawn = square.offset(0, -self.turn.forward())?;
        if !self.men(!self.turn, Role::Pawn).contains(pawn) {
            return Some(Fault::EnPassantPawn { square, pawn });
        }
        let behind = Bitboard::of(square).with(square.offset(0, self.turn.forward())?);
        (behind & self.occupied())
            .first()
            .map(|blocked| Fault::EnPassantBlocked { square, blocked })
    }

    /// Drops contradicted rights. An en passant square moves to the right rank if it fits there,
    /// since people often name the pawn's own square.
    #[must_use]
    #[doc(hidden)]
    pub fn with_rights_mended(&self) -> Setup {
        let passed = self
            .en_passant
            .map(|square| self.passed_square(square.file()));
        Setup {
            castling: self
                .castling
                .iter()
                .filter(|&rook| self.castling_fault(rook).is_none())
                .collect(),
            en_passant: passed.filter(|&square| self.en_passant_fault(square).is_none()),
            ..*self
        }
    }

    /// What `KQkq` would have meant as X-FEN.
    fn read_as_chess960(&self) -> Setup {
        if self.chess960 {
            return *self;
        }
        let outermost = |corner: Square| {
            let color = if corner.rank() == 0 {
                Color::White
            } else {
                Color::Black
            };
            self.outermost_rook(color, corner.file() > 0)
                .unwrap_or(corner)
        };
        Setup {
            castling: self.castling.iter().map(outermost).collect(),
            chess960: true,
            ..*self
        }
    }

    /// The rook that `K` or `Q` names in X-FEN.
    pub(crate) fn outermost_rook(&self, color: Color, kingside: bool) -> Option<Square> {
        let rank = Bitboard::rank(self.board().first_rank(color));
        let king = (self.men(color, Role::King) & rank).first()?;
        let rooks = self.men(color, Role::Rook) & rank;
        if kingside {
            rooks.last().filter(|&rook| rook > king)
        } else {
            rooks.first().filter(|&rook| rook < king)
        }
    }
}
