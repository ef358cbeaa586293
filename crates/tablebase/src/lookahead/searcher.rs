//! Searches rows one move deep.

use sissa_chess::{Color, Move, MoveKind, MoveSet, Position, Role, Square};
use sissa_machine::{InstructionSet, Simd, Task, dispatch};

use super::Lookahead;
use super::batch::{BATCH, Batch, Images, places_with};
use super::destinations::{Destination, Destinations, NO_POSITION, promotions};
use crate::index::Row;
use crate::index::grid::Grid;
use crate::index::pairs::Bits;
use crate::unstored::terminal_value;
use crate::{Result, Value};

/// The best merit of a position that has no move.
const NO_MOVE: i32 = i32::MIN;

#[inline(always)]
fn value_of(merit: i32) -> Value {
    match merit {
        NO_POSITION | NO_MOVE => Value::NONE,
        _ => Value::from_merit(merit),
    }
}

/// The values of up to 64 neighbouring positions of a row.
pub struct Found<'a> {
    /// Their king pairs.
    pub pairs: &'a [u16],
    /// What the moves of each give.
    pub values: &'a [Value],
    /// One bit for each that has no move.
    pub terminal: u64,
}

/// The fast version of [`Lookahead::plain_value`], for one thread.
pub struct Searcher<'a> {
    lookahead: &'a Lookahead,
    destinations: Destinations<'a>,
    grid: &'static Grid,
    /// The valid king pairs of the current row.
    pairs: Vec<u16>,
    batch: Batch,
    images: Images,
    /// The moves of the current position.
    sets: Vec<MoveSet>,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(lookahead: &'a Lookahead) -> Self {
        Searcher {
            lookahead,
            destinations: Destinations::new(lookahead),
            batch: Batch::new(),
            grid: Grid::of(lookahead.table.rules().board()),
            pairs: Vec::new(),
            images: Images::default(),
            sets: Vec::new(),
        }
    }

    /// Calls `visit` with the values of all valid king pairs of a row, in order.
    pub fn search(&mut self, row: &Row, visit: &mut dyn FnMut(Found)) -> Result<()> {
        if row.valid().iter().all(|&word| word == 0) {
            return Ok(());
        }
        self.start_row();
        dispatch(
            Simd::detect(),
            SearchRow {
                searcher: self,
                row,
                visit,
            },
        )
    }

    /// Forgets the last row. It must come between [`Searcher::all_moves`] of different rows.
    pub fn start_row(&mut self) {
        self.destinations.start_row();
    }

    /// Whether `holds` is true of each legal move of a position of the current row, given what the
    /// move is worth to its player. It stops at the first for which it is not.
    pub fn all_moves(
        &mut self,
        position: &Position,
        mut holds: impl FnMut(Move, Value) -> bool,
    ) -> Result<bool> {
        self.sets.clear();
        sissa_chess::move_sets(position, |set| self.sets.push(set));
        for &set in &self.sets {
            for to in set.targets {
                let mut kings = Color::ALL.map(|color| position.king(color));
                if set.role == Role::King {
                    kings[position.turn.index()] = to;
                }
                let destinations = self
                    .destinations
                    .of(set, to, position.occupied(), || *position)?;
                for (destination, promotion) in destinations.iter().zip(promotions(set)) {
                    let mv = Move {
                        promotion,
                        ..Move::new(set.from, to)
                    };
                    let pair = destination.placement.pair(kings[0], kings[1]);
                    let worth = match destination.allows_en_passant {
                        true => self.lookahead.plain_move(position, mv)?,
                        false => value_of(destination.merits()(pair)),
                    };
                    if !holds(mv, worth) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Raises the best merit of each position of the batch to that of the moves of all but its king.
    #[inline(always)]
    fn move_men(&mut self, best: &mut [i32; BATCH]) -> Result<()> {
        let batch = &self.batch;
        self.images.clear();
        for man in &batch.men {
            for to in man.set.targets {
                let places = places_with(&man.targets, batch.len, to);
                let first = || batch.position(places.trailing_zeros() as usize);
                for destination in self.destinations.of(man.set, to, batch.occupied(), first)? {
                    if destination.allows_en_passant {
                        for place in Bits(places) {
                            let mv = Move::new(man.set.from, to);
                            let worth = self.lookahead.plain_move(&batch.position(place), mv)?;
                            best[place] = best[place].max(worth.merit());
                        }
                        continue;
                    }
                    let pairs = self.images.pairs_in(&destination.placement, batch, places);
                    let merit = destination.merits();
                    for place in Bits(places) {
                        best[place] = best[place].max(merit(pairs[place].into()));
                    }
                }
            }
        }
        Ok(())
    }

    /// The same for the moves of its king.
    #[inline(always)]
    fn move_king(&mut self, best: &mut [i32; BATCH]) -> Result<()> {
        let (batch, us) = (&self.batch, self.lookahead.table.side());
        let (men, steps) = (batch.occupied(), &batch.steps[..batch.len]);
        let mut destination = |place: usize, to: Square| {
            let set = MoveSet {
                role: Role::King,
                from: batch.kings[place][us.index()],
                targets: steps[place],
                kind: MoveKind::Normal,
            };
            let destinations = self.destinations.of(set, to, men, || batch.position(place));
            destinations.map(|destinations| destinations[0].clone())
        };
        let pair = |destination: &Destination, place: usize, to: Square| match us {
            Color::White => destination.placement.pair(to, batch.kings[place][1]),
            Color::Black => destination.placement.pair(batch.kings[place][0], to),
        };
        let first_step =
            (0..batch.len).find_map(|place| Some((place, (steps[place] & !men).first()?)));
        if let Some((place, to)) = first_step {
            let destination = destination(place, to)?;
            let merit = destination.merits();
            for (place, (&steps, best)) in steps.iter().zip(&mut *best).enumerate() {
                for to in steps & !men {
                    *best = merit(pair(&destination, place, to)).max(*best);
                }
            }
        }
        let captures = steps.iter().fold(0, |all, steps| all | steps.0) & men.0;
        for to in Bits(captures).map(Square::from_index) {
            let places = places_with(&batch.steps, batch.len, to);
            let destination = destination(places.trailing_zeros() as usize, to)?;
            for place in Bits(places) {
                best[place] = best[place].max(destination.merits()(pair(&destination, place, to)));
            }
        }
        Ok(())
    }
}

struct SearchRow<'a, 'b> {
    searcher: &'a mut Searcher<'b>,
    row: &'a Row<'a>,
    visit: &'a mut dyn FnMut(Found),
}

impl Task for SearchRow<'_, '_> {
    type Output = Result<()>;
    const AVX512_BW: bool = false;

    #[inline(always)]
    fn run<S: InstructionSet>(self, _: S) -> Result<()> {
        let SearchRow {
            searcher,
            row,
            visit,
        } = self;
        let mut pairs = std::mem::take(&mut searcher.pairs);
        pairs.clear();
        for (first, &word) in (0..).step_by(64).zip(row.valid()) {
            pairs.extend(Bits(word).map(|bit| first + bit as u16));
        }
        let like = row.position(pairs[0].into());
        for pairs in pairs.chunks(BATCH) {
            searcher.batch.fill(searcher.grid, &like, pairs);
            let mut best = [NO_MOVE; BATCH];
            searcher.move_men(&mut best)?;
            searcher.move_king(&mut best)?;
            let (batch, mut values, mut terminal) = (&searcher.batch, [Value::NONE; BATCH], 0);
            for place in 0..batch.len {
                values[place] = value_of(best[place]);
                terminal |= u64::from(best[place] == NO_MOVE) << place;
            }
            for place in Bits(terminal) {
                values[place] = terminal_value(&batch.position(place));
            }
            let values = &values[..batch.len];
            visit(Found {
                pairs,
                values,
                terminal,
            });
        }
        searcher.pairs = pairs;
        Ok(())
    }
}
