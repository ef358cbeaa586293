//! Ranks the ways to put men on squares, read as strings in which an empty square sorts first.
//!
//! Of `total` strings over `n` squares, `total * count / n` start with a symbol that occurs `count`
//! times. To spare the division, both the total and the rank are scaled up by `n`, and the scale is
//! divided out once in a few squares. Those divisions are exact.

use rand::RngCore;
use sissa_chess::binomials::binomial;

use super::u192::{U192, divide, small_quotient, times};

/// Each square scales by at most 2^6. No count of strings reaches 2^144, so 8 squares fit in 192 bits.
const BATCH: usize = 8;

/// `SCALES[n][i]`: with `n` squares left, the scale of the next batch without its first `i` squares.
static SCALES: [[u64; BATCH + 1]; 65] = {
    let mut scales = [[1; BATCH + 1]; 65];
    let mut cell = 65 * BATCH;
    while cell > 0 {
        cell -= 1;
        let (n, i) = (cell / BATCH, cell % BATCH);
        if i < n {
            scales[n][i] = scales[n][i + 1] * (n - i) as u64;
        }
    }
    scales
};

/// How many strings place `counts[i]` men of kind `i` on `squares` squares.
pub(super) fn count(mut squares: usize, counts: &[u8]) -> U192 {
    counts.iter().fold(U192::ONE, |total, &count| {
        let ways = binomial(squares, count.into());
        squares -= usize::from(count);
        times(total, ways)
    })
}

/// The squares of each kind of man in string number `rank` over the bits of `squares`.
///
/// The first few symbols change only at multiples of `total / scale`, so one wide division gives a
/// machine word that decides them all.
pub(super) fn unrank<const KINDS: usize>(
    mut rank: U192,
    mut squares: u64,
    counts: [u8; KINDS],
) -> [u64; KINDS] {
    let mut left = u64::from(squares.count_ones());
    let mut total = count(left as usize, &counts);
    let mut men = UnplacedMen::new(&counts);
    while men.count > 0 {
        let scales = &SCALES[left as usize];
        let batch = left.min(BATCH as u64) as usize;
        rank = times(rank, scales[0]);
        let word = small_quotient(rank, total);
        // In units of `total / scales[0]`, `before` strings precede those that start with the
        // symbols so far, and `choices` times the next scale start with them.
        let (mut before, mut choices) = (0, 1);
        for scale in &scales[1..=batch] {
            let (unit, empty) = (choices * scale, left - men.count);
            if word - before < unit * empty {
                choices *= empty;
            } else {
                before += unit * empty;
                let index = (word - before) / unit;
                let (lower, equal) = men.place(index, squares & squares.wrapping_neg());
                (before, choices) = (before + unit * lower, choices * equal);
            }
            squares &= squares - 1;
            left -= 1;
        }
        rank = divide(rank - times(total, before), scales[0]).0;
        total = divide(times(total, choices), scales[0]).0;
    }
    std::array::from_fn(|kind| men.placed[6 * kind / 4])
}

/// A uniformly random string. Each man in turn takes the next random square that is free.
pub(super) fn draw<const KINDS: usize>(
    mut squares: u64,
    counts: [u8; KINDS],
    random: &mut impl RngCore,
) -> [u64; KINDS] {
    /// The squares that one random word gives.
    const TRIES: usize = 10;
    let men = counts.iter().map(|&count| usize::from(count)).sum();
    // The squares that are still free after each number of men. No branch depends on a try.
    let (mut free, mut placed) = ([squares; 32 + TRIES], 0);
    while placed < men {
        let word = random.next_u64();
        for turn in 0..TRIES {
            let square = 1 << (word >> (6 * turn) & 63);
            placed += usize::from(squares & square != 0);
            squares &= !square;
            free[placed] = squares;
        }
    }
    let mut end = 0;
    counts.map(|count| {
        end += usize::from(count);
        free[end - usize::from(count)] ^ free[end]
    })
}

/// The men of a string that is being written out: at most 31, of at most 10 kinds.
struct UnplacedMen {
    /// For each kind, six bits count the men of it and of lower kinds that are still to be placed.
    ends: u64,
    count: u64,
    /// The squares of kind `k` are at `6 * k / 4`, which spares a division.
    placed: [u64; 16],
}

impl UnplacedMen {
    /// A one in each field.
    const ONES: u64 = ((1 << 60) - 1) / 63;

    fn new(counts: &[u8]) -> UnplacedMen {
        let fields = counts
            .iter()
            .rfold(0, |higher, &count| higher << 6 | u64::from(count));
        let ends = fields.wrapping_mul(UnplacedMen::ONES) & ((1 << 60) - 1);
        UnplacedMen {
            ends,
            count: ends >> 54,
            placed: [0; 16],
        }
    }

    /// Puts the man at `index` in sorted order on `square`, and returns how many were of a lower and
    /// of the same kind. It takes no branch, as none could be predicted.
    #[inline]
    fn place(&mut self, index: u64, square: u64) -> (u64, u64) {
        let ends_later = (self.ends + (31 - index) * UnplacedMen::ONES) >> 5 & UnplacedMen::ONES;
        let field = ends_later.trailing_zeros() as usize % 64;
        let (lower, end) = (self.ends << 6 >> field & 63, self.ends >> field & 63);
        self.ends -= ends_later;
        self.count -= 1;
        self.placed[field / 4] |= square;
        (lower, end - lower)
    }
}

/// The inverse of [`unrank`]. The men must stand on `squares`.
pub(super) fn rank<const KINDS: usize>(mut squares: u64, placed: [u64; KINDS]) -> U192 {
    let counts = placed.map(|set| set.count_ones() as u8);
    let occupied = placed.iter().fold(0, |all, set| all | set);
    let mut total = count(squares.count_ones() as usize, &counts);
    let (mut rank, mut scale) = (U192::ZERO, 1);
    while occupied & squares != 0 {
        let square = squares & squares.wrapping_neg();
        let (mut lower, mut equal) = (0, (squares & !occupied).count_ones());
        if occupied & square != 0 {
            for set in placed {
                lower += equal;
                equal = (set & squares).count_ones();
                if set & square != 0 {
                    break;
                }
            }
        }
        let left = u64::from(squares.count_ones());
        rank = times(rank, left) + times(total, lower.into());
        total = times(total, equal.into());
        scale *= left;
        if scale >> (6 * (BATCH - 1)) > 0 {
            (rank, total, scale) = (divide(rank, scale).0, divide(total, scale).0, 1);
        }
        squares ^= square;
    }
    divide(rank, scale).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_sorted_list_of_all_strings() {
        let (squares, counts) = ([0, 2, 3, 9, 20, 21, 40, 62, 63], [2, 0, 3]);
        let mask = squares.iter().fold(0, |mask, square| mask | 1 << square);
        let mut number = 0u64;
        for digits in 0..4u32.pow(9) {
            let mut sets = [0u64; 4];
            for (place, square) in squares.iter().rev().enumerate() {
                sets[(digits >> (2 * place) & 3) as usize] |= 1 << square;
            }
            let placed = [sets[1], sets[2], sets[3]];
            if placed.map(|set| set.count_ones() as u8) == counts {
                assert_eq!(unrank(U192::from(number), mask, counts), placed);
                assert_eq!(rank(mask, placed), U192::from(number));
                number += 1;
            }
        }
        assert_eq!(count(9, &counts), U192::from(number));
    }
}
