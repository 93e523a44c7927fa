//! Puts things that are alike together. Unlike those of `itertools`, these maps are in order.

use std::{cmp::Reverse, collections::BTreeMap};

use itertools::Itertools;

/// Each key's values, in the order in which they came.
pub(crate) fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

pub(crate) fn group_by<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> BTreeMap<K, Vec<T>> {
    grouped(items.into_iter().map(|item| (key(&item), item)))
}

pub(crate) fn counts<T: Ord>(values: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let groups = grouped(values.into_iter().map(|value| (value, ())));
    groups.into_iter().map(|(value, alike)| (value, alike.len())).collect()
}

/// Each value once, the commonest first.
pub(crate) fn by_frequency<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let ranked = counts(values).into_iter().sorted_by_key(|(_, count)| Reverse(*count));
    ranked.map(|(value, _)| value).collect()
}
