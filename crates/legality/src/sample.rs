//! Uniformly random urpositions, and uniformly random legal positions.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use sissa_jobs::{Job, JobError, JobExt, Plan};
use sissa_sampling::stream;

use crate::population::{Sampler, with_urposition};
use crate::standard::has_unusable_en_passant;
use crate::{Population, Prover, Rank, Ranking, Urposition, Verdict};

/// The draws of one random stream.
pub(crate) const BLOCK: u64 = 128;

pub(crate) fn block(
    population: Population,
    sampler: &Sampler,
    seed: u64,
    number: u64,
) -> impl Iterator<Item = (Rank, Urposition)> {
    let mut random = population.stream(seed, "ranks", number);
    (0..BLOCK).map(move |_| sampler.draw_ranked(&mut random))
}

/// Independent, uniformly random urpositions of the published ranking, without end.
pub fn sample(seed: u64) -> impl Iterator<Item = (Rank, Urposition)> {
    (0..).flat_map(move |number| {
        let mut random = stream(seed, "ranks", number);
        (0..BLOCK).map(move |_| with_urposition(Ranking::get().size().draw_below(&mut random)))
    })
}

/// Uniformly random legal positions: the draws that are proved legal, are the first
/// rank of their position, and have no unusable en passant square.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LegalSample {
    /// The seed of the draws.
    pub seed: u64,
    /// What proves them.
    pub prover: Prover,
    /// Which legal positions to draw from.
    #[serde(default, skip_serializing_if = "Population::is_whole")]
    pub population: Population,
}

impl LegalSample {
    /// Gives `count` positions to `take`, unless it breaks first. Returns how many draws were
    /// passed over as unknown; the sample is uniform but for those.
    pub fn draw(
        &self,
        count: u64,
        job: &Job,
        mut take: impl FnMut(Rank, Urposition) -> ControlFlow<()> + Send,
    ) -> Result<u64, JobError> {
        let (mut taken, mut unknown) = (0, 0);
        job.stage("proving draws", Some(count));
        job.start(self)?
            .run(0..if count == 0 { 0 } else { u64::MAX }, |_, survivors| {
                for (rank, is_legal) in survivors {
                    if !is_legal {
                        unknown += 1;
                        continue;
                    }
                    let urposition = Ranking::get()
                        .unrank(rank)
                        .map_err(|error| JobError::Encoding(error.to_string()))?;
                    taken += 1;
                    job.advance(1);
                    if take(rank, urposition).is_break() || taken == count {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
        Ok(unknown)
    }
}

impl Plan for LegalSample {
    const KIND: &str = "legal-sample/1";
    type Shared = Sampler;
    /// The ranks of one block that were not disproved, and whether each was proved.
    type Output = Vec<(Rank, bool)>;
    type Error = JobError;

    fn prepare(&self, _: &Job) -> Result<Sampler, JobError> {
        Ok(Sampler::new(self.population))
    }

    fn run(&self, sampler: &Sampler, unit: u64, job: &Job) -> Result<Self::Output, JobError> {
        let mut survivors = Vec::new();
        for (rank, urposition) in block(self.population, sampler, self.seed, unit) {
            if urposition.is_first() && !has_unusable_en_passant(&urposition.setup) {
                match self
                    .population
                    .prover(self.prover)
                    .prove_standard(&urposition.setup, job)?
                {
                    Verdict::Illegal(_) => {}
                    verdict => survivors.push((rank, matches!(verdict, Verdict::Legal(_)))),
                }
            }
        }
        Ok(survivors)
    }
}
