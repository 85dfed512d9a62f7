//! Readers for the transcripts of coding agents.

pub mod text;
