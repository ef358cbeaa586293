//! An estimate of legal positions, for people to read.

use anyhow::Result;
use sissa_legality::{ByPieces, Fate, Moments, PiecesRow, Population, PositionEstimate};
use sissa_report::{Chart, Page, Section, Table, grouped};

use crate::Context;

pub fn funnel_table(result: &PositionEstimate) -> Table {
    let mut funnel = Table::new(["fate", "draws", "share of ranks"]).left(0);
    for row in &result.funnel {
        funnel.row([
            row.fate.to_string(),
            grouped(row.count),
            match row.share > 0.0 && row.share < 1e-6 {
                true => format!("{:.2e}%", 100.0 * row.share),
                false => format!("{:.4}%", 100.0 * row.share),
            },
        ]);
    }
    funnel
}

pub fn print(context: &Context, result: &PositionEstimate, title: &str) -> Result<()> {
    let estimate = &result.estimate;
    context.println(funnel_table(result))?;
    context.println(format_args!("Ranks, N: {}", result.ranks))?;
    if result.exact {
        return context.println(format_args!("\n{title}: exactly {}", exact_count(result)));
    }
    match result.stages {
        Some(stages) => context.println(format_args!(
            "Samples: {} through the cheap checks, {} through the kernel search, {} through proof games",
            grouped(stages.cheap),
            grouped(stages.kernels),
            grouped(stages.games)
        ))?,
        None => context.println(format_args!("Samples: {}", grouped(estimate.samples)))?,
    }
    if let Some(seed) = result.seed {
        context.println(format_args!("Seed: {seed}\nTime: {:.1} s", result.seconds))?;
    }
    if let Some(moments) = &result.moments {
        print_moments(context, moments)?;
    }
    if result
        .funnel
        .iter()
        .any(|row| row.fate == Fate::Unknown && row.count > 0)
    {
        context.println("Unknown draws count as illegal at the low end, as legal at the high end, and half in the estimate.")?;
    }
    context.println(format_args!(
        "\n{title}: {estimate}\n95% interval: {}",
        estimate.interval_text()
    ))
}

fn print_moments(context: &Context, moments: &Moments) -> Result<()> {
    let counts = moments
        .legal_by_multiplicity
        .iter()
        .map(|(multiplicity, count)| format!("{multiplicity}: {count}"));
    let counts = counts.reduce(|list, count| list + ", " + &count);
    context.println(format_args!(
        "Legal draws by multiplicity m: {}",
        counts.as_deref().unwrap_or("none")
    ))?;
    if let Some(mean) = moments.mean_inverse_multiplicity {
        context.println(format_args!("Mean of 1/m: {mean:.6}"))?;
    }
    context.println("Y is N/m for a legal draw, and otherwise 0. In units of N:")?;
    let figures = [
        ("mean of Y", moments.mean),
        ("variance of Y", moments.variance),
        ("standard deviation of Y", moments.deviation),
        ("standard deviation of the mean", moments.deviation_of_mean),
    ];
    figures
        .iter()
        .try_for_each(|(name, figure)| context.println(format_args!("  {name}: {figure:.9}")))
}

/// Such as "Legal checkmates with 5 men".
pub fn title(population: Population, noun: &str) -> String {
    let name = population.to_string();
    name.replacen("legal positions", &format!("Legal {noun}"), 1)
}

fn exact_count(result: &PositionEstimate) -> String {
    grouped(result.estimate.value.to_f64() as u64)
}

/// Adds the table and the plot of the positions by their number of men.
pub fn by_pieces_section(section: Section, result: &ByPieces, title: &str) -> Section {
    let mut table = Table::new(["men", "positions", "95% interval"]);
    for PiecesRow {
        pieces, positions, ..
    } in &result.rows
    {
        let estimate = &positions.estimate;
        let (value, interval) = match positions.exact {
            true => (exact_count(positions), "exact".into()),
            false => (estimate.rounded(estimate.value), estimate.interval_text()),
        };
        table.row([pieces.to_string(), value, interval]);
    }
    let points = result
        .rows
        .iter()
        .map(|row| (f64::from(row.pieces), row.positions.estimate.value.to_f64()));
    let chart = Chart::new(title, "men", "positions")
        .log_y()
        .line("estimate", points);
    section.table(table).chart(chart)
}

pub fn by_pieces_page(result: &ByPieces, population: Population, seed: u64) -> Page {
    let title = title(population, "positions");
    let section = by_pieces_section(Section::new("By number of men"), result, &title)
        .paragraph(format!("{title}: {}", result.total))
        .paragraph(format!(
            "95% interval: {}. Seed: {seed}.",
            result.total.interval_text()
        ));
    Page::new(title).section(section)
}
