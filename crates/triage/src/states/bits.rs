//! A set of tests as plain bits, for sets that hold much of a suite.

use super::TestId;

/// A lane's thousands of sets of passes are loaded whole, and this form needs no decoding.
#[derive(Debug, Clone, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn contains(&self, test: TestId) -> bool {
        let (word, bit) = place(test);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }

    pub fn insert(&mut self, test: TestId) {
        let (word, bit) = place(test);
        self.0.resize(self.0.len().max(word + 1), 0);
        self.0[word] |= bit;
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn iter(&self) -> impl Iterator<Item = TestId> {
        self.shared_with(self)
    }

    pub(super) fn remove(&mut self, test: TestId) {
        let (word, bit) = place(test);
        if let Some(word) = self.0.get_mut(word) {
            *word &= !bit;
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(super) fn shared_with(&self, other: &Self) -> impl Iterator<Item = TestId> {
        let words = self.0.iter().zip(&other.0).map(|(one, other)| one & other);
        (0..).zip(words).flat_map(|(index, mut word): (u32, u64)| {
            std::iter::from_fn(move || {
                let bit = word.trailing_zeros();
                word &= word.checked_sub(1)?;
                Some(index * u64::BITS + bit)
            })
        })
    }
}

fn place(test: TestId) -> (usize, u64) {
    ((test / u64::BITS) as usize, 1 << (test % u64::BITS))
}

/// From words whose lowest bit comes first.
impl From<Vec<u64>> for Bits {
    fn from(words: Vec<u64>) -> Self {
        Self(words)
    }
}

impl Extend<TestId> for Bits {
    fn extend<I: IntoIterator<Item = TestId>>(&mut self, tests: I) {
        tests.into_iter().for_each(|test| self.insert(test));
    }
}

impl FromIterator<TestId> for Bits {
    fn from_iter<I: IntoIterator<Item = TestId>>(tests: I) -> Self {
        let mut bits = Self::default();
        bits.extend(tests);
        bits
    }
}
