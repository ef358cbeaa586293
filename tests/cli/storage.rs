//! `probe`, `stats`, `verify` and `pack`.

use std::fs;

use serde_json::json;

use crate::common::{Tables, sissa};

const MATE_IN_7: &str = "3R/2k1/4/K3 w";

fn solved(material: &str, metrics: &str) -> Tables {
    Tables::solved(&[&format!(
        "--board 4x4 --material {material} --metric {metrics}"
    )])
}

#[test]
fn probe_shows_the_board_the_result_the_moves_and_the_line() {
    let tables = solved("KRvK", "dtm");
    let text = tables.run(&format!("probe {MATE_IN_7}")).ok();
    for part in [
        "4  . . . R",
        "White mates in 7",
        "win: mates in 7",
        "Best line: 1. ",
        " 7. ",
    ] {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
    let pgn = tables.run("probe 3R/2k1/4/K3 w --pgn").ok();
    assert!(
        pgn.contains("[FEN \"3R/2k1/4/K3 w - - 0 1\"]") && pgn.ends_with("#! 1-0\n"),
        "{pgn}"
    );
}

#[test]
fn probe_json_is_signed_for_the_side_to_move() {
    let found = solved("KRvK", "dtm,dtz")
        .run(&format!("probe {MATE_IN_7} --json"))
        .json();
    let fields = |of: &serde_json::Value| {
        json!([
            of["category"],
            of["dtm"],
            of["dtc"],
            of["dtz"],
            of["checkmate"]
        ])
    };
    assert_eq!(fields(&found), json!(["win", 13, null, 13, false]));
    let moves = found["moves"].as_array().unwrap();
    assert_eq!(fields(&moves[0]), json!(["loss", -12, null, -12, false]));
    assert_eq!(
        fields(moves.last().unwrap()),
        json!(["draw", 0, null, 0, false])
    );
    assert!(
        moves[0]["uci"].is_string() && moves[0]["san"].is_string() && moves[0]["zugzwang"] == false
    );
}

#[test]
fn probe_says_how_to_build_a_missing_table_or_builds_it() {
    let tables = Tables::empty();
    let command = format!(
        "sissa solve --board 4x4 --material KRvK --tables {}",
        tables.path()
    );
    let run = tables
        .run(&format!("probe {MATE_IN_7} --json"))
        .fails(1, &command);
    assert!(run.stdout.contains("\"category\":\"unknown\""));
    assert_eq!(
        tables
            .run(&format!("probe {MATE_IN_7} --json --solve"))
            .json()["dtm"],
        13
    );
    let castling = tables
        .run("probe 4k3/8/8/8/8/8/8/4K2R w K --json --solve")
        .json();
    assert_eq!(castling["category"], "win");
    let start =
        tables.run("probe rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq --json --solve");
    assert_eq!(start.json()["category"], "unknown");
}

#[test]
fn probe_answers_each_good_line() {
    let tables = solved("KRvK", "wdl");
    let input = "\u{feff}3R/2k1/4/K3 w\r\n# a comment\r\nnonsense\r\nk2R/4/K3/4 b\r\n3Q/2k1/4/K3 b";
    let run = tables.run_with("probe", input).fails(2, "line 3");
    let categories: Vec<_> = run
        .stdout
        .lines()
        .map(|line| line.split('\t').nth(1).unwrap())
        .collect();
    assert_eq!(categories, ["win", "loss", "unknown"]);
}

#[test]
fn probe_knows_what_follows_from_the_known_moves() {
    let run = Tables::empty().run("probe rk1r/p1pp/Q1PP/R1KR w");
    assert!(
        run.stderr.contains("warning: a table is missing"),
        "{run:?}"
    );
    let text = run.ok();
    assert!(
        text.contains("White mates in 1") && text.contains("Best line: 1. Rb1#"),
        "{text}"
    );
}

#[test]
fn a_missing_or_damaged_dependency_spoils_only_its_own_lines_and_is_built_again() {
    let tables = solved("KQRvKR", "dtm");
    tables.run("pack --board 4x4").ok();
    let (input, path) = (
        format!("Rrq1/K3/4/3k w\n{MATE_IN_7}"),
        tables.file("4x4/4/KQvKR.dtm"),
    );
    let right = tables.run_with("probe", &input).ok();
    for is_damaged in [false, true] {
        let spoil = || match is_damaged {
            true => fs::write(&path, "SISSATB").unwrap(),
            false => fs::remove_file(&path).unwrap(),
        };
        spoil();
        let run = tables.run_with("probe", &input).fails(1, "KQvKR");
        let lines: Vec<&str> = run.stdout.lines().collect();
        assert!(lines[0].contains("\tunknown\t"), "{run:?}");
        assert_eq!(lines[1..], [right.lines().nth(1).unwrap()]);
        if !is_damaged {
            let mate = tables.run_with("probe", "qR2/1r2/4/k1K1 w");
            assert!(mate.stderr.contains("KQvKR") && mate.ok().ends_with("White mates in 2\n"));
        }
        let json = tables.run_with("probe --json", &input).fails(1, "KQvKR");
        assert_eq!(json.stdout.lines().count(), 2);
        assert_eq!(tables.run_with("probe --solve", &input).ok(), right);
        spoil();
        assert!(
            tables
                .run("probe qR2/1r2/4/k1K1 w --solve")
                .ok()
                .contains("Best line")
        );
    }
}

#[test]
fn probe_searches_where_no_table_can_be_built() {
    let tables = Tables::empty();
    let refusal = tables
        .run("probe --variant gardner rnbqk/ppppp/5/PPPPP/RNBQK w")
        .fails(1, "sissa decide");
    assert!(!refusal.stderr.contains("sissa solve"), "{refusal:?}");
    let found = tables
        .run(&format!("probe {MATE_IN_7} --search --nodes 1e6 --json"))
        .json();
    assert_eq!(
        [&found["category"], &found["search"]["category"]],
        ["win"; 2]
    );
    assert!(found["solve_command"].is_null() && found["moves"].is_array());
    assert!(
        tables
            .run_with("probe --search", MATE_IN_7)
            .ok()
            .contains("\twin\t")
    );
    tables
        .run(&format!("probe {MATE_IN_7} --time 1"))
        .fails(2, "--search");
}

#[test]
fn probe_takes_a_file_as_prove_does() {
    let tables = solved("KRvK", "dtm");
    let path = tables.file("studies.fen");
    let probe = || sissa(&["probe", path.to_str().unwrap(), "--tables", tables.path()]);
    probe().fails(2, "cannot read");
    fs::write(&path, MATE_IN_7).unwrap();
    assert!(probe().ok().ends_with("\twin\tWhite mates in 7\n"));
}

#[test]
fn stats_agree_in_text_json_and_csv() {
    let tables = solved("KRvK", "dtm,wdl");
    let stats = |format: &str| tables.run(&format!("stats --board 4x4 {format}"));
    let found = stats("--json").json();
    let table = &found["tables"][2];
    let fields = [
        "name",
        "positions",
        "wins",
        "draws",
        "losses",
        "checkmates",
        "stalemates",
    ]
    .map(|name| &table[name]);
    assert_eq!(fields, ["KvKR", "276", "0", "78", "198", "5", "5"]);
    let total = &found["totals"][1];
    assert_eq!(
        (&total["pieces"], &total["longest_win"]),
        (&json!(3), &json!({"dtm": 13, "dtc": null, "dtz": null}))
    );
    let length = fs::metadata(tables.file("4x4/3/KRvK.dtm")).unwrap().len();
    assert_eq!(total["bytes"]["dtm"], length.to_string());

    let csv = stats("--csv").ok();
    assert!(csv.contains("\ntable,KvKR,3,276,0,78,198,5,5,"), "{csv}");
    assert!(
        csv.lines().all(|line| line.split(',').count() == 25),
        "{csv}"
    );
    let totals = stats("--json --totals").json();
    assert_eq!(totals["tables"], json!([]));
    assert_eq!(totals["totals"], found["totals"]);
    let sums = csv.lines().filter(|line| !line.starts_with("table,"));
    assert!(stats("--csv --totals").ok().lines().eq(sums));
    let words = stats("")
        .ok()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert!(words.contains("KvKR 276 0 78 198 5 5"), "{words}");
}

#[test]
fn stats_writes_the_plots_to_one_file() {
    let tables = Tables::solved(&["--board 3x4 --pieces 3", "--board 4x4 --pieces 3"]);
    let file = tables.file("all.html");
    sissa(&[
        "stats",
        "--tables",
        tables.path(),
        "--html",
        file.to_str().unwrap(),
    ])
    .ok();
    let html = std::fs::read_to_string(file).unwrap();
    for title in [
        "by piece count",
        "by share of the board",
        "divided by the area",
        "Size on disk",
        "Positions per byte",
    ] {
        assert_eq!(html.matches(&format!("{title}\">")).count(), 3, "{title}");
    }
    assert!(
        html.contains("upper bound")
            && html.contains("mate in 12, KPvK")
            && !html.contains("<script")
    );
    assert!(
        !tables
            .run("stats --board 4x4 --html -")
            .ok()
            .contains("3x4")
    );
    let endgame = tables
        .run("stats --board 4x4 --material KPvK --html -")
        .ok();
    assert_eq!(endgame.matches("White mates in 12").count(), 4);
    assert!(endgame.contains("to move loses"));
    tables
        .run("stats --board 5x5 --html -")
        .fails(1, "sissa solve");
}

#[test]
fn packed_tables_verify_and_damaged_ones_do_not() {
    let tables = solved("KRBvKN", "dtm");
    let before = tables.run("probe R2n/4/B2k/K3 b --json").json();
    let packed = tables.run("pack --board 4x4 --json").json();
    let size = |name: &str| {
        packed["rows"][0][name]
            .as_str()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(size("bytes") * 2 < size("plain_bytes"));
    assert_eq!(tables.run("probe R2n/4/B2k/K3 b --json").json(), before);
    assert!(tables.run("verify --board 4x4").ok().ends_with("OK\n"));
    let sampled = tables
        .run("verify --board 4x4 --samples 10 --seed 1 --json")
        .json();
    assert_eq!(sampled["positions"], "150");

    let path = tables.file("4x4/5/KRBvKN.dtm");
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(path, bytes).unwrap();
    for command in ["verify", "stats", "pack"] {
        tables
            .run(&format!("{command} --board 4x4"))
            .fails(1, "KRBvKN.dtm");
    }
}

#[test]
fn an_empty_scope_says_what_there_is() {
    let tables = solved("KvK", "dtm");
    for command in ["verify", "stats", "pack"] {
        tables.run(command).fails(1, "it has some for 4x4");
        tables
            .run(&format!("{command} --board 4x4 --material kqk"))
            .fails(1, "--material KQvK");
        tables
            .run(&format!("{command} --board 4x4 --variant gardner"))
            .fails(2, "played on 5x5");
    }
}

#[test]
fn a_scope_that_is_partly_solved_gets_a_warning() {
    let tables = Tables::solved(&["--board 3x4 --pieces 3"]);
    for command in ["stats", "verify", "pack"] {
        let warnings = |scope: &str| {
            let run = tables.run(&format!("{command} --board 3x4 {scope}"));
            assert_eq!(run.status, Some(0), "{run:?}");
            run.stderr
        };
        for whole in ["", "--pieces 3", "--material KRvK --metric dtm"] {
            assert_eq!(warnings(whole), "", "{command} {whole}");
        }
        assert!(warnings("--pieces 4").contains("sissa solve --board 3x4 --pieces 4 "));
        assert!(warnings("--material KRvK --metric dtm,dtz").contains("KRvK is not solved in DTZ"));
    }
}

#[test]
fn a_limit_on_memory_is_checked_and_changes_no_answer() {
    let tables = Tables::solved(&["--board 4x4 --material KRvKN"]);
    for command in ["verify", "mine zugzwangs", "pack"] {
        let run = |memory: &str| tables.run(&format!("{command} --board 4x4 --memory {memory}"));
        run("1M").fails(1, "48 MiB of memory at least");
        let limited = run("48M").ok();
        assert!(command == "pack" || limited == run("4G").ok());
    }
}
