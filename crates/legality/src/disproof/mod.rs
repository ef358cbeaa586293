//! Proofs that a position cannot arise in a game.
//!
//! Each rule is a theorem about all positions with a given placement and side to move, and with at
//! least the given castling rights. So it applies to a [`Retro`] as well as to a position.

mod cage;
mod checks;
mod dead_end;
mod kernels;
mod knights;
mod last_move;
mod locked;
mod material;
mod parity;
mod pawn_files;
mod reachability;
#[cfg(test)]
mod tests;
mod words;

use sissa_chess::unmoves::Retro;

pub(crate) use kernels::inspect as inspect_kernels;
pub(crate) use knights::inspect as inspect_knights;
pub(crate) use last_move::{RetractionLimits, WayBack, retract};
pub(crate) use material::{
    has_possible_material, inspect_without_promotions, promoted, spare_captures,
};

use crate::Reason;
use reachability::Reachability;

/// Applies every rule that needs no search, cheapest first.
pub(crate) fn inspect(retro: &Retro) -> Result<(), Reason> {
    checks::inspect(retro)?;
    inspect_men(retro)
}

/// Looks for men that are locked together, in a position that has passed [`inspect`]. It takes
/// about a millisecond.
pub(crate) fn inspect_cages(retro: &Retro) -> Result<(), Reason> {
    cage::inspect(retro, locked::unmoved(retro)?)
}

/// The rules whose answer no quiet move can change.
fn inspect_men(retro: &Retro) -> Result<(), Reason> {
    material::inspect(retro)?;
    pawn_files::inspect(retro)?;
    let reachability = Reachability::new(retro, locked::unmoved(retro)?);
    locked::inspect(retro, &reachability)?;
    parity::inspect(retro, &reachability)
}
