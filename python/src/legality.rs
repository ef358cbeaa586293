//! The ranking, the prover and the estimate of legal positions.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use serde_json::json;
use sissa_chess::{Setup, read_fen_prefix};
use sissa_legality::{
    Population, PositionEstimator, ProofBatch, Prover, Ranking, Terminal, Urposition, Verdict,
};

use crate::error::{bad_input, exception, parse};
use crate::games::Sampling;
use crate::runner::Runner;

#[pyfunction]
pub fn ranking_size(py: Python<'_>) -> String {
    py.detach(Ranking::get).size().to_string()
}

#[pyfunction]
pub fn rank(py: Python<'_>, fen: &str) -> PyResult<String> {
    let urposition = Urposition::from(parse::<Setup>(fen)?);
    Ok(py
        .detach(Ranking::get)
        .rank(&urposition)
        .map_err(bad_input)?
        .to_string())
}

#[pyfunction]
pub fn unrank(py: Python<'_>, rank: &str) -> PyResult<String> {
    Ok(py
        .detach(Ranking::get)
        .unrank(parse(rank)?)
        .map_err(bad_input)?
        .to_string())
}

/// The effort, the seed, whether any rights will do, and whether promotions are barred.
#[derive(FromPyObject)]
pub struct Proving(u32, u64, bool, bool);

impl Proving {
    fn prover(&self) -> Prover {
        let mut prover = Prover::new(self.0, self.1);
        (prover.any_rights, prover.no_promotions) = (self.2, self.3);
        prover
    }
}

#[pyfunction]
pub fn retract(py: Python<'_>, runner: &Runner, fen: &str, proving: Proving) -> PyResult<String> {
    let diagram = sissa_facade::bare_diagram(fen);
    let setup: Setup = diagram.map_or_else(|| parse(fen), Ok)?;
    runner.json(py, move |job| {
        Ok(match diagram {
            Some(_) => proving.prover().retract_diagram(&setup, job)?,
            None => proving.prover().retract(&setup, job)?,
        })
    })
}

#[pyfunction]
pub fn prove(
    py: Python<'_>,
    runner: &Runner,
    mut fens: Vec<String>,
    proving: Proving,
    shorten: bool,
) -> PyResult<String> {
    let mut batch = ProofBatch::new(proving.prover(), true);
    let is_several = fens.len() > 1;
    for (index, fen) in fens.iter_mut().enumerate() {
        let place = if is_several {
            format!("position {index}: ")
        } else {
            String::new()
        };
        let setup = fen
            .parse::<Setup>()
            .map_err(|error| bad_input(format_args!("{place}{error}")))?;
        batch
            .push(&setup)
            .map_err(|error| bad_input(format_args!("{place}{error}")))?;
        // A verdict gives a FEN back as it was written, but not a link or a tag around one.
        if !read_fen_prefix(fen, None).is_ok_and(|(start, _)| start == setup) {
            *fen = setup.to_string();
        }
    }
    runner.json(py, move |job| {
        let mut records = Vec::new();
        batch.prove(job, |index, mut verdict| {
            if shorten && let Verdict::Legal(game) = &mut verdict {
                *game = proving.prover().shorten(game, job);
            }
            let mut record = json!(verdict);
            record["fen"] = json!(fens[index]);
            if let Verdict::Legal(proof) = verdict {
                record["pgn"] = json!(proof.game().to_pgn());
            }
            records.push(record);
            ControlFlow::Continue(())
        })?;
        Ok(records)
    })
}

#[pyfunction]
pub fn estimate_positions(
    py: Python<'_>,
    runner: &Runner,
    sampling: Sampling,
    effort: u32,
    pieces: Option<u32>,
    no_promotions: bool,
    checkmates: Option<bool>,
) -> PyResult<String> {
    let budget = sampling.budget(sissa_facade::POSITIONS_BUDGET)?;
    let mut population = Population::default();
    if let Some(pieces) = pieces {
        population = population.with_pieces(pieces).map_err(exception)?;
    }
    if no_promotions {
        population = population.without_promotions();
    }
    runner.json(py, move |job| {
        let mut estimator = PositionEstimator::new(budget, sampling.seed(job)?);
        (estimator.effort, estimator.population) = (effort, population);
        estimator.terminal = checkmates.map(|checkmates| match checkmates {
            true => Terminal::Checkmate,
            false => Terminal::Stalemate,
        });
        Ok(estimator.run(None, job)?)
    })
}
