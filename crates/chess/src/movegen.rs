//! Legal moves, by masks of checks and pins. [`crate::plain`] is its obviously right twin.

use crate::{Bitboard, Castling, Move, MoveKind, MoveSet, Piece, Position, Role, Square, attacks};

/// Calls `visit` with sets that hold each legal move once, in a fixed order.
#[inline]
pub fn move_sets(position: &Position, mut visit: impl FnMut(MoveSet)) {
    let mut offer = |role, from, targets: Bitboard, kind| {
        if targets.any() {
            visit(MoveSet {
                role,
                from,
                targets,
                kind,
            });
        }
    };
    let (us, board, occupied) = (position.turn, position.board(), position.occupied());
    let king = position.king(us);
    let (checkers, pinned) = position.checks_and_pins(king);
    let open = board.mask() & !position.by_color(us);
    if !checkers.has_several() {
        let answers = checkers.first().map_or(open, |checker| {
            attacks::between(king, checker).with(checker)
        });
        let allowed = |from| {
            if pinned.contains(from) {
                answers & attacks::line(king, from)
            } else {
                answers
            }
        };
        for from in position.men(us, Role::Pawn) {
            let targets = position.pawn_targets(from) & allowed(from);
            let promotes = (targets & board.promotion_squares(us)).any();
            let kind = if promotes {
                MoveKind::Promotion(position.rules.promotions())
            } else {
                MoveKind::Normal
            };
            offer(Role::Pawn, from, targets, kind);
        }
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            for from in position.men(us, role) {
                let targets = attacks::of(Piece::new(us, role), from, occupied) & allowed(from);
                offer(role, from, targets, MoveKind::Normal);
            }
        }
    }
    if let Some(target) = position.en_passant {
        for from in position.en_passant_capturers() {
            offer(Role::Pawn, from, Bitboard::of(target), MoveKind::EnPassant);
        }
    }
    let steps = position.safe_steps(king, attacks::king(king) & open);
    offer(Role::King, king, steps, MoveKind::Normal);
    let rooks = (position.castling & position.by_color(us))
        .iter()
        .filter(|&rook| position.can_castle(king, rook));
    offer(Role::King, king, rooks.collect(), MoveKind::Castling);
}

impl Position {
    /// Calls `visit` with each legal move.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        move_sets(self, |set| set.for_each(&mut visit));
    }

    /// The legal moves.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The number of legal moves.
    #[inline]
    pub fn count_moves(&self) -> u32 {
        let mut count = 0;
        move_sets(self, |set| count += set.count());
        count
    }

    /// Whether a move is legal.
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut found = false;
        move_sets(self, |set| {
            if set.from == mv.from {
                set.for_each(|legal| found |= legal == mv);
            }
        });
        found
    }

    /// Those of its king's `steps` that no man of the other side attacks.
    #[inline(always)]
    fn safe_steps(&self, king: Square, steps: Bitboard) -> Bitboard {
        let (them, occupied) = (!self.turn, self.occupied().without(king));
        let theirs = self.by_color(them);
        // A square costs about as much to look at as two men, so it looks at whichever is less work.
        if theirs.len() > 2 * steps.len() {
            let is_safe = |&to: &Square| self.attackers(to, them, occupied).is_empty();
            return steps.iter().filter(is_safe).collect();
        }
        let [pawns, knights, bishops, rooks, queens, _] = self.roles;
        let mut attacked = attacks::king(self.king(them));
        for from in theirs & pawns {
            attacked |= attacks::pawn(them, from);
        }
        for from in theirs & knights {
            attacked |= attacks::knight(from);
        }
        for from in theirs & (bishops | queens) {
            attacked |= attacks::bishop(from, occupied);
        }
        for from in theirs & (rooks | queens) {
            attacked |= attacks::rook(from, occupied);
        }
        steps & !attacked
    }

    /// The men that give check, and those of either side that alone shield the king from a slider.
    #[inline(always)]
    fn checks_and_pins(&self, king: Square) -> (Bitboard, Bitboard) {
        let [pawns, knights, bishops, rooks, queens, _] = self.roles;
        let theirs = self.by_color(!self.turn);
        let leapers = attacks::pawn(self.turn, king) & pawns | attacks::knight(king) & knights;
        let [straight, diagonal] = attacks::lines(king);
        let (mut checkers, mut pinned) = (leapers & theirs, Bitboard::EMPTY);
        for slider in theirs & (straight & (rooks | queens) | diagonal & (bishops | queens)) {
            let shields = attacks::between(king, slider) & self.occupied();
            checkers |= Bitboard(u64::from(shields.is_empty()) << slider.index());
            pinned |= Bitboard(shields.0 * u64::from(!shields.has_several()));
        }
        (checkers, pinned)
    }

    #[inline]
    fn pawn_targets(&self, from: Square) -> Bitboard {
        let us = self.turn;
        let step = |square: Square| {
            square
                .offset(0, us.forward())
                .filter(|&to| !self.occupied().contains(to))
        };
        let captures = attacks::pawn(us, from) & self.by_color(!us);
        let Some(single) = step(from) else {
            return captures;
        };
        let at_home = self.rules.double_step_squares(us).contains(from);
        let double = if at_home { step(single) } else { None };
        captures.with(single).with(double.unwrap_or(single))
    }

    /// The pawns that may capture en passant, each tried in full, as three squares change at once.
    pub(crate) fn en_passant_capturers(&self) -> Bitboard {
        let Some(target) = self.en_passant else {
            return Bitboard::EMPTY;
        };
        let us = self.turn;
        let keeps_king_safe = |&from: &Square| {
            let victim = Square::new(target.file(), from.rank());
            let occupied = self.occupied().without(from).without(victim).with(target);
            self.attackers(self.king(us), !us, occupied)
                .without(victim)
                .is_empty()
        };
        (attacks::pawn(!us, target) & self.men(us, Role::Pawn))
            .iter()
            .filter(keeps_king_safe)
            .collect()
    }

    fn can_castle(&self, king: Square, rook: Square) -> bool {
        let castling = Castling::new(king, rook);
        // In Chess960 the rook may be all that shields the king's destination.
        let others = self.occupied().without(king).without(rook);
        (castling.clearance() & others).is_empty()
            && castling
                .king_path()
                .iter()
                .all(|square| self.attackers(square, !self.turn, others).is_empty())
    }
}
