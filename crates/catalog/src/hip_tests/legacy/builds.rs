//! Which builds of one platform read a part of a list.

use std::ops::{BitAnd, BitOr, Not};

/// A set of builds. Bit 0 stands for any architecture that the file does not name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Builds(u128);

impl Builds {
    pub const ALL: Self = Self(u128::MAX);
    pub const NONE: Self = Self(0);
    pub const MAX_ARCHITECTURES: usize = 127;
    pub const UNNAMED: Self = Self(1);

    pub fn of_architecture(index: usize) -> Self {
        Self(2 << index)
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn has_unnamed(self) -> bool {
        self.meets(Self::UNNAMED)
    }

    /// Those of the file's architectures that are in this set.
    pub fn among<T>(self, architectures: &[T]) -> impl Iterator<Item = &T> {
        let holds = move |index| self.meets(Self::of_architecture(index));
        architectures.iter().enumerate().filter(move |&(index, _)| holds(index)).map(|(_, a)| a)
    }
}

impl BitAnd for Builds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Builds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Builds {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
