//! Holds this solver equal to the solver of rows, which is itself held to a plain one.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use sissa_counting::PositionCounter;
use sissa_jobs::Job;
use sissa_machine::Simd;
use sissa_tablebase::index::{Index, Layout};
use sissa_tablebase::{Endgame, Metric, Result, SolvedTable, TableId, Value};

use super::size::is_possible;
use super::*;
use crate::{MemoryStore, Store};

/// All that a file would be made of: each row's values, the king pairs, the duplicates and the ends.
type Contents = (Vec<Vec<Value>>, Vec<u16>, Vec<u16>, [u64; 2]);

/// Fails if a table is written again with other contents.
#[derive(Default)]
struct Comparing {
    store: MemoryStore,
    written: Mutex<HashMap<(TableId, Metric), Contents>>,
}

impl Store for Comparing {
    fn load(&self, table: TableId, metric: Metric, layout: Option<&Layout>) -> Result<Vec<Value>> {
        self.store.load(table, metric, layout)
    }

    fn write(&self, endgame: Endgame, metric: Metric, tables: &[&dyn SolvedTable]) -> Result<u64> {
        let rows = Index::new(endgame)?.rows();
        for (table, solved) in endgame.tables().into_iter().zip(tables) {
            let values = (0..rows).map(|row| solved.values_of(row..row + 1).unwrap().into_owned());
            let (mut pairs, mut duplicates) = (Vec::new(), Vec::new());
            solved.list_pairs(0..rows, &mut pairs);
            solved.for_each_duplicate(&mut |value| duplicates.push(value.to_code()));
            duplicates.sort_unstable();
            let contents = (values.collect(), pairs, duplicates, solved.terminal());
            let mut written = self.written.lock().unwrap();
            let first = written.entry((table, metric)).or_insert(contents.clone());
            assert!(*first == contents, "{table} in {metric}");
        }
        self.store.write(endgame, metric, tables)
    }
}

/// Solves an endgame and all that it leads to by rows, and then again here.
fn compare(
    rules: &str,
    material: &str,
    metrics: &[Metric],
    limit: Option<u16>,
) -> (Endgame, Subtables) {
    let endgame = Endgame::new(rules.parse().unwrap(), material.parse().unwrap());
    let (mut needed, mut unseen) = (HashSet::new(), vec![endgame]);
    while let Some(endgame) = unseen.pop() {
        if needed.insert(endgame) {
            unseen.extend(endgame.successors());
        }
    }
    let mut needed = Vec::from_iter(needed);
    needed.sort_by_key(Endgame::solving_order);
    assert!(is_possible(endgame));
    let mut subtables = Subtables::new(Arc::new(Comparing::default()), 1 << 24);
    subtables.limit = limit;
    let job = Job::default();
    let progress = || Progress::new(&job, 0);
    for endgame in needed {
        crate::endgame::solve_by_rows(Simd::detect(), &subtables, endgame, metrics, progress())
            .unwrap();
        for simd in Simd::available() {
            solve(simd, &subtables, endgame, metrics, progress()).unwrap();
        }
    }
    (endgame, subtables)
}

#[test]
fn it_writes_the_tables_of_the_solver_of_rows() {
    for (rules, material) in [
        ("2x2", "KQvK"),
        ("3x2", "KPPvKP"),
        ("2x5", "KRPvKP"),
        ("2x8-Q", "KPvKR"),
        ("8x2-RN", "KPvKB"),
        ("3x3", "KQPvKBP"),
        ("3x3", "KRBBNvKRNN"),
        ("3x4-QN", "KRPvKBP"),
        ("4x3", "KPPvK"),
        ("3x4", "KNNNNNvKNNNNN"),
        ("5x3", "KBNvKN"),
        ("4x4", "KRNvKB"),
    ] {
        compare(rules, material, &Metric::ALL, None);
    }
}

#[test]
fn each_choice_of_metrics_gives_the_same_values() {
    for choice in 1..16 {
        let chosen = (0..4).filter(|place| (choice >> place) & 1 == 1);
        let metrics: Vec<Metric> = chosen.map(|place| Metric::ALL[place]).collect();
        compare("3x4-R", "KPvKN", &metrics, None);
    }
}

#[test]
fn moves_that_find_no_room_are_played_again() {
    let (endgame, subtables) = compare("3x4-R", "KNPvKR", &Metric::ALL, None);
    let tables = Color::ALL.map(|side| Table::new(Simd::detect(), endgame, side).unwrap());
    let job = Job::default();
    for (run, room) in runs(endgame, &Metric::ALL, false)
        .iter()
        .zip([0, 1 << 17, 1 << 18])
    {
        let solved = run.solve(&tables, &subtables, room, &Progress::new(&job, 0));
        let [white, black] = &solved.unwrap()[..] else {
            panic!("two tables");
        };
        subtables
            .store
            .write(endgame, run.writes[0], &[white, black])
            .unwrap();
    }
}

#[test]
fn a_limit_on_the_plies_curses_the_same_wins() {
    for limit in [3, 4, 9] {
        compare("3x4-RN", "KPPvKN", &[Metric::Dtz, Metric::Wdl], Some(limit));
        compare("3x4-R", "KNPvKP", &[Metric::Wdl], Some(limit));
    }
}

#[test]
fn tails_of_every_length_hold_the_counted_positions() {
    // The last group is too large for the usual tail, and in the third case for any.
    for (material, tail) in [
        ("KBNNNvKBBBB", 27_720),
        ("KBNNNNNvKBNN", 33_264),
        ("KBBBvKNNNNN", 56),
    ] {
        let endgame = Endgame::new("4x4".parse().unwrap(), material.parse().unwrap());
        let directory = Directory::new(Simd::detect(), endgame, Color::White).unwrap();
        assert_eq!(directory.numbering.radices[2], tail);
        let counter = PositionCounter::new(endgame.rules().board());
        let counted = counter.table(endgame.table(Color::White).material());
        assert_eq!(
            counted,
            (directory.len() - directory.duplicates.len()).into()
        );
    }
}
