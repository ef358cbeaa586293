use rand::Rng;
use sissa_chess::{Color, Position, Role};
use sissa_jobs::Job;
use sissa_sampling::stream;

use crate::{Prover, RightStatus, Rule, Verdict, disprove_fully, playout};

fn verdict(prover: Prover, fen: &str) -> Verdict {
    prover
        .prove(&fen.parse().unwrap(), &Job::default())
        .unwrap()
}

/// The positions are from the tests of Miguel Ambrona's and Peter Österlund's programs.
#[test]
fn composed_positions_are_disproved_with_their_men_and_squares() {
    for (fen, rule, words) in [
        (
            "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b - -",
            Rule::Parity,
            "only with Black to move",
        ),
        (
            "r3k3/ppp1p1pp/8/8/8/8/8/R1R1K2R b q -",
            Rule::LockedMen,
            "a pawn on d7 or f7 would check",
        ),
        (
            "r1bqkb1r/ppppp1pp/8/8/2pP4/8/1PP1PPPP/R1BQKB1R b KQkq d3",
            Rule::LastMove,
            "d2-d4",
        ),
        (
            "rnbqkb1r/ppp2ppp/8/8/3R4/8/PPPP1PPP/RNBQKBNR w KQkq -",
            Rule::LockedMen,
            "a rook on d8 or f8 would check",
        ),
        (
            "2nb3K/pkPRp1p1/p2p4/P1p5/1Pp4Q/2PP2P1/4P2P/n7 w - -",
            Rule::NoRanks,
            "the bishop from c1 (on a dark square)",
        ),
    ] {
        let verdict = verdict(Prover::default(), fen);
        let is_right = matches!(&verdict, Verdict::Illegal(reason) if reason.rule() == rule);
        assert!(
            is_right && verdict.to_string().contains(words),
            "{fen} {verdict}"
        );
    }
}

#[test]
fn their_near_misses_and_tangled_positions_get_games() {
    for fen in [
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w - -",
        "r3k3/ppp1p1pp/8/8/8/8/8/R1R1K2R b - -",
        // A knight gives no check from d8 or f8.
        "rnbqkb1r/ppp2ppp/8/8/3N4/8/PPPP1PPP/RNBQKBNR w KQkq -",
        // The rook has only just been promoted.
        "rnbRkb1r/ppp2ppp/8/8/8/8/PPPP1PPP/RNBQKBNR b KQkq -",
        "2nb3K/pkPRp1p1/p2p4/P1p5/1Pp4B/2PP2P1/4P2P/n7 w - -",
        "rn4nr/ppp2p1p/2kp4/q1b3p1/4p1b1/1B3NP1/PPPPPP1P/R1BQK1RN w Q -",
        "q4bnr/2ppppp1/npk5/pb2K2p/PB5r/NP3R2/2PPPPPP/Q4BNR w - -",
    ] {
        assert_eq!(verdict(Prover::default(), fen).name(), "legal", "{fen}");
    }
}

/// A pawn must promote on f8 after the one on g7 has shut the bishop in there.
#[test]
fn a_bishop_that_is_shut_in_on_a_square_of_promotion_is_disproved() {
    for fen in [
        "5b1N/1k2p1Pp/6pR/2rNP2B/4rRQ1/3nNN2/1Bnnr1RP/4nnnK b - -",
        "5B1N/1k2p1Pp/6pR/2rNP2B/4rRQ1/3nNN2/1bnnr1RP/4nnnK b - -",
    ] {
        let verdict = verdict(Prover::default(), fen).to_string();
        assert!(
            verdict.starts_with("illegal: pawns enclose the bishop on f8"),
            "{fen} {verdict}"
        );
    }
}

#[test]
fn no_disproof_applies_early_in_a_game() {
    let mut random = stream(7, "test", 0);
    for position in (0..15).flat_map(|_| playout(&mut random, 8)) {
        let reason = disprove_fully(Prover::default(), &position, &Job::default()).unwrap();
        assert!(reason.is_none(), "{position}: {reason:?}");
    }
}

#[test]
fn without_promotions_the_games_that_have_none_stay_legal() {
    let prover = Prover {
        no_promotions: true,
        ..Prover::default()
    };
    let (mut random, job) = (stream(8, "test", 0), Job::default());
    for _ in 0..100 {
        let mut game = playout(&mut random, 150);
        let pawns = |position: &Position| {
            position.men(Color::White, Role::Pawn).len()
                + position.men(Color::Black, Role::Pawn).len()
        };
        let promotes = |pair: &[Position]| {
            Color::ALL.into_iter().any(|color| {
                let pieces = |position: &Position| {
                    (position.by_color(color) & !position.by_role(Role::Pawn)).len()
                };
                pieces(&pair[1]) > pieces(&pair[0]) && pawns(&pair[1]) < pawns(&pair[0])
            })
        };
        game.truncate(
            game.windows(2)
                .position(promotes)
                .map_or(game.len(), |ply| ply + 1),
        );
        let last = game[game.len() - 1];
        let Verdict::Legal(proof) = prover.prove(&last, &job).unwrap() else {
            panic!("{last}")
        };
        assert!(proof.moves().iter().all(|mv| mv.promotion.is_none()));
    }
    for fen in [
        "4k3/8/8/8/8/8/8/QQ2K3 w",
        // The bishop cannot have left c1.
        "4k3/8/8/8/5B2/8/1P1P4/4K3 w",
        // Only a promotion gives both checks.
        "6B1/5R1k/8/8/8/8/8/4K3 b",
    ] {
        let names = [Prover::default(), prover].map(|prover| verdict(prover, fen).name());
        assert_eq!(names, ["legal", "illegal"], "{fen}");
    }
}

#[test]
fn the_move_that_was_played_is_a_legal_last_move() {
    let (mut random, job) = (stream(9, "test", 0), Job::default());
    let games = (0..100).map(|_| playout(&mut random, 40));
    // Moves that change the rights are the ones to get wrong.
    let changes = |pair: &&[Position]| {
        pair[0].castling != pair[1].castling || pair[0].en_passant != pair[1].en_passant
    };
    let pairs = games.filter_map(|game| game.windows(2).rfind(changes).map(<[_]>::to_vec));
    for pair in pairs.take(12) {
        let retraction = Prover::default().retract(&pair[1], &job).unwrap();
        let mut legal = retraction
            .last_moves
            .iter()
            .filter(|last| last.verdict.name() == "legal");
        for last in legal.clone() {
            assert!(
                last.before
                    .play(last.before.parse_move(&last.uci).unwrap())
                    .same_position(&pair[1])
            );
        }
        assert!(
            legal
                .any(|last| (last.before.roles, last.before.colors)
                    == (pair[0].roles, pair[0].colors)),
            "{}",
            pair[1]
        );
    }
}

#[test]
fn a_diagram_tells_its_turn_and_rights() {
    let retract = |fen: &str| {
        Prover::default()
            .retract_diagram(&fen.parse().unwrap(), &Job::default())
            .unwrap()
    };
    let start = retract("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b");
    assert!(
        start
            .turns
            .iter()
            .map(|turn| turn.verdict.name())
            .eq(["legal", "illegal"])
    );
    assert!(
        start.turns[0]
            .rights
            .iter()
            .map(|right| right.status)
            .eq([RightStatus::Possible; 4])
    );

    let en_passant = |fen| {
        let rights = retract(fen).turns.remove(0).rights;
        rights
            .iter()
            .find(|right| right.right.len() == 2)
            .map(|right| right.status)
    };
    assert_eq!(
        en_passant("4k3/8/8/3pP3/8/8/8/4K3 w"),
        Some(RightStatus::Possible)
    );
    // The king cannot have moved, nor the pawn have captured, and from b6 it would have given check.
    assert_eq!(
        en_passant("6Nk/6pp/P1P5/KpP5/8/8/8/8 w"),
        Some(RightStatus::Certain)
    );
    // From d7 the pawn would have checked the king on e6 already.
    assert_eq!(
        en_passant("k7/8/4K3/3pP3/8/8/8/8 w"),
        Some(RightStatus::Impossible)
    );
}

#[test]
fn shortened_games_are_about_as_short_as_those_played() {
    let (mut random, job, prover) = (stream(10, "test", 0), Job::default(), Prover::default());
    let (mut played, mut found) = (0, 0);
    for _ in 0..4 {
        let plies = random.random_range(10..20);
        let last = *playout(&mut random, plies).last().unwrap();
        let Verdict::Legal(game) = prover.prove(&last, &job).unwrap() else {
            panic!("{last}")
        };
        let shorter = prover.shorten(&game, &job);
        assert!(shorter.end().same_position(&last) && shorter.moves().len() <= game.moves().len());
        (played, found) = (played + plies, found + shorter.moves().len());
    }
    assert!(10 * found <= 13 * played, "{found} plies for {played}");
}
