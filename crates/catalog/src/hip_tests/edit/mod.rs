//! Edits the YAML groups by byte range.
//!
//! Edits become steps on cases. A round takes one step on each case and then parses the file again,
//! so hundreds of tests cost a few parses and no two splices ever compete for a line.

mod add;
mod form;
mod reason;
mod recheck;
mod remove;

use std::cell::LazyCell;
use std::collections::{HashMap, VecDeque};

use unskip_model::{Kind, TestName};

use self::form::Form;
use super::case::Case;
use super::group::Group;
use super::layout::{self, GroupFile};
use super::{labels, read};
use crate::text::Splice;
use crate::{Edit, EditAction, EditError, File, Policy, Rewrite};

/// One change to one case.
#[derive(Clone)]
struct Step<'a> {
    operation: Operation<'a>,
    labels: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation<'a> {
    Remove(Kind),
    Add(Kind, &'a str),
    SetReason(&'a str),
    AddTicket(&'a str),
}

type Plan<'a> = HashMap<&'a str, VecDeque<Step<'a>>>;

/// A case that is being edited, with what an operation needs to know of its surroundings.
struct CaseEditor<'a> {
    group: &'a Group<'a>,
    case: &'a Case<'a>,
    policy: &'a Policy,
    /// The form of a key that the case does not have yet.
    form: &'a dyn Fn() -> Form,
    notes: &'a mut Vec<String>,
}

pub(super) fn rewrite(
    files: &[&File],
    edits: &[Edit],
    policy: &Policy,
) -> Result<Rewrite, EditError> {
    let groups = layout::group_files(files);
    let checkout_form = LazyCell::new(|| form::of_checkout(&groups));
    for Edit { target, action, .. } in edits {
        match action {
            EditAction::Disable { .. } if !labels::is_live(target) => {
                let near = labels::meant(target);
                return Err(EditError::UnknownTarget { target: target.clone(), near });
            }
            EditAction::MarkUnsupported { .. } => form::require_unsupported(*checkout_form)?,
            _ => {}
        }
    }

    let plan = plan(files, edits);
    let mut rewrite = Rewrite::default();
    for &source in &groups {
        let part = read::part(source);
        let planned = |test: &TestName| plan.get_key_value(test.as_str());
        let own: Plan = part
            .tests
            .iter()
            .filter_map(planned)
            .map(|(&test, steps)| (test, steps.clone()))
            .collect();
        let edited = carry_out(source, own, policy, &|| *checkout_form, &mut rewrite.notes)?;
        if edited.bytes() != source.file.bytes() {
            recheck::recheck(source, &edited)?;
            rewrite.files.push(edited);
        }
    }
    Ok(rewrite)
}

fn plan<'a>(files: &[&File], edits: &'a [Edit]) -> Plan<'a> {
    let catalog = read::evaluate(files);
    let entries = catalog.by_pair();
    let mut plan = Plan::new();
    for Edit { test, target, action } in edits {
        let listed = entries.get(&(test, target)).map_or(Kind::Disabled, |entry| entry.kind);
        let text = action.text().unwrap_or_default().trim();
        let operations = match action {
            EditAction::Enable => vec![Operation::Remove(listed)],
            EditAction::Lift => [Kind::Disabled, Kind::Unsupported].map(Operation::Remove).into(),
            EditAction::Disable { .. } => vec![Operation::Add(Kind::Disabled, text)],
            EditAction::Require { .. } => Vec::new(),
            EditAction::SetReason { .. } => vec![Operation::SetReason(text)],
            EditAction::AddTicket { .. } => vec![Operation::AddTicket(text)],
            EditAction::MarkUnsupported { .. } => {
                vec![Operation::Remove(Kind::Disabled), Operation::Add(Kind::Unsupported, text)]
            }
        };
        let steps = plan.entry(test).or_default();
        for operation in operations {
            match steps.iter_mut().find(|step| step.operation == operation) {
                Some(step) => step.labels.push(target),
                None => steps.push_back(Step { operation, labels: vec![target] }),
            }
        }
    }
    for steps in plan.values_mut() {
        steps.make_contiguous().sort_by_key(|step| step.operation.turn());
    }
    plan
}

impl Operation<'_> {
    /// A reason is rewritten for the labels that remain, and before anything is added to it.
    fn turn(self) -> u8 {
        match self {
            Self::Remove(_) => 0,
            Self::SetReason(_) => 1,
            Self::Add(..) => 2,
            Self::AddTicket(_) => 3,
        }
    }
}

fn carry_out(
    source: GroupFile,
    mut plan: Plan,
    policy: &Policy,
    checkout_form: &dyn Fn() -> Option<Form>,
    notes: &mut Vec<String>,
) -> Result<File, EditError> {
    // The form is judged once, on the file as it was: a removal may take its only example.
    let file_form = LazyCell::new(|| form::of_file(source).or_else(checkout_form));
    let mut file = source.file.clone();
    while plan.values().any(|steps| !steps.is_empty()) {
        let broken = |problem| EditError::Unverified(format!("it would break {problem}"));
        let group = Group::parse(GroupFile { file: &file, ..source }).map_err(broken)?;
        let mut round: HashMap<&str, Step> =
            plan.iter_mut().filter_map(|(&test, steps)| Some((test, steps.pop_front()?))).collect();
        let mut splices = Vec::new();
        for case in group.cases().map_err(broken)?.iter().filter(|case| !case.replaced) {
            if let Some(step) = round.remove(case.name()) {
                let form = || form::for_case(case, || *file_form);
                splices.extend(
                    CaseEditor { group: &group, case, policy, form: &form, notes }.take(&step)?,
                );
            }
        }
        file = file.spliced(splices)?;
    }
    Ok(file)
}

impl CaseEditor<'_> {
    fn take(&mut self, Step { operation, labels }: &Step) -> Result<Vec<Splice>, EditError> {
        match *operation {
            Operation::Remove(kind) => self.remove(kind, labels),
            Operation::Add(kind, reason) => self.add(kind, labels, reason),
            Operation::SetReason(reason) => self.set_reason(labels, reason),
            Operation::AddTicket(ticket) => self.add_ticket(labels, ticket),
        }
    }

    fn require_key(&self, reason: &str) -> Result<(), EditError> {
        if self.policy.accepts_reason(reason) {
            return Ok(());
        }
        Err(EditError::ReasonNeedsKey {
            test: self.case.name().into(),
            file: self.group.source.file.path().to_owned(),
            projects: self.policy.reason_projects.clone(),
        })
    }

    fn cannot(&self, why: &str) -> EditError {
        let (path, case) = (self.group.source.file.path(), self.case);
        EditError::Inexpressible(format!("{path}:{}: {} {why}", case.first_line, case.name()))
    }
}
