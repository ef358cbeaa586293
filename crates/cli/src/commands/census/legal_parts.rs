//! The legal positions of chess by their number of men, and those that need no promotion.

use anyhow::Result;
use serde_json::json;
use sissa_legality::{Population, estimate_by_pieces_quickly, estimate_positions_quickly};
use sissa_report::Section;

use super::{Part, Request, untimed};
use crate::commands::estimate_positions::by_pieces_section;

pub fn survey(request: &Request) -> Result<Option<Part>> {
    if !request.is_chess() {
        return Ok(None);
    }
    let by_pieces = estimate_by_pieces_quickly(request.seed, request.job)?;
    let population = Population::default().without_promotions();
    let no_promotions = estimate_positions_quickly(population, request.seed, request.job)?;
    let section = Section::new("Legal positions by number of men").paragraph(
        "Each row has a small sample of its own. \"sissa estimate positions --by pieces\" takes larger ones.",
    );
    let section = by_pieces_section(section, &by_pieces, "Legal positions").paragraph(format!(
        "Most have promoted pieces. Those that some game reaches with no promotion number {}.",
        no_promotions.estimate
    ));
    let rows = by_pieces.rows.iter().map(|row| untimed(json!(row)));
    Ok(Some(Part {
        headlines: vec![[population.to_string(), no_promotions.estimate.to_string()]],
        section,
        json: json!({"rows": rows.collect::<Vec<_>>(), "no_promotions": untimed(json!(no_promotions))}),
    }))
}
