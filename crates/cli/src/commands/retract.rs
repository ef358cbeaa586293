//! `sissa retract`.

use std::fmt::Write;

use anyhow::Result;
use sissa_facade::bare_diagram;
use sissa_legality::{LastMove, Retraction, Verdict};

use super::prove::ProverArgs;
use crate::Context;
use crate::items::read_fen;

/// List the possible last moves of an 8x8 position
///
/// Each is legal, illegal or unknown. For a bare diagram, which is the first field of a FEN, it also
/// tells who can be to move, and with which rights to castle or to capture en passant.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sissa retract k1K5/8/8/8/8/8/7P/6B1
  sissa retract --any-rights \"r3k3/ppp1p1pp/8/8/8/8/8/R1R1K2R b\"")]
pub struct Args {
    /// A FEN, or a bare diagram
    #[arg(value_name = "FEN", required = true)]
    fen: Vec<String>,
    #[command(flatten)]
    prover: ProverArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (text, prover, job) = (self.fen.join(" "), self.prover.prover(), &context.job);
        let retraction = match bare_diagram(&text) {
            Some(setup) => prover.retract_diagram(&setup, job)?,
            None => prover.retract(&read_fen(&text)?.0, job)?,
        };
        if context.json {
            context.print_json(&retraction)
        } else {
            context.print(describe(&retraction)?)
        }
    }
}

fn describe(retraction: &Retraction) -> Result<String> {
    let mut text = String::new();
    for turn in &retraction.turns {
        match &turn.verdict {
            Verdict::Legal(_) => writeln!(text, "{} to move: legal", turn.turn)?,
            verdict => writeln!(text, "{} to move: {verdict}", turn.turn)?,
        }
        for right in &turn.rights {
            let kind = if right.right.len() == 1 {
                "castling"
            } else {
                "en passant"
            };
            writeln!(text, "  {kind} {}: {}", right.right, right.status)?;
        }
    }
    let moves = &retraction.last_moves;
    let [legal, unknown, illegal] = ["legal", "unknown", "illegal"].map(|name| {
        moves
            .iter()
            .filter(|last| last.verdict.name() == name)
            .count()
    });
    writeln!(
        text,
        "\nLast moves: {legal} legal, {unknown} unknown, {illegal} illegal"
    )?;
    let width = moves
        .iter()
        .map(|last| last.notation.len())
        .max()
        .unwrap_or(0);
    for LastMove {
        notation,
        before,
        verdict,
        ..
    } in moves
    {
        write!(text, "  {} {notation:width$}  ", before.turn)?;
        match verdict {
            Verdict::Illegal(reason) => writeln!(text, "illegal: before it, {reason}")?,
            _ => writeln!(text, "{}, from {before}", verdict.name())?,
        }
    }
    Ok(text)
}
