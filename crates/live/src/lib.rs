//! Supervising a run as it happens.
