//! The pairs that the last ply found lost, kept for the rows of its frontier alone.
//!
//! Up to a third of an endgame's rows are unused, since an image of the placement has a lower row.
//! They are never in a frontier, and so need no room here.

use rayon::prelude::*;
use sissa_machine::prefer_huge_pages;
use sissa_tablebase::index::pairs::KingPairs;
use sissa_tablebase::{Result, Value};

use super::log::{Link, Log};
use crate::batch::prefetch_row;
use crate::part::{has, mark};

pub(super) struct Losses<'a, const W: usize> {
    /// One bit for each row of the stage that has such a pair.
    pub frontier: Vec<u64>,
    /// For each word of the frontier, the place in `pairs` of its first row.
    starts: Vec<usize>,
    /// The frontier's rows in order, in a span for each part.
    pairs: &'a mut [KingPairs<W>],
    /// The length of each span.
    used_rows: Vec<usize>,
    part_rows: usize,
}

impl<'a, const W: usize> Losses<'a, W> {
    /// None yet, for a stage of `rows` rows, of which each part uses `used_rows`.
    pub fn new(
        memory: &'a mut Vec<KingPairs<W>>,
        rows: usize,
        part_rows: usize,
        used_rows: Vec<usize>,
    ) -> Self {
        let total = used_rows.iter().sum();
        if memory.len() < total {
            // The old memory goes before the new is taken.
            *memory = Vec::new();
            *memory = empty_set(total);
        }
        Losses {
            frontier: vec![0; rows.div_ceil(64)],
            starts: vec![0; rows.div_ceil(64)],
            pairs: memory,
            used_rows,
            part_rows,
        }
    }

    /// Replaces them with those of `ply`, from each part's list of `decided` losses.
    pub fn load(&mut self, log: &Log, decided: impl Iterator<Item = Link>, ply: u16) -> Result<()> {
        let (mut rest, mut start) = (&mut *self.pairs, 0);
        let spans = self.used_rows.iter().map(|&rows| {
            start += rows;
            (start - rows, rest.split_off_mut(..rows).unwrap_or_default())
        });
        let words = self.part_rows / 64;
        let parts = (
            spans.zip(decided).collect::<Vec<_>>(),
            self.frontier.par_chunks_mut(words),
            self.starts.par_chunks_mut(words),
        );
        (parts.into_par_iter()).try_for_each(|(((mut start, span), mut list), frontier, starts)| {
            frontier.fill(0);
            let Some((_, chunk)) = log.pop_if(&mut list, |value| value == Value::loss(ply))? else {
                return Ok(());
            };
            let (mut rows, mut pairs, mut count) = (chunk.rows(), KingPairs::EMPTY, 0);
            while let Some(place) = rows.next_row(&mut pairs) {
                span[count] = pairs;
                count += 1;
                mark(frontier, place, true);
            }
            for (first, word) in starts.iter_mut().zip(frontier) {
                *first = start;
                start += word.count_ones() as usize;
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub fn has(&self, row: usize) -> bool {
        has(&self.frontier, row)
    }

    /// Those of a row of the frontier.
    #[inline(always)]
    pub fn of(&self, row: usize) -> &KingPairs<W> {
        &self.pairs[self.place(row)]
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch_row(self.pairs, self.place(row));
    }

    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        let earlier = self.frontier[row / 64] & !(u64::MAX << (row % 64));
        self.starts[row / 64] + earlier.count_ones() as usize
    }
}

/// No pair in each of `rows` rows.
pub(super) fn empty_set<const W: usize>(rows: usize) -> Vec<KingPairs<W>> {
    let mut set = Vec::with_capacity(rows);
    prefer_huge_pages(set.spare_capacity_mut());
    set.resize(rows, KingPairs::EMPTY);
    set
}
