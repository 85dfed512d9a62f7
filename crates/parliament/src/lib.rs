//! A vote among an agent's inner voices, with its explanation.
