//! Runs the disproofs on the middle and last positions of random games, and fails if any is called illegal.
//!
//! `cargo bench -p sissa-legality --bench soundness -- [GAMES [SEED]]`

use rand::Rng;
use sissa_chess::{Color, Position, Role, number};
use sissa_jobs::Job;
use sissa_legality::{Prover, disprove_fully, playout};
use sissa_machine::cpu_time;
use sissa_sampling::stream;

/// One position in this many also gets the deep disproofs that follow a failed search for a game.
const DEEP_EVERY: usize = 401;

fn has_promoted(position: &Position) -> bool {
    let limits = [
        (Role::Queen, 1),
        (Role::Rook, 2),
        (Role::Bishop, 2),
        (Role::Knight, 2),
    ];
    Color::ALL.iter().any(|&color| {
        limits
            .iter()
            .any(|&(role, most)| position.men(color, role).len() > most)
    })
}

fn main() {
    let mut numbers = std::env::args().skip(1).filter(|word| word != "--bench");
    let mut next = |default| {
        numbers
            .next()
            .map_or(default, |word| number::parse(&word).unwrap())
    };
    let (count, seed): (usize, _) = (next(10_000), next(1));
    let mut random = stream(seed as u64, "soundness", 0);
    let games = std::iter::repeat_with(|| {
        let plies = random.random_range(10..300);
        let game = playout(&mut random, plies);
        [game[game.len() / 2], game[game.len() - 1]]
    });
    let (prover, job) = (Prover::default(), Job::default());
    let mut features = [
        ("a castling right", 0),
        ("en passant", 0),
        ("a promoted piece", 0),
        ("a check", 0),
    ];
    let started = cpu_time();
    for (index, position) in games.take(count).flatten().enumerate() {
        let reason = match index % DEEP_EVERY {
            0 => disprove_fully(prover, &position, &job),
            _ => prover.disprove(&position),
        };
        if let Some(reason) = reason.unwrap() {
            panic!("{position} is legal, but was called illegal: {reason}");
        }
        let has = [
            position.castling.any(),
            position.en_passant.is_some(),
            has_promoted(&position),
            position.is_check(),
        ];
        features
            .iter_mut()
            .zip(has)
            .for_each(|(feature, has)| feature.1 += usize::from(has));
    }
    println!(
        "{count} games, no position called illegal, in {:.1} CPU seconds",
        (cpu_time() - started).as_secs_f64()
    );
    features
        .iter()
        .for_each(|(name, count)| println!("with {name}: {count}"));
}
