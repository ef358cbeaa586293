//! The memory and the disk that solving an endgame on disk takes, without visiting it.

use sissa_chess::Color;
use sissa_tablebase::Endgame;
use sissa_tablebase::index::Index;
use sissa_tablebase::index::grid::Grid;
use sissa_tablebase::index::ranking::{Group, most_used_rows};

use super::records::record_words;
use super::slices::{Grain, count_slices};
use crate::successors::MaterialChange;

/// The solver in memory numbers the rows, and a few more, in 32 bits.
const MAX_ROWS_IN_MEMORY: f64 = (1u64 << 31) as f64;
/// What one thread holds at most, which is when it encodes a group of blocks.
const THREAD_BYTES: f64 = (12 << 20) as f64;
/// The lists of a part, and their copy in a checkpoint.
const PART_BYTES: f64 = 512.0;
/// A position is in at most two lists, each time with at most the mark of its row.
const LOG_BYTES: f64 = 8.0;
/// More than a position takes in any table file.
const ENCODED_BYTES: f64 = 0.5;

/// The needs of [`solve_paged`](crate::solve_paged). They are floating point, as in
/// [`Size`](crate::Size).
#[derive(Clone, Copy)]
pub struct PagedSize {
    endgame: Endgame,
    rows: f64,
    /// The rows of the largest stage.
    stage_rows: f64,
    /// The memory that no thread has to itself.
    shared: f64,
}

impl PagedSize {
    /// The needs of an endgame.
    pub fn of(endgame: Endgame) -> PagedSize {
        let grid = Grid::of(endgame.rules().board());
        let ((slices, rows), grain) = (count_slices(endgame), Grain::of(grid));
        let stage_rows = rows.min((rows / slices.max(1.0)).max(grain.stage_rows as f64));
        let used_rows = most_used_rows(grid, &Group::list(grid, endgame.material()));
        let sets = (2.0 * stage_rows + used_rows.min(stage_rows)) * 8.0 * grid.words() as f64;
        // Two frontiers, two sets of candidates, and the places of the losses.
        let per_row = 5.0 / 8.0 + PART_BYTES / grain.part_rows as f64;
        PagedSize {
            endgame,
            rows,
            stage_rows,
            shared: sets + stage_rows * per_row + 16.0 * slices,
        }
    }

    /// Whether it has too many rows for [`solve_endgame`](crate::solve_endgame), whatever the memory.
    pub fn is_needed(&self) -> bool {
        self.rows > MAX_ROWS_IN_MEMORY
    }

    /// A bound on the bytes of memory in use while so many threads solve it.
    pub fn memory(&self, threads: usize) -> f64 {
        self.shared + threads as f64 * THREAD_BYTES
    }

    /// How many threads can work in so many bytes of memory; at least one.
    pub fn threads_within(&self, memory: u64) -> usize {
        (((memory as f64 - self.shared) / THREAD_BYTES) as usize).max(1)
    }

    /// A bound on the bytes of its scratch files, given the unique positions of its tables.
    pub fn scratch(&self, positions: u64) -> f64 {
        let records = |endgame| count_slices(endgame).1 * 8.0 * record_words(endgame) as f64;
        let changes = Color::ALL.map(|side| MaterialChange::all(self.endgame, side));
        let targets: f64 = changes.iter().flatten().map(|to| records(to.endgame)).sum();
        // Both sides are solved, even where one table serves for both.
        let positions = positions as f64 * 2.0 / self.endgame.sides().len() as f64;
        let in_stage =
            positions.min(2.0 * self.stage_rows * Index::most_pairs(self.endgame) as f64);
        let own = 2.0 * self.rows * 8.0 * record_words(self.endgame) as f64;
        own + (targets + in_stage * LOG_BYTES).max(positions * ENCODED_BYTES)
    }
}
