//! Which slots of a table hold positions, and where their values stand.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;
use sissa_chess::Color;
use sissa_machine::{
    InstructionSet, MAX_MASKS, Masks, Simd, Task, dispatch, prefer_huge_pages, prefetch,
};
use sissa_tablebase::index::Index;
use sissa_tablebase::index::kind::Kind;
use sissa_tablebase::index::ranking::Cursor;
use sissa_tablebase::{Endgame, Error, Result};

use super::board::{self, Boards, Packed};
use super::numbering::{Numbering, WORD};
use super::tails::Tails;

/// The words that one thread fills at a time.
const WORDS_PER_TASK: usize = 1 << 15;

/// The most positions that are located at a time.
pub(super) const RUN_LENGTH: usize = 256;

/// Some slots: one bit for each that is valid, and the number of valid ones before them.
#[derive(Clone, Copy, Default)]
struct Word {
    valid: u32,
    start: u32,
}

impl Word {
    #[inline(always)]
    fn offset(self, slot: usize) -> u32 {
        self.start + (self.valid & !(u32::MAX << (slot % WORD))).count_ones()
    }
}

/// The layout of a table at two bits a slot, where [`Layout`](sissa_tablebase::index::Layout) takes 40 bytes a row.
pub(super) struct Directory {
    pub index: Index,
    pub side: Color,
    pub numbering: Numbering,
    tails: Tails,
    prefixes: Vec<Packed>,
    /// The first bit of each set of squares of the leading group.
    lead_bits: Vec<u32>,
    /// Each prefix starts a word, and an empty one ends them all.
    words: Vec<Word>,
    /// The places, in order, of values that repeat a position which is stored elsewhere in its row.
    pub duplicates: Vec<u32>,
}

impl Directory {
    pub fn new(simd: Simd, endgame: Endgame, side: Color) -> Result<Directory> {
        let too_large = || Error::TooLarge(format!("{endgame} has too many slots to number"));
        let numbering = Numbering::of(endgame).ok_or_else(too_large)?;
        let (index, width) = (Index::new(endgame)?, numbering.words_in_prefix());
        let lead_width = (numbering.radices[0] * numbering.radices[1] * width * WORD) as u32;
        let mut words = Vec::with_capacity(numbering.prefixes * width + 1);
        prefer_huge_pages(words.spare_capacity_mut());
        words.resize(numbering.prefixes * width + 1, Word::default());
        let mut prefixes = vec![0; numbering.prefixes];
        let mut directory = Directory {
            lead_bits: index
                .ranking
                .lead_digits()
                .map(|lead| lead * lead_width)
                .collect(),
            tails: Tails::new(simd, &numbering, side),
            index,
            side,
            numbering,
            prefixes: Vec::new(),
            words: Vec::new(),
            duplicates: Vec::new(),
        };
        let share = WORDS_PER_TASK.div_ceil(width);
        let duplicates: Vec<Vec<usize>> = (prefixes.par_chunks_mut(share))
            .zip(words.par_chunks_mut(share * width))
            .enumerate()
            .map(|(task, (prefixes, words))| {
                let (directory, first) = (&directory, task * share);
                dispatch(
                    simd,
                    Fill {
                        directory,
                        first,
                        prefixes,
                        words,
                    },
                )
            })
            .collect();
        let mut total = 0;
        for word in &mut words {
            total += std::mem::replace(&mut word.start, total);
        }
        let duplicates = duplicates.into_iter().flatten();
        directory.duplicates = duplicates
            .map(|bit| words[bit / WORD].offset(bit))
            .collect();
        (directory.words, directory.prefixes) = (words, prefixes);
        Ok(directory)
    }

    /// The bytes of the directory of such an endgame, but for its duplicates.
    pub fn bytes_for(numbering: &Numbering) -> usize {
        /// The most that the tails and the leading sets take for each of theirs.
        const DESCRIPTION: usize = 32;
        let in_prefix = numbering.words_in_prefix() * size_of::<Word>() + size_of::<Packed>();
        numbering.prefixes * in_prefix + DESCRIPTION * numbering.radices[2] + (8 << 10)
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.words[self.words.len() - 1].start as usize
    }

    /// The place of the first value of `row`, which may be the number of rows.
    pub fn start(&self, row: u64) -> usize {
        let (numbering, row) = (&self.numbering, row as usize);
        let (prefix, rest) = (
            row / numbering.rows_in_prefix(),
            row % numbering.rows_in_prefix(),
        );
        let tail = rest * numbering.slots_in_row;
        self.words[prefix * numbering.words_in_prefix() + tail / WORD].offset(tail) as usize
    }

    /// Runs of words that each have at most `most` values, and together have all.
    pub fn chunks(&self, most: usize) -> Vec<Range<usize>> {
        let (mut chunks, mut first) = (Vec::new(), 0);
        while (self.words[first].start as usize) < self.len() {
            let limit = self.words[first].start as usize + most;
            let fits = |word: &Word| word.start as usize <= limit;
            // The end is near, and a search of all words would miss the cache.
            let mut ahead = &self.words[first..];
            if let Some(far) = (0..)
                .map(|doublings| 256 << doublings)
                .take_while(|&far| far < ahead.len())
                .find(|&far| !fits(&ahead[far]))
            {
                ahead = &ahead[..far];
            }
            let end = first + ahead.partition_point(fits) - 1;
            chunks.push(first..end);
            first = end;
        }
        chunks
    }

    /// The places of the values of some words.
    pub fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].start as usize..self.words[words.end].start as usize
    }

    /// Replaces `boards` with those of some words, in order.
    pub fn list(&self, simd: Simd, words: Range<usize>, boards: &mut Vec<Packed>) {
        boards.clear();
        dispatch(
            simd,
            List {
                directory: self,
                words,
                boards,
            },
        );
    }

    /// The places of the values of positions, from the numbers of their [runs](Numbering::runs).
    #[inline(always)]
    pub fn locate(&self, runs: &[[u16; RUN_LENGTH]; 4], places: &mut [u32]) {
        let faster = (self.numbering.words_in_prefix() * WORD) as u32;
        let slower = faster.wrapping_mul(self.numbering.radices[1] as u32);
        let mut bits = [0; RUN_LENGTH];
        for (at, bit) in bits[..places.len()].iter_mut().enumerate() {
            let scaled = |run: usize, weight: u32| weight.wrapping_mul(runs[run][at].into());
            *bit = scaled(1, slower)
                .wrapping_add(scaled(2, faster))
                .wrapping_add(scaled(3, 1));
        }
        let (words, lead_bits) = (&self.words[..], &self.lead_bits[..]);
        for (bit, &lead) in bits[..places.len()].iter_mut().zip(&runs[0]) {
            *bit += lead_bits[usize::from(lead)];
            prefetch(words, *bit as usize / WORD * size_of::<Word>());
        }
        for (place, &bit) in places.iter_mut().zip(&bits) {
            let (bit, word) = (bit as usize, words[bit as usize / WORD]);
            debug_assert!(word.valid >> (bit % WORD) & 1 != 0);
            *place = word.offset(bit);
        }
    }

    /// The men of a prefix, and whether a symmetry leaves them alone. `None` if its rows are unused.
    #[inline(always)]
    fn prefix(&self, rows: &mut Cursor, number: usize) -> Option<(Packed, bool)> {
        let (numbering, grid) = (&self.numbering, self.numbering.grid);
        let men = rows.seek(number * numbering.rows_in_prefix())?;
        let pieces = || numbering.prefix().iter().map(|digit| digit.piece);
        let squares = || pieces().map(|piece| men[Kind::new(piece.color, piece.role)]);
        let mut is_symmetric = false;
        for symmetry in 1..numbering.symmetries {
            match squares()
                .map(|set| grid.image_of_set(symmetry, set))
                .cmp(squares())
            {
                Ordering::Less => return None,
                Ordering::Equal => is_symmetric = true,
                Ordering::Greater => {}
            }
        }
        let packed = pieces()
            .zip(squares())
            .map(|(piece, set)| board::pack(piece, set));
        Some((packed.sum(), is_symmetric))
    }
}

/// Lists the valid tails of `words`, the first of which is word `first` of its prefix.
#[inline(always)]
fn list_valid<'a>(
    set: impl InstructionSet,
    words: &[Word],
    first: usize,
    list: &'a mut Vec<u16>,
) -> &'a [u16] {
    list.resize(list.len().max((words.len() + 1) * WORD), 0);
    let mut count = 0;
    for (at, word) in (first..).zip(words) {
        set.list_bits(
            word.valid,
            (at * WORD) as u16,
            &mut list[count..].as_chunks_mut().0[0],
        );
        count += word.valid.count_ones() as usize;
    }
    &list[..count]
}

/// Finds the prefixes from `first` on, and their valid slots, whose count it leaves in each
/// word's `start`. It gives the duplicates, as bits of the directory.
struct Fill<'a> {
    directory: &'a Directory,
    first: usize,
    prefixes: &'a mut [Packed],
    words: &'a mut [Word],
}

impl Task for Fill<'_> {
    type Output = Vec<usize>;

    #[inline(always)]
    fn run<S: InstructionSet>(self, set: S) -> Vec<usize> {
        let Directory {
            index,
            numbering,
            tails,
            ..
        } = self.directory;
        let mut rows = Cursor::new(&index.ranking);
        let width = numbering.words_in_prefix();
        let (mut valid, mut checks) = (vec![0; tails.width], Vec::new());
        let (mut list, mut boards, mut duplicates) = (Vec::new(), Vec::new(), Vec::new());
        let prefixes = self.prefixes.iter_mut().zip(self.words.chunks_mut(width));
        for (number, (prefix, words)) in (self.first..).zip(prefixes) {
            let Some((men, is_symmetric)) = self.directory.prefix(&mut rows, number) else {
                continue;
            };
            *prefix = men;
            tails.find_valid::<S::Words>(set, men, &mut valid, &mut checks);
            for (at, word) in words.iter_mut().enumerate() {
                let valid = (valid[at / 2] >> (at % 2 * WORD)) as u32;
                (word.valid, word.start) = (valid, valid.count_ones());
            }
            if !is_symmetric {
                continue;
            }
            let numbers = list_valid(set, words, 0, &mut list);
            boards.clear();
            tails.extend(set, men, numbers, &mut boards);
            boards.resize(boards.len() + MAX_MASKS, 0);
            let lanes = S::Masks::LANES;
            for (numbers, boards) in numbers.chunks(lanes).zip(boards.chunks(lanes)) {
                let [unused, repeated] = numbering.superseded(Boards::<S::Masks>::load(boards));
                for (lane, &tail) in numbers.iter().enumerate() {
                    let (tail, is_unused) = (usize::from(tail), unused >> lane & 1);
                    words[tail / WORD].valid ^= is_unused << (tail % WORD);
                    words[tail / WORD].start -= is_unused;
                    if (repeated ^ unused) >> lane & 1 != 0 {
                        duplicates.push(number * width * WORD + tail);
                    }
                }
            }
        }
        duplicates
    }
}

struct List<'a> {
    directory: &'a Directory,
    words: Range<usize>,
    boards: &'a mut Vec<Packed>,
}

impl Task for List<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: InstructionSet>(self, set: S) {
        let List {
            directory,
            mut words,
            boards,
        } = self;
        let (width, mut list) = (directory.numbering.words_in_prefix(), Vec::new());
        while !words.is_empty() {
            let (prefix, first) = (words.start / width, words.start % width);
            let some = words.start..words.end.min((prefix + 1) * width);
            words.start = some.end;
            if !directory.span(&some).is_empty() {
                let numbers = list_valid(set, &directory.words[some], first, &mut list);
                directory
                    .tails
                    .extend(set, directory.prefixes[prefix], numbers, boards);
            }
        }
    }
}
