//! Solves endgames that fill most of a board of up to 16 squares, at a cost that follows positions.
//!
//! There, nearly all rows are empty, most positions are in check, and most moves are captures. So
//! one pass over the positions looks up their conversions, and sweeps over the few quiet moves that
//! still matter do the rest. The tables are those that the solver of rows would write.
//!
//! | module | job |
//! |---|---|
//! | `board`, `geometry`, `moves`, `batch` | Positions as masks, one in each lane of a vector, and their legal moves |
//! | `numbering`, `tails`, `directory` | From positions to the places of their values, and back |
//! | `conversions`, `sweeps`, `score` | The two stages of a run |
//! | `solution` | Its values, for the store |
//! | `size` | Which endgames are solved here, and in how much memory |

mod batch;
mod board;
mod conversions;
mod directory;
mod geometry;
mod moves;
mod numbering;
mod score;
mod size;
mod solution;
mod sweeps;
mod tails;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicIsize;

use sissa_chess::Color;
use sissa_machine::{Simd, release_freed};
use sissa_tablebase::{Endgame, Metric, Result, SolvedTable};

pub(crate) use self::conversions::Recent;
use self::conversions::convert;
use self::directory::Directory;
use self::moves::Mover;
pub use self::size::is_crowded;
pub(crate) use self::size::memory;
use self::solution::Solution;
use self::sweeps::{Edge, Node, Sweep, Zeroing};
use crate::progress::Progress;
use crate::subtables::Subtables;

/// The chunks that one thread works on at a time.
const CHUNKS_PER_TASK: usize = 64;

/// The positions of one table, and their moves.
struct Table {
    simd: Simd,
    directory: Directory,
    mover: Mover,
}

impl Table {
    fn new(simd: Simd, endgame: Endgame, side: Color) -> Result<Table> {
        let (directory, mover) = (
            Directory::new(simd, endgame, side)?,
            Mover::new(simd, endgame, side),
        );
        Ok(Table {
            simd,
            directory,
            mover,
        })
    }
}

/// Solves and writes `endgame` in `metrics`, and returns the bytes written.
pub(crate) fn solve(
    simd: Simd,
    subtables: &Subtables,
    endgame: Endgame,
    metrics: &[Metric],
    progress: Progress,
) -> Result<u64> {
    let table = |&side| Table::new(simd, endgame, side);
    let tables = endgame
        .sides()
        .iter()
        .map(table)
        .collect::<Result<Vec<_>>>()?;
    let room = size::sweep_bytes(
        tables
            .iter()
            .map(|table| table.directory.len() as f64)
            .sum(),
    );
    let runs = runs(endgame, metrics, subtables.limit.is_some());
    let mut bytes = 0;
    for (done, run) in runs.iter().enumerate() {
        let share = progress.split_off(1.0 / (runs.len() - done) as f64);
        let mut solutions = run.solve(&tables, subtables, room, &share)?;
        for &metric in &run.writes {
            if metric == Metric::Wdl {
                let limit = subtables.limit;
                solutions
                    .iter_mut()
                    .for_each(|one| one.forget_distances(limit));
            }
            let solved: Vec<_> = solutions
                .iter()
                .map(|one| one as &dyn SolvedTable)
                .collect();
            bytes += subtables.store.write(endgame, metric, &solved)?;
        }
        share.finish();
    }
    progress.finish();
    Ok(bytes)
}

/// One analysis of an endgame.
struct Run {
    /// The metric in which it reads the subtables.
    source: Metric,
    zeroing: Zeroing,
    /// The metrics that it gives. WDL comes last.
    writes: Vec<Metric>,
}

/// The fewest runs that give `metrics`. With a limit on the plies, the outcomes rest on DTZ.
fn runs(endgame: Endgame, metrics: &[Metric], has_limit: bool) -> Vec<Run> {
    let wants = |metric: &Metric| metrics.contains(metric);
    let outcomes = [Metric::Wdl, Metric::Dtz]
        .into_iter()
        .find(wants)
        .unwrap_or(Metric::Dtc);
    let mut runs: Vec<Run> = Vec::new();
    for metric in [Metric::Dtm, Metric::Dtc, Metric::Dtz, Metric::Wdl]
        .into_iter()
        .filter(wants)
    {
        let (source, zeroing) = match metric {
            Metric::Dtm => (metric, Zeroing::None),
            Metric::Wdl if !has_limit => (outcomes, Zeroing::All),
            Metric::Dtz | Metric::Wdl if endgame.material().pawns() > 0 => {
                (outcomes, Zeroing::Pushes)
            }
            _ => (outcomes, Zeroing::None),
        };
        match runs.last_mut() {
            Some(run)
                if metric == Metric::Wdl || (run.source, run.zeroing) == (source, zeroing) =>
            {
                run.writes.push(metric);
            }
            _ => runs.push(Run {
                source,
                zeroing,
                writes: vec![metric],
            }),
        }
    }
    runs
}

impl Run {
    /// `room` is the bytes for the open positions and their moves.
    fn solve<'a>(
        &self,
        tables: &'a [Table],
        subtables: &Subtables,
        room: usize,
        progress: &Progress,
    ) -> Result<Vec<Solution<'a>>> {
        let (mut cells, mut chunks, mut terminal) = (Vec::new(), Vec::new(), Vec::new());
        for table in tables {
            let share = progress.split_off(0.25);
            let converted = convert(table, subtables, self.source, &share)?;
            share.finish();
            cells.push(converted.cells);
            chunks.push(converted.chunks);
            terminal.push(converted.terminal);
        }
        let open: usize = chunks.iter().flatten().map(|chunk| chunk.open).sum();
        let edges = room.saturating_sub(open * size_of::<Node>()) / size_of::<Edge>();
        let edges = AtomicIsize::new(edges as isize);
        for earlier in 0..usize::MAX {
            let (side, other) = (earlier % tables.len(), (earlier + 1) % tables.len());
            let sweep = Sweep {
                table: &tables[side],
                cells: &cells[side],
                other: &tables[other],
                other_cells: &cells[other],
                zeroing: self.zeroing,
                limit: subtables.limit,
                earlier: earlier.try_into().unwrap_or(u16::MAX),
                room: &edges,
            };
            let share = 0.25 / ((earlier + 1) as f64).powi(2);
            if !sweep.run(&mut chunks[side], progress, share)? && earlier > 1 {
                break;
            }
        }
        drop(chunks);
        release_freed(room as u64);
        let solved = tables.iter().zip(cells).zip(terminal);
        solved
            .map(|((table, cells), terminal)| {
                Solution::new(table.simd, &table.directory, cells, terminal)
            })
            .collect()
    }
}
