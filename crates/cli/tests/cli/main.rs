//! The real binary, run as a user would run it.
#![cfg(test)]

mod appraise;
mod debate;
mod observe;
mod policy;
mod review;
mod sandbox;
mod shared_data;
