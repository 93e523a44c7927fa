//! Trials. Each database numbers its own, so one number can mean two of them.

use super::Merge;
use crate::{Result, Store};

struct Trial {
    id: u32,
    /// When and by whom it was started, and how.
    start: String,
    /// Whether it has ended, and the lengths of lists that only grow.
    progress: (bool, u32, u32, u32),
    body: String,
}

pub(super) fn trials(Merge { this, other, merged, .. }: &mut Merge<'_>) -> Result<()> {
    let (mut ours, mut theirs) = (read(this)?, read(other)?);
    let mut free = ours.iter().chain(&theirs).map(|trial| trial.id + 1).max().unwrap_or(1)..;
    let taken: Vec<_> = ours.iter().map(|trial| trial.id).collect();
    let is_twin = |one: &Trial, other: &Trial| (one.id, &one.start) == (other.id, &other.start);
    // Those that have kept their numbers are paired first.
    theirs.sort_by_key(|trial| !ours.iter().any(|known| is_twin(known, trial)));

    for trial in theirs {
        let same = (ours.iter().position(|known| is_twin(known, &trial)))
            .or_else(|| ours.iter().position(|known| known.start == trial.start));
        let id = match same.map(|place| ours.remove(place)) {
            Some(known) if known.progress >= trial.progress => continue,
            Some(known) => Some(known.id),
            None if taken.contains(&trial.id) => free.next(),
            None => Some(trial.id),
        };
        this.execute("REPLACE INTO trial VALUES (?1, json_set(?2, '$.id', ?1))", (id, trial.body))?;
        merged.trials += 1;
    }
    Ok(())
}

fn read(store: &Store) -> Result<Vec<Trial>> {
    let sql = "SELECT id, body,
                   json_extract(body, '$.started_at', '$.started_by', '$.request.way',
                       '$.request.disables[0].test', '$.request.disables[0].target'),
                   body ->> 'ended_at' IS NOT NULL, json_array_length(body, '$.revisions'),
                   json_array_length(body, '$.orders'), json_array_length(body, '$.runs')
               FROM trial ORDER BY id";
    store.query(sql, [], |row| {
        let (id, body, start, has_ended, revisions, orders, runs) = row.try_into()?;
        Ok(Trial { id, start, progress: (has_ended, revisions, orders, runs), body })
    })
}
