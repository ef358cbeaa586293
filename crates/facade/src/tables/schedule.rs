//! The endgames that a request needs, in an order that can be solved.

use std::collections::HashMap;

use rayon::prelude::*;
use sissa_counting::PositionCounter;
use sissa_jobs::{Job, JobExt};
use sissa_machine::{available_memory, free_disk};
use sissa_report::{bytes_rounded_down, bytes_rounded_up};
use sissa_solver::{OVERHEAD, Size, is_crowded};
use sissa_tablebase::index::Index;
use sissa_tablebase::{Endgame, Error, Folder, FolderExt, Metric, Outcome, Result};

use super::level::{Level, Task};
use super::report::{LongestWin, Report, Workload};
use super::request::Request;
use super::unpacking::Unpacking;

/// The most bytes of finished tables to keep in memory from one endgame to the next.
const SUBTABLE_BYTES: u64 = 192 << 20;
/// The same on a crowded board, where reading them is a third of the work.
const CROWDED_SUBTABLE_BYTES: u64 = 4 << 30;

/// The [work](Size::work) of about a minute, from which a run starts with a forecast.
const LONG_WORK: f64 = 60e9;

/// The plan of a request: fewer pieces first, then fewer pawns. Making it changes no file.
pub struct Schedule {
    folder: Folder,
    request: Request,
    /// Every endgame needed, in order. A finished one has no metrics left.
    tasks: Vec<Task>,
}

impl Schedule {
    /// Finds what `request` depends on, and what of that `folder` has intact.
    pub fn new(folder: &Folder, request: &Request, job: &Job) -> Result<Schedule> {
        let sizes = measure_all(request, job)?;
        let mut endgames: Vec<Endgame> = sizes.keys().copied().collect();
        endgames.sort_by_key(Endgame::solving_order);
        job.stage("Checking tables", Some(endgames.len() as u64));
        let task = |&endgame: &Endgame| {
            job.check()?;
            job.advance(1);
            Ok(Task {
                endgame,
                metrics: missing_metrics(folder, endgame, &request.metrics, job)?,
                positions: sizes[&endgame].positions(),
                memory: sizes[&endgame].memory(|next| sizes[&next]) as u64,
                scratch: 0,
                work: sizes[&endgame].work(|next| sizes[&next]),
                threads: 0,
            })
        };
        let mut tasks: Vec<Task> = endgames.par_iter().map(task).collect::<Result<_>>()?;
        fit_into_memory(&mut tasks, folder, request, &sizes, job);
        Ok(Schedule {
            tasks,
            folder: folder.clone(),
            request: request.clone(),
        })
    }

    /// The work that is left.
    pub fn report(&self) -> Report {
        Report::of(&self.tasks.iter().map(workload).collect::<Vec<_>>())
    }

    pub(super) fn unfinished(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| !task.metrics.is_empty())
    }

    /// Fails with [`Error::TooLarge`] unless the work fits in memory and on disk.
    pub fn check_room(&self, job: &Job) -> Result<()> {
        let (total, limit) = (self.report().total, memory_limit(&self.request, job));
        let largest = self.unfinished().max_by_key(|task| task.memory);
        if let Some(Task { endgame, .. }) = largest.filter(|_| total.memory > limit) {
            let why = if Some(limit) == self.request.memory {
                "allowed"
            } else {
                "free"
            };
            return Err(Error::TooLarge(format!(
                "solving {endgame} needs {} of memory, but only {} is {why}",
                bytes_rounded_up(total.memory),
                bytes_rounded_down(limit),
            )));
        }
        let scratch = self
            .unfinished()
            .map(|task| task.scratch_to_come(&self.folder));
        let (scratch, also) = match scratch.max() {
            Some(bytes @ 1..) => (bytes, " and the scratch files"),
            _ => (0, ""),
        };
        let disk = total.disk.saturating_add(scratch);
        match free_disk(self.folder.root()).filter(|_| self.folder.is_on_disk()) {
            Some(free) if free < disk => Err(Error::TooLarge(format!(
                "the tables{also} need about {} of disk, but only {} is free for {}",
                bytes_rounded_up(disk),
                bytes_rounded_down(free),
                self.folder.root().display(),
            ))),
            _ => Ok(()),
        }
    }

    /// Solves what is left, on the job's cluster if it has one.
    pub fn run(&self, job: &Job) -> Result<Report> {
        self.check_room(job)?;
        self.folder.sweep(self.request.rules);
        let room = memory_limit(&self.request, job).saturating_sub(OVERHEAD);
        let mut loads: Vec<Workload> = self.tasks.iter().map(workload).collect();
        let positions = self.report().total.positions;
        job.stage("Solving", Some(positions));
        // A large endgame may be the first, and then no rate is known for a long time.
        if self.work() >= LONG_WORK && !job.is_remote() {
            job.forecast(self.forecast()? / rayon::current_num_threads() as f64);
        }
        let left: Vec<usize> = (0..loads.len())
            .filter(|&at| loads[at].unfinished > 0)
            .collect();
        let rank = |at: usize| {
            (
                self.tasks[at].endgame.pieces(),
                self.tasks[at].endgame.material().pawns(),
            )
        };
        // The files are the record of what is done, so a checkpoint would only mislead.
        let job = &job.unrecorded();
        for places in left.chunk_by(|&a, &b| rank(a) == rank(b)) {
            let level = self.level(places, room);
            job.start(&level)?
                .for_each(0..places.len() as u64, |unit, written| {
                    let load = &mut loads[places[unit as usize]];
                    load.disk = written;
                    // The solver reports its own progress, but not from another process.
                    if job.is_remote() {
                        job.advance(load.positions);
                    }
                })?;
        }
        let mut report = Report::of(&loads);
        report.longest_wins = self.longest_wins()?;
        Ok(report)
    }

    fn level(&self, places: &[usize], room: u64) -> Level {
        let tasks: Vec<Task> = places.iter().map(|&at| self.tasks[at].clone()).collect();
        let largest = tasks.iter().map(|task| task.memory).max().unwrap_or(0);
        let crowded = tasks.iter().filter(|task| is_crowded(task.endgame)).count();
        // Each of the two solvers has a cache of its own.
        let (most, caches) = match crowded {
            0 => (SUBTABLE_BYTES, 1),
            _ if crowded == tasks.len() => (CROWDED_SUBTABLE_BYTES, 1),
            _ => (SUBTABLE_BYTES, 2),
        };
        // The large cache of a crowded board leaves gaps in the heap, and huge pages keep them resident.
        let room = match crowded {
            0 => room,
            _ => room - (room / 6).min(room.saturating_sub(largest) / 2),
        };
        let subtables = most.min(room.saturating_sub(largest) / 2 / caches);
        Level {
            folder: self.folder.clone(),
            tasks,
            memory: room - caches * subtables,
            subtables,
        }
    }

    fn longest_wins(&self) -> Result<Vec<LongestWin>> {
        let asked = |metric: &Metric| self.request.metrics.contains(metric);
        let mut wins = Vec::new();
        for metric in Metric::DISTANCES.into_iter().filter(asked) {
            let mut longest: Option<LongestWin> = None;
            for table in self.tasks.iter().flat_map(|task| task.endgame.tables()) {
                let plies = self.folder.summary(table, metric)?.longest(Outcome::Win);
                if plies > longest.as_ref().map(|win| win.plies) {
                    longest = plies.map(|plies| LongestWin {
                        metric,
                        plies,
                        table,
                    });
                }
            }
            wins.extend(longest);
        }
        Ok(wins)
    }
}

/// Adds what packed tables take, and moves to the disk what is then too large.
fn fit_into_memory(
    tasks: &mut [Task],
    folder: &Folder,
    request: &Request,
    sizes: &HashMap<Endgame, Size>,
    job: &Job,
) {
    if tasks.iter().all(|task| task.metrics.is_empty()) {
        return;
    }
    let finished = tasks.iter().flat_map(|task| {
        let metrics = (request.metrics.iter()).filter(|metric| !task.metrics.contains(metric));
        metrics.map(|&metric| (task.endgame, metric))
    });
    let mut unpacking = Unpacking::new(folder, sizes, finished);
    let room = memory_limit(request, job).saturating_sub(OVERHEAD);
    for task in tasks.iter_mut().filter(|task| !task.metrics.is_empty()) {
        let more = unpacking.memory(task.endgame);
        if folder.is_on_disk() {
            task.fit_into(room.saturating_sub(more));
        }
        task.memory = task.memory.saturating_add(more);
    }
}

/// The memory of a cluster's workers is their own affair.
fn memory_limit(request: &Request, job: &Job) -> u64 {
    let free = available_memory().filter(|_| !job.is_remote());
    (free.into_iter().chain(request.memory).min()).unwrap_or(u64::MAX)
}

fn workload(task: &Task) -> Workload {
    let mut load = Workload {
        pieces: task.endgame.pieces(),
        endgames: 1,
        ..Workload::default()
    };
    if !task.metrics.is_empty() {
        let file = |&metric| Folder::estimated_bytes(metric, task.positions);
        load.unfinished = 1;
        load.positions = task.positions;
        load.memory = task.memory.saturating_add(OVERHEAD);
        load.scratch = task.scratch;
        load.disk = task.metrics.iter().map(file).fold(0, u64::saturating_add);
    }
    load
}

/// The sizes of the endgames of `request` and of all that they lead to.
fn measure_all(request: &Request, job: &Job) -> Result<HashMap<Endgame, Size>> {
    let counter = PositionCounter::new(request.rules.board());
    let mut sizes = HashMap::new();
    for mut unmeasured in request.batches() {
        while let Some(endgame) = unmeasured.pop() {
            job.check()?;
            if sizes.contains_key(&endgame) {
                continue;
            }
            refuse_if_impossible(endgame)?;
            sizes.insert(endgame, Size::of(endgame, &counter));
            unmeasured.extend(endgame.successors());
        }
    }
    Ok(sizes)
}

/// Whether an endgame is within the limit of the index, and solving it fits in the memory that is free.
pub fn can_solve(endgame: Endgame) -> bool {
    let counter = PositionCounter::new(endgame.rules().board());
    let needed = || Size::of(endgame, &counter).memory(|next| Size::of(next, &counter));
    Index::fits(endgame) && available_memory().is_none_or(|free| needed() <= free as f64)
}

fn refuse_if_impossible(endgame: Endgame) -> Result<()> {
    let board = endgame.rules().board();
    if endgame.pieces() > board.area() {
        return Err(Error::TooManyPieces(endgame));
    }
    if Index::fits(endgame) {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "{endgame} on {board} is past the limit of the index"
    )))
}

/// A damaged file counts as missing, with a warning.
fn missing_metrics(
    folder: &Folder,
    endgame: Endgame,
    asked: &[Metric],
    job: &Job,
) -> Result<Vec<Metric>> {
    let mut missing = Vec::new();
    for metric in Metric::ALL
        .into_iter()
        .filter(|metric| asked.contains(metric))
    {
        match folder.is_intact(endgame, metric) {
            Ok(true) => continue,
            Ok(false) => {}
            Err(damage @ Error::Damaged { .. }) => {
                job.warn(&format!("{damage}; it must be solved again"))
            }
            Err(error) => return Err(error),
        }
        missing.push(metric);
    }
    Ok(missing)
}
