//! No possible last move, followed back as far as the retractions are forced.
//!
//! **Theorem.** Take a set of positions without the start position, such that every last move of
//! each leads back into the set or to an illegal position. Then all of them are illegal.
//!
//! *Proof.* Otherwise take the shortest game that ends in the set. It has a last move, and the
//! position before it is legal, so it is in the set too, with a shorter game.
//!
//! The search collects such a set. It compares whole positions, and gives up at any limit.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sissa_chess::unmoves::{Retro, Uncaptures, UnmoveKind};
use sissa_chess::{Color, Position};

use super::dead_end::{Closed, DeadEnd};
use super::{checks, inspect_men};
use crate::{Reason, Rule};

/// Keeps the recursion within a thread's stack.
const MAX_DEPTH: u32 = 200;

static START: LazyLock<Position> = LazyLock::new(Position::default);

/// When to give up.
#[derive(Clone, Copy)]
pub(crate) struct RetractionLimits {
    /// After this many retractions in a row that undo no check.
    pub plies_without_check: u32,
    /// After trying this many retractions in all.
    pub retractions: u64,
    /// Whether the game may have had promotions.
    pub promotions: bool,
}

/// What the search found.
pub(crate) enum WayBack {
    Impossible(Reason),
    /// It gave up along a line of quiet moves.
    Quiet,
    /// It gave up along a line that changes the pawns, the material or the rights.
    Irreversible,
}

/// Follows the last moves of a position back. `dearer_rule` is a dearer rule, which is asked only about
/// positions that a retraction has changed for good, and only when nothing else closes them.
pub(crate) fn retract(
    retro: &Retro,
    limits: RetractionLimits,
    dearer_rule: &mut dyn FnMut(&Retro) -> Result<(), Reason>,
) -> WayBack {
    let mut search = RetractionSearch {
        seen: FxHashSet::default(),
        limits,
        dearer_rule,
    };
    match search.close(retro, 0, 0) {
        Ok(dead_end) => {
            WayBack::Impossible(Reason::new(Rule::LastMove, move || dead_end.explain(0)))
        }
        Err(GaveUp { irreversible: true }) => WayBack::Irreversible,
        Err(GaveUp {
            irreversible: false,
        }) => WayBack::Quiet,
    }
}

struct RetractionSearch<'a> {
    seen: FxHashSet<Retro>,
    limits: RetractionLimits,
    dearer_rule: &'a mut dyn FnMut(&Retro) -> Result<(), Reason>,
}

/// A line along which the search gave up.
struct GaveUp {
    irreversible: bool,
}

impl RetractionSearch<'_> {
    fn close(&mut self, retro: &Retro, depth: u32, without_check: u32) -> Result<DeadEnd, GaveUp> {
        let without_check = if retro.checkers().any() {
            0
        } else {
            without_check + 1
        };
        let is_start =
            (retro.roles, retro.colors, retro.turn) == (START.roles, START.colors, Color::White);
        if is_start || without_check > self.limits.plies_without_check || depth == MAX_DEPTH {
            return Err(GaveUp {
                irreversible: false,
            });
        }
        self.seen.insert(*retro);
        let mut dead_end = DeadEnd {
            retro: *retro,
            branches: Vec::new(),
        };
        // A quiet move usually shows at once that the search is hopeless, so those come first.
        for (uncaptures, quiet) in [(Uncaptures::NONE, true), (Uncaptures::ALL, false)] {
            let mut unmoves = Vec::with_capacity(128);
            retro.for_each_unmove(uncaptures, |unmove| {
                let is_allowed =
                    self.limits.promotions || !matches!(unmove.kind, UnmoveKind::Promotion(_));
                if unmove.is_quiet() == quiet && is_allowed {
                    unmoves.push(unmove);
                }
            });
            for unmove in unmoves {
                let closed =
                    self.close_branch(&retro.retract(unmove), quiet, depth + 1, without_check)?;
                dead_end.branches.push((unmove, closed));
            }
        }
        Ok(dead_end)
    }

    fn close_branch(
        &mut self,
        earlier: &Retro,
        quiet: bool,
        depth: u32,
        without_check: u32,
    ) -> Result<Closed, GaveUp> {
        let left = self.limits.retractions.checked_sub(1);
        self.limits.retractions = left.ok_or(GaveUp { irreversible: true })?;
        let inspected = checks::inspect(earlier)
            .and_then(|()| if quiet { Ok(()) } else { inspect_men(earlier) });
        if let Err(reason) = inspected {
            return Ok(Closed::Illegal(reason));
        }
        if self.seen.contains(earlier) {
            return Ok(Closed::Repeated);
        }
        match self.close(earlier, depth, without_check) {
            Ok(dead_end) => Ok(Closed::DeadEnd(Box::new(dead_end))),
            Err(open) if quiet => Err(open),
            // The unfinished positions stay in `seen`. They lead to an illegal one, so are illegal.
            Err(_) => match (self.dearer_rule)(earlier) {
                Ok(()) => Err(GaveUp { irreversible: true }),
                Err(reason) => Ok(Closed::Illegal(reason)),
            },
        }
    }
}
