//! The legal positions of chess.

use anyhow::Result;
use serde_json::json;
use sissa_legality::{Population, estimate_positions_quickly};
use sissa_report::{Section, grouped, scientific};

use super::{Part, Request, untimed};
use crate::commands::estimate_positions::funnel_table;

/// From two million ranks, with the reach of its 95% interval (John Tromp's ChessPositionRanking).
const PUBLISHED: [f64; 2] = [4.82e44, 0.03e44];

pub fn survey(request: &Request) -> Result<Option<Part>> {
    if !request.is_chess() {
        return Ok(None);
    }
    let result = estimate_positions_quickly(Population::default(), request.seed, request.job)?;
    let section = Section::new("Legal positions")
        .paragraph(format!(
            "A position is legal when some game reaches it. Each has a number below {}, so random numbers \
             show how many there are. Of {} draws, smaller samples went on to the dearer tests, and each \
             legal one has a proof game.",
            scientific(result.ranks.to_f64(), 3),
            grouped(result.estimate.samples)
        ))
        .table(funnel_table(&result))
        .paragraph(format!(
            "Legal positions: {}. Published (Tromp): {:e} ± {:e}.",
            result.estimate, PUBLISHED[0], PUBLISHED[1]
        ));
    let mut json = untimed(json!(result));
    json["published"] = json!(format!("{}", PUBLISHED[0]));
    Ok(Some(Part {
        headlines: vec![["legal positions".to_string(), result.estimate.to_string()]],
        section,
        json,
    }))
}
