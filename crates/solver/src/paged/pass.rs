//! Finds the wins of one side in a stage, ply by ply, and with them the losses of the other.
//!
//! Those depend on nothing but each other. So a *pass* needs three bits for each king pair of a row,
//! and no distance: what a ply decides goes to the log.

use rayon::prelude::*;
use sissa_chess::Color;
use sissa_machine::dispatch;
use sissa_tablebase::index::pairs::{self, KingPairs};
use sissa_tablebase::index::ranking::Cursor;
use sissa_tablebase::{Result, Value};

use super::log::{Link, Lists};
use super::losses::{Losses, empty_set};
use super::ply::{FindLosses, FindWins, MarkPredecessors, Step};
use super::run::Run;
use super::slices::Stage;
use crate::candidates::Candidates;
use crate::view::{LOSSES, WINS};

/// Once the frontier has more than one row in this many, marking its predecessors costs more than
/// examining every row.
const ROWS_PER_MARK: usize = 4;

/// The memory that solving takes. It serves every pass in turn.
pub(super) struct Sets<const W: usize> {
    /// By row, the winner's pairs that are not known to be won.
    unwon: Vec<KingPairs<W>>,
    /// By row, the loser's pairs that are not known to be lost, and that no conversion saves any longer.
    open: Vec<KingPairs<W>>,
    /// Room for the [`Losses`].
    lost: Vec<KingPairs<W>>,
}

impl<const W: usize> Sets<W> {
    pub fn new(rows: usize) -> Self {
        Sets {
            unwon: empty_set(rows),
            open: empty_set(rows),
            lost: Vec::new(),
        }
    }
}

/// Arrays are by outcome.
pub(super) struct Pass<'a, const W: usize> {
    run: &'a Run<'a>,
    stage: Stage<'a>,
    sides: [Color; 2],
    unwon: &'a mut [KingPairs<W>],
    open: &'a mut [KingPairs<W>],
    losses: Losses<'a, W>,
    /// By part: the conversions that have yet to fall due.
    due: Vec<[Link; 2]>,
    /// One bit for each row in which the last ply found a win.
    won: Vec<u64>,
    candidates: [Candidates; 2],
}

impl<'a, const W: usize> Pass<'a, W> {
    /// The pass for the wins of `winner`, whose first `plies` plies are in `lists` already.
    pub fn resume(
        run: &'a Run<'a>,
        stage: Stage<'a>,
        sets: &'a mut Sets<W>,
        winner: Color,
        lists: &[Lists],
        plies: u16,
    ) -> Result<Self> {
        let (rows, sides) = (stage.len(), [winner, !winner]);
        let own = |lists: [[Link; 2]; 2]| [WINS, LOSSES].map(|at| lists[sides[at].index()][at]);
        let (unwon, open) = (&mut sets.unwon[..rows], &mut sets.open[..rows]);
        let mut due: Vec<_> = lists.iter().map(|lists| own(lists.due)).collect();
        let size = stage.part_rows;
        let parts = (
            unwon.par_chunks_mut(size),
            open.par_chunks_mut(size),
            &mut due,
            lists,
        );
        let used_rows =
            (parts.into_par_iter().enumerate()).map(|(part, (unwon, open, due, lists))| {
                let (ranking, log) = (&run.index.ranking, &run.log);
                let (mut cursor, mut pairs) = (Cursor::new(ranking), KingPairs::EMPTY);
                let mut used_rows = 0;
                for (unwon, at) in unwon.iter_mut().zip(stage.part(part)) {
                    let men = cursor.seek_used(stage.row(at));
                    used_rows += usize::from(men.is_some());
                    *unwon = men.map_or(KingPairs::EMPTY, |(men, _)| {
                        ranking.valid_pairs(men, winner)
                    });
                }
                open.fill(KingPairs::EMPTY);
                let is_past = |value: Value| value.plies() < plies;
                while log.pop_if(&mut due[WINS], is_past)?.is_some() {}
                while let Some((_, chunk)) = log.pop_if(&mut due[LOSSES], is_past)? {
                    let mut rows = chunk.rows();
                    while let Some(place) = rows.next_row(&mut pairs) {
                        open[place] |= pairs;
                    }
                }
                for (set, mut decided) in [unwon, open].into_iter().zip(own(lists.decided)) {
                    while let Some((_, chunk)) = log.pop_if(&mut decided, |_| true)? {
                        let mut rows = chunk.rows();
                        while let Some(place) = rows.next_row(&mut pairs) {
                            set[place] &= !pairs;
                        }
                    }
                }
                Ok(used_rows)
            });
        let used_rows = used_rows.collect::<Result<_>>()?;
        let mut pass = Pass {
            run,
            stage,
            sides,
            unwon,
            open,
            losses: Losses::new(&mut sets.lost, rows, size, used_rows),
            due,
            won: vec![0; rows.div_ceil(64)],
            candidates: sides.map(|_| Candidates::new(rows)),
        };
        if let Some(last) = plies.checked_sub(1) {
            pass.load_losses(lists, last)?;
            pass.candidates.iter_mut().for_each(|rows| rows.all = true);
        }
        Ok(pass)
    }

    /// Decides one ply. Returns whether a later one can decide more.
    pub fn decide(&mut self, lists: &mut [Lists], ply: u16) -> Result<bool> {
        // Losses need the wins of earlier plies alone, and wins the losses of the last. So this
        // ply's losses wait in the log until its wins are found.
        self.find_losses(lists, ply)?;
        self.find_wins(lists, ply)?;
        self.load_losses(lists, ply)?;
        let mut goes_on = self.due.iter().flatten().any(|due| due.value().is_some());
        for (outcome, cause) in [(WINS, &self.losses.frontier), (LOSSES, &self.won)] {
            let changed = pairs::count(cause);
            goes_on |= changed > 0;
            self.candidates[outcome].all = changed * ROWS_PER_MARK > self.stage.len();
            if changed > 0 && !self.candidates[outcome].all {
                let parts = cause.par_chunks(self.stage.part_rows / 64);
                parts.enumerate().for_each(|(part, frontier)| {
                    let step = self.step(outcome, part, ply);
                    dispatch(self.run.simd, MarkPredecessors { step, frontier });
                });
            }
        }
        Ok(goes_on)
    }

    fn step(&self, outcome: usize, part: usize, ply: u16) -> Step<'_> {
        Step {
            run: self.run,
            stage: self.stage,
            side: self.sides[outcome],
            candidates: &self.candidates[outcome],
            part,
            ply,
        }
    }

    fn find_losses(&mut self, lists: &mut [Lists], ply: u16) -> Result<()> {
        let (open, mut due) = (
            std::mem::take(&mut self.open),
            std::mem::take(&mut self.due),
        );
        let parts = (open.par_chunks_mut(self.stage.part_rows), &mut due, lists).into_par_iter();
        (parts.enumerate()).try_for_each(|(part, (open, due, lists))| {
            let task = FindLosses {
                step: self.step(LOSSES, part, ply),
                unwon: self.unwon,
                open,
                due: &mut due[LOSSES],
                decided: &mut lists.decided[self.sides[LOSSES].index()][LOSSES],
            };
            dispatch(self.run.simd, task)
        })?;
        (self.open, self.due) = (open, due);
        Ok(())
    }

    fn find_wins(&mut self, lists: &mut [Lists], ply: u16) -> Result<()> {
        let (unwon, mut due) = (
            std::mem::take(&mut self.unwon),
            std::mem::take(&mut self.due),
        );
        let (mut won, size) = (std::mem::take(&mut self.won), self.stage.part_rows);
        let (sets, frontiers) = (unwon.par_chunks_mut(size), won.par_chunks_mut(size / 64));
        let parts = (sets, frontiers, &mut due, lists).into_par_iter();
        (parts.enumerate()).try_for_each(|(part, (unwon, frontier, due, lists))| {
            let task = FindWins {
                step: self.step(WINS, part, ply),
                losses: &self.losses,
                unwon,
                frontier,
                due: &mut due[WINS],
                decided: &mut lists.decided[self.sides[WINS].index()][WINS],
            };
            dispatch(self.run.simd, task)
        })?;
        (self.unwon, self.due, self.won) = (unwon, due, won);
        Ok(())
    }

    fn load_losses(&mut self, lists: &[Lists], ply: u16) -> Result<()> {
        let loser = self.sides[LOSSES].index();
        let decided = lists.iter().map(|lists| lists.decided[loser][LOSSES]);
        self.losses.load(&self.run.log, decided, ply)
    }
}
