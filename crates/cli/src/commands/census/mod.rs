//! `sissa census`. Each section is a file with one function, listed in [`SECTIONS`].

mod endgames;
mod games;
mod legal;
mod legal_parts;
mod mates;
mod outcomes;
mod positions;
mod rights;
mod start;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};
use sissa_chess::{Board, Rules, Variant};
use sissa_jobs::Job;
use sissa_report::{Page, Section, Table};

use crate::Context;
use crate::args::count;
use crate::variant::VariantArgs;

/// The sections in order, each with its key in JSON.
const SECTIONS: &[(&str, Survey)] = &[
    ("games", games::survey),
    ("positions", positions::survey),
    ("rights", rights::survey),
    ("legal_positions", legal::survey),
    ("legal_by_pieces", legal_parts::survey),
    ("endgames", endgames::survey),
    ("mates", mates::survey),
    ("outcomes", outcomes::survey),
    ("start", start::survey),
];

/// Computes one section, or nothing if the board has no such thing.
type Survey = fn(&Request) -> Result<Option<Part>>;

struct Request<'a> {
    rules: Rules,
    /// The variant whose games are counted, if there is one with a start position.
    variant: Option<Variant>,
    seed: u64,
    job: &'a Job,
}

impl Request<'_> {
    fn is_chess(&self) -> bool {
        self.variant == Some(Variant::Chess)
    }

    /// What gives another command the same rules.
    fn rules_flag(&self) -> String {
        match self.rules.variant() {
            Some(variant) => format!("--variant {variant}"),
            None => format!("--board {}", self.rules.board()),
        }
    }
}

/// A built-in variant of a board, with the board's usual rules if one has them.
fn variant_of(board: Board) -> Option<Variant> {
    let mut variants = Variant::ALL.iter().copied();
    (variants.find(|variant| variant.rules() == Rules::new(board))).or(Variant::of_board(board))
}

/// An estimate without its time, so that the census is the same on every run.
fn untimed(mut estimate: Value) -> Value {
    (estimate.as_object_mut()).and_then(|fields| fields.shift_remove("seconds"));
    estimate
}

/// What one section found.
struct Part {
    /// Its lines of the summary: what was counted, and the answer.
    headlines: Vec<[String; 2]>,
    section: Section,
    json: Value,
}

/// Say on one page how big chess is, all computed on the spot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sissa census
  sissa census --board 4x4 --html census.html
  sissa census --variant silverman45")]
pub struct Args {
    /// Files by ranks, each from 2 to 8 [default: the variant's board, or 8x8]
    #[arg(long, value_name = "B")]
    board: Option<Board>,
    #[command(flatten)]
    variant: VariantArgs,
    /// Also write the page, with plots, as one self-contained HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The seed of the estimates
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = count::<u64>)]
    seed: u64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (rules, named) = (self.variant.rules(self.board)?, self.variant.get()?);
        let board = rules.board();
        let html_is_output = context.page_is_output(self.html.as_deref())?;
        // Text appears section by section, so that there is something to read meanwhile.
        let show = |text: String| match context.json || html_is_output {
            true => Ok(()),
            false => context.print(text).and_then(|()| context.flush()),
        };
        let title = match named {
            Some(variant) if variant.has_start() => format!("How big is {variant} on {board}?"),
            _ => format!("How big is chess on {rules}?"),
        };
        let page = Page::new(title).paragraph(
            "Every figure is computed on the spot, except those labelled as published. An estimate is \
             followed by the reach of its 95% interval, so about one in twenty is further from the truth.",
        );
        show(page.to_text())?;
        let request = Request {
            rules,
            variant: named
                .or(variant_of(board))
                .filter(|variant| variant.has_start()),
            seed: self.seed,
            job: &context.job,
        };
        let mut parts = Vec::new();
        let mut json = Map::from_iter([
            ("board".into(), json!(board)),
            ("rules".into(), json!(rules.to_string())),
            ("seed".into(), json!(self.seed.to_string())),
        ]);
        for &(key, survey) in SECTIONS {
            let Some(mut part) = survey(&request)? else {
                continue;
            };
            show(format!("\n{}", part.section.to_text()))?;
            json.insert(key.into(), part.json.take());
            parts.push(part);
        }
        let summary = summary(&parts);
        show(format!("\n{}", summary.to_text()))?;
        if context.json {
            context.print_json(&json)?;
        }
        let page = parts.into_iter().fold(page.section(summary), |page, part| {
            page.section(part.section)
        });
        self.html
            .map_or(Ok(()), |path| context.write_file(&path, &page.to_html()))
    }
}

fn summary(parts: &[Part]) -> Section {
    let mut table = Table::new(["what", "how many"]).left(0);
    parts
        .iter()
        .flat_map(|part| &part.headlines)
        .for_each(|line| table.row(line));
    Section::new("In short").table(table)
}
