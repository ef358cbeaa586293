//! `sissa prove`.

use std::ops::ControlFlow;

use anyhow::Result;
use serde::Serialize;
use sissa_chess::text::Line;
use sissa_facade::bare_diagram;
use sissa_jobs::{Job, JobExt};
use sissa_legality::{ProofBatch, Prover, Verdict};

use crate::Context;
use crate::args::{CheckpointArgs, count, in_range};
use crate::contents::Contents;
use crate::items::{Items, read_fen};

const BATCH: usize = 1 << 14;

/// Decide whether 8x8 positions can arise in a game
///
/// Prints each FEN, then `legal: proof:` and a game, `illegal:` and the reason, or `unknown:`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sissa prove \"4k3/8/8/8/8/8/1P6/B3K3 w - -\"
  sissa prove --pgn \"4k3/8/8/8/8/8/1P6/b3K3 w - -\"
  sissa prove --any-rights k1K5/8/8/8/8/8/7P/6B1
  sissa prove < positions.fen > verdicts.txt
  grep unknown: verdicts.txt | sissa prove --effort 20")]
pub struct Args {
    /// A FEN, or files with one a line [default: standard input]
    #[arg(value_name = "FEN|FILE")]
    items: Vec<String>,
    /// Write proof games as PGN, and other verdicts as % lines, which PGN readers skip
    #[arg(long)]
    pgn: bool,
    #[command(flatten)]
    prover: ProverArgs,
    /// Only filter: look for no game, and leave what is not disproved as unknown
    #[arg(long, conflicts_with = "pgn")]
    no_games: bool,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

/// What to prove, and how.
#[derive(clap::Args)]
pub struct ProverArgs {
    /// Allow any further rights to castle or to capture en passant, as a problem's diagram does
    #[arg(long)]
    any_rights: bool,
    /// Ask for a game in which no pawn promotes
    #[arg(long)]
    no_promotions: bool,
    #[command(flatten)]
    effort: EffortArgs,
    /// The seed of the search for a game
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = count::<u64>)]
    seed: u64,
}

impl ProverArgs {
    pub fn prover(&self) -> Prover {
        let mut prover = Prover::new(self.effort.effort, self.seed);
        (prover.any_rights, prover.no_promotions) = (self.any_rights, self.no_promotions);
        prover
    }
}

/// How hard to try.
#[derive(clap::Args)]
pub struct EffortArgs {
    /// Multiply the work spent on a position before it is left unknown
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = in_range(1..=1_000_000u32))]
    pub effort: u32,
}

#[derive(Serialize)]
struct Record<'a> {
    fen: &'a str,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pgn: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (items, job) = (
            Items::new(&self.items, Contents::POSITIONS),
            self.checkpoint.job(context)?,
        );
        // A resumed run must cut the same batches, and a cluster wants full ones.
        let least = if self.checkpoint.is_given() || job.is_remote() {
            BATCH
        } else {
            1
        };
        let mut waiting = Vec::new();
        job.stage("proving", None);
        items.for_each_batch(context, BATCH, |lines| {
            waiting.extend(lines);
            while waiting.len() >= least {
                let batch: Vec<_> = waiting.drain(..waiting.len().min(BATCH)).collect();
                self.prove(context, &items, &job, &batch)?;
            }
            Ok(())
        })?;
        self.prove(context, &items, &job, &waiting)
    }

    fn prove(&self, context: &Context, items: &Items, job: &Job, lines: &[Line]) -> Result<()> {
        let prover = self.prover.prover();
        let mut batch = ProofBatch::new(prover, !self.no_games);
        let mut fens = Vec::new();
        for line in lines {
            let pushed = match prover
                .any_rights
                .then(|| bare_diagram(&line.text))
                .flatten()
            {
                Some(setup) => Ok((batch.push_diagram(&setup), line.text.as_str().into())),
                None => read_fen(&line.text).map(|(setup, fen)| (batch.push(&setup), fen)),
            };
            match pushed {
                Ok((Ok(()), fen)) => fens.push(fen),
                Ok((Err(error), _)) => items.refuse(context, line, error)?,
                Err(error) => items.refuse(context, line, error)?,
            }
        }
        let mut printed = Ok(());
        batch.prove(job, |index, mut verdict| {
            if let (Verdict::Legal(game), Items::Given(_)) = (&mut verdict, items) {
                *game = prover.shorten(game, job);
            }
            job.advance(1);
            printed = self.print(context, &fens[index], verdict);
            if printed.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        printed
    }

    fn print(&self, context: &Context, fen: &str, verdict: Verdict) -> Result<()> {
        let was_slow = !self.no_games && !matches!(verdict, Verdict::Illegal(_));
        let pgn = match &verdict {
            Verdict::Legal(proof) if self.pgn => {
                Some(proof.game().with_tag("Target", fen).to_pgn())
            }
            _ => None,
        };
        match pgn {
            pgn if context.json => context.print_json(&Record { fen, verdict, pgn })?,
            Some(pgn) => context.println(pgn)?,
            None if self.pgn => context.println(format_args!("% {fen} {verdict}\n"))?,
            None => context.println(format_args!("{fen} {verdict}"))?,
        }
        if was_slow { context.flush() } else { Ok(()) }
    }
}
