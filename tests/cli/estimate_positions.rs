//! `sissa estimate positions`.

use serde_json::Value;
use sissa::Position;

use crate::common::{sissa, sissa_with};
use crate::legality::{KINGS, RANKS};

fn number(value: &Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

fn from_file(lines: &str, samples: &str) -> crate::common::Run {
    sissa_with(
        &[
            "estimate",
            "positions",
            "--from",
            "-",
            "--samples",
            samples,
            "--json",
        ],
        lines,
    )
}

#[test]
fn an_estimate_repeats_resumes_and_agrees_with_its_saved_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, checkpoint] =
        ["saved", "checkpoint"].map(|name| folder.path().join(name).display().to_string());
    let estimate = |more: &[&str]| {
        let mut result = sissa(
            &[
                &[
                    "estimate",
                    "positions",
                    "--samples",
                    "300",
                    "--seed",
                    "3",
                    "--json",
                ],
                more,
            ]
            .concat(),
        )
        .json();
        result["seconds"].take();
        result
    };
    let first = estimate(&["--threads", "1"]);
    for _ in 0..2 {
        assert_eq!(
            estimate(&["--save", &saved, "--checkpoint", &checkpoint]),
            first
        );
    }
    sissa(&[
        "estimate",
        "positions",
        "--save",
        &checkpoint,
        "--checkpoint",
        &checkpoint,
    ])
    .fails(2, "different files");
    let lines = std::fs::read_to_string(saved).unwrap();
    assert_eq!(
        lines.lines().filter(|line| !line.starts_with('#')).count(),
        300
    );
    assert_eq!(
        from_file(&lines, "300").json()["interval"],
        first["interval"]
    );
    let counts = first["funnel"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| number(&row["count"]));
    assert_eq!(counts.sum::<f64>(), 300.0);
}

#[test]
fn a_staged_estimate_reaches_its_precision() {
    let result = sissa(&[
        "estimate",
        "positions",
        "--precision",
        "0.3",
        "--seed",
        "4",
        "--json",
    ])
    .json();
    let (value, low) = (number(&result["estimate"]), number(&result["interval"][0]));
    assert!(
        low >= 0.7 * value && (2e44..8e44).contains(&value),
        "{result}"
    );
    assert!(number(&result["stages"]["cheap"]) > 10.0 * number(&result["stages"]["games"]));
}

#[test]
fn verdict_files_weigh_multiplicity_unknowns_and_en_passant() {
    let lines = "8/8/8/2K5/8/8/7k/8 w - - 0 2 legal: proof: e4
        8/8/8/2K5/8/8/7k/8 w - - 0 1 unknown: kernel: wPa0xPb1
        8/8/8/2K5/8/8/8/7k w - - 0 1 illegal: Other
        3k4/8/8/8/3pP3/8/8/3RK3 b - e3 0 1 legal: proof: e4";
    let run = from_file(lines, "10");
    assert!(run.stderr.contains("estimate.pl counts them: 1"), "{run:?}");
    let result = run.json();
    assert!((number(&result["estimate"]) / RANKS - (0.5 + 0.5) / 10.0).abs() < 1e-9);
    assert_eq!(result["moments"]["mean"], 0.05);
    from_file(lines, "3").fails(2, "4 verdicts");
    from_file("", "1").fails(2, "at least 2 samples");
    from_file(KINGS, "5").fails(2, "line 1: the FEN has no verdict");
    from_file("8/8/8/2K5/8/8/7k/8 w - - legal:", "5").fails(2, "multiplicity");
    let empty = from_file("", "100").json();
    assert_eq!(number(&empty["estimate"]), 0.0);
    assert!((0.03..0.04).contains(&(number(&empty["interval"][1]) / RANKS)));
}

#[test]
fn the_verdicts_of_a_staged_run_give_no_second_estimate() {
    let output = sissa(&[
        "estimate",
        "positions",
        "--precision",
        "0.5",
        "--seed",
        "5",
        "--save",
        "-",
    ])
    .ok();
    assert!(output.contains(" legal: proof: "));
    from_file(&output, "10000").fails(2, "no uniform sample");
}

#[test]
fn a_file_with_no_verdict_gets_a_warning() {
    let run = from_file("# nothing\n", "100");
    assert!(run.stderr.contains("no verdicts"), "{run:?}");
    assert_eq!(number(&run.json()["estimate"]), 0.0);
    assert_eq!(from_file(&format!("{KINGS} illegal: x"), "100").stderr, "");
}

#[test]
fn each_draw_of_a_file_counts_once() {
    let [unknown, legal, illegal] =
        ["unknown", "legal", "illegal"].map(|word| format!("{KINGS} {word}: x\n"));
    let share = |run: crate::common::Run| number(&run.json()["estimate"]) / RANKS;
    for (lines, expected) in [
        ([&unknown, &legal], 0.1),
        ([&legal, &unknown], 0.1),
        ([&unknown, &illegal], 0.0),
        ([&unknown, &unknown], 0.05),
    ] {
        let run = from_file(&lines.map(String::as_str).concat(), "10");
        assert_eq!(run.stderr, "");
        assert!((share(run) - expected).abs() < 1e-9, "{lines:?}");
    }
    let twice = from_file(&legal.repeat(2), "10");
    assert!(twice.stderr.contains("were left out: 1"), "{twice:?}");
    assert!((share(twice) - 0.1).abs() < 1e-9);
    from_file(&(legal + &illegal), "10")
        .fails(2, "line 2: an earlier line calls this position legal");
}

/// The first release saved these lines and nothing else.

#[test]
fn a_file_of_every_draw_without_a_count_opens_and_is_doubted_when_short() {
    let lines = sissa_with(&["prove"], sissa(&["sample", "60", "--seed", "1"]).ok()).ok();
    assert_eq!(from_file(&lines, "60").stderr, "");
    assert!(
        from_file(&lines, "1e4")
            .stderr
            .contains("only 60 of the 10000")
    );
}

#[test]
fn an_estimate_has_only_the_digits_that_it_earns() {
    let lines: String = (0..50)
        .map(|index| format!("k7/8/8/8/8/8/8/K7 w - - {index} 1 legal:\n"))
        .collect();
    let output = sissa_with(
        &["estimate", "positions", "--from", "-", "--samples", "1000"],
        lines,
    )
    .ok();
    assert!(
        output.ends_with("Legal positions: 4.4e44 ± 1.2e44\n95% interval: 3.2e44 to 5.5e44\n"),
        "{output}"
    );
}

#[test]
fn checkmates_are_estimated_alike_on_any_threads_and_from_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("run");
    let estimate = |more: &[&str]| {
        let mut args = vec!["estimate", "positions", "--only", "checkmates"];
        args.extend(
            ["--samples", "1e5", "--seed", "1", "--json"]
                .iter()
                .chain(more),
        );
        sissa(&args).json()["estimate"]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    let first = estimate(&["--checkpoint", checkpoint.to_str().unwrap()]);
    assert!((1e43..3e43).contains(&first), "{first}");
    assert_eq!(
        estimate(&["--checkpoint", checkpoint.to_str().unwrap()]),
        first
    );
    assert_eq!(estimate(&["--threads", "1"]), first);

    let kings = [
        "estimate",
        "positions",
        "--pieces",
        "2",
        "--samples",
        "2",
        "--only",
    ];
    let text = sissa(&[&kings[..], &["checkmates"]].concat()).ok();
    assert!(text.contains("Legal checkmates with 2 men: 0"), "{text}");
    sissa(&[&kings[..], &["draws"]].concat()).fails(2, "stalemates");
}

#[test]
fn estimates_and_samples_take_a_number_of_men() {
    let kings = sissa(&["estimate", "positions", "--pieces", "2"]).ok();
    assert!(
        kings.ends_with("Legal positions with 2 men: exactly 7,224\n"),
        "{kings}"
    );
    sissa(&["estimate", "positions", "--pieces", "33"]).fails(2, "2 to 32 men");
    sissa(&["sample", "1", "--pieces", "5"]).fails(2, "--legal");

    let fens = sissa(&[
        "sample",
        "5",
        "--legal",
        "--pieces",
        "12",
        "--no-promotions",
        "--seed",
        "1",
    ])
    .ok();
    assert!(
        fens.lines()
            .all(|fen| fen.parse::<Position>().unwrap().occupied().len() == 12)
    );
    let proofs = sissa_with(&["prove", "--no-promotions"], fens).ok();
    assert!(
        proofs.matches(" legal: ").count() == 5 && !proofs.contains('='),
        "{proofs}"
    );

    let by = sissa(&[
        "estimate",
        "positions",
        "--by",
        "pieces",
        "--samples",
        "20",
        "--seed",
        "1",
        "--json",
    ])
    .json();
    let rows = by["rows"].as_array().unwrap();
    let sum: f64 = rows.iter().map(|row| number(&row["estimate"])).sum();
    assert!(rows.len() == 31 && (sum / number(&by["estimate"]) - 1.0).abs() < 1e-9);
}

#[test]
fn a_saved_file_says_how_many_draws_it_covers() {
    let output = sissa(&[
        "estimate",
        "positions",
        "--samples",
        "300",
        "--seed",
        "3",
        "--save",
        "-",
        "--json",
    ])
    .ok();
    let mut lines: Vec<&str> = output.lines().collect();
    let whole: Value = serde_json::from_str(lines.pop().unwrap()).unwrap();
    let read = |lines: &[&str]| {
        sissa_with(
            &["estimate", "positions", "--from", "-", "--json"],
            lines.join("\n"),
        )
    };
    assert_eq!(read(&lines).json()["interval"], whole["interval"]);

    let killed = from_file(&lines[..200].join("\n"), "300");
    assert!(
        killed.stderr.contains("only 198 of the 300 draws"),
        "{killed:?}"
    );
    assert_eq!(killed.json()["samples"], "198");
    assert!(
        from_file(&lines.join("\n"), "900")
            .stderr
            .contains("covers 300 draws")
    );

    lines.retain(|line| !line.contains(" illegal: "));
    lines.sort();
    assert_eq!(read(&lines).json()["interval"], whole["interval"]);
    read(&[&format!("{KINGS} legal:")]).fails(2, "--samples");
    read(&["# Sissa verdicts, format 2: 5 draws"]).fails(2, "later version");
}

#[test]
fn a_file_of_format_1_opens() {
    let file = format!(
        "# Sissa verdicts, format 1: 0 of 20 draws with seed 7\n{KINGS} legal: proof:\n# Sissa verdicts, format 1: 20 of 20 draws with seed 7\n"
    );
    let result = sissa_with(&["estimate", "positions", "--from", "-", "--json"], file).json();
    assert_eq!(
        (&result["samples"], &result["moments"]["mean"]),
        (&"20".into(), &0.05.into())
    );
}

#[test]
fn a_precision_that_takes_years_says_so_at_the_start() {
    use std::io::{BufRead, BufReader};

    let mut command = crate::common::command(&[
        "estimate",
        "positions",
        "--precision",
        "0.0001%",
        "--threads",
        "1",
    ]);
    let mut child = command
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let warning = warning.unwrap().unwrap();
    assert!(
        warning.contains("will take about") && warning.contains("years"),
        "{warning}"
    );
}
