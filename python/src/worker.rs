//! Runs units on a cluster's worker.

use pyo3::prelude::*;
use sissa_games::{estimate, perft};
use sissa_jobs::{Job, JobError, Plan, PlanText};

use crate::error::SissaError;

/// A prepared plan.
#[pyclass(frozen, module = "sissa._native")]
pub struct Worker {
    worker: sissa_jobs::Worker,
}

/// Prepares `text` as whichever of the plans has its kind.
macro_rules! prepare_any {
    ($text:expr, $($plan:ty),* $(,)?) => {
        match $text.kind.as_str() {
            $(<$plan>::KIND => sissa_jobs::Worker::prepare::<$plan>($text, &Job::default()),)*
            kind => Err(JobError::Remote(format!("this worker's version of Sissa has no plan {kind}"))),
        }
    };
}

fn prepare(text: &PlanText) -> Result<sissa_jobs::Worker, JobError> {
    prepare_any!(
        text,
        perft::CountPlan,
        perft::DetailPlan,
        perft::DistinctPlan,
        estimate::AutoPlan,
        estimate::ClassicPlan,
        sissa_counting::TerminalPlan,
        sissa_legality::EveryDraw,
        sissa_legality::LegalSample,
        sissa_legality::ProofBatch,
        sissa_legality::Rounds,
        sissa_legality::TerminalRuns,
        sissa_outcomes::OutcomePlan,
        sissa_search::SearchPlan,
        sissa_facade::tables::PackPlan,
        sissa_analysis::VerifyPlan,
        sissa_facade::tables::Level,
        sissa_facade::tables::ExportPlan,
    )
}

/// Runs `work` with the GIL released, on so many threads.
fn on_threads<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> Result<T, JobError> + Send,
) -> PyResult<T> {
    let pool = sissa_facade::thread_pool(Some(threads)).map_err(crate::error::exception)?;
    py.detach(|| pool.install(work))
        .map_err(|error| match error {
            // The driver says that it came from the cluster.
            JobError::Remote(cause) => SissaError::new_err(cause),
            error => SissaError::new_err(error.to_string()),
        })
}

/// Makes all later work in this process fit in so many bytes.
#[pyfunction]
pub fn set_memory_limit(bytes: Option<u64>) {
    sissa_machine::set_memory_limit(bytes);
}

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python<'_>, plan: (String, String, String), threads: usize) -> PyResult<Worker> {
        let (kind, version, json) = plan;
        Ok(Worker {
            worker: on_threads(py, threads, || {
                prepare(&PlanText {
                    kind,
                    version,
                    json,
                })
            })?,
        })
    }

    /// The output of each unit, as JSON.
    fn run(&self, py: Python<'_>, units: Vec<u64>, threads: usize) -> PyResult<Vec<String>> {
        on_threads(py, threads, || {
            units
                .into_iter()
                .map(|unit| self.worker.run(unit))
                .collect()
        })
    }
}
