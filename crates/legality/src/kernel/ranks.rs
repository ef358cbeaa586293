//! Finds ranks on which a kernel's captures fit, or shows that there are none.
//!
//! Theorem: in a game, at each pawn capture the pawns of its two files stand in their columns'
//! order; no pawn moves back; a capture advances one rank; each pawn ends on its square in the goal
//! or promotes; and a missing piece is captured within its region. A pawn that a piece captures is
//! left out after its own last capture, which only drops constraints.

use sissa_chess::{Color, Piece, Square};

use super::Obstacle;
use super::capture::{Capture, Kernel, OtherPawn, PendingCapture, Victim};
use super::escape::Escape;
use super::goal::{ConfinedPiece, Goal};
use super::pawn_ends::{LastChanges, NamedColumns, Pawn, PawnEnd, color_of, ends};
use super::rank_constraints::{FIRST, RankConstraints, Ranks, span};
use super::state::ColumnCapture;
use super::third_rank::Promotion;
use crate::generator::Generator;
use crate::squares::{FILE_A, bit, own_rank, squares};

const PAWN_RANKS: Ranks = span(1, 6);
const BOARD: Ranks = span(0, 7);

/// The ranks on which `set` meets `file`.
fn ranks_of(set: u64, file: usize) -> Ranks {
    squares(set & FILE_A << file).fold(0, |ranks, square| {
        ranks | 1 << (FIRST + u32::from(square / 8))
    })
}

/// What fitting has to tell besides its answer.
#[derive(Default)]
pub(super) struct FitLog {
    /// The work done.
    pub steps: u64,
    /// What last ruled out ranks that did fit.
    pub enclosure: Option<Obstacle>,
}

struct Fitter<'a> {
    goal: &'a Goal,
    ends: [PawnEnd; 16],
    last_capture: [usize; 16],
    /// Each side's promotions beyond those that the goal needs.
    extras: [i32; 2],
    constraints: RankConstraints,
    /// Each pawn's latest unknown.
    latest: [Option<usize>; 16],
    pending_captures: Vec<PendingCapture>,
    log: &'a mut FitLog,
}

impl Fitter<'_> {
    /// A new unknown for `pawn`, no further back than its last.
    fn advance(&mut self, pawn: Pawn, ranks: Ranks) -> usize {
        let white = color_of(pawn) == Color::White;
        let possible = match self.ends[pawn] {
            PawnEnd::Promotes { .. } if white => span(1, 15),
            PawnEnd::Promotes { .. } => span(-8, 6),
            PawnEnd::Stays(square) if white => span(1, i32::from(square / 8)),
            PawnEnd::Stays(square) => span(i32::from(square / 8), 6),
            PawnEnd::CapturedByPiece | PawnEnd::CapturedByPawn => PAWN_RANKS,
        };
        let unknown = self.constraints.unknown(ranks & possible);
        match self.latest[pawn].replace(unknown) {
            Some(before) if white => self.constraints.require(before, unknown, 0),
            Some(before) => self.constraints.require(unknown, before, 0),
            None => {}
        }
        unknown
    }

    /// Orders the pawns of one file at capture `time`. The capturing pawn has its unknown already.
    fn stack(&mut self, pawns: &[Pawn], time: usize, pending: &mut PendingCapture, own: usize) {
        let mut below = None;
        for &pawn in pawns {
            let unknown = if pawn == pending.pawn {
                own
            } else if self.ends[pawn] == PawnEnd::CapturedByPiece && self.last_capture[pawn] <= time
            {
                continue;
            } else {
                let unknown = self.advance(pawn, Ranks::MAX);
                pending.other_pawns.push((pawn, unknown));
                unknown
            };
            if let Some(lower) = below.replace(unknown) {
                self.constraints.require(lower, unknown, 1);
            }
        }
    }

    fn capture(&mut self, files: &mut NamedColumns, time: usize, capture: ColumnCapture) {
        let source = files.0[capture.from_file].clone();
        let (pawn, taken) = files.play(capture);
        let barred = ranks_of(self.goal.side(capture.color).barred, capture.from_file);
        let unmoved = ranks_of(self.goal.unmoved, capture.to_file);
        let leaving = self.advance(pawn, PAWN_RANKS & !barred);
        let landing = self.advance(pawn, BOARD & !unmoved);
        let step = if capture.color == Color::White { 1 } else { -1 };
        self.constraints.require(leaving, landing, step);
        self.constraints.require(landing, leaving, -step);
        if let Some(taken) = taken {
            let met = self.advance(taken, PAWN_RANKS);
            self.constraints.require(met, landing, 0);
            self.constraints.require(landing, met, 0);
        }
        let victim = taken.map_or(Victim::Extra, Victim::Pawn);
        let mut pending = PendingCapture {
            capture,
            pawn,
            victim,
            landing,
            other_pawns: Vec::new(),
        };
        self.stack(&source, time, &mut pending, leaving);
        self.stack(&files.0[capture.to_file], time, &mut pending, landing);
        self.pending_captures.push(pending);
    }

    /// Theorem: a pawn that cannot pass the seventh rank of a file promotes there by a capture.
    fn promote_past_barriers(&mut self) -> Option<()> {
        for (pawn, &end) in self.ends.iter().enumerate() {
            let PawnEnd::Promotes { square, .. } = end else {
                continue;
            };
            let (color, file) = (color_of(pawn), usize::from(square % 8));
            if self.goal.side(color).barred & own_rank(color, 6) & FILE_A << file != 0 {
                let landing = self
                    .pending_captures
                    .get(self.last_capture[pawn].checked_sub(1)?)?
                    .landing;
                self.constraints.ranks[landing] &= ranks_of(bit(square), file);
            }
        }
        Some(())
    }

    /// Gives each capture of a piece, from `time` on, a victim that can be on its square.
    /// `missing` has a bit for each missing piece not yet taken, and `extras` counts the others.
    fn choose_victims(
        &mut self,
        time: usize,
        missing: [u32; 2],
        extras: [i32; 2],
        generator: &mut Generator,
    ) -> bool {
        let Some(pending) = self.pending_captures.get(time) else {
            return self.every_piece_gets_in();
        };
        let (capture, landing, side) = (
            pending.capture,
            pending.landing,
            !pending.capture.color as usize,
        );
        if capture.takes_pawn {
            return self.choose_victims(time + 1, missing, extras, generator);
        }
        let pieces = &self.goal.sides[side].missing;
        let mut options: Vec<_> = squares(missing[side].into())
            .map(|index| {
                (
                    Victim::Missing(index.into()),
                    pieces[usize::from(index)].region,
                )
            })
            .chain((extras[side] > 0).then_some((Victim::Extra, u64::MAX)))
            .collect();
        generator.shuffle(&mut options);
        let before = self.constraints.ranks.clone();
        for (index, &(victim, region)) in options.iter().enumerate() {
            // Victims with the same region are alike here, so one of them speaks for all.
            let alike = |other: u64| other | self.goal.unmoved == region | self.goal.unmoved;
            if options[..index].iter().any(|other| alike(other.1)) {
                continue;
            }
            self.log.steps += 1;
            let (mut missing, mut extras) = (missing, extras);
            match victim {
                Victim::Missing(index) => missing[side] ^= 1 << index,
                _ => extras[side] -= 1,
            }
            self.pending_captures[time].victim = victim;
            if self
                .constraints
                .limit(landing, ranks_of(region, capture.to_file))
                && self.choose_victims(time + 1, missing, extras, generator)
            {
                return true;
            }
            self.constraints.ranks.clone_from(&before);
        }
        false
    }

    fn promotions(&self, color: Color) -> Vec<Promotion> {
        let promotion = |pawn: Pawn| {
            let PawnEnd::Promotes { square, .. } = self.ends[pawn] else {
                return None;
            };
            let last = self.last_capture[pawn]
                .checked_sub(1)
                .map(|time| &self.pending_captures[time]);
            let last_rank = ranks_of(bit(square), usize::from(square % 8));
            let can_be_capture =
                last.is_some_and(|last| self.constraints.ranks[last.landing] & last_rank != 0);
            Some(Promotion {
                square,
                can_be_capture,
            })
        };
        (0..16)
            .filter(|&pawn| color_of(pawn) == color)
            .filter_map(promotion)
            .collect()
    }

    /// The theorem of [`ThirdRankPawn`], for each pawn of a third rank, whose home is now known.
    fn third_rank_obstacle(&self) -> Option<Obstacle> {
        let promotions = Color::ALL.map(|color| self.promotions(color));
        let third_rank_pawns = self.goal.third_rank_pawns.iter().find(|third_rank_pawns| {
            let pawn = usize::from(
                third_rank_pawns.home % 8 + if third_rank_pawns.home < 32 { 0 } else { 8 },
            );
            let allows = |color: Color| third_rank_pawns.allows(color, &promotions[color as usize]);
            self.ends[pawn] == PawnEnd::Stays(third_rank_pawns.square)
                && !Color::ALL.into_iter().all(allows)
        })?;
        Some(Obstacle::ThirdRankPawn(Square::from_index(
            third_rank_pawns.square.into(),
        )))
    }

    fn enclosure_obstacle(&mut self) -> Option<Obstacle> {
        let (unmoved, pending_captures, constraints) =
            (self.goal.unmoved, &self.pending_captures, &self.constraints);
        let enclosure = self.goal.enclosures.iter().find(|&&enclosure| {
            // Theorem: with no extra promotion, each one gives a piece that the goal needs promoted.
            let Piece { color, role } = enclosure.piece;
            let is_needed =
                |piece: &ConfinedPiece| piece.role == role && piece.region & enclosure.region != 0;
            let escape = Escape {
                enclosure,
                may_be_promoted: self.extras[color as usize] > 0
                    || self.goal.side(color).promoted.iter().any(is_needed),
                unmoved,
                pending_captures,
                constraints,
            };
            !escape.is_possible(&self.ends, &mut self.log.steps)
        })?;
        Some(Obstacle::Enclosed(enclosure.piece, enclosure.region))
    }

    fn every_piece_gets_in(&mut self) -> bool {
        let obstacle = self
            .third_rank_obstacle()
            .or_else(|| self.enclosure_obstacle());
        self.log.enclosure = obstacle.or(self.log.enclosure);
        obstacle.is_none()
    }

    /// Settles on a rank for every capture.
    fn choose_ranks(mut self, anywhere: bool, generator: &mut Generator) -> Kernel {
        for time in 0..self.pending_captures.len() {
            let landing = self.pending_captures[time].landing;
            // The lowest rank always works, so this ends with a choice.
            let mut untried = u64::from(self.constraints.ranks[landing]);
            // Captures in the middle leave the pieces the most room.
            let liked: u64 = if anywhere { BOARD } else { span(3, 4) }.into();
            while let Some(rank) = generator
                .pick(untried & liked)
                .or_else(|| generator.pick(untried))
            {
                untried ^= 1 << rank;
                if self.constraints.limit(landing, 1 << rank) {
                    break;
                }
            }
        }
        let low =
            |unknown: usize| self.constraints.ranks[unknown].trailing_zeros() as i32 - FIRST as i32;
        let high = |unknown: usize| self.constraints.ranks[unknown].ilog2() as i32 - FIRST as i32;
        let other_pawn = |&(pawn, unknown): &(Pawn, usize)| OtherPawn {
            pawn,
            low: low(unknown),
            high: high(unknown),
        };
        let capture = |pending: &PendingCapture| {
            let rank = low(pending.landing) as u8;
            let from_rank = if pending.capture.color == Color::White {
                rank - 1
            } else {
                rank + 1
            };
            Capture {
                pawn: pending.pawn,
                from: 8 * from_rank + pending.capture.from_file as u8,
                to: 8 * rank + pending.capture.to_file as u8,
                victim: pending.victim,
                other_pawns: pending.other_pawns.iter().map(other_pawn).collect(),
            }
        };
        Kernel {
            captures: self.pending_captures.iter().map(capture).collect(),
            ends: self.ends,
        }
    }
}

/// Ranks and victims for the captures of `path`, if any fit.
/// The ranks are chosen at random: `anywhere`, or else near the middle.
pub(super) fn fit(
    goal: &Goal,
    path: &[ColumnCapture],
    last_changes: &LastChanges,
    anywhere: bool,
    generator: &mut Generator,
    log: &mut FitLog,
) -> Option<Kernel> {
    let (ends, last_capture) = ends(goal, path, last_changes);
    let (constraints, pending_captures) = (RankConstraints::default(), Vec::new());
    let extras = Color::ALL.map(|color| {
        let made: i32 = last_changes
            .promotions
            .iter()
            .map(|counts| counts[color as usize])
            .sum();
        made - goal.side(color).promoted.len() as i32
    });
    let mut fitter = Fitter {
        goal,
        extras,
        ends,
        last_capture,
        constraints,
        latest: [None; 16],
        pending_captures,
        log,
    };
    let mut files = NamedColumns::start();
    for (time, &capture) in path.iter().enumerate() {
        fitter.capture(&mut files, time, capture);
    }
    fitter.promote_past_barriers()?;
    let missing = Color::ALL.map(|color| (1 << goal.side(color).missing.len()) - 1);
    let fits = fitter.constraints.tighten() && fitter.choose_victims(0, missing, extras, generator);
    fits.then(|| fitter.choose_ranks(anywhere, generator))
}
