//! Takes into this database all that another holds and that cannot be fetched again.

mod history;
mod jobs;
mod rows;

use std::{
    collections::{HashMap, HashSet},
    ops::AddAssign,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use unskip_model::stored;

use self::rows::Conflict;
use crate::{
    Error, Result, Store,
    json::Json,
    records::{KINDS, MergeRule},
};

/// Whose tray, meeting and saved views stay, where both databases have them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Prefer {
    This,
    Other,
}

/// What this database gained.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Merged {
    pub decisions: usize,
    pub jobs: usize,
    pub rulings: usize,
    pub trials: usize,
    /// Set if the other database is damaged. All that could be read of it has been taken.
    pub is_partial: bool,
}

impl AddAssign for Merged {
    fn add_assign(&mut self, more: Self) {
        self.decisions += more.decisions;
        self.jobs += more.jobs;
        self.rulings += more.rulings;
        self.trials += more.trials;
        self.is_partial |= more.is_partial;
    }
}

type Step = fn(&mut Merge<'_>) -> Result<()>;

/// How a table's rows get from one database to another.
enum Way {
    Own(Step),
    /// Its key means the same in every database, and it holds no row id.
    Union,
    /// With the rows of another table.
    Along,
    /// They do not: it is worked out again, or fetched again.
    Rebuilt,
}

/// Every table, in the order of merging. One that is missing here stops every merge.
const TABLES: &[(&str, Way)] = &[
    ("branch", Way::Own(branches)),
    ("decision", Way::Own(decisions)),
    ("placement", Way::Union),
    ("earlier_date", Way::Union),
    ("former_commit", Way::Union),
    ("history_branch", Way::Own(history::fuller)),
    ("history_commit", Way::Along),
    ("history_catalog", Way::Along),
    ("history_stretch", Way::Along),
    ("job", Way::Own(jobs::jobs)),
    ("job_tests", Way::Along),
    ("attempt", Way::Along),
    ("signature", Way::Along),
    ("excerpt", Way::Along),
    ("test", Way::Along),
    ("lane", Way::Along),
    ("lane_day", Way::Along),
    ("lane_durations", Way::Own(|merge| merge.this.add_missing_durations(merge.other))),
    ("circumstances", Way::Own(jobs::circumstances)),
    ("ruling", Way::Own(jobs::rulings)),
    ("trial", Way::Own(trials)),
    ("ci_download", Way::Union),
    ("import_file", Way::Union),
    ("ticket", Way::Own(tickets)),
    ("ticket_passage", Way::Along),
    ("ticket_search", Way::Along),
    ("ticket_lookup", Way::Along),
    ("source", Way::Union),
    ("document", Way::Own(records)),
    ("ci_page", Way::Rebuilt),
    ("ci_run", Way::Rebuilt),
    ("branch_commit", Way::Rebuilt),
    ("job_change", Way::Rebuilt),
    ("job_excuses", Way::Rebuilt),
    ("set_aside", Way::Rebuilt),
    ("summary", Way::Rebuilt),
];

struct Merge<'a> {
    this: &'a Store,
    other: &'a Store,
    prefer: Prefer,
    merged: Merged,
}

impl Store {
    /// One transaction. To merge the same database again changes nothing.
    pub fn merge(&self, other: &Self, prefer: Prefer) -> Result<Merged> {
        if let Some(table) = self.tables()?.into_iter().find(|it| way_of(it).is_none()) {
            return Err(Error::UnknownTable(table));
        }
        let mut merge = Merge { this: self, other, prefer, merged: Merged::default() };
        self.transaction(|| {
            for (table, way) in TABLES {
                match way {
                    Way::Own(step) => merge.salvage(step)?,
                    Way::Union => {
                        merge.salvage(|_| self.copy_rows(other, table, Conflict::Keep))?;
                    }
                    Way::Along | Way::Rebuilt => {}
                }
            }
            // Some rows are copied as they are.
            if !other.is_scrubbed().unwrap_or(false) {
                self.set_scrubbed(false)?;
            }
            // Either may have stored things under a name that the other knows to have changed.
            for branch in self.branches()? {
                branch.renamed_to.map_or(Ok(()), |now| self.rename_branch(&branch.name, &now))?;
            }
            Ok(merge.merged)
        })
    }

    fn tables(&self) -> Result<Vec<String>> {
        let sql = "SELECT name FROM pragma_table_list
                   WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'";
        self.query(sql, [], |row| row.get(0))
    }
}

fn way_of(table: &str) -> Option<&'static Way> {
    TABLES.iter().find(|(name, _)| *name == table).map(|(_, way)| way)
}

impl Merge<'_> {
    /// Damage in the other database costs only the part that it is in.
    fn salvage(&mut self, part: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match part(self) {
            Err(error) if error.is_damage() && !self.this.db.is_autocommit() => {
                self.merged.is_partial = true;
                Ok(())
            }
            done => done,
        }
    }
}

fn branches(Merge { this, other, .. }: &mut Merge<'_>) -> Result<()> {
    // A rename is taken unless it leads back to a name that this one has left.
    let sql = "INSERT INTO branch VALUES (?1, ?2, (SELECT ?3 WHERE NOT EXISTS (
                   SELECT 1 FROM branch WHERE name = ?3 AND renamed_to IS NOT NULL)))
               ON CONFLICT DO UPDATE SET was_default = max(was_default, ?2),
                   renamed_to = coalesce(renamed_to, excluded.renamed_to)";
    for branch in other.branches()? {
        this.execute(sql, (branch.name, branch.was_default, branch.renamed_to))?;
    }
    Ok(())
}

fn trials(Merge { this, other, merged, .. }: &mut Merge<'_>) -> Result<()> {
    merged.trials = this.join_trials(other.trials()?)?;
    Ok(())
}

fn decisions(Merge { this, other, merged, .. }: &mut Merge<'_>) -> Result<()> {
    merged.decisions = this.add_decisions(&other.decisions()?)?;
    Ok(())
}

/// A part of a ticket, passed on unread.
#[derive(Default, Serialize, Deserialize)]
struct Verbatim(Value);

impl stored::TicketFacts for Verbatim {}
impl stored::TicketBody for Verbatim {}

/// Each ticket as it was last seen by either. One from Jira's export cannot be fetched again.
fn tickets(Merge { this, other, .. }: &mut Merge<'_>) -> Result<()> {
    let seen_at = |store: &Store| -> Result<HashMap<_, _>> {
        Ok(store.ticket_lookups()?.into_iter().map(|lookup| (lookup.key, lookup.at)).collect())
    };
    let (ours, theirs) = (seen_at(this)?, seen_at(other)?);
    let held: Vec<_> = this.tickets::<Verbatim>()?.into_iter().map(|ticket| ticket.key).collect();
    let has_text: HashSet<_> = this.ticket_passages()?.into_iter().map(|it| it.ticket).collect();
    let mut passages = HashMap::<_, Vec<_>>::new();
    for passage in other.ticket_passages()? {
        passages.entry(passage.ticket.clone()).or_default().push(passage);
    }
    for ticket in other.tickets::<Verbatim>()? {
        let key = &ticket.key;
        // A backup has the same reading without its text.
        let is_fuller = theirs.get(key) == ours.get(key) && !has_text.contains(key);
        if theirs.get(key) > ours.get(key) || is_fuller || !held.contains(key) {
            let passages = passages.remove(key).unwrap_or_default();
            let body: Verbatim = other.ticket_body(key)?.unwrap_or_default();
            this.save_ticket(&ticket, &body, &passages)?;
        }
    }
    this.copy_rows(other, "ticket_lookup", Conflict::TakeIf("excluded.at > at"))?;
    // A ticket that one of them saw move is under its new key alone.
    this.ticket_lookups()?.iter().try_for_each(|lookup| this.save_ticket_lookup(lookup))
}

fn records(Merge { this, other, prefer, .. }: &mut Merge<'_>) -> Result<()> {
    for &(start, rule) in KINDS.iter().filter(|(_, rule)| *rule != MergeRule::Never) {
        let read = |store: &Store| {
            store.query(
                "SELECT name, body FROM document WHERE instr(name, ?) = 1",
                [start],
                |row| Ok((row.get::<_, String>(0)?, row.get::<_, Json<Value>>(1)?.0)),
            )
        };
        let mut ours = HashMap::<_, _>::from_iter(read(this)?);
        for (name, theirs) in read(other)? {
            let body = match (rule, ours.remove(&name), theirs) {
                (MergeRule::Joined, Some(Value::Array(ours)), Value::Array(mut theirs)) => {
                    theirs.retain(|item| !ours.contains(item));
                    Value::Array([ours, theirs].concat())
                }
                (_, Some(_), _) if *prefer == Prefer::This => continue,
                (_, _, theirs) => theirs,
            };
            this.execute("REPLACE INTO document (name, body) VALUES (?, ?)", (name, Json(body)))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_has_its_way_and_an_unknown_one_stops_the_merge() {
        let folder = tempfile::tempdir().unwrap();
        let [this, other] = ["a", "b"].map(|name| Store::open(&folder.path().join(name)).unwrap());
        let mut tables = this.tables().unwrap();
        let mut listed: Vec<_> = TABLES.iter().map(|(name, _)| *name).collect();
        tables.sort();
        listed.sort_unstable();
        assert_eq!(tables, listed);

        this.db.execute_batch("CREATE TABLE new (x)").unwrap();
        assert!(matches!(this.merge(&other, Prefer::This), Err(Error::UnknownTable(_))));
    }

    #[test]
    fn each_record_merges_in_its_own_way() {
        use crate::records::{lane_rules, reviews_held, window};

        let folder = tempfile::tempdir().unwrap();
        let [this, other] = ["a", "b"].map(|name| Store::open(&folder.path().join(name)).unwrap());
        let (main, times) = ("main".into(), [1, 2].map(unskip_model::Time::from_unix));
        for (store, text, time) in [(&this, "ours", times[0]), (&other, "theirs", times[1])] {
            store.put(lane_rules(), &text.to_owned()).unwrap();
            store.put(window("tray"), &text.to_owned()).unwrap();
            store.put(reviews_held(&main), &vec![time]).unwrap();
        }
        for (prefer, tray) in [(Prefer::This, "ours"), (Prefer::Other, "theirs")] {
            this.merge(&other, prefer).unwrap();
            assert_eq!(this.get(window("tray")).unwrap().unwrap(), tray);
            assert_eq!(this.get(lane_rules()).unwrap().unwrap(), "ours");
            assert_eq!(this.get(reviews_held(&main)).unwrap().unwrap(), times);
        }
        // Otherwise one kind would be merged in the way of another.
        assert!(
            KINDS.iter().all(|(start, _)| KINDS
                .iter()
                .filter(|it| it.0.starts_with(start))
                .count()
                == 1)
        );
    }
}
