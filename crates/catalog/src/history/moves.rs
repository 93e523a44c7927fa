//! Tells which files one commit moved. Git's own detection is not used: in a blobless clone it
//! downloads files commit by commit.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use crate::{File, text::file_name};

/// The share of their content that two files have in common if one became the other, as in git.
const SIMILAR: f64 = 0.5;

/// Past this many pairs, only files that moved unchanged or kept their name are followed.
const MAX_COMPARISONS: usize = 250_000;

/// The new path of each removed file that was moved.
pub(super) fn find<'a>(removed: Vec<&'a File>, added: Vec<&'a File>) -> HashMap<&'a str, &'a str> {
    let mut search = Search { removed, added, moved: HashMap::new() };
    search.pair_by(|file| (file.bytes(), file_name(file.path())));
    search.pair_by(File::bytes);
    search.pair_by(|file| file_name(file.path()));
    search.pair_by_similarity();
    search.moved
}

/// The files that have no partner yet, and those that have.
struct Search<'a> {
    removed: Vec<&'a File>,
    added: Vec<&'a File>,
    moved: HashMap<&'a str, &'a str>,
}

impl<'a> Search<'a> {
    /// Pairs similar files that share a key with each other and with no third.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a File) -> K) {
        let mut groups = HashMap::<K, (Vec<_>, Vec<_>)>::new();
        self.removed.iter().for_each(|&file| groups.entry(key(file)).or_default().0.push(file));
        self.added.iter().for_each(|&file| groups.entry(key(file)).or_default().1.push(file));
        for (removed, added) in groups.into_values() {
            if let ([old], [new]) = (&removed[..], &added[..])
                && similarity(&lines(old), &lines(new)) >= SIMILAR
            {
                self.moved.insert(old.path(), new.path());
            }
        }
        let taken: HashSet<_> = self.moved.values().collect();
        self.removed.retain(|file| !self.moved.contains_key(file.path()));
        self.added.retain(|file| !taken.contains(&file.path()));
    }

    /// Pairs files of which each is the other's single best match.
    fn pair_by_similarity(&mut self) {
        if self.removed.len() * self.added.len() > MAX_COMPARISONS {
            return;
        }
        let added: Vec<_> = self.added.iter().map(|file| lines(file)).collect();
        let row = |old: Lines<'_>| added.iter().map(|new| similarity(&old, new)).collect();
        let scores: Vec<Vec<f64>> = self.removed.iter().map(|file| row(lines(file))).collect();
        for (old, row) in scores.iter().enumerate() {
            if let Some(new) = single_best(row.iter().copied())
                && single_best(scores.iter().map(|row| row[new])) == Some(old)
            {
                self.moved.insert(self.removed[old].path(), self.added[new].path());
            }
        }
    }
}

fn single_best(scores: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let best = scores.clone().fold(SIMILAR, f64::max);
    let mut winners = scores.enumerate().filter(|&(_, score)| score == best);
    let (index, _) = winners.next()?;
    winners.next().is_none().then_some(index)
}

type Lines<'a> = HashSet<&'a [u8]>;

fn lines(file: &File) -> Lines<'_> {
    file.bytes().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect()
}

fn similarity(one: &Lines<'_>, other: &Lines<'_>) -> f64 {
    let size = |lines: &Lines<'_>| lines.iter().map(|line| line.len()).sum::<usize>();
    let shared: usize = one.intersection(other).map(|line| line.len()).sum();
    shared as f64 / size(one).max(size(other)).max(1) as f64
}
