//! The kernel search as a disproof, and its obstacles in words.

use sissa_chess::{Bitboard, Color, Piece, Role, Setup};

use super::words;
use crate::kernel::{self, ConfinedPiece, Goal, Obstacle, Outcome};
use crate::squares::{homes, pawn_attacks};
use crate::unmoved::Unmoved;
use crate::{Reason, Rule};

/// A reason spells out a region of up to this many squares.
const SHOWN_SQUARES: u32 = 8;

/// Looks at about `work` states, for a game with or without `promotions`.
pub(crate) fn inspect(setup: &Setup, promotions: bool, work: u64) -> Result<(), Reason> {
    let Outcome::Impossible(obstacle) = kernel::search(setup, promotions, work) else {
        return Ok(());
    };
    let rule = match obstacle {
        Obstacle::NoKernel => Rule::NoKernel,
        Obstacle::NoRanks => Rule::NoRanks,
        _ => Rule::LockedMen,
    };
    let setup = *setup;
    Err(Reason::new(rule, move || {
        explain(&setup, promotions, obstacle)
    }))
}

fn explain(setup: &Setup, promotions: bool, obstacle: Obstacle) -> String {
    let unmoved = Bitboard(Unmoved::of(&setup.into()).at_home);
    let past_unmoved = || {
        format!(
            "past the men that have never moved ({})",
            words::list(unmoved, "and")
        )
    };
    let men = |color, role, region| words::men(setup, setup.men(color, role) & Bitboard(region));
    let balance = || {
        let goal = Goal::new(&setup.into(), promotions);
        let sides = goal
            .iter()
            .flat_map(|goal| Color::ALL.map(|color| describe_side(setup, goal, color, unmoved)));
        sides.collect::<Vec<_>>().join("; ")
    };
    let or_promotions = if promotions {
        " and promotions"
    } else {
        " without a promotion"
    };
    match obstacle {
        Obstacle::TooFewPawns(color) => format!(
            "{color} has only {} missing, and needs more promotions for the pieces that cannot have come from home {}",
            words::count(8 - setup.men(color, Role::Pawn).len(), "pawn"),
            past_unmoved()
        ),
        Obstacle::ShutOut(Piece { color, role }, region) => {
            format!(
                "{color} cannot have brought {} {}",
                men(color, role, region),
                past_unmoved()
            )
        }
        Obstacle::Promoted(Piece { color, role }, region) => format!(
            "without a promotion, {color} cannot have brought {} {}",
            men(color, role, region),
            past_unmoved()
        ),
        Obstacle::ThirdRankPawn(square) => format!(
            "the pawn on {square} has moved only once, and wherever it came from, it shuts some \
             piece off from its home square and from every promotion that the captures allow"
        ),
        Obstacle::Enclosed(Piece { color, role }, region) => format!(
            "pawns enclose {}, and no order of the pawn moves and captures that the position needs \
             lets a {role} of {color}'s get to {} and stay clear of the promotions",
            men(color, role, region),
            words::list(Bitboard(region), "or")
        ),
        Obstacle::NoKernel => format!(
            "no proof kernel: no order of captures of the missing men gives these pawns{or_promotions}: {}",
            balance()
        ),
        Obstacle::NoRanks => format!(
            "no ranks fit a proof kernel: every order of captures that gives these pawns{or_promotions} \
             needs a pawn on a rank, or a victim on a square, that it cannot reach: {}",
            balance()
        ),
    }
}

/// What one side's captures have to bring about, and what it has for the other to capture.
fn describe_side(setup: &Setup, goal: &Goal, color: Color, unmoved: Bitboard) -> String {
    let (balance, pawns) = (&goal.sides[color.index()], setup.men(color, Role::Pawn));
    let mut parts = vec![match pawns.len() {
        0 => "has no pawn".to_owned(),
        1 => format!("has a pawn on {}", words::list(pawns, "and")),
        _ => format!("has pawns on {}", words::list(pawns, "and")),
    }];
    let promoted = balance.promoted.chunk_by(|a, b| a == b).map(|alike| {
        let ConfinedPiece { role, region } = alike[0];
        let squares = words::list(setup.men(color, role) & Bitboard(region), "and");
        if (setup.men(color, role) & Bitboard(region)).len() as usize == alike.len() {
            return words::men(setup, setup.men(color, role) & Bitboard(region));
        }
        format!(
            "{} (of those on {squares})",
            words::count(alike.len() as u32, &role.to_string())
        )
    });
    if !balance.promoted.is_empty() {
        parts.push(format!("has promoted to {}", words::list(promoted, "and")));
    }
    let barred = Bitboard(pawn_attacks(
        !color,
        (unmoved & setup.men(!color, Role::King)).0,
    )) & !unmoved;
    if barred.any() && !balance.promoted.is_empty() {
        parts.push(format!(
            "cannot have passed {} with a pawn, for {}'s king never moved",
            words::list(barred, "or"),
            !color
        ));
    }
    let missing = balance.missing.chunk_by(|a, b| a == b);
    let mut lost: Vec<_> = missing
        .map(|alike| describe_missing(color, alike))
        .collect();
    match 8 - pawns.len() - balance.promoted.len() as u32 {
        0 => {}
        count => lost.push(words::count(count, "pawn")),
    }
    parts.push(match lost.is_empty() {
        true => "has lost nothing".to_owned(),
        false => format!("has lost {}", words::list(lost, "and")),
    });
    format!("{color} {}", parts.join(", and "))
}

fn describe_missing(color: Color, alike: &[ConfinedPiece]) -> String {
    let ConfinedPiece { role, region } = alike[0];
    let homes = Bitboard(homes(color, role) & region);
    let men = match (alike.len(), homes.len()) {
        (1, 1) => format!("the {role} from {}", words::list(homes, "or")),
        (1, _) => format!("a {role}"),
        _ => format!("both {role}s"),
    };
    match Bitboard(region) {
        region if region.len() <= SHOWN_SQUARES => {
            format!("{men} (on {})", words::list(region, "or"))
        }
        region if role == Role::Bishop && (region & Bitboard::LIGHT).any() => {
            men + " (on a light square)"
        }
        _ if role == Role::Bishop => men + " (on a dark square)",
        _ => men,
    }
}
