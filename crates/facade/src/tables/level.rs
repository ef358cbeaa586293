//! Endgames that do not depend on each other, as a plan for threads or a cluster.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sissa_jobs::{Job, Plan};
use sissa_machine::release_freed;
use sissa_solver::{
    PagedSize, Paging, Store, Subtables, discard_scratch, solve_endgame, solve_paged,
};
use sissa_tablebase::format::VisitRun;
use sissa_tablebase::index::Layout;
use sissa_tablebase::{
    Endgame, Error, Folder, FolderExt, Metric, Result, SolvedTable, StreamExt, TableId, Value,
};

/// An endgame still to solve.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Task {
    pub endgame: Endgame,
    /// Those of the metrics asked for that it has no file in.
    pub metrics: Vec<Metric>,
    pub positions: u64,
    pub memory: u64,
    /// The bytes of its scratch files; none if it is solved in memory.
    #[serde(default)]
    pub scratch: u64,
    /// See [`Size::work`](sissa_solver::Size::work). Only the one who plans needs it.
    #[serde(skip)]
    pub work: f64,
    /// With scratch files: the most threads that fit in memory.
    #[serde(default)]
    pub threads: usize,
}

impl Task {
    /// Moves the work to the disk, if it does not fit in `room` bytes of memory and needs less so.
    pub fn fit_into(&mut self, room: u64) {
        let size = PagedSize::of(self.endgame);
        let threads = size.threads_within(room);
        let memory = (size.memory(threads.min(rayon::current_num_threads()))).ceil() as u64;
        if size.is_needed() || self.memory > room.max(memory) {
            (self.memory, self.threads) = (memory, threads);
            self.scratch = (size.scratch(self.positions) as u64).max(1);
        }
    }

    /// The bytes of scratch files, less those that an interrupted run has left.
    pub fn scratch_to_come(&self, folder: &Folder) -> u64 {
        if self.scratch == 0 {
            return 0;
        }
        let files = std::fs::read_dir(folder.scratch_path(self.endgame));
        let lengths = (files.into_iter().flatten()).filter_map(|file| file.ok()?.metadata().ok());
        (self.scratch).saturating_sub(lengths.map(|file| file.len()).sum())
    }
}

/// Endgames with the same numbers of pieces and of pawns. Each is one unit, whose output is the
/// number of bytes that it wrote. Workers on other machines must see the folder at the same path.
#[derive(Debug, Serialize, Deserialize)]
pub struct Level {
    pub(super) folder: Folder,
    pub(super) tasks: Vec<Task>,
    /// The bytes for all tasks under way in one process.
    pub(super) memory: u64,
    /// The bytes for tables kept between tasks.
    #[serde(rename = "library")]
    pub(super) subtables: u64,
}

impl Plan for Level {
    const KIND: &str = "solve/1";
    type Shared = Subtables;
    type Output = u64;
    type Error = Error;

    fn prepare(&self, _: &Job) -> Result<Subtables> {
        Ok(Subtables::new(
            Arc::new(FolderStore(self.folder.clone())),
            self.subtables,
        ))
    }

    fn run(&self, subtables: &Subtables, unit: u64, job: &Job) -> Result<u64> {
        let task = &self.tasks[unit as usize];
        let (endgame, metrics, steps) = (task.endgame, &task.metrics, task.positions);
        let scratch = &self.folder.scratch_path(endgame);
        let bytes = if task.scratch > 0 {
            let threads = task.threads;
            let paging = Paging { scratch, threads };
            solve_paged(subtables, endgame, metrics, paging, steps, job)?
        } else {
            let bytes = solve_endgame(subtables, endgame, metrics, steps, job)?;
            if self.folder.is_on_disk() {
                // An earlier run may have had less memory.
                discard_scratch(scratch);
            }
            bytes
        };
        release_freed(task.memory);
        Ok(bytes)
    }

    fn memory(&self, unit: u64) -> u64 {
        let task = &self.tasks[unit as usize];
        match task.scratch {
            0 => task.memory,
            // The disk is sure to have room for only one such endgame, so two must not fit.
            _ => task.memory.max(self.memory / 2 + 1),
        }
    }

    fn memory_limit(&self) -> Option<u64> {
        Some(self.memory)
    }
}

struct FolderStore(Folder);

impl Store for FolderStore {
    fn load(&self, table: TableId, metric: Metric, layout: Option<&Layout>) -> Result<Vec<Value>> {
        self.0.load_by(table, metric, layout)
    }

    fn write(&self, endgame: Endgame, metric: Metric, tables: &[&dyn SolvedTable]) -> Result<u64> {
        self.0.write_tables(endgame, metric, tables)
    }

    fn read_runs(&self, table: TableId, metric: Metric, visit: VisitRun) -> Result<()> {
        self.0.read_runs(table, metric, visit)
    }

    fn write_streamed(
        &self,
        endgame: Endgame,
        metric: Metric,
        tables: &[&dyn SolvedTable],
        scratch: &Path,
    ) -> Result<u64> {
        self.0.write_streamed(endgame, metric, tables, scratch)
    }

    fn fifty_move(&self) -> bool {
        self.0.is_fifty_move()
    }
}
