//! Up to 64 positions of a row, whose moves are gathered by man, so that each move is then played
//! for all of them in one tight loop.

use sissa_chess::{
    Bitboard, MoveKind, MoveSet, Position, Role, Rules, Setup, Square, assume_valid,
};

use crate::index::RowSlot;
use crate::index::grid::Grid;
use crate::index::pairs::Bits;

/// The most positions: one bit of a word for each.
pub(super) const BATCH: usize = 64;

/// The moves of one man other than the king.
pub(super) struct Man {
    /// All squares to which it goes in any of the positions.
    pub set: MoveSet,
    /// Those of each position.
    pub targets: [Bitboard; BATCH],
}

/// One bit for each of the first `len` sets that has a square. The others must be empty.
#[inline(always)]
pub(super) fn places_with(sets: &[Bitboard; BATCH], len: usize, square: Square) -> u64 {
    let mut places = 0;
    for (sets, first) in sets.as_chunks::<16>().0.iter().zip((0..len).step_by(16)) {
        let mut bits = 0;
        for (place, set) in sets.iter().enumerate() {
            bits |= (set.0 >> square.index() & 1) << place;
        }
        places |= bits << first;
    }
    places
}

#[inline(always)]
fn with_kings(row: &Setup, [white, black]: [Square; 2]) -> Position {
    let [pawns, knights, bishops, rooks, queens, _] = row.roles;
    let kings = Bitboard::of(white).with(black);
    assume_valid(Setup {
        roles: [pawns, knights, bishops, rooks, queens, kings],
        colors: [row.colors[0].with(white), row.colors[1].with(black)],
        en_passant: None,
        castling: Bitboard::EMPTY,
        ..*row
    })
}

/// The king pairs that the positions have in a row that is turned or mirrored in some way.
struct Image {
    /// Three king pairs in that row, which tell its orientation from any other.
    sample: [usize; 3],
    /// One bit for each position whose king pair has been worked out.
    known: u64,
    pairs: [u16; BATCH],
}

pub(super) struct Batch {
    pub len: usize,
    /// The squares of the white and the black king of each position.
    pub kings: [[Square; 2]; BATCH],
    /// What the positions share: all but the kings.
    row: Setup,
    /// Where the king may go in each position.
    pub steps: [Bitboard; BATCH],
    pub men: Vec<Man>,
    /// The squares of `men`, and by square the place of each.
    movers: Bitboard,
    places: [u8; 64],
}

impl Batch {
    pub fn new() -> Batch {
        Batch {
            len: 0,
            kings: [[Square::new(0, 0); 2]; BATCH],
            row: Setup::empty(Rules::STANDARD),
            steps: [Bitboard::EMPTY; BATCH],
            men: Vec::new(),
            movers: Bitboard::EMPTY,
            places: [0; 64],
        }
    }

    /// The squares of all men but the kings.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.row.occupied()
    }

    /// The position at a place.
    pub fn position(&self, place: usize) -> Position {
        with_kings(&self.row, self.kings[place])
    }

    /// Takes these king pairs, and the moves that the generator gives their positions. `like` is
    /// any position of the row.
    #[inline(always)]
    pub fn fill(&mut self, grid: &Grid, like: &Position, pairs: &[u16]) {
        (self.len, self.movers) = (pairs.len(), Bitboard::EMPTY);
        self.steps = [Bitboard::EMPTY; BATCH];
        self.men.clear();
        let (mut row, kings) = (like.setup(), like.by_role(Role::King));
        row.roles[Role::King.index()] = Bitboard::EMPTY;
        row.colors = row.colors.map(|men| men & !kings);
        self.row = row;
        let shift = grid.stride.trailing_zeros();
        for (place, &pair) in (0..BATCH).zip(pairs) {
            let pair = usize::from(pair);
            let kings = [
                grid.square(pair >> shift),
                grid.square(pair & (grid.stride - 1)),
            ];
            self.kings[place] = kings;
            sissa_chess::move_sets(
                &with_kings(&row, kings),
                #[inline(always)]
                |set| self.add_moves(place, set),
            );
        }
    }

    #[inline(always)]
    fn add_moves(&mut self, place: usize, set: MoveSet) {
        debug_assert!(!matches!(
            set.kind,
            MoveKind::EnPassant | MoveKind::Castling
        ));
        if set.role == Role::King {
            self.steps[place] = set.targets;
            return;
        }
        if !self.movers.contains(set.from) {
            self.add_man(set);
        }
        let man = &mut self.men[usize::from(self.places[set.from.index() % 64])];
        man.set.targets |= set.targets;
        man.targets[place] = set.targets;
    }

    #[inline(never)]
    fn add_man(&mut self, set: MoveSet) {
        self.movers = self.movers.with(set.from);
        self.places[set.from.index()] = self.men.len() as u8;
        let targets = [Bitboard::EMPTY; BATCH];
        self.men.push(Man { set, targets });
    }
}

/// The king pairs of a batch after moves that leave the kings alone.
#[derive(Default)]
pub(super) struct Images(Vec<Image>);

impl Images {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The king pair in `row` of each of the positions that `places` names.
    #[inline(always)]
    pub fn pairs_in(&mut self, row: &RowSlot, batch: &Batch, places: u64) -> &[u16; BATCH] {
        let corner = Square::new(0, 0);
        let sample = [
            row.pair(corner, corner),
            row.pair(corner, Square::new(1, 0)),
            row.pair(corner, Square::new(0, 1)),
        ];
        let is_same = |image: &Image| (0..3).all(|at| image.sample[at] == sample[at]);
        let at = self.0.iter().position(is_same).unwrap_or_else(|| {
            let (known, pairs) = (0, [0; BATCH]);
            self.0.push(Image {
                sample,
                known,
                pairs,
            });
            self.0.len() - 1
        });
        let image = &mut self.0[at];
        for place in Bits(places & !image.known) {
            let [white, black] = batch.kings[place];
            image.pairs[place] = row.pair(white, black) as u16;
        }
        image.known |= places;
        &image.pairs
    }
}
