//! `sissa estimate positions`.

mod text;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use sissa_jobs::Job;
use sissa_legality::{
    EstimateError, Population, PositionEstimate, PositionEstimator, Terminal, VerdictFile,
    VerdictLineError,
};
use sissa_sampling::Budget;

use super::prove::EffortArgs;
use crate::Context;
use crate::args::{BudgetArgs, CheckpointArgs, SeedArgs, count};
use crate::contents::Contents;
use crate::input::{self, Source};
use crate::status::usage;
pub use text::{by_pieces_section, funnel_table};

const DEFAULT_BUDGET: Budget = Budget::Seconds(10.0);
const VERDICTS: Contents = Contents {
    name: "verdicts",
    is_item: |line| line.contains("legal") || line.contains("unknown"),
};

/// Estimate the number of legal positions of chess
///
/// With --samples, every random rank is proved or disproved. With --time (10 seconds by default) or
/// --precision, the cheap stages get many more draws than the dear ones.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sissa estimate positions --precision 1%
  sissa estimate positions --pieces 32 --precision 2%
  sissa estimate positions --only checkmates --precision 5%
  sissa estimate positions --by pieces --no-promotions --time 60 --html men.html
  sissa estimate positions --samples 1e6 --seed 1 --checkpoint run.ckpt --save verdicts.txt
  sissa estimate positions --from verdicts.txt")]
pub struct Args {
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    population: PopulationArgs,
    /// Only positions with no legal move
    #[arg(long, value_name = "WHAT", conflicts_with_all = ["by", "save", "from"])]
    only: Option<Only>,
    /// Estimate each number of men on its own; --samples and --precision are for each
    #[arg(long, value_name = "WHAT", value_parser = ["pieces"], conflicts_with_all = ["pieces", "save"])]
    by: Option<String>,
    /// With --by: also write a page with a plot
    #[arg(long, value_name = "FILE", requires = "by")]
    html: Option<PathBuf>,
    /// Read the verdicts of --save, `sissa prove` or Texel; draws that the files lack count as illegal
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["time", "precision", "save", "checkpoint", "pieces", "no_promotions", "by"])]
    from: Vec<PathBuf>,
    /// Write every verdict to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Only {
    Checkmates,
    Stalemates,
}

/// Which legal positions.
#[derive(clap::Args)]
pub struct PopulationArgs {
    /// Only positions with exactly N men, kings and pawns included
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    pieces: Option<u32>,
    /// Only positions that some game reaches in which no pawn promotes
    #[arg(long)]
    no_promotions: bool,
}

impl PopulationArgs {
    pub fn population(&self) -> Result<Population> {
        let all = Population::default();
        let population = if self.no_promotions {
            all.without_promotions()
        } else {
            all
        };
        Ok(self
            .pieces
            .map_or(Ok(population), |pieces| population.with_pieces(pieces))?)
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let population = self.population.population()?;
        let (terminal, noun) = match self.only {
            Some(Only::Checkmates) => (Some(Terminal::Checkmate), "checkmates"),
            Some(Only::Stalemates) => (Some(Terminal::Stalemate), "stalemates"),
            None => (None, "positions"),
        };
        let result = match &self.from[..] {
            paths @ [_, ..] => read(context, paths, self.budget.samples)?,
            [] => {
                let (budget, job) = (
                    self.budget.or(DEFAULT_BUDGET)?,
                    self.checkpoint.job(context)?,
                );
                let mut estimator = PositionEstimator::new(budget, self.seed.seed(&job)?);
                (estimator.effort, estimator.population) = (self.effort.effort, population);
                estimator.terminal = terminal;
                if self.by.is_some() {
                    return self.by_pieces(context, &estimator, &job);
                }
                let mut file = self.save.as_deref().map(SaveFile::new);
                estimator.run(
                    file.as_mut().map(|file| file as &mut (dyn Write + Send)),
                    &job,
                )?
            }
        };
        if context.json {
            context.print_json(&result)
        } else {
            text::print(context, &result, &text::title(population, noun))
        }
    }

    fn by_pieces(&self, context: &Context, estimator: &PositionEstimator, job: &Job) -> Result<()> {
        let page_is_output = context.page_is_output(self.html.as_deref())?;
        let result = estimator.by_pieces(job)?;
        let page = text::by_pieces_page(&result, estimator.population, estimator.seed);
        match context.json {
            true => context.print_json(&result)?,
            false if page_is_output => {}
            false => context.print(page.to_text())?,
        }
        self.html
            .iter()
            .try_for_each(|path| context.write_file(path, &page.to_html()))
    }
}

/// A file that is replaced only when there is something to write, so a refused run leaves it alone.
struct SaveFile<'a> {
    path: &'a Path,
    file: Option<File>,
}

impl SaveFile<'_> {
    fn new(path: &Path) -> SaveFile<'_> {
        SaveFile { path, file: None }
    }
}

impl Write for SaveFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.path == Path::new("-") {
            return io::stdout().write(bytes);
        }
        let name = |error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", self.path.display()))
        };
        let file = match &mut self.file {
            Some(file) => file,
            empty => empty.insert(File::create(self.path).map_err(name)?),
        };
        file.write(bytes).map_err(name)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read(context: &Context, paths: &[PathBuf], samples: Option<u64>) -> Result<PositionEstimate> {
    let (started, mut file) = (Instant::now(), VerdictFile::default());
    input::check_all(paths, VERDICTS)?;
    for path in paths {
        Source::open(path, VERDICTS)?
            .keeping_comments()
            .for_each_line(context, |line| {
                file.add(&line.text)
                    .unwrap_or_else(|error| context.bad_line(&line, advised(&error)));
                Ok(())
            })?;
    }
    let mut result = file
        .estimate(samples, &context.job)
        .map_err(|error| match error {
            EstimateError::NotUniform => usage(format_args!(
                "{error}; save all draws of the whole with --samples instead"
            )),
            EstimateError::UnknownSamples => {
                usage(format_args!("{error}; give their number with --samples"))
            }
            error => error.into(),
        })?;
    result.seconds = started.elapsed().as_secs_f64();
    Ok(result)
}

fn advised(error: &VerdictLineError) -> String {
    match error {
        VerdictLineError::NoVerdict => {
            format!("{error}: pass the lines through `sissa prove` first")
        }
        VerdictLineError::Multiplicity => format!("{error}, as `sissa unrank` writes it"),
        _ => error.to_string(),
    }
}
