//! An urposition's pawns and fixed men, with the marks that tell its occurrences apart.

use sissa_chess::Setup;

use super::Urposition;
use super::armies::{Group, pairs_needed};
use super::cases::{Case, Pawns};
use super::occurrences::Occurrences;
use super::parts::Parts;
use super::pawns::{EnPassantPawns, Marks};

/// The outcome of steps 4 to 9 of the order. The free pieces are for the caller to add.
pub(super) struct Skeleton {
    pub parts: Parts,
    /// The supplement has none.
    marks: Option<Marks>,
    pairs: usize,
}

impl Skeleton {
    /// That of pawn structure `number`, with `place_others` as in
    /// [`PawnStructures::unrank`](super::pawns::PawnStructures::unrank).
    #[inline]
    pub fn new(
        case: &Case,
        groups: [&Group; 2],
        wings: [usize; 2],
        number: u64,
        place_others: impl FnOnce(u64, u64, [u8; 2]) -> [u64; 2],
    ) -> Skeleton {
        let profiles = groups.map(|group| group.profile);
        let pairs = pairs_needed(profiles[0], profiles[1], case.fixed.fixed_pawns);
        let pairs = pairs.expect("profiles that do not fit take no ranks");
        let free_pawns = profiles.map(|profile| profile.pawns);
        let (marks, pawns, moved) = match &case.pawns {
            Pawns::Published(table) => {
                let structures = table.get(case.fixed, free_pawns, pairs);
                let (marks, pawns) = structures.unrank(number, place_others);
                let moved = marks.en_passant_pawns.map(EnPassantPawns::moved_file);
                (Some(marks), pawns, moved)
            }
            Pawns::Missed(table) => {
                let structures = table.get(case.white_to_move, free_pawns, pairs);
                let missed = structures.unrank(number);
                (None, missed.pawns, Some(missed.moved))
            }
        };
        Skeleton {
            parts: Parts::new(case.white_to_move, pawns, moved, case.fixed, wings),
            marks,
            pairs,
        }
    }

    /// `setup`, which has these pawns, with its index and multiplicity.
    pub fn urposition(&self, setup: Setup) -> Urposition {
        let (index, multiplicity) = self.marks.map_or((0, 1), |marks| {
            let occurrences = Occurrences::new(self.parts.pawns, self.parts.capturers, self.pairs);
            (occurrences.index(&marks), occurrences.count())
        });
        Urposition {
            setup,
            index,
            multiplicity,
        }
    }
}
