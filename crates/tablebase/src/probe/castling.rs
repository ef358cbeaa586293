//! Values of positions with castling rights, worked out from the ordinary tables.
//!
//! A right only adds a choice, so the table's value without it is a lower bound for its owner. A
//! graph of positions with rights grows from the one asked for, with those bounds at its leaves.
//! The root is exact once the other side's best move at each turn, and every move of the owner that
//! keeps a right, stay within the graph for as long as they could still change it.
//!
//! The bound fails if both sides have rights, and in Chess960 where castling may be the only legal
//! move. There the graph takes in every move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use sissa_chess::{Bitboard, Castling, Color, Position, Setup, assume_valid};

use crate::unstored::terminal_value;
use crate::{CLOCK_LIMIT, Error, Measure, Metric, Outcome, Result, Value};

/// The most positions of a graph, at about 300 bytes each.
const MOST_POSITIONS: usize = 1 << 20;
/// A horizon at which any change of value matters.
const ENDLESS: u16 = u16::MAX;

/// The value of a position without castling rights.
pub(super) type Table<'a> = &'a mut dyn FnMut(&Position) -> Result<Value>;

/// A position as a key: its counters make no difference.
pub(super) fn without_counters(position: &Position) -> Position {
    assume_valid(Setup {
        halfmoves: 0,
        fullmoves: 1,
        ..position.setup()
    })
}

#[derive(Clone, Copy)]
struct Edge {
    node: u32,
    ends_count: bool,
}

/// What each pass reads of a position, kept small so that the graph stays in the cache.
struct Node {
    turn: Color,
    /// The side for which the table's value is a lower bound, if there is one.
    owner: Option<Color>,
    /// The best worth of the moves that leave no right. In a leaf, the table's value.
    exit: Value,
    is_leaf: bool,
    /// The other moves, among the graph's edges.
    moves: Range<u32>,
    value: Value,
}

/// Positions with castling rights, in one metric. Under the 50-move rule that must be DTZ.
pub(super) struct Graph {
    measure: Measure,
    nodes: Vec<Node>,
    positions: Vec<Position>,
    parents: Vec<Vec<Edge>>,
    edges: Vec<Edge>,
    /// The nodes that are not leaves.
    expanded: Vec<u32>,
    numbers: FxHashMap<Position, u32>,
}

impl Graph {
    pub fn new(measure: Measure) -> Graph {
        Graph {
            measure,
            nodes: Vec::new(),
            positions: Vec::new(),
            parents: Vec::new(),
            edges: Vec::new(),
            expanded: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    /// The exact value of a position with a castling right. After an error, the graph is of no use.
    pub fn value(&mut self, position: &Position, table: Table) -> Result<Value> {
        let root = self.number(position, table)?;
        while self.grow(root, table)? {
            self.solve();
        }
        let value = self.nodes[root as usize].value;
        Ok(match (self.measure.metric, value.outcome()) {
            (Metric::Wdl, Some(outcome)) => Value::of_outcome(outcome),
            _ => value,
        })
    }

    /// How the graph counts its own moves. In WDL it counts them all, so that wins make progress.
    fn counting(&self) -> Measure {
        match self.measure.metric {
            Metric::Wdl => Metric::Dtm.into(),
            _ => self.measure,
        }
    }

    fn number(&mut self, position: &Position, table: Table) -> Result<u32> {
        let position = without_counters(position);
        if let Some(&number) = self.numbers.get(&position) {
            return Ok(number);
        }
        if self.nodes.len() >= MOST_POSITIONS {
            return Err(Error::TooLarge(format!(
                "too many positions with castling rights follow from {position}"
            )));
        }
        let value = table(&assume_valid(Setup {
            castling: Bitboard::EMPTY,
            ..position.setup()
        }))?;
        let number = self.nodes.len() as u32;
        self.numbers.insert(position, number);
        self.positions.push(position);
        self.parents.push(Vec::new());
        self.nodes.push(Node {
            turn: position.turn,
            owner: owner_of(&position),
            exit: value,
            is_leaf: true,
            moves: 0..0,
            value,
        });
        Ok(number)
    }

    fn expand(&mut self, number: u32, table: Table) -> Result<()> {
        let position = self.positions[number as usize];
        let Node { owner, exit, .. } = self.nodes[number as usize];
        // The table's value stands for all that the owner can do without its rights.
        let is_owner = owner == Some(position.turn);
        let mut exit = if is_owner { exit } else { Value::NONE };
        let first = self.edges.len() as u32;
        for mv in position.legal_moves() {
            let next = position.play(mv);
            if next.castling.any() {
                let (node, ends_count) = (
                    self.number(&next, table)?,
                    self.counting().metric.ends_count(&position, mv),
                );
                self.parents[node as usize].push(Edge {
                    node: number,
                    ends_count,
                });
                self.edges.push(Edge { node, ends_count });
            } else if !is_owner || position.is_castling(mv) {
                let ends_count = self.measure.metric.ends_count(&position, mv);
                exit = better(exit, self.measure.before_move(table(&next)?, ends_count));
            }
        }
        let moves = first..self.edges.len() as u32;
        if exit == Value::NONE && moves.is_empty() {
            exit = terminal_value(&position);
        }
        let node = &mut self.nodes[number as usize];
        (node.exit, node.moves, node.is_leaf) = (exit, moves, false);
        self.expanded.push(number);
        Ok(())
    }

    fn moves(&self, node: &Node) -> &[Edge] {
        &self.edges[node.moves.start as usize..node.moves.end as usize]
    }

    /// The plies within which a win of the owner's would change a node's value.
    fn horizon(&self, number: u32) -> u16 {
        let node = &self.nodes[number as usize];
        let winner = match node.value.outcome() {
            Some(Outcome::Win) => node.turn,
            Some(Outcome::Loss) => !node.turn,
            _ => return ENDLESS,
        };
        match self.measure.metric {
            _ if node.owner != Some(winner) => ENDLESS,
            Metric::Wdl => 0,
            _ => node.value.plies().saturating_sub(1),
        }
    }

    /// Expands each leaf that could change the root, and says whether there was one.
    fn grow(&mut self, root: u32, table: Table) -> Result<bool> {
        let (mut reached, mut has_grown) = (vec![0; self.nodes.len()], false);
        let mut queue = BinaryHeap::from([(self.horizon(root), root)]);
        while let Some((horizon, number)) = queue.pop() {
            if horizon <= reached[number as usize] {
                continue;
            }
            reached[number as usize] = horizon;
            if self.nodes[number as usize].is_leaf {
                self.expand(number, table)?;
                reached.resize(self.nodes.len(), 0);
                has_grown = true;
            }
            let node = &self.nodes[number as usize];
            let onward = |edge: &Edge| match self.horizon(edge.node) {
                own if node.owner.is_none() => (own, edge.node),
                // Only the outcome matters there, and the owner can better no win but a cursed one.
                ENDLESS if edge.ends_count => (ENDLESS, edge.node),
                CLOCK_LIMIT.. if edge.ends_count && self.measure.fifty_move => {
                    (CLOCK_LIMIT, edge.node)
                }
                _ if edge.ends_count => (0, edge.node),
                own => (own.min(horizon - u16::from(horizon != ENDLESS)), edge.node),
            };
            let is_new = |&(horizon, next): &(u16, u32)| horizon > reached[next as usize];
            let moves = self.moves(node).iter();
            if node.owner == Some(!node.turn) {
                let merit = |edge: &&Edge| {
                    let after = self.nodes[edge.node as usize].value;
                    self.counting().before_move(after, edge.ends_count).merit()
                };
                let best = moves.max_by_key(merit);
                queue.extend(
                    best.filter(|best| merit(best) > node.exit.merit())
                        .map(onward)
                        .filter(is_new),
                );
            } else {
                queue.extend(moves.map(onward).filter(is_new));
            }
        }
        Ok(has_grown)
    }

    fn solve(&mut self) {
        let mut values = self.retrograde(None);
        // Whether a move that ends the count leads to a cursed value is known a pass later.
        while self.counting().metric != Metric::Dtm {
            let next = self.retrograde(Some(&values));
            let is_final = !self.measure.fifty_move || next == values;
            values = next;
            if is_final {
                break;
            }
        }
        (self.nodes.iter_mut().zip(values)).for_each(|(node, value)| node.value = value);
    }

    /// The value of each node. Moves end the count only if the `outcomes` after them are given.
    fn retrograde(&self, outcomes: Option<&[Value]>) -> Vec<Value> {
        let step = |value: Value, ends_count| self.counting().before_move(value, ends_count);
        let is_counted = |edge: &&Edge| !edge.ends_count || outcomes.is_none();
        let (mut states, mut due) = (vec![(Value::NONE, 0); self.nodes.len()], BinaryHeap::new());
        // A win is due at once, and a loss when no move is open any more.
        let announce = |due: &mut BinaryHeap<_>, number: u32, best: Value, open: u16| {
            if best.outcome() == Some(Outcome::Win) || open == 0 && best != Value::DRAW {
                due.push(Reverse((best.plies(), number, best.to_code())));
            }
        };
        // Most nodes are leaves, whose values are known at the start and need no queue.
        let known = |node: &Node| if node.is_leaf { node.exit } else { Value::DRAW };
        let mut values: Vec<Value> = self.nodes.iter().map(known).collect();
        for &number in &self.expanded {
            let node = &self.nodes[number as usize];
            let (mut best, mut open) = (node.exit, 0);
            for edge in self.moves(node) {
                let next = &self.nodes[edge.node as usize];
                match outcomes {
                    Some(outcomes) if edge.ends_count => {
                        best = better(best, step(outcomes[edge.node as usize], true))
                    }
                    _ if next.is_leaf => best = better(best, step(next.exit, false)),
                    _ => open += 1,
                }
            }
            announce(&mut due, number, best, open);
            states[number as usize] = (best, open);
        }
        while let Some(Reverse((_, number, code))) = due.pop() {
            if values[number as usize] != Value::DRAW {
                continue;
            }
            values[number as usize] = Value::from_code(code);
            let worth = step(Value::from_code(code), false);
            for parent in self.parents[number as usize].iter().filter(is_counted) {
                let (best, open) = &mut states[parent.node as usize];
                let was_won = best.outcome() == Some(Outcome::Win) && best.merit() >= worth.merit();
                (*best, *open) = (better(*best, worth), *open - 1);
                if !was_won {
                    announce(&mut due, parent.node, *best, *open);
                }
            }
        }
        values
    }
}

fn better(one: Value, other: Value) -> Value {
    std::cmp::max_by_key(one, other, |value| value.merit())
}

/// The one side with rights, if a king that may castle can always step aside instead.
fn owner_of(position: &Position) -> Option<Color> {
    let owner = Color::ALL
        .into_iter()
        .find(|&color| (position.castling & !position.by_color(color)).is_empty())?;
    let king = position.king(owner);
    let can_step = |rook| {
        let towards = Castling::new(king, rook).king_to.file().cmp(&king.file());
        towards.is_ne() && king.offset(towards as i8, 0) != Some(rook)
    };
    position.castling.into_iter().all(can_step).then_some(owner)
}
