//! The real binary, run as a user would run it.
#![cfg(test)]

mod appraise;
mod asking;
mod ceremony;
mod compare;
mod debate;
mod durability;
mod faults;
mod hook;
mod html;
mod inspect;
mod install;
mod learning;
mod live;
mod live_budget;
mod live_memory;
mod locomo;
mod masked_checks;
mod mcp;
mod memory;
mod memory_transfer;
mod model;
mod notify;
mod observe;
mod payloads;
mod permissions;
mod policy;
mod receipt;
mod review;
mod sandbox;
mod shared_data;
mod study;
mod triage;
mod ui;
