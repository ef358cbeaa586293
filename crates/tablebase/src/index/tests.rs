use std::collections::HashSet;

use sissa_chess::{Board, Color, Piece, Position, Role, Rules, Setup, Symmetry};
use sissa_machine::{Simd, dispatch};

use super::*;

/// Every king pair width, odd and even sides, like men, and pawns of both colours.
const CASES: [(&str, &str); 12] = [
    ("2x2", "KvK"),
    ("3x3", "KvK"),
    ("3x3", "KNNvKBB"),
    ("3x3", "KRPPvKPP"),
    ("3x2", "KPPPPvK"),
    ("4x4", "KQvKR"),
    ("4x4", "KBBvK"),
    ("3x4", "KNPvKP"),
    ("2x8", "KPvKP"),
    ("5x3", "KRvKR"),
    ("5x5", "KQvK"),
    ("7x5", "KPvK"),
];

fn index_of(board: &str, material: &str) -> Index {
    let rules = Rules::new(board.parse::<Board>().unwrap());
    Index::new(Endgame::new(rules, material.parse().unwrap())).unwrap()
}

/// Every valid position with `side` to move, by trying each man on each square.
fn all_positions(endgame: Endgame, side: Color) -> HashSet<Position> {
    let mut start = Setup::empty(endgame.rules());
    start.turn = side;
    let mut setups = HashSet::from([start]);
    for color in Color::ALL {
        let men = endgame.material().army(color).men();
        for role in men.filter(|&role| role != Role::King).chain([Role::King]) {
            let place = |setup: Setup| {
                let free = setup.board().mask() & !setup.occupied();
                free.iter().map(move |square| {
                    let mut setup = setup;
                    setup.put(square, Piece::new(color, role));
                    setup
                })
            };
            setups = setups.into_iter().flat_map(place).collect();
        }
    }
    setups.iter().filter_map(|s| s.validate().ok()).collect()
}

fn images(position: Position) -> impl Iterator<Item = Position> {
    Symmetry::all(position.board(), position.material().pawns() > 0)
        .map(move |symmetry| sissa_chess::assume_valid(symmetry.setup(&position)))
}

/// The images of the unique king pairs are all valid positions, each from one king pair only.
fn check_table(index: &Index, side: Color) {
    let layout = index.layout(side);
    let mut unseen = all_positions(index.endgame(), side);
    let (mut stored, mut duplicates) = (0, Vec::new());
    index.walk(side, 0..index.rows(), &mut |row| {
        for pair in row.pairs() {
            assert_eq!(layout.offset(row.number(), pair), stored);
            let class: HashSet<Position> = images(row.position(pair)).collect();
            if row.is_unique(pair) {
                assert!(class.iter().all(|image| unseen.remove(image)), "{class:?}");
            } else {
                duplicates.push(stored);
            }
            for image in &class {
                let slot = index.slot(image);
                let swapped = sissa_chess::assume_valid(image.color_swapped());
                assert_eq!(index.slot(&swapped), slot);
                assert_eq!((slot.side, slot.row), (side, row.number()));
                assert!(class.contains(&row.position(slot.pair)));
            }
            stored += 1;
        }
    });
    assert!(unseen.is_empty(), "{unseen:?}");
    assert_eq!((layout.len(), layout.duplicates()), (stored, &*duplicates));
}

#[test]
fn each_unique_position_has_one_slot() {
    for (board, material) in CASES {
        let index = index_of(board, material);
        for (_, side) in index.endgame().tables().into_iter().zip(Color::ALL) {
            check_table(&index, side);
        }
    }
}

#[test]
fn the_cursor_agrees_with_unranking() {
    for (board, material) in [
        ("3x4", "KRRNPvKBBP"),
        ("8x8", "KQvKRR"),
        ("4x4", "KRRvKNNN"),
    ] {
        let ranking = index_of(board, material).ranking;
        let mut cursor = ranking::Cursor::new(&ranking);
        for row in 0..ranking.rows().min(50_000) as usize {
            assert_eq!(cursor.seek(row).copied(), ranking.unrank(row));
        }
    }
}

#[test]
fn an_endgame_past_the_limit_is_refused() {
    for material in ["KQRBNPvKQRBNP", "KQQQQQQQQQvK"] {
        let endgame = Endgame::new(Rules::STANDARD, material.parse().unwrap());
        assert!(matches!(Index::new(endgame), Err(Error::TooLarge(_))));
    }
}

#[test]
fn every_instruction_set_finds_and_lists_the_same_pairs() {
    for (board, material) in CASES {
        let index = index_of(board, material);
        let mut walked = Vec::new();
        index.walk(Color::Black, 0..index.rows(), &mut |row| {
            walked.extend(row.pairs().map(|pair| pair as u16));
        });
        for simd in Simd::available() {
            let layout = index.layout_with(simd, Color::Black);
            let (words, width, list) = (layout.all_valid(), index.pairs() / 64, &mut Vec::new());
            dispatch(simd, list::ListPairs { words, width, list });
            assert_eq!(*list, walked, "{material} on {board} with {simd}");
        }
    }
}

#[test]
fn the_bound_on_used_rows_holds() {
    for (board, material) in CASES.into_iter().chain([("4x4", "KQRvKQR")]) {
        let index = index_of(board, material);
        let mut cursor = ranking::Cursor::new(&index.ranking);
        let used = (0..index.rows() as usize).filter(|&row| cursor.seek_used(row).is_some());
        let (used, grid) = (used.count() as f64, index.ranking.grid);
        let groups = ranking::Group::list(grid, index.endgame().material());
        let bound = ranking::most_used_rows(grid, &groups);
        assert!(used <= bound, "{board} {material}: {used} of {bound}");
        assert!(material != "KQRvKQR" || bound < 1.02 * used);
    }
}
