//! Tests of the real binary.

#[path = "../common/mod.rs"]
mod common;

mod census;
mod count;
mod decide;
mod diagram;
mod estimate_games;
mod estimate_outcomes;
mod estimate_positions;
mod explorer;
mod export;
mod fifty_move;
mod files;
mod legality;
mod mine;
mod perft;
mod recipe;
mod solve;
mod storage;
mod studies;
mod uci;
mod usage;
