//! The steps of a ply in one part of a stage.

use sissa_chess::Color;
use sissa_machine::{InstructionSet, Task};
use sissa_tablebase::index::pairs::{Bits, KingPairs};
use sissa_tablebase::{Result, Value};

use super::log::{Chunk, Link};
use super::losses::Losses;
use super::moves::{Move, Moves};
use super::run::Run;
use super::slices::Stage;
use crate::batch::prefetch_row;
use crate::candidates::Candidates;
use crate::part::mark;

/// What every step is given.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub run: &'a Run<'a>,
    pub stage: Stage<'a>,
    /// The side to move in the rows that are examined or marked.
    pub side: Color,
    pub candidates: &'a Candidates,
    pub part: usize,
    pub ply: u16,
}

impl Step<'_> {
    /// One bit for each row of the part that is to be examined.
    fn take_candidates(self) -> Vec<u64> {
        let rows = self.stage.part(self.part);
        let within = |first: usize| u64::MAX >> (64 - (rows.end - first).min(64));
        let take = |first| self.candidates.take(first) & within(first);
        rows.clone().step_by(64).map(take).collect()
    }

    /// The pairs from which a move leads to one of `pairs`, which belong to its far row.
    #[inline(always)]
    fn across<const W: usize>(
        self,
        set: impl InstructionSet,
        mv: &Move,
        pairs: &KingPairs<W>,
    ) -> KingPairs<W> {
        let moves = self.run.moves;
        moves.preimage_within(set, mv.symmetry, pairs, &moves.clear(mv.path))
    }
}

#[inline(always)]
fn places(rows: &[u64]) -> impl Iterator<Item = usize> {
    let blocks = rows.iter().enumerate();
    blocks.flat_map(|(block, &bits)| Bits(bits).map(move |bit| 64 * block + bit))
}

/// Finds the open pairs whose moves all lead to won positions.
pub(super) struct FindLosses<'a, const W: usize> {
    pub step: Step<'a>,
    /// Of the whole stage.
    pub unwon: &'a [KingPairs<W>],
    pub open: &'a mut [KingPairs<W>],
    pub due: &'a mut Link,
    pub decided: &'a mut Link,
}

impl<const W: usize> Task for FindLosses<'_, W> {
    type Output = Result<()>;
    const AVX512: bool = false;

    #[inline(always)]
    fn run<S: InstructionSet>(self, set: S) -> Result<()> {
        let (step, unwon, open) = (self.step, self.unwon, self.open);
        let (run, value) = (step.run, Value::loss(step.ply));
        let (mut candidates, mut pairs) = (step.take_candidates(), KingPairs::EMPTY);
        if let Some((_, chunk)) = run.log.pop_if(self.due, |due| due == value)? {
            let mut rows = chunk.rows();
            while let Some(place) = rows.next_row(&mut pairs) {
                open[place] |= pairs;
                mark(&mut candidates, place, true);
            }
        }
        let mut moves = Moves::new(run, step.stage, step.side);
        let (mut losses, mut stalemates) = (Chunk::default(), Chunk::default());
        let first = step.stage.part(step.part).start;
        'rows: for place in places(&candidates) {
            let beside = &unwon[first + place];
            let mut losing = open[place] & !run.moves.king_steps(set, step.side, beside);
            if losing.is_empty() {
                continue;
            }
            let moves = moves.of(set, first + place);
            moves.iter().for_each(|mv| prefetch_row(unwon, mv.to));
            for mv in moves {
                losing &= !step.across(set, mv, &unwon[mv.to]);
                if losing.is_empty() {
                    continue 'rows;
                }
            }
            open[place] &= !losing;
            if step.ply == 0 {
                // A side is in check exactly where the other side could not be the one to move.
                stalemates.add_row(place, &(losing & *beside));
                losing &= !*beside;
            }
            losses.add_row(place, &losing);
        }
        run.log.push(self.decided, Value::NONE, stalemates)?;
        run.log.push(self.decided, value, losses)
    }
}

/// Finds the unwon pairs that have a move to a lost position, or a conversion that wins now.
pub(super) struct FindWins<'a, const W: usize> {
    pub step: Step<'a>,
    pub losses: &'a Losses<'a, W>,
    pub unwon: &'a mut [KingPairs<W>],
    pub frontier: &'a mut [u64],
    pub due: &'a mut Link,
    pub decided: &'a mut Link,
}

impl<const W: usize> Task for FindWins<'_, W> {
    type Output = Result<()>;
    const AVX512: bool = false;

    #[inline(always)]
    fn run<S: InstructionSet>(self, set: S) -> Result<()> {
        let (step, losses, unwon) = (self.step, self.losses, self.unwon);
        let (run, value) = (step.run, Value::win(step.ply));
        let (mut wins, mut winning) = (Chunk::default(), KingPairs::EMPTY);
        self.frontier.fill(0);
        let mut win = |unwon: &mut KingPairs<W>, place, pairs: &KingPairs<W>| {
            *unwon &= !*pairs;
            mark(self.frontier, place, !pairs.is_empty());
        };
        if let Some((_, chunk)) = run.log.pop_if(self.due, |due| due == value)? {
            let mut rows = chunk.rows();
            while let Some(place) = rows.next_row(&mut winning) {
                winning &= unwon[place];
                win(&mut unwon[place], place, &winning);
                wins.add_row(place, &winning);
            }
        }
        let mut moves = Moves::new(run, step.stage, step.side);
        let first = step.stage.part(step.part).start;
        for place in places(&step.take_candidates()) {
            if unwon[place].is_empty() {
                continue;
            }
            let (at, is_new) = (first + place, |mv: &&Move| losses.has(mv.to));
            let moves = moves.of(set, at).iter().filter(is_new);
            moves.clone().for_each(|mv| losses.prefetch(mv.to));
            winning = match losses.has(at) {
                true => run.moves.king_steps(set, step.side, losses.of(at)),
                false => KingPairs::EMPTY,
            };
            for mv in moves {
                winning |= step.across(set, mv, losses.of(mv.to));
            }
            winning &= unwon[place];
            win(&mut unwon[place], place, &winning);
            wins.add_row(place, &winning);
        }
        run.log.push(self.decided, value, wins)
    }
}

/// Makes candidates of the rows that have a move to the other side's frontier.
pub(super) struct MarkPredecessors<'a> {
    pub step: Step<'a>,
    pub frontier: &'a [u64],
}

impl Task for MarkPredecessors<'_> {
    type Output = ();
    const AVX512: bool = false;

    #[inline(always)]
    fn run<S: InstructionSet>(self, set: S) {
        let Step {
            stage, candidates, ..
        } = self.step;
        let mut moves = Moves::new(self.step.run, stage, self.step.side);
        let first = stage.part(self.step.part).start;
        for at in places(self.frontier).map(|place| first + place) {
            let others = moves.of(set, at).iter().map(|mv| mv.to);
            for row in others.chain([at]).filter(|&row| !candidates.contains(row)) {
                candidates.insert(row);
            }
        }
    }
}
