//! Which builds of one platform read a part of a list.

bitflags::bitflags! {
    /// A set of builds, with one bit for each architecture that the file names.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub(super) struct Builds: u128 {
        /// Any architecture that the file does not name.
        const UNNAMED = 1;
        const ALL = u128::MAX;
    }
}

impl Builds {
    pub const MAX_ARCHITECTURES: usize = 127;

    pub fn of_architecture(index: usize) -> Self {
        Self::from_bits_retain(2 << index)
    }

    pub fn has_unnamed(self) -> bool {
        self.contains(Self::UNNAMED)
    }

    /// Those of the file's architectures that are in this set.
    pub fn among<T>(self, architectures: &[T]) -> impl Iterator<Item = &T> {
        let holds = move |index| self.contains(Self::of_architecture(index));
        architectures.iter().enumerate().filter(move |&(index, _)| holds(index)).map(|(_, a)| a)
    }
}
