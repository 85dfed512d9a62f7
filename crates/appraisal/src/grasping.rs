//! The four ways a mind holds on to itself.

use crate::vocabulary::terms;

terms! {
    /// A standing bias towards oneself. It fades far more slowly than a factor.
    ///
    /// Three share an id with a [`Factor`](crate::Factor), and are separate levels all the same.
    Grasping, "grasping" {
        Moha "moha" "ātma-moha" "我痴" "self-delusion" "trusting its own account untested";
        Drsti "drsti" "ātma-dṛṣṭi" "我见" "fixed view" "defending one approach whatever happens";
        Mana "mana" "ātma-māna" "我慢" "conceit" "rating its own record too highly";
        Sneha "sneha" "ātma-sneha" "我爱" "self-attachment" "preferring what it made itself";
    }
}

impl Grasping {
    /// The move that loosens it, as an instruction.
    pub const fn remedy(self) -> &'static str {
        match self {
            Self::Moha => "put the claim to a test",
            Self::Drsti => "try a different approach",
            Self::Mana => "look for a case that proves the work wrong",
            Self::Sneha => "go back to the source material",
        }
    }
}
