//! John Tromp's numbering of *urpositions*, and a supplement with the legal positions that it misses.
//!
//! `docs/ranking.md` defines the order. The steps named here are those of that page.

mod armies;
mod cases;
mod draw;
mod missed;
mod occurrences;
mod parts;
mod pawns;
mod rank;
mod skeleton;
mod strings;
mod subset;
#[cfg(test)]
mod tests;
mod u192;

use std::fmt;
use std::sync::{Arc, OnceLock};

use sissa_chess::{Color, Setup};

use armies::{Armies, ArmyIndex, PieceCounts, pairs_needed, spare_captures};
use cases::{Case, FixedMen, PawnTable, Pawns, interval_of, last, running_sums};
pub(crate) use draw::Draw;
use missed::{MissedStructure, MissedTable};
use occurrences::Occurrences;
use parts::Parts;
pub use rank::{Rank, RankError};
use skeleton::Skeleton;
pub(crate) use subset::Subset;
use u192::{U192, divide, times};

/// A position, and which of its occurrences in the ranking this is. Most are not valid positions.
///
/// It displays as a FEN whose last two fields are the index and the multiplicity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Urposition {
    /// The position. An en passant square is set only when a pawn stands ready to take on it.
    pub setup: Setup,
    /// Which occurrence, from 0.
    pub index: u32,
    /// How many occurrences the published list has. See [`Urposition::rank_count`].
    pub multiplicity: u32,
}

impl fmt::Display for Urposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Setup {
            halfmoves: self.index,
            fullmoves: self.multiplicity,
            ..self.setup
        }
        .fmt(f)
    }
}

impl Urposition {
    /// How many ranks give this position. It is the multiplicity, but for a few positions with en
    /// passant, where some of the occurrences have no rank.
    pub fn rank_count(&self) -> u32 {
        if self.setup.en_passant.is_none() || self.multiplicity < 2 {
            return self.multiplicity;
        }
        let occurrences = Ranking::get()
            .classify(&self.setup)
            .map(|found| found.occurrences);
        match occurrences {
            Ok(all) if all.count() == self.multiplicity => all.count_ranked().max(1),
            _ => self.multiplicity,
        }
    }

    /// Whether this is the one rank that stands for its position. With en passant, the earlier
    /// indices may have no rank.
    pub(crate) fn is_first(&self) -> bool {
        let rank = |index| Ranking::get().rank(&Urposition { index, ..*self });
        self.index == 0 || self.setup.en_passant.is_some() && rank(self.index) == rank(0)
    }
}

/// Reads the last two fields of the FEN as the index and the multiplicity.
impl From<Setup> for Urposition {
    fn from(setup: Setup) -> Urposition {
        Urposition {
            setup,
            index: setup.halfmoves,
            multiplicity: setup.fullmoves,
        }
    }
}

/// The tables of the numbering.
///
/// ```
/// use sissa_legality::Ranking;
///
/// let ranking = Ranking::get();
/// let urposition = ranking.unrank("1340".parse()?)?;
/// assert_eq!(urposition.to_string(), "8/8/8/2K5/8/8/7k/8 w - - 0 1");
/// assert_eq!(ranking.rank(&urposition)?.to_string(), "1340");
/// # Ok::<(), sissa_legality::RankError>(())
/// ```
pub struct Ranking {
    /// By fixed pawns, then by fixed rooks.
    armies: [[Arc<Armies>; 3]; 2],
    published: Cases,
    /// Few callers need it.
    supplement: OnceLock<Cases>,
}

/// Cases that take consecutive ranks.
struct Cases {
    cases: Vec<Case>,
    /// The first rank of each case, and last the rank after them all.
    starts: Vec<U192>,
}

impl Cases {
    fn new(first: U192, cases: Vec<Case>) -> Cases {
        let sums = running_sums(cases.iter().map(Case::size));
        let starts = sums.into_iter().map(|sum| first + sum).collect();
        Cases { cases, starts }
    }
}

/// What a position's rank depends on, before its pawns are numbered.
struct Classified<'a> {
    parts: Parts,
    /// Its case among the published ones.
    case: usize,
    armies: [ArmyIndex<'a>; 2],
    free_pawns: [u8; 2],
    pairs: usize,
    occurrences: Occurrences,
}

impl Ranking {
    /// The tables, built on first use.
    pub fn get() -> &'static Ranking {
        static RANKING: OnceLock<Ranking> = OnceLock::new();
        RANKING.get_or_init(|| {
            let armies =
                [0, 1].map(|pawns| [0, 1, 2].map(|rooks| Arc::new(Armies::new(rooks, pawns))));
            let mut cases = Vec::new();
            for white_to_move in [true, false] {
                let pawns = Pawns::Published(Arc::new(PawnTable::new(white_to_move)));
                let fixed = (0..FixedMen::COUNT).map(FixedMen::numbered);
                cases.extend(
                    fixed.map(|fixed| Case::new(white_to_move, fixed, &armies, pawns.clone())),
                );
            }
            Ranking {
                armies,
                published: Cases::new(U192::ZERO, cases),
                supplement: OnceLock::new(),
            }
        })
    }

    /// It has a case for each published one with en passant, which is every second.
    fn supplement(&self) -> &Cases {
        self.supplement.get_or_init(|| {
            let pawns = Pawns::Missed(Arc::new(MissedTable::new()));
            let published = self
                .published
                .cases
                .iter()
                .filter(|case| case.fixed.fixed_pawns == 1);
            let cases = published
                .map(|case| Case::new(case.white_to_move, case.fixed, &self.armies, pawns.clone()));
            Cases::new(self.size().0, cases.collect())
        })
    }

    /// N, the number of published ranks. The supplement starts here.
    pub fn size(&self) -> Rank {
        Rank(last(&self.published.starts))
    }

    /// The number of ranks with the supplement. Every legal position has a rank below it.
    pub fn full_size(&self) -> Rank {
        Rank(last(&self.supplement().starts))
    }

    /// The urposition with this rank.
    pub fn unrank(&self, rank: Rank) -> Result<Urposition, RankError> {
        let cases = if rank < self.size() {
            &self.published
        } else if rank < self.full_size() {
            self.supplement()
        } else {
            return Err(RankError::OutOfRange);
        };
        let number = interval_of(&cases.starts, rank.0);
        let case = &cases.cases[number];
        let found = case.locate(rank.0 - cases.starts[number]);

        let counts = |armies| parts::piece_counts(case.fixed, armies);
        let any_armies = found.classes.map(|class| class.armies[0]);
        let strings = strings::count(case.piece_squares(found.groups), &counts(any_armies));
        let (mut rest, string) = found.rank.div_rem(strings);
        let mut digit = |radix: u64| {
            let (quotient, digit) = divide(rest, radix);
            rest = quotient;
            digit as usize
        };
        let [black, white] = [1, 0].map(|side| {
            let armies = &found.classes[side].armies;
            armies[digit(armies.len() as u64)]
        });
        let [black_wing, white_wing] = [1, 0].map(|side| digit(case.fixed.wings(side)));

        let (wings, number) = ([white_wing, black_wing], rest.to());
        let place_others =
            |rank, squares, counts| strings::unrank(U192::from(rank), squares, counts);
        let mut skeleton = Skeleton::new(case, found.groups, wings, number, place_others);
        let squares = skeleton.parts.piece_squares();
        skeleton.parts.pieces = strings::unrank(string, squares, counts([white, black]));
        Ok(skeleton.urposition(skeleton.parts.setup()))
    }

    fn classify(&self, setup: &Setup) -> Result<Classified<'_>, RankError> {
        let parts = Parts::of(setup)?;
        let fixed = parts.fixed();
        let number = usize::from(!parts.white_to_move) * FixedMen::COUNT + fixed.number();
        let case = &self.published.cases[number];
        let free_pawns = parts
            .pawns
            .map(|set| set.count_ones() as u8 - fixed.fixed_pawns);
        let army = |side| find_army(case, side, parts.piece_counts(side), free_pawns[side]);
        let armies = [army(0)?, army(1)?];
        let pairs = find_pairs(case, armies)?;
        Ok(Classified {
            occurrences: Occurrences::new(parts.pawns, parts.capturers, pairs),
            parts,
            case: number,
            armies,
            free_pawns,
            pairs,
        })
    }

    /// The rank of an urposition.
    ///
    /// Its index is used when its multiplicity is right and the index is below it. Otherwise the
    /// position's first occurrence is ranked, so the move counters of an ordinary FEN do no harm.
    pub fn rank(&self, urposition: &Urposition) -> Result<Rank, RankError> {
        let Classified {
            parts,
            case,
            armies,
            free_pawns,
            pairs,
            occurrences,
        } = self.classify(&urposition.setup)?;
        if occurrences.count() == 0 {
            return Err(RankError::TooFewPairs { needed: pairs });
        }
        let trusted = urposition.multiplicity == occurrences.count()
            && urposition.index < occurrences.count();
        let marks = occurrences.ranked(if trusted { urposition.index } else { 0 });
        let (cases, number) = match marks {
            Some(_) => (&self.published, case),
            None => (self.supplement(), case / 2),
        };
        let (case, fixed) = (&cases.cases[number], parts.fixed());
        let mut rank = U192::from(match (&case.pawns, marks, parts.en_passant_pawns()) {
            (Pawns::Published(table), Some(marks), _) => table
                .get(fixed, free_pawns, pairs)
                .rank(&marks, parts.pawns),
            (Pawns::Missed(table), _, Some(en_passant)) => {
                let missed = MissedStructure {
                    pawns: parts.pawns,
                    moved: en_passant.moved_file(),
                };
                table
                    .get(parts.white_to_move, free_pawns, pairs)
                    .rank(missed)
            }
            _ => unreachable!("only a position with en passant can lack marks that have a rank"),
        });
        for side in [0, 1] {
            rank = times(rank, fixed.wings(side)) + U192::from(parts.wing(side));
        }
        for army in armies {
            rank = times(rank, army.class.armies.len() as u64) + U192::from(army.army);
        }
        let squares = parts.piece_squares();
        let counts = parts.pieces.map(|set| set.count_ones() as u8);
        rank *= strings::count(squares.count_ones() as usize, &counts);
        rank += strings::rank(squares, parts.pieces);
        Ok(Rank(cases.starts[number] + case.start(armies) + rank))
    }
}

fn find_army(
    case: &Case,
    side: usize,
    piece_counts: PieceCounts,
    pawns: u8,
) -> Result<ArmyIndex<'_>, RankError> {
    let armies = &case.armies[side];
    armies
        .find(piece_counts, pawns)
        .ok_or_else(|| RankError::TooManyMen {
            color: Color::ALL[side],
            pawns: pawns + case.fixed.fixed_pawns,
            promoted: armies.promotions(piece_counts),
        })
}

fn find_pairs(case: &Case, places: [ArmyIndex; 2]) -> Result<usize, RankError> {
    let [white, black] = [0, 1].map(|side| case.armies[side].groups[places[side].group].profile);
    let fixed_pawns = case.fixed.fixed_pawns;
    pairs_needed(white, black, fixed_pawns).ok_or_else(|| {
        let side = usize::from(spare_captures(white, black, fixed_pawns) >= 0);
        RankError::TooFewCaptures {
            color: Color::ALL[side],
            promoted: [white, black][side].promotions,
        }
    })
}
