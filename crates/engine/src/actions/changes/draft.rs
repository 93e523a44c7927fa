//! A set of changes, carried out on one version of the catalogs and held in memory.

use std::collections::BTreeMap;

use unskip_catalog::{
    Dialects, Edit, EditAction, Edited, Evaluation, File, Policy, StaleReason, full_name, marks,
};
use unskip_model::{CatalogId, Entry, wording};
use unskip_secrets::scrub;

use super::{StillBlocked, files::Replacement, linked_tickets::LinkedTickets};
use crate::{
    Error, Project, Result,
    project::ticket_keys,
    sources::{
        change_set::{Change, ChangeSet},
        history::Catalogs,
    },
};

pub(crate) struct Draft {
    /// The catalog of the first change, whose conventions the pull request follows.
    pub catalog: CatalogId,
    pub items: Vec<Item>,
    pub replacements: Vec<Replacement>,
    pub warnings: Vec<String>,
    pub blockers: Vec<StillBlocked>,
    pub stale_reasons: Vec<StaleReason>,
}

/// One change as it was made.
pub(crate) struct Item {
    pub catalog: CatalogId,
    pub edit: Edit,
    /// The entry that it changed, unless it made one.
    pub before: Option<Entry>,
}

impl Draft {
    pub fn new(project: &Project, catalogs: &Catalogs, set: &ChangeSet) -> Result<Self> {
        let catalog_ids = catalog_ids(&project.dialects, catalogs, set)?;
        let mut edits: BTreeMap<&CatalogId, Vec<Edit>> = BTreeMap::new();
        let disables = set.changes.iter().any(|it| matches!(it.action, EditAction::Disable { .. }));
        let tickets = disables.then(|| LinkedTickets::load(project)).transpose()?;
        for (change, catalog_id) in set.changes.iter().zip(&catalog_ids) {
            let mut edit = to_edit(project, change)?;
            tickets.iter().for_each(|tickets| tickets.cite(set.branch(project), &mut edit));
            edits.entry(catalog_id).or_default().push(edit);
        }
        let mut draft = Self {
            catalog: catalog_ids[0].clone(),
            items: Vec::new(),
            replacements: Vec::new(),
            warnings: Vec::new(),
            blockers: Vec::new(),
            stale_reasons: Vec::new(),
        };
        let policy = project.settings.lint.policy();
        for (id, edits) in edits {
            let files = &catalogs[id];
            let edited = carry_out(&project.dialects, files, edits, &policy, set.lift_blockers)?;
            draft.add(id, files, edited);
        }
        Ok(draft)
    }

    pub fn enabled(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.edit.action.enables())
    }

    fn add(&mut self, catalog: &CatalogId, files: &[File], edited: Edited) {
        let before = edited.before.by_pair();
        self.items.extend(edited.edits.iter().map(|edit| Item {
            catalog: catalog.clone(),
            edit: edit.clone(),
            before: before.get(&(&edit.test, &edit.target)).map(|&entry| entry.clone()),
        }));
        self.replacements.extend(edited.files.iter().filter_map(|new| Replacement::of(files, new)));
        self.blockers.extend(still_blocked(&edited));
        let problems = edited.before.problems();
        self.warnings.extend(problems.map(|problem| format!("A file was left out: {problem}")));
        self.warnings.extend(edited.notes);
        self.stale_reasons.extend(edited.stale_reasons);
    }
}

/// The catalog that each change is made in. There is at least one.
pub(super) fn catalog_ids(
    dialects: &Dialects,
    catalogs: &Catalogs,
    set: &ChangeSet,
) -> Result<Vec<CatalogId>> {
    if set.changes.is_empty() {
        return Err(Error::input("there is nothing to change"));
    }
    let evaluations = catalogs.iter().map(|(id, files)| (id, dialects.evaluate(files))).collect();
    let can_make = |Change { test, target, action, .. }: &Change, id: &CatalogId| {
        let edit = Edit { test: test.clone(), target: target.clone(), action: action.clone() };
        dialects.edit(&catalogs[id], &[edit], &Policy::default()).is_ok()
    };
    let catalog_id = |change| catalog_id(change, &evaluations, |id| can_make(change, id)).cloned();
    set.changes.iter().map(catalog_id).collect()
}

fn to_edit(project: &Project, change: &Change) -> Result<Edit> {
    let mut action = change.action.clone();
    match &mut action {
        EditAction::AddTicket { ticket } => *ticket = ticket_keys::parse_key(project, ticket)?,
        EditAction::Disable { reason }
        | EditAction::Require { reason }
        | EditAction::SetReason { reason }
        | EditAction::MarkUnsupported { reason: Some(reason) } => *reason = scrub(reason).into(),
        EditAction::MarkUnsupported { reason: None } | EditAction::Enable | EditAction::Lift => {}
    }
    Ok(Edit { test: change.test.trim().into(), target: change.target.trim().into(), action })
}

/// The catalog that a change names, or else the one that knows most about its test.
fn catalog_id<'a>(
    change: &Change,
    catalogs: &BTreeMap<&'a CatalogId, Evaluation>,
    can_make: impl Fn(&CatalogId) -> bool,
) -> Result<&'a CatalogId> {
    let is_allowed = |id: &CatalogId| change.catalog.as_ref().is_none_or(|named| named == id);
    let is_new = matches!(change.action, EditAction::Disable { .. } | EditAction::Require { .. });
    let mut allowed: Vec<_> = catalogs.iter().filter(|(id, _)| is_allowed(id)).collect();
    // Marks are no rival to a list, unless the test has one.
    if !allowed.iter().all(|(id, _)| marks::is_catalog(id)) {
        allowed.retain(|(id, it)| !marks::is_catalog(id) || (!is_new && knowledge(change, it)[2]));
    }
    if let [(only, _)] = allowed[..] {
        return Ok(*only);
    }
    let ranked: Vec<_> = allowed.iter().map(|(id, it)| (knowledge(change, it), **id)).collect();
    let Some(&(most, _)) = ranked.iter().max() else {
        let named = change.catalog.as_deref().unwrap_or_default();
        let present = wording::list(catalogs.keys());
        return Err(Error::input(format!("there is no catalog named {named}"))
            .with_hint(format!("This project has {present}.")));
    };
    let best: Vec<_> = ranked.iter().filter(|(known, _)| *known == most).map(|it| it.1).collect();
    // Any other change needs an entry, so with none it is refused in whichever is asked.
    if best.len() > 1 && (most[0] || is_new) {
        let able: Vec<_> = best.iter().copied().filter(|id| can_make(id)).collect();
        // A catalog that has the entry is never passed over for being unable to change it.
        if let ([only], false) = (&able[..], most[0]) {
            return Ok(*only);
        }
        let (test, places) = (&change.test, wording::list(&best));
        return Err(Error::input(format!("{test} fits several catalogs: {places}"))
            .with_hint("Add --catalog ID."));
    }
    Ok(best[0])
}

/// Whether a catalog has the entry, lists the test, has it off elsewhere, and has the target.
fn knowledge(change: &Change, catalog: &Evaluation) -> [bool; 4] {
    let name = full_name(&change.test, catalog.tests()).unwrap_or(&change.test);
    let own = || catalog.entries().filter(|entry| entry.test == *name);
    [
        own().any(|entry| entry.target.is(&change.target)),
        full_name(change.test.case(), catalog.tests()).is_some(),
        own().next().is_some(),
        catalog.entries().any(|entry| entry.target == change.target),
    ]
}

fn carry_out(
    dialects: &Dialects,
    files: &[File],
    mut edits: Vec<Edit>,
    policy: &Policy,
    lift: bool,
) -> Result<Edited> {
    let edited = dialects.edit(files, &edits, policy)?;
    let liftable: Vec<_> = still_blocked(&edited).into_iter().filter_map(|it| it.lift).collect();
    if !lift || liftable.is_empty() {
        return Ok(edited);
    }
    let lifts = liftable.into_iter();
    edits.extend(lifts.map(|(test, target)| Edit { test, target, action: EditAction::Lift }));
    Ok(dialects.edit(files, &edits, policy)?)
}

/// A lifted blocker's own blockers do not count: nobody asked for the test to run there.
fn still_blocked(edited: &Edited) -> Vec<StillBlocked> {
    let (before, after) = (edited.before.by_pair(), edited.after.by_pair());
    let enabled = edited.edits.iter().filter(|edit| edit.action == EditAction::Enable);
    enabled
        .filter_map(|edit| before.get(&(&edit.test, &edit.target)))
        .flat_map(|entry| entry.blockers.iter().map(|blocker| StillBlocked::new(entry, blocker)))
        .filter(|it| {
            it.lift.as_ref().is_none_or(|(test, target)| after.contains_key(&(test, target)))
        })
        .collect()
}
