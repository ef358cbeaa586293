//! Whether a piece that pawns enclose can have got there, given a kernel.
//!
//! Theorem: take a game back, and watch only one piece and the pawns of a few files. The pawns
//! retreat a square at a time, onto squares free of pawns and of the piece, and undo the kernel's
//! captures in order and on ranks that fit. Between their moves the piece stays in one region, and
//! it is off a square while a pawn promotes there. In the end it has left those files, become a
//! pawn, or reached a home square with no promotion left to undo beside it. So if no order of
//! retreats lets it do any of these, no game has this kernel. Leaving out the other men, and the
//! pawns that pieces capture, only gives it more room.

use rustc_hash::FxHashSet;
use sissa_chess::{Color, Piece};

use super::capture::{PendingCapture, Victim};
use super::enclosure::Enclosure;
use super::pawn_ends::{Pawn, PawnEnd, color_of};
use super::rank_constraints::{RankConstraints, Ranks, span};
use crate::squares::{FILE_A, bit, flood, homes, squares};

/// After this many states the piece gets the benefit of the doubt.
const MOST_STATES: usize = 20_000;
/// The square of a pawn that is on another file, or not on the board.
const AWAY: u8 = 64;

/// A state of the game taken back. A pawn that has promoted stands on its promotion square, where
/// it is in nobody's way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EscapeState {
    /// How many captures are still to be undone.
    time: usize,
    pawns: [u8; 16],
    region: u64,
}

fn has_promoted(square: u8) -> bool {
    !(8..56).contains(&square)
}

/// The ranks that stand for a pawn on `square`.
fn ranks_at(square: u8) -> Ranks {
    match i32::from(square / 8) {
        0 => span(-8, 0),
        7 => span(7, 15),
        rank => span(rank, rank),
    }
}

/// The square behind `square` on `file`, for a pawn of `color`.
fn behind(color: Color, square: u8, file: usize) -> u8 {
    let rank = if color == Color::White {
        square / 8 - 1
    } else {
        square / 8 + 1
    };
    8 * rank + file as u8
}

/// The search for a way out of one enclosure.
pub(super) struct Escape<'a> {
    pub enclosure: Enclosure,
    /// Whether the kernel has a promotion to spare for the piece.
    pub may_be_promoted: bool,
    pub unmoved: u64,
    pub pending_captures: &'a [PendingCapture],
    pub constraints: &'a RankConstraints,
}

impl Escape<'_> {
    /// `false` only if there is no way out. Adds its work to `steps`.
    pub fn is_possible(&self, ends: &[PawnEnd; 16], steps: &mut u64) -> bool {
        let pawns = ends.map(|end| match end {
            PawnEnd::Stays(square) | PawnEnd::Promotes { square, .. } => self.watched(square),
            PawnEnd::CapturedByPiece | PawnEnd::CapturedByPawn => AWAY,
        });
        let mut stack = vec![EscapeState {
            time: self.pending_captures.len(),
            pawns,
            region: self.enclosure.region,
        }];
        let mut seen = FxHashSet::default();
        while let Some(state) = stack.pop() {
            if self.is_out(&state) || seen.len() > MOST_STATES {
                return true;
            }
            if state.region != 0 && seen.insert(state) {
                *steps += 2;
                self.retreats(&state, &mut stack);
                self.uncaptures(&state, &mut stack);
            }
        }
        false
    }

    fn is_out(&self, state: &EscapeState) -> bool {
        let Piece { color, role } = self.enclosure.piece;
        let needs_region = |&square: &u8| {
            square != AWAY && has_promoted(square) && state.region & bit(square) != 0
        };
        state.region & !self.enclosure.files != 0
            || state.region & homes(color, role) != 0 && !state.pawns.iter().any(needs_region)
    }

    fn watched(&self, square: u8) -> u8 {
        if self.enclosure.files & bit(square) != 0 {
            square
        } else {
            AWAY
        }
    }

    fn occupied(&self, pawns: &[u8; 16]) -> u64 {
        pawns
            .iter()
            .filter(|&&square| !has_promoted(square))
            .fold(self.unmoved, |set, &square| set | bit(square))
    }

    /// The state after `pawn` goes back from `from` to `to`, if no pawn stands there.
    fn take_back(
        &self,
        state: &EscapeState,
        pawn: Pawn,
        from: u8,
        to: u8,
        victim: Option<Pawn>,
    ) -> Option<EscapeState> {
        let mut pawns = state.pawns;
        pawns[pawn] = AWAY;
        if self.occupied(&pawns) & (bit(from) | bit(to)) != 0 {
            return None;
        }
        pawns[pawn] = self.watched(to);
        if let Some(victim) = victim {
            pawns[victim] = self.watched(from);
        }
        let Piece { color, role } = self.enclosure.piece;
        let is_the_piece = self.may_be_promoted
            && has_promoted(from)
            && color_of(pawn) == color
            && state.region & bit(from) != 0;
        let seeds = state.region & !(bit(from) | bit(to));
        let region = if is_the_piece {
            u64::MAX
        } else {
            flood(role, seeds, !self.occupied(&pawns))
        };
        Some(EscapeState {
            pawns,
            region,
            ..*state
        })
    }

    /// The ranks on which `pawn` can have stood at the latest capture before `time` that it saw.
    fn last_seen(&self, pawn: Pawn, time: usize) -> Ranks {
        let unknown = self.pending_captures[..time]
            .iter()
            .rev()
            .find_map(|pending| {
                let watching = pending.other_pawns.iter().find(|(other, _)| *other == pawn);
                if pending.pawn == pawn {
                    Some(pending.landing)
                } else {
                    watching.map(|&(_, unknown)| unknown)
                }
            });
        let home = if color_of(pawn) == Color::White { 1 } else { 6 };
        unknown.map_or(span(home, home), |unknown| self.constraints.ranks[unknown])
    }

    fn retreats(&self, state: &EscapeState, stack: &mut Vec<EscapeState>) {
        for (pawn, &from) in state
            .pawns
            .iter()
            .enumerate()
            .filter(|(_, square)| **square != AWAY)
        {
            let (color, rank) = (color_of(pawn), i32::from(from / 8));
            let further_back = if color == Color::White {
                span(0, rank - 1)
            } else {
                span(rank + 1, 7)
            };
            if self.last_seen(pawn, state.time) & further_back != 0 {
                let to = behind(color, from, usize::from(from % 8));
                stack.extend(self.take_back(state, pawn, from, to, None));
            }
        }
    }

    fn uncaptures(&self, state: &EscapeState, stack: &mut Vec<EscapeState>) {
        let Some(time) = state.time.checked_sub(1) else {
            return;
        };
        let pending = &self.pending_captures[time];
        let fits =
            |square: u8, unknown: usize| self.constraints.ranks[unknown] & ranks_at(square) != 0;
        let is_placed = |&(pawn, unknown): &(Pawn, usize)| {
            state.pawns[pawn] == AWAY || fits(state.pawns[pawn], unknown)
        };
        if !pending.other_pawns.iter().all(is_placed) {
            return;
        }
        let victim = match pending.victim {
            Victim::Pawn(pawn) => Some(pawn),
            _ => None,
        };
        let landings = match state.pawns[pending.pawn] {
            AWAY => FILE_A << pending.capture.to_file,
            square => bit(square),
        };
        for from in squares(landings).filter(|&square| fits(square, pending.landing)) {
            let to = behind(pending.capture.color, from, pending.capture.from_file);
            stack.extend(self.take_back(
                &EscapeState { time, ..*state },
                pending.pawn,
                from,
                to,
                victim,
            ));
        }
    }
}
