//! What a team knows, on a git branch of its own.
//!
//! Each kind of record has a folder there. A push only adds files, which are named after their
//! content, and a clone takes in their union. So nothing can conflict. Nothing is remembered between
//! exchanges either, so a new disk, a restored database and a deleted branch all repair themselves.

mod branch;
mod branch_names;
mod decisions;
mod jobs;
mod kind;
mod minutes;
mod reviews;
mod rulings;
mod trials;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{
    Branch, Decision,
    wording::{count, list},
};
use unskip_secrets::scrub;

use self::{
    branch::TeamBranch,
    kind::{Fetched, Kind, Outgoing, ReadKind, read},
};
use crate::{
    Error, Project, Result, Task,
    project::privacy::remote::{Exposure, note_first},
    sources::{summaries, trial_records},
};

/// In the order in which they are taken in: a record may name those of the kinds before its own.
const KINDS: &[ReadKind] = &[
    read::<decisions::Decisions>,
    read::<decisions::Endings>,
    read::<branch_names::DefaultBranches>,
    read::<jobs::Jobs>,
    read::<rulings::Rulings>,
    read::<trials::Trials>,
    read::<reviews::Reviews>,
    read::<minutes::Meetings>,
];

/// How often a push starts again because a teammate's got there first.
const PUSH_TRIES: usize = 5;

#[derive(Debug, Clone, Copy, Default, Deserialize, TS)]
#[serde(default)]
pub struct ShareOptions {
    /// Also send what tests printed when they failed.
    pub with_output: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Shared {
    pub remote: String,
    pub branch: Branch,
    /// The decisions that the remote lacked.
    pub sent: Vec<Decision>,
    /// How many decisions were new here.
    pub received: usize,
    /// Decisions first.
    pub counts: Vec<SharedCount>,
    /// Set if anyone may be able to read the remote.
    pub warning: Option<String>,
    /// Nothing goes to such a remote until the user has accepted it.
    pub needs_accepting: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SharedCount {
    /// `decision`, `job`.
    pub kind: String,
    pub sent: usize,
    pub received: usize,
}

impl Shared {
    /// As `0 decisions and 3 jobs`.
    pub fn what_was_sent(&self) -> String {
        in_words(self.counts.iter().map(|it| (it.sent, it.kind.clone())))
    }

    pub fn what_was_received(&self) -> String {
        in_words(self.counts.iter().map(|it| (it.received, it.kind.clone())))
    }
}

/// Takes in the team's records, and says in words how many were new.
pub fn receive(project: &Project, task: &Task) -> Result<String> {
    let exchange = Exchange::begin(project, task)?;
    note_first(project)?;
    let new = |(kind, new): &(Box<dyn Fetched>, _)| Some((*new, format!("new {}", kind.noun()?)));
    Ok(in_words(exchange.kinds.iter().filter_map(new)))
}

/// What `share` would send. It pushes nothing.
pub fn preview_share(project: &Project, options: ShareOptions, task: &Task) -> Result<Shared> {
    let exchange = Exchange::begin(project, task)?;
    let exposure = Exposure::of(project, remote(project)?, task)?;
    exchange.outcome(&exchange.outgoing(options)?, exposure.as_ref())
}

/// From now on `share` pushes to the remote, although others may be able to read it.
pub fn accept_remote(project: &Project, task: &Task) -> Result<()> {
    let exposure = Exposure::of(project, remote(project)?, task)?;
    exposure.filter(|it| !it.is_accepted).map_or(Ok(()), |it| it.accept(project))
}

/// Pushes what the team does not have yet, as one commit: no pass arrives without the failures.
pub fn share(project: &Project, options: ShareOptions, task: &Task) -> Result<Shared> {
    let (mut tries_left, mut received) = (PUSH_TRIES, vec![0; KINDS.len()]);
    loop {
        let mut exchange = Exchange::begin(project, task)?;
        for ((_, new), in_all) in exchange.kinds.iter_mut().zip(&mut received) {
            *in_all += *new;
            *new = *in_all;
        }
        let exposure = Exposure::of(project, remote(project)?, task)?;
        let outgoing = exchange.outgoing(options)?;
        let shared = exchange.outcome(&outgoing, exposure.as_ref())?;
        if shared.counts.iter().all(|it| it.sent == 0) {
            return Ok(shared);
        }
        exposure.as_ref().map_or(Ok(()), Exposure::require_accepted)?;
        tries_left -= 1;
        match exchange.branch.add(&outgoing, &format!("Share {}", shared.what_was_sent())) {
            Err(unskip_git::Error::BranchMoved(_)) if tries_left > 0 => task.check()?,
            pushed => return Ok(pushed.map(|()| shared)?),
        }
    }
}

/// The branch as it was fetched, once it has been taken in.
struct Exchange<'a> {
    project: &'a Project,
    branch: TeamBranch<'a>,
    /// Each with how many of its records were new here.
    kinds: Vec<(Box<dyn Fetched>, usize)>,
}

impl<'a> Exchange<'a> {
    fn begin(project: &'a Project, task: &Task) -> Result<Self> {
        task.progress("Fetching the team's records", 0, None);
        let branch =
            TeamBranch::fetch(&project.repo, remote(project)?, &project.settings.sharing.branch)?;
        let kinds = KINDS.iter().map(|read| read(&branch, task)).collect::<Result<Vec<_>>>()?;
        // Before the transaction, since whoever holds this lock goes on to write.
        let _lock = trial_records::lock(&project.store, task)?;
        task.progress("Taking in the team's records", 0, None);
        // All or none, so that no crash leaves the passes stored without the failures.
        let new = project.store.transaction(|| {
            let take_in = |kind: &dyn Fetched| task.check().and_then(|()| kind.take_in(project));
            kinds.iter().map(|kind| take_in(&**kind)).collect::<Result<Vec<_>>>()
        })?;
        // They may name the default branch as it was called before this clone was made.
        project.settle_branches(false)?;
        summaries::settle_if_behind(project)?;
        Ok(Self { project, branch, kinds: kinds.into_iter().zip(new).collect() })
    }

    /// One for each kind.
    fn outgoing(&self, options: ShareOptions) -> Result<Vec<Outgoing>> {
        let outgoing = self.kinds.iter().map(|(kind, _)| kind.unsent(self.project, options));
        self.project.store.reading(|| outgoing.collect())
    }

    fn outcome(&self, outgoing: &[Outgoing], exposure: Option<&Exposure>) -> Result<Shared> {
        let counts = self.kinds.iter().zip(outgoing).filter_map(|((kind, new), records)| {
            Some(SharedCount { kind: kind.noun()?.to_owned(), sent: records.size, received: *new })
        });
        let counts = Vec::from_iter(counts);
        let decisions = outgoing.iter().filter(|it| it.folder == decisions::Decisions::FOLDER);
        let lines = decisions.flat_map(|records| &records.lines);
        Ok(Shared {
            remote: scrub(remote(self.project)?).into_owned(),
            branch: self.project.settings.sharing.branch.clone(),
            sent: lines.filter_map(|line| serde_json::from_str(line).ok()).collect(),
            received: counts.first().map_or(0, |decisions| decisions.received),
            counts,
            warning: exposure.map(|it| it.why.clone()),
            needs_accepting: exposure.is_some_and(|it| !it.is_accepted),
        })
    }
}

fn remote(project: &Project) -> Result<&str> {
    project.allow_network()?;
    project.settings.sharing.remote.as_deref().ok_or_else(|| {
        Error::input("no remote is set for sharing with the team").with_hint(
            "Set `sharing.remote` to a private repository that the whole team can push to.",
        )
    })
}

/// The first is named even if there are none, so that the list is never empty.
fn in_words(counts: impl Iterator<Item = (usize, String)>) -> String {
    let named = counts.enumerate().filter(|(place, (number, _))| *place == 0 || *number > 0);
    list(named.map(|(_, (number, noun))| count(number, &noun)))
}
