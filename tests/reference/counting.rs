use std::collections::HashMap;

use serde_json::Value;
use sissa::Material;
use sissa_counting::PositionCounter;

use crate::common::sissa;
use crate::files;

const COUNTS: [&str; 3] = ["positions", "checkmates", "stalemates"];

fn count(board: &str, flags: &[&str]) -> Value {
    sissa(&[&["count", "positions", "--json", "--board", board], flags].concat()).json()
}

#[test]
fn positions_by_piece_count() {
    let known = files::rows("positions.tsv");
    for rows in known.chunk_by(|a, b| a["board"] == b["board"]) {
        let board = &rows[0]["board"];
        let last_terminal = rows.iter().rfind(|row| !row["checkmates"].is_empty());
        let terminal = last_terminal.map(|row| {
            count(
                board,
                &[
                    "--terminal",
                    "--pieces",
                    &row["pieces"].replace("all", "64"),
                ],
            )
        });
        let plain = count(board, &[]);
        for row in rows {
            for key in COUNTS.into_iter().filter(|&key| !row[key].is_empty()) {
                let json = if key == "positions" {
                    &plain
                } else {
                    terminal.as_ref().unwrap()
                };
                let found = row["pieces"]
                    .parse()
                    .map_or(&json["total"], |pieces: usize| &json["rows"][pieces - 2]);
                assert_eq!(found[key], row[key], "{key} of {row:?}");
            }
        }
    }
}

#[test]
fn positions_by_table() {
    let mut counters = HashMap::new();
    for row in files::rows("tables.tsv") {
        let Ok(table) = row["name"].parse::<Material>() else {
            continue;
        };
        let board = row["board"].parse().unwrap();
        let counter = counters
            .entry(board)
            .or_insert_with(|| PositionCounter::new(board));
        assert_eq!(
            counter.table(table).to_string(),
            row["positions"],
            "{row:?}"
        );
        let json = count(&row["board"], &["--terminal", "--material", &row["name"]]);
        assert_eq!(
            COUNTS.map(|key| &json["rows"][0][key]),
            COUNTS.map(|key| row[key].as_str()),
            "{row:?}"
        );
    }
    assert_eq!(counters.len(), 2);
}

#[test]
fn the_census_of_chess_agrees_with_what_it_quotes() {
    let json = sissa(&["census", "--json"]).json();
    let number = |value: &Value| value.as_str().unwrap().parse::<f64>().unwrap();
    for row in &json["games"]["rows"].as_array().unwrap()[..15] {
        if row["depth"].as_u64() <= Some(7) || row["nodes"].is_string() {
            assert_eq!(row["nodes"], row["published"]);
        } else {
            assert!(
                (number(&row["estimate"]) - number(&row["published"])).abs()
                    < 5.0 * number(&row["std_error"]),
                "{row}"
            );
        }
    }
    let by_pieces = json["legal_by_pieces"]["rows"].as_array().unwrap();
    let sum: f64 = by_pieces.iter().map(|row| number(&row["estimate"])).sum();
    assert_eq!(by_pieces.len(), 31);
    assert!(
        (sum / number(&json["legal_positions"]["published"]) - 1.0).abs() < 0.3,
        "{sum}"
    );
    for row in &json["endgames"]["rows"].as_array().unwrap()[..11] {
        assert_eq!(row["endgames"], row["published"]);
    }
    assert_eq!(
        json["endgames"]["captures"]["endgames"],
        json["endgames"]["captures"]["published"]
    );
}
