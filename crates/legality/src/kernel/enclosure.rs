//! Finds the pieces that pawns enclose.

use sissa_chess::{Color, Piece, Role};

use crate::placement::Placement;
use crate::squares::{FILE_A, PROMOTION_ROLES, bit, flood, homes, neighbours, squares};

/// The most files that an enclosure and its border may span.
const WIDTH: u32 = 3;

/// A piece in a small region that pawns enclose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Enclosure {
    pub piece: Piece,
    pub region: u64,
    /// The whole files that hold the region and its border.
    pub files: u64,
}

impl Enclosure {
    pub fn all(placement: &Placement, unmoved: u64) -> Vec<Self> {
        let open = !(unmoved | placement.roles[Role::Pawn as usize]);
        let mut enclosures = Vec::new();
        for (color, role) in Color::ALL
            .into_iter()
            .flat_map(|color| PROMOTION_ROLES.map(|role| (color, role)))
        {
            let mut left = placement.men(color, role) & open;
            while let Some(square) = squares(left).next() {
                let region = flood(role, bit(square), open);
                left &= !region;
                let border = region | neighbours(role, region);
                let files = (0..8)
                    .map(|file| FILE_A << file)
                    .filter(|file| file & border != 0)
                    .sum::<u64>();
                // At home it is only in the way of an enemy pawn that promotes.
                let matters = region & homes(color, role) == 0
                    || placement.men(!color, Role::Pawn).count_ones() < 8;
                if files.count_ones() <= 8 * WIDTH && matters {
                    enclosures.push(Self {
                        piece: Piece::new(color, role),
                        region,
                        files,
                    });
                }
            }
        }
        enclosures
    }
}
