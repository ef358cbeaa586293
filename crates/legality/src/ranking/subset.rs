//! Uniform draws from the urpositions whose armies meet a condition.

use rand::Rng;

use super::armies::Profile;
use super::cases::{Case, interval_of, last, running_sums};
use super::draw::{Draw, draw_in_cell};
use super::u192::{U192, random_below};
use super::{Rank, Ranking};

/// The ranks of some pairs of profiles, in the published ranking and its supplement.
pub(crate) struct Subset {
    /// A case, its first rank, and a white and a black group in it.
    cells: Vec<(&'static Case, &'static U192, [u16; 2])>,
    /// The running sums of their sizes.
    starts: Vec<U192>,
}

impl Subset {
    /// The urpositions with this many men, if given. Without `promotions`, no side has a second
    /// queen, or a third rook, bishop or knight.
    pub fn new(men: Option<u8>, promotions: bool) -> Subset {
        let fits = |profile: Profile| promotions || profile.promotions == 0;
        let ranking = Ranking::get();
        let (mut cells, mut sizes) = (Vec::new(), Vec::new());
        for part in [&ranking.published, ranking.supplement()] {
            for (case, first) in part.cases.iter().zip(&part.starts) {
                let groups = |side: usize| {
                    let groups = (0..).zip(&case.armies[side].groups);
                    groups
                        .filter(|(_, group)| fits(group.profile))
                        .map(|(index, group)| (index, group.profile.men))
                };
                for (white, white_men) in groups(0) {
                    for (black, _) in groups(1)
                        .filter(|(_, black_men)| men.is_none_or(|men| men == white_men + black_men))
                    {
                        let size = case.cell_size([white, black].map(usize::from));
                        if size > U192::ZERO {
                            cells.push((case, first, [white, black]));
                            sizes.push(size);
                        }
                    }
                }
            }
        }
        Subset {
            cells,
            starts: running_sums(sizes.into_iter()),
        }
    }

    pub fn size(&self) -> Rank {
        Rank(last(&self.starts))
    }

    /// The subset must not be empty.
    pub fn draw(&self, random: &mut impl Rng) -> Draw {
        let number = random_below(last(&self.starts), random);
        let (case, _, groups) = self.cells[interval_of(&self.starts, number)];
        draw_in_cell(case, groups.map(usize::from), random)
    }

    /// The subset must not be empty.
    pub fn draw_rank(&self, random: &mut impl Rng) -> Rank {
        self.nth(random_below(last(&self.starts), random))
    }

    pub(super) fn nth(&self, number: U192) -> Rank {
        let index = interval_of(&self.starts, number);
        let (case, first, groups) = self.cells[index];
        Rank(*first + case.rank_in_cell(groups.map(usize::from), number - self.starts[index]))
    }
}
