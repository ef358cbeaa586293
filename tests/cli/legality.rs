//! `rank`, `unrank`, `sample`, `prove` and `retract`.

use sissa::Position;

use crate::common::{sissa, sissa_with};

pub const KINGS: &str = "8/8/8/2K5/8/8/7k/8 w - - 0 1";
const SICILIAN: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
const LOCKED_BISHOP: &str = "4k3/8/8/8/8/8/1P6/B3K3 w - -";
pub const RANKS: f64 = 8.726_713_169_886_222e45;

#[test]
fn samples_survive_rank_and_unrank() {
    let fens = sissa(&["sample", "3000", "--seed", "1"]).ok();
    let ranks = sissa_with(&["rank"], &fens).ok();
    assert_eq!(
        ranks,
        sissa(&["sample", "3e3", "--seed", "1", "--ranks"]).ok()
    );
    assert_eq!(sissa_with(&["unrank"], ranks).ok(), fens);
    assert_eq!(sissa(&["rank", KINGS, "--json"]).json()["rank"], "1340");
}

#[test]
fn bad_lines_are_named_and_the_rest_are_done() {
    let run = sissa_with(&["unrank"], "\u{feff}# ranks\r\n1e46\r\n1,340\r\nx")
        .fails(2, "line 2: the rank is out of range");
    assert!(run.stderr.contains("line 4: not a rank"));
    assert_eq!(run.stdout.trim(), KINGS);
    sissa(&["rank", "4k3/8/8/8/8/8/8/4K3 w K"]).fails(2, "Did you mean");
    let run = sissa_with(&["prove"], format!("k3/4/4/3K w\n{LOCKED_BISHOP}"))
        .fails(2, "line 1: the board is 4x4");
    assert!(
        run.stdout
            .starts_with(&format!("{LOCKED_BISHOP} illegal: the bishop on a1"))
    );
}

#[test]
fn a_proof_game_replays_to_its_position() {
    let output = sissa(&["prove", SICILIAN]).ok();
    let moves = output
        .strip_prefix(&format!("{SICILIAN} legal: proof: "))
        .unwrap();
    let play = |position: Position, san| position.play(position.parse_move(san).unwrap());
    let end = moves.split_whitespace().fold(Position::default(), play);
    assert!(end.same_position(&SICILIAN.parse().unwrap()));
    assert!(
        sissa(&["prove", "--pgn", SICILIAN])
            .ok()
            .starts_with("[Event \"Proof game\"]")
    );
}

#[test]
fn prove_answers_invalid_positions_and_reads_its_own_output() {
    let input =
        format!("8/8/8/8/8/8/8/Kk6 w\n4k3/8/8/8/8/8/8/4K3 w K\n{LOCKED_BISHOP} unknown: gave up\n");
    let verdicts = sissa_with(&["prove", "--json"], input).json_lines();
    let rules: Vec<_> = verdicts
        .iter()
        .map(|verdict| verdict["rule"].as_str().unwrap())
        .collect();
    assert_eq!(rules, ["kings", "rights", "locked_men"]);
    assert_eq!(verdicts[2]["fen"], LOCKED_BISHOP);
}

#[test]
fn a_legal_sample_has_first_ranks_with_proofs() {
    let fens = sissa(&["sample", "3", "--legal", "--seed", "2"]).ok();
    assert!(fens.lines().all(|fen| fen.split(' ').nth(4) == Some("0")));
    assert_eq!(
        sissa_with(&["prove"], fens)
            .ok()
            .matches(" legal: proof: ")
            .count(),
        3
    );
}

#[test]
fn other_verdicts_are_escaped_lines_of_a_pgn() {
    let output = sissa_with(
        &["prove", "--pgn"],
        format!("{LOCKED_BISHOP}\n{SICILIAN}\n"),
    )
    .ok();
    assert!(
        output.starts_with(&format!("% {LOCKED_BISHOP} illegal: ")),
        "{output}"
    );
    assert_eq!(output.matches("[Event ").count(), 1);
}

#[test]
fn the_supplement_ranks_what_the_published_ranking_misses() {
    let fen = "rnbqkbnr/1p2pppp/p7/2Pp4/3p4/8/PP1PPPPP/RNBQKB1R w KQkq d6 0 1";
    let rank = sissa(&["rank", fen]).ok();
    assert!(rank.trim().parse::<f64>().unwrap() >= RANKS);
    assert_eq!(sissa(&["unrank", rank.trim()]).ok().trim(), fen);
}

#[test]
fn retract_finds_the_last_move_of_a_bare_diagram() {
    let result = sissa(&["retract", "k1K5/8/8/8/8/8/7P/6B1", "--json"]).json();
    let moves = result["last_moves"].as_array().unwrap();
    let by_black = moves
        .iter()
        .filter(|last| last["verdict"] == "legal" && last["fen"].as_str().unwrap().contains(" b "));
    let by_black: Vec<_> = by_black
        .map(|last| (&last["uci"], &last["captured"]))
        .collect();
    assert_eq!(by_black, [(&"a7a8".into(), &"knight".into())]);
    assert!(moves.iter().all(|last| last["verdict"] != "unknown"));

    let text = sissa(&[
        "retract",
        "--any-rights",
        "r3k3/ppp1p1pp/8/8/8/8/8/R1R1K2R b",
    ])
    .ok();
    assert!(
        text.contains("castling K: possible") && text.contains("castling q: impossible"),
        "{text}"
    );
    sissa(&["retract", "k3/4/4/3K w"]).fails(2, "the board is 4x4");
}

#[test]
fn a_single_position_gets_a_short_game() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR";
    let plies = |args: &[&str]| {
        sissa(&[&["prove", "--json"], args].concat()).json()["proof"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(plies(&[&format!("{fen} w - -")]), 6);
    assert_eq!(plies(&["--any-rights", fen]), 2);
}
