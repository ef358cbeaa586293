//! The positions that an estimate counts, or that a sample is drawn from.

use std::fmt;

use serde::{Deserialize, Serialize};
use sissa_sampling::{Stream, stream};

use crate::ranking::{Draw, Subset};
use crate::{Prover, Rank, Ranking, Urposition};

/// All legal positions, by default, or a part of them.
///
/// ```
/// use sissa_legality::Population;
///
/// let population = Population::default().with_pieces(20)?.without_promotions();
/// assert_eq!(population.to_string(), "legal positions with 20 men and no promotion");
/// # Ok::<(), sissa_legality::PiecesError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Population {
    pieces: Option<u8>,
    no_promotions: bool,
}

/// No position has this many men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a position has 2 to 32 men, not {0}")]
pub struct PiecesError(u32);

impl Population {
    /// Only those with exactly this many men, kings and pawns included.
    pub fn with_pieces(self, pieces: u32) -> Result<Population, PiecesError> {
        match pieces {
            2..=32 => Ok(Population {
                pieces: Some(pieces as u8),
                ..self
            }),
            _ => Err(PiecesError(pieces)),
        }
    }

    /// Only those that some game reaches in which no pawn promotes.
    #[must_use]
    pub fn without_promotions(self) -> Population {
        Population {
            no_promotions: true,
            ..self
        }
    }

    /// The number of men, if it is fixed.
    pub fn pieces(&self) -> Option<u32> {
        self.pieces.map(u32::from)
    }

    pub(crate) fn has_promotions(&self) -> bool {
        !self.no_promotions
    }

    pub(crate) fn is_whole(&self) -> bool {
        *self == Population::default()
    }

    /// The prover that decides who belongs.
    pub(crate) fn prover(self, prover: Prover) -> Prover {
        Prover {
            no_promotions: self.no_promotions,
            any_rights: false,
            ..prover
        }
    }

    /// Each population has streams of its own, so that estimates from one seed are independent.
    pub(crate) fn stream(self, seed: u64, purpose: &str, unit: u64) -> Stream {
        if self.is_whole() {
            return stream(seed, purpose, unit);
        }
        let (pieces, flag) = (self.pieces.unwrap_or(0), u8::from(self.no_promotions));
        stream(seed, &format!("{purpose} {pieces} {flag}"), unit)
    }
}

impl fmt::Display for Population {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("legal positions")?;
        match (self.pieces, self.no_promotions) {
            (None, false) => Ok(()),
            (None, true) => f.write_str(" with no promotion"),
            (Some(men), false) => write!(f, " with {men} men"),
            (Some(men), true) => write!(f, " with {men} men and no promotion"),
        }
    }
}

/// Draws uniformly from a set of ranks that holds every rank of a population's positions.
pub struct Sampler(Option<Subset>);

impl Sampler {
    pub(crate) fn new(population: Population) -> Sampler {
        let subset = || Subset::new(population.pieces, !population.no_promotions);
        Sampler((!population.is_whole()).then(subset))
    }

    pub(crate) fn size(&self) -> Rank {
        self.0
            .as_ref()
            .map_or_else(|| Ranking::get().full_size(), Subset::size)
    }

    pub(crate) fn draw(&self, random: &mut Stream) -> Draw {
        match &self.0 {
            Some(subset) => subset.draw(random),
            None => Ranking::get().draw(random),
        }
    }

    /// A draw with its rank, which takes several times as long.
    pub(crate) fn draw_ranked(&self, random: &mut Stream) -> (Rank, Urposition) {
        with_urposition(match &self.0 {
            Some(subset) => subset.draw_rank(random),
            None => self.size().draw_below(random),
        })
    }
}

/// A rank that was drawn, and so is in range, with its urposition.
pub(crate) fn with_urposition(rank: Rank) -> (Rank, Urposition) {
    (
        rank,
        Ranking::get().unrank(rank).expect("the rank is in range"),
    )
}
