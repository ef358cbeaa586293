use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{Rng, RngCore};
use sissa_chess::{Position, Role, Square};
use sissa_sampling::stream;

use super::*;
use crate::playout;

fn rank_of(fen: &str) -> Result<Rank, RankError> {
    Ranking::get().rank(&fen.parse::<Setup>().unwrap().into())
}

/// The figure is from John Tromp's ChessPositionRanking.
#[test]
fn the_size_is_the_published_one() {
    let size = Ranking::get().size();
    assert_eq!(
        size.to_string(),
        "8726713169886222032347729969256422370854716254"
    );
    assert_eq!(
        Ranking::get().unrank(Ranking::get().full_size()),
        Err(RankError::OutOfRange)
    );
}

/// Uniform ranks would seldom have rights or few men, so these come from every case and scale.
#[test]
fn ranks_survive_the_round_trip() {
    let (ranking, mut random) = (Ranking::get(), stream(1, "test", 0));
    for trial in 0..36_000 {
        let cases = if trial < 32_400 {
            &ranking.published
        } else {
            ranking.supplement()
        };
        let number = trial % cases.cases.len();
        let shift = if random.random() {
            0
        } else {
            random.random_range(0..150)
        };
        let offset = (U192::from_limbs([(); 3].map(|()| random.next_u64()))
            % cases.cases[number].size())
            >> shift;
        let rank = Rank(cases.starts[number] + offset);
        let fen = ranking.unrank(rank).unwrap().to_string();
        assert_eq!(rank_of(&fen), Ok(rank), "{fen}");
    }
}

/// Checks that a position has as many ranks as it says, of which one is the first, and returns that.
fn first_rank(position: &Position) -> (Rank, Urposition) {
    let ranking = Ranking::get();
    let rank = ranking
        .rank(&position.setup().into())
        .unwrap_or_else(|error| panic!("{position}: {error}"));
    let urposition = ranking.unrank(rank).unwrap();
    let rank_at = |index| {
        ranking
            .rank(&Urposition {
                index,
                ..urposition
            })
            .unwrap()
    };
    let ranks: HashSet<Rank> = (0..urposition.multiplicity).map(rank_at).collect();
    assert_eq!(ranks.len() as u32, urposition.rank_count(), "{position}");
    let mut all: Vec<_> = ranks
        .into_iter()
        .map(|rank| (rank, ranking.unrank(rank).unwrap()))
        .collect();
    assert!(
        all.iter()
            .all(|(_, found)| found.setup.same_position(position)),
        "{position}"
    );
    all.retain(|(_, found)| found.is_first());
    assert_eq!(all.len(), 1, "{position}");
    all.remove(0)
}

#[test]
fn every_position_of_random_games_counts_once() {
    let mut random = stream(2, "test", 0);
    for position in (0..100).flat_map(|_| playout(&mut random, 200)) {
        first_rank(&position);
    }
}

/// Pawns take pieces whenever they can, and every double step that allows en passant is tried.
#[test]
fn every_position_with_doubled_pawns_and_en_passant_counts_once() {
    let mut random = stream(3, "test", 0);
    let (mut missed, mut overcounted) = (0, 0);
    for _ in 0..1500 {
        let mut position = Position::default();
        for _ in 0..60 {
            let moves = position.legal_moves();
            let later = moves.iter().map(|&mv| position.play(mv));
            for later in later.filter(|later| later.en_passant.is_some()) {
                let (rank, urposition) = first_rank(&later);
                missed += u32::from(rank >= Ranking::get().size());
                overcounted += u32::from(urposition.rank_count() < urposition.multiplicity);
            }
            let weight =
                |mv: &sissa_chess::Move| match (position.role_at(mv.from), position.role_at(mv.to))
                {
                    (Some(Role::Pawn), None) => 100,
                    (Some(Role::Pawn), Some(victim)) if victim != Role::Pawn => 10_000,
                    (_, None) => 100,
                    _ => 1,
                };
            let Ok(&mv) = moves.choose_weighted(&mut random, weight) else {
                break;
            };
            position = position.play(mv);
        }
    }
    assert!(missed > 20 && overcounted > 20, "{missed}, {overcounted}");
}

#[test]
fn the_supplement_has_what_the_published_ranking_misses() {
    let play = |position: Position, san| position.play(position.parse_move(san).unwrap());
    let missed = "c4 c5 Nf3 a6 Nd4 cxd4 c5 d5"
        .split(' ')
        .fold(Position::default(), play);
    let (rank, urposition) = first_rank(&missed);
    assert!(rank >= Ranking::get().size() && urposition.multiplicity == 1);

    let fen = "rnb1kbnr/pp2pppp/8/2Pp4/q2p4/8/PP1PPPPP/RNB1KB1R w KQkq d6";
    let (rank, urposition) = first_rank(&fen.parse().unwrap());
    assert!(rank < Ranking::get().size());
    assert_eq!((urposition.multiplicity, urposition.rank_count()), (7, 1));
}

#[test]
fn an_en_passant_square_counts_only_beside_a_pawn() {
    assert_eq!(
        rank_of("4k3/8/8/8/4P3/8/8/4K3 b - e3"),
        rank_of("4k3/8/8/8/4P3/8/8/4K3 b - -")
    );
    let pinned = rank_of("3k4/8/8/8/3pP3/8/8/3RK3 b - e3").unwrap();
    assert_eq!(
        Ranking::get().unrank(pinned).unwrap().setup.en_passant,
        Square::from_name("e3")
    );
}

#[test]
fn positions_outside_the_set_are_told_why() {
    for (fen, cause) in [
        ("8/8/8/8/8/8/8/4K3 w", "Black has 0 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "pawn on a8"),
        ("4k3/8/8/8/8/8/8/4K3 w K", "no rook on h1"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn on e5"),
        (
            "4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w",
            "pawns (8) and promoted men (1)",
        ),
        (
            "QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/8/8/8/k3K3 w",
            "promoted men (31)",
        ),
        (
            "rnbqkbnr/pppppppp/8/8/8/Q7/1PPPPPPP/RNBQKBNR w",
            "let White promote 1",
        ),
        (
            "rnbqkbnr/1ppppppp/8/P7/p7/8/1PPPPPPP/RNBQKBNR w",
            "at least 8 of the files",
        ),
        ("k3/4/4/3K w", "4x4"),
        ("4k3/8/8/8/8/8/8/1R2K3 w B", "Chess960"),
    ] {
        let message = rank_of(fen).unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn ranks_are_read_as_people_write_them() {
    for text in ["1000000", "1_000_000", "1,000,000", "1e6"] {
        assert_eq!(text.parse::<Rank>().unwrap().to_string(), "1000000");
    }
    assert_eq!("1e99".parse::<Rank>(), Err(RankError::OutOfRange));
    assert!(matches!(
        "-1".parse::<Rank>(),
        Err(RankError::NotANumber(_))
    ));
}

#[test]
fn an_index_without_a_rank_gives_the_first_rank() {
    let fen = "bn6/1P2rB2/2q2pBk/r2p1P1q/b1R1pP1Q/2pPb3/4N3/RBrnK2R b KQ f3";
    let found = Ranking::get()
        .unrank(rank_of(&format!("{fen} 0 2")).unwrap())
        .unwrap();
    assert_eq!(found.to_string(), format!("{fen} 1 2"));
    assert!(found.is_first());
}

#[test]
fn the_subsets_by_men_divide_the_ranks_among_them() {
    let (ranking, mut random) = (Ranking::get(), stream(4, "test", 0));
    let mut total = U192::ZERO;
    for men in 2..=32 {
        let subset = Subset::new(Some(men), true);
        total += subset.size().0;
        for _ in 0..100 {
            let setup = ranking.unrank(subset.draw_rank(&mut random)).unwrap().setup;
            assert_eq!(setup.occupied().len(), u32::from(men));
        }
    }
    assert_eq!(total, ranking.full_size().0);

    let three = Subset::new(Some(3), false);
    let numbers = (0..three.size().0.to::<u64>()).step_by(7);
    let ranks: HashSet<Rank> = numbers
        .clone()
        .map(|number| three.nth(U192::from(number)))
        .collect();
    assert_eq!(ranks.len(), numbers.count());
}
