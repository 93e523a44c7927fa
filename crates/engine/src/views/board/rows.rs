//! Gathers each disable's facts from every source, and asks the rules where it belongs.

use std::{collections::HashMap, panic::resume_unwind, thread};

use unskip_model::{Disable, DisableKey, Queue, TicketLink, Time};
use unskip_triage::{
    queues::{Facts, Sorter, TicketFacts},
    standing::Standing,
};

use super::{
    DisableRow, Health, Owner, OwnerSource, SinceCell, TicketCell, codeowners::Codeowners,
};
use crate::{
    Error, Project, Result,
    evidence::{self, Evidence},
    project::{privacy::Audience, settings::Settings, ticket_keys, upstream},
    sources::{
        blockers::Elsewhere,
        ci::{self, OpenPull},
        decisions::DecisionLog,
        tickets::TicketBook,
        trial_records,
    },
    views::{
        comments::Comments,
        results::{self, Recent},
    },
};

/// One row for each of these disables, in the same order.
pub fn rows(project: &Project, disables: &[Disable]) -> Result<Vec<DisableRow>> {
    rows_for(project, disables, Audience::User)
}

/// The same, made of nothing that the audience may not read.
pub fn rows_for(
    project: &Project,
    disables: &[Disable],
    audience: Audience,
) -> Result<Vec<DisableRow>> {
    let sources = Sources::load(project, disables, audience)?;
    let evidence = evidence::of(project, disables, &sources.decisions)?;
    let recent = results::recent(project, disables)?;
    let mut first = Vec::from_iter(disables.iter().zip(evidence).zip(recent));
    let second = first.split_off(first.len() / 2);
    let row = |((disable, evidence), recent)| sources.row(disable, evidence, recent);
    thread::scope(|scope| {
        let second = scope.spawn(|| Vec::from_iter(second.into_iter().map(row)));
        let mut rows = Vec::with_capacity(disables.len());
        rows.extend(first.into_iter().map(row));
        rows.extend(second.join().unwrap_or_else(|panic| resume_unwind(panic)));
        Ok(rows)
    })
}

/// For each disable, the queues that its trials have taken it out of, or may have.
pub(super) fn earlier_queues(project: &Project, disables: &[Disable]) -> Result<Vec<Vec<Queue>>> {
    let sources =
        Sources { trials: HashMap::new(), ..Sources::load(project, disables, Audience::User)? };
    let earlier = |(disable, evidence): (&Disable, Evidence)| {
        let untried = sources.row(disable, Evidence::default(), Recent::default()).queue;
        let has_failed = evidence.last_failure.is_some() && evidence.proof.jobs > 0;
        [untried].into_iter().chain(has_failed.then_some(Queue::StillFailing)).collect()
    };
    Ok(disables
        .iter()
        .zip(evidence::of(project, disables, &sources.decisions)?)
        .map(earlier)
        .collect())
}

/// What is read once for all rows.
struct Sources<'a> {
    settings: &'a Settings,
    now: Time,
    audience: Audience,
    sorter: Sorter<'a>,
    decisions: DecisionLog,
    linker: unskip_catalog::references::Linker,
    tickets: TicketBook,
    comments: Comments,
    lanes: ci::KnownLanes<'a>,
    exclusions: ci::Exclusions,
    elsewhere: Elsewhere,
    trials: HashMap<DisableKey, String>,
    pulls: HashMap<DisableKey, OpenPull>,
    file_owners: HashMap<&'a str, Option<String>>,
}

impl<'a> Sources<'a> {
    fn load(project: &'a Project, disables: &'a [Disable], audience: Audience) -> Result<Self> {
        let codeowners = Codeowners::of(project.root());
        let mut file_owners = HashMap::new();
        for file in disables.iter().map(|disable| disable.entry.file.as_str()) {
            file_owners.entry(file).or_insert_with(|| codeowners.owners(file).map(str::to_owned));
        }
        let decisions = DecisionLog::load(project)?.for_audience(audience);
        let (tickets, mut comments) = (TicketBook::load(project)?, Comments::default());
        if audience.reads_tickets() && !project.env.logs_are_public() {
            let cited = disables.iter().flat_map(|it| &it.links).map(|link| &link.key);
            comments = Comments::load(&project.store, &tickets, cited.chain(decisions.linked()))?;
        }
        Ok(Self {
            settings: &project.settings,
            now: project.now(),
            audience,
            sorter: Sorter::new(&project.settings.rules.queues).map_err(|error| {
                Error::input(format!("a pattern in `rules.queues` is wrong: {error}"))
            })?,
            decisions,
            linker: ticket_keys::linker(project),
            tickets,
            comments,
            lanes: ci::KnownLanes::of(project)?,
            exclusions: ci::Exclusions::load(project)?,
            elsewhere: Elsewhere::load(project),
            trials: trial_records::under_way(&project.store)?,
            pulls: upstream::repo(project)
                .map(|repo| ci::lifting_pulls(&project.store, &repo, None))
                .transpose()?
                .unwrap_or_default(),
            file_owners,
        })
    }

    fn row(&self, disable: &Disable, evidence: Evidence, recent: Recent) -> DisableRow {
        let Disable { entry, since, .. } = disable;
        let now = self.now;
        let standing = self.decisions.standing(disable);
        let links = self.tickets.links(&self.linker, &standing, &disable.links);
        let deciding = links.iter().filter(|link| link.decides_queue());
        let deciding: Vec<_> = deciding.map(|link| self.ticket_facts(link)).collect();
        let mut blockers = entry.blockers.clone();
        blockers.extend(self.exclusions.blockers(&entry.test, entry.matching, &entry.target));
        blockers.extend(self.elsewhere.blockers(self.settings, entry));

        let key = disable.key();
        let pull = self.pulls.get(&key);
        let placement = self.sorter.place(&Facts {
            disable,
            standing: &standing,
            tickets: &deciding,
            proof: &evidence.proof,
            last_run: evidence.newest.map(|newest| newest.at),
            last_failure: evidence.last_failure,
            trial: self.trials.get(&key).map(String::as_str),
            pull_request: pull.map(|pull| pull.number),
            has_lane: self.lanes.serve(&entry.target),
            blocked: !blockers.is_empty(),
            now,
        });
        let ticket = |link| {
            let comments = self.comments.relevant_to(&link, &entry.test, &entry.target);
            TicketCell::of(link, &self.tickets, comments)
        };
        DisableRow {
            test: entry.test.clone(),
            target: entry.target.clone(),
            branch: disable.branch.clone(),
            catalog: disable.catalog.clone(),
            kind: entry.kind,
            file: entry.file.clone(),
            line: entry.line,
            reason: entry.reason.clone(),
            tickets: links.into_iter().map(ticket).collect(),
            since: SinceCell::from(since),
            age_days: now.days_since(since.commit.at).max(0),
            queue: placement.queue,
            flags: placement.flags,
            why: placement.why,
            guessed: placement.guessed,
            next_step: placement.next_step,
            pull_request: pull.cloned(),
            health: Health::of(&evidence.proof, evidence.newest),
            last_run: evidence.newest.map(|newest| newest.at),
            proof: evidence.proof,
            group: entry.group.clone(),
            tags: entry.tags.clone(),
            owner: self.owner(&entry.file, &standing, &deciding),
            due: standing.due.map(Time::date),
            blockers,
            recent: recent.outcomes,
            recent_is_older: recent.last_run.is_some_and(|ran| ran < since.commit.at),
            signature: recent.signature,
            snoozed_until: standing.snooze.map(|snooze| snooze.until),
            note: standing.last_note.filter(|_| self.audience.reads_reasons()),
        }
    }

    fn ticket_facts(&self, TicketLink { key, .. }: &TicketLink) -> TicketFacts {
        TicketFacts {
            key: key.clone(),
            status: self.tickets.status(key),
            status_changed_at: self.tickets.status_changed_at(key),
            last_activity: self.tickets.last_activity(key),
        }
    }

    fn owner(&self, file: &str, standing: &Standing, tickets: &[TicketFacts]) -> Option<Owner> {
        let owner = |source| move |name: &str| Owner { name: name.to_owned(), source };
        let assignee = |TicketFacts { key, .. }: &TicketFacts| {
            let name = self.tickets.assignee(key)?;
            let is_named = self.audience.reads_tickets();
            Some(if is_named { name.to_owned() } else { format!("the assignee of {key}") })
        };
        (standing.owner.as_deref().map(owner(OwnerSource::Decision)))
            .or_else(|| {
                tickets.iter().find_map(assignee).as_deref().map(owner(OwnerSource::Ticket))
            })
            .or_else(|| self.file_owners.get(file)?.as_deref().map(owner(OwnerSource::Codeowners)))
    }
}
