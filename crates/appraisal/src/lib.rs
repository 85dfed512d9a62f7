//! An affect model: how events land on a mind, given what it expected.
