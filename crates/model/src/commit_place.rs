//! Where a commit stands on a branch.

/// Positions count the branch's first parents, from 0 for the oldest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommitPlace {
    /// The position of the first parent that brought it to the branch.
    pub joined: u32,
    /// That of the newest first parent that it contains, if it contains any.
    pub base: Option<u32>,
}

impl CommitPlace {
    pub fn first_parent(position: u32) -> Self {
        Self { joined: position, base: Some(position) }
    }

    /// Absent for a commit that only arrived through a merge.
    pub fn position(self) -> Option<u32> {
        self.base.filter(|&base| base == self.joined)
    }

    /// Absent where `other` arrived through a merge, and this one may have been built on it before.
    pub fn contains(self, other: Self) -> Option<bool> {
        let contains = self.base >= Some(other.joined);
        (contains || self.joined < other.joined || other.position().is_some()).then_some(contains)
    }
}
