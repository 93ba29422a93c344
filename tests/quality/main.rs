//! Evaluation, training and the quality gates.
#![cfg(feature = "eval")]

mod eval;
mod records;
mod regression;
#[cfg(feature = "train")]
mod train;
