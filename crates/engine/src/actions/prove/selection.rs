//! Where each selected disable stands, and what each lab could do for it.

use std::collections::{BTreeMap, HashMap};

use unskip_model::{Branch, CommitId, Disable, Target, TestName, Time};
use unskip_triage::{
    judgement::Family,
    planner::{Candidate, Past, fix_chance},
    proof::{Assessment, JobCredit, Need, OpenSitting},
};

use super::{
    ProveOptions,
    ci::{self, OnCi},
};
use crate::{
    Project, Result, Task,
    actions::labs::{self, Cache, Fit, Known},
    evidence,
    project::settings::{CI, LabSettings},
    sources::{decisions::DecisionLog, history, ingest, jobs, tickets::TicketBook},
    views::board::{self, DisableRow, Selector},
};

/// After this long, a known failure is tried again although nothing has changed.
pub(super) const RETRY_DAYS: i64 = 30;

pub(super) struct Selection<'a> {
    pub project: &'a Project,
    pub options: &'a ProveOptions,
    pub branch: Branch,
    pub labs: Vec<&'a LabSettings>,
    /// The likeliest to be mended first. A position here is a [`Candidate`]'s id.
    pub all: Vec<Selected>,
    /// What has kept a lab from going on in this turn, by its position.
    pub delays: BTreeMap<usize, Delay>,
    /// It is applied once the labs have said what they can try.
    top: Option<u32>,
}

pub(super) struct Selected {
    pub disable: Disable,
    pub assessment: Assessment,
    /// One for each lab.
    pub on_labs: Vec<OnLab>,
    pub ci: OnCi,
    /// Why its jobs on a lab have earned nothing in this call, by the lab's position.
    pub obstacles: BTreeMap<usize, String>,
    /// What an attempt is known to take on its target.
    seconds: Option<f64>,
    fix_chance: f64,
    /// When a ticket of its last changed, or a triager said that a fix has landed.
    news_at: Option<Time>,
    fix_landed_at: Option<Time>,
}

pub(super) enum OnLab {
    /// The lab is for another target, or there is nothing left to prove.
    None,
    /// In sentences.
    Cannot(String),
    /// Nothing has changed since.
    KnownFailure,
    Try {
        tests: Vec<TestName>,
        candidate: Candidate,
        sitting_ends: Option<Time>,
    },
}

/// Each has sentences.
pub(super) enum Delay {
    /// No job can run there.
    Down(String),
    Interrupted(String),
    Queued(String),
}

/// What is read once for each lab.
struct Place<'a> {
    known: &'a Known,
    commit: Option<CommitId>,
    milliseconds: &'a HashMap<TestName, u32>,
}

impl<'a> Selection<'a> {
    pub fn select(project: &'a Project, options: &'a ProveOptions, task: &Task) -> Result<Self> {
        for name in options.on.iter().filter(|name| *name != CI) {
            labs::named(project, name)?;
        }
        let is_chosen =
            |lab: &&LabSettings| options.on.is_empty() || options.on.contains(&lab.name);
        let branch = options.selector.branch(project).clone();
        history::refresh_branch(project, &branch, task)?;
        let rows =
            board::selected_to_prove(project, &Selector { top: None, ..options.selector.clone() })?;
        let keys: Vec<_> = rows.iter().map(DisableRow::key).collect();
        let disables = board::disables_named(project, &keys)?;
        let details = evidence::explain(project, &disables)?;
        let (tickets, decisions) = (TicketBook::load(project)?, DecisionLog::load(project)?);
        let mut all = Vec::new();
        for ((row, disable), detail) in rows.iter().zip(disables).zip(details) {
            let keys = row.tickets.iter().map(|ticket| &ticket.key);
            let changes =
                keys.flat_map(|it| [tickets.status_changed_at(it), tickets.last_activity(it)]);
            let fix_landed_at = decisions.standing(&disable).fix_landed_at;
            all.push(Selected {
                disable,
                assessment: detail.assessment,
                on_labs: Vec::new(),
                ci: OnCi::None,
                obstacles: BTreeMap::new(),
                seconds: None,
                fix_chance: fix_chance(row.queue),
                news_at: changes.chain([fix_landed_at]).max().flatten(),
                fix_landed_at,
            });
        }
        let labs = project.settings.labs.iter().filter(is_chosen).collect();
        let (delays, top) = (BTreeMap::new(), options.selector.top);
        let mut selection = Self { project, options, branch, labs, all, delays, top };
        selection.route()?;
        Ok(selection)
    }

    /// After new evidence, or a new survey.
    pub fn reload(&mut self) -> Result<()> {
        let details = evidence::explain(self.project, &self.disables())?;
        self.all.iter_mut().zip(details).for_each(|(it, detail)| it.assessment = detail.assessment);
        self.route()
    }

    /// What nothing could try takes no place among the top ones.
    pub fn keep_top(&mut self) -> Result<()> {
        let Some(top) = self.top.take() else { return Ok(()) };
        self.all.sort_by_key(|it| !it.is_proven() && !it.can_be_tried());
        self.all.truncate(top as usize);
        self.route()
    }

    pub fn disables(&self) -> Vec<Disable> {
        self.all.iter().map(|selected| selected.disable.clone()).collect()
    }

    pub fn candidates(&self, lab: usize) -> Vec<Candidate> {
        let candidate = |selected: &Selected| match &selected.on_labs[lab] {
            OnLab::Try { candidate, .. } => Some(candidate.clone()),
            _ => None,
        };
        self.all.iter().filter_map(candidate).collect()
    }

    pub fn has_jobs_under_way(&self) -> bool {
        self.delays.values().any(|delay| matches!(delay, Delay::Queued(_)))
            || self.all.iter().any(|it| matches!(it.ci, OnCi::UnderWay { .. }))
    }

    pub fn route(&mut self) -> Result<()> {
        let (project, disables) = (self.project, self.disables());
        let mut durations = Durations::default();
        for selected in &mut self.all {
            let entry = &selected.disable.entry;
            let known = durations.on(project, &entry.target)?.get(&entry.test);
            selected.seconds = known.map(|it| f64::from(*it) / 1000.0);
            selected.on_labs.clear();
        }
        for (at, lab) in self.labs.iter().enumerate() {
            let known = Cache::of(project).known(lab);
            let job = known.survey.as_ref().map(|it| it.job(project, &self.branch)).transpose()?;
            let milliseconds = durations.on(project, &lab.target)?;
            let place = Place { known: &known, commit: job.and_then(|it| it.commit), milliseconds };
            let fits = labs::fits(project, lab, &known, &disables)?;
            let mut same_code = HashMap::new();
            for (id, (selected, fit)) in self.all.iter_mut().zip(fits).enumerate() {
                let on_lab = match (fit, selected.obstacles.get(&at)) {
                    (Fit::OtherTarget, _) => OnLab::None,
                    _ if selected.is_proven() => OnLab::None,
                    (Fit::Cannot(why), _) => OnLab::Cannot(why),
                    (_, Some(why)) => OnLab::Cannot(why.clone()),
                    (Fit::Tests { tests, has_failed }, None) => {
                        let is_same =
                            has_failed || selected.failed_on(project, &place, &mut same_code);
                        selected.on_lab(id, tests, is_same, &place, project.now())
                    }
                };
                selected.on_labs.push(on_lab);
            }
        }
        ci::route(self)
    }
}

impl Selected {
    pub fn is_proven(&self) -> bool {
        self.assessment.proof.complete
    }

    pub fn has_lab(&self) -> bool {
        self.on_labs.iter().any(|it| matches!(it, OnLab::Try { .. } | OnLab::KnownFailure))
    }

    fn can_be_tried(&self) -> bool {
        self.on_labs.iter().any(|on_lab| matches!(on_lab, OnLab::Try { .. })) || self.ci.goes_on()
    }

    pub fn past(&self) -> Past {
        let Assessment { proof, credits, needs, last_failure, .. } = &self.assessment;
        // Repeats of a template's other tests would not help one that has yet to pass.
        let lacks_one = proof.jobs == 0 && needs.iter().any(|it| matches!(it, Need::Instance(_)));
        match credits.iter().any(|credit| counted_passes(credit) > 0) {
            true if lacks_one => Past::Untried,
            true => Past::Passing,
            false if last_failure.is_some() => Past::Failed,
            false => Past::Untried,
        }
    }

    /// When it last failed, or passed in vain.
    pub fn last_tried(&self) -> Option<Time> {
        let Assessment { credits, last_failure, .. } = &self.assessment;
        let in_vain = credits.iter().filter(|credit| passed_in_vain(credit));
        in_vain.map(|credit| credit.at).chain(last_failure.map(|failure| failure.at)).max()
    }

    /// Whether a known failure is worth a try on the same code.
    pub fn has_news(&self, now: Time) -> bool {
        let tried = self.last_tried();
        self.news_at > tried || tried.is_none_or(|at| now.days_since(at) >= RETRY_DAYS)
    }

    pub fn candidate(&self, id: usize) -> Candidate {
        Candidate {
            id,
            past: self.past(),
            progress: self.assessment.progress,
            needs_in_suite: self.assessment.needs.contains(&Need::InSuite),
            sitting: None,
            seconds: self.seconds,
            fix_chance: self.fix_chance,
        }
    }

    fn on_lab(
        &self,
        id: usize,
        tests: Vec<TestName>,
        is_same: bool,
        place: &Place,
        now: Time,
    ) -> OnLab {
        match self.past() {
            Past::Failed if is_same && !self.has_news(now) => return OnLab::KnownFailure,
            Past::Passing | Past::Untried if is_same => {
                return OnLab::Cannot("the test has failed on its build, or a newer one.".into());
            }
            _ => {}
        }
        if let Some(family) = self.other_family(place.known) {
            return OnLab::Cannot(format!("the proof now needs passes on a {family} GPU."));
        }
        let survey = place.known.survey.as_ref();
        let host = survey.and_then(|it| it.file.circumstances.host.name.as_ref());
        let may_be_its = |name: &String| {
            host.is_none_or(|host| host.eq_ignore_ascii_case(name))
                || place.known.machines.contains(&name.to_lowercase())
        };
        let jobs =
            self.assessment.credits.iter().filter(|it| it.runner.as_ref().is_none_or(may_be_its));
        let sitting = OpenSitting::at(now, jobs.map(|credit| (credit.at, counted_passes(credit))));
        let timed: Vec<_> = tests.iter().filter_map(|test| place.milliseconds.get(test)).collect();
        let mean =
            timed.iter().map(|it| f64::from(**it) / 1000.0).sum::<f64>() / timed.len() as f64;
        let candidate = Candidate {
            sitting: sitting.map(|open| open.passes / tests.len() as u32),
            seconds: (!timed.is_empty()).then_some(mean * tests.len() as f64),
            ..self.candidate(id)
        };
        OnLab::Try { tests, candidate, sitting_ends: sitting.map(|open| open.ends_at) }
    }

    /// A family that lacks passes, if the lab's own has enough.
    fn other_family(&self, known: &Known) -> Option<&Family> {
        let (lacking, survey) = (&self.assessment.families_to_go, known.survey.as_ref()?);
        let gpus = survey.file.circumstances.gpus.iter();
        let mut own = gpus.flat_map(|gpu| Family::named_in(&gpu.model));
        lacking.first().filter(|_| !own.any(|own| lacking.iter().any(|it| it.covers(&own))))
    }

    /// Whether the lab's build has the code that failed. An edit of the catalog makes no new code.
    fn failed_on(
        &self,
        project: &Project,
        place: &Place,
        known: &mut HashMap<CommitId, bool>,
    ) -> bool {
        if self.past() != Past::Failed {
            return false;
        }
        let Some(built) = &place.commit else { return true };
        let failure = self.assessment.credits.iter().rfind(|credit| credit.reset);
        let unfixed = failure.filter(|credit| self.fix_landed_at < Some(credit.at));
        let Some(failed) = unfixed.and_then(|credit| credit.commit.as_ref()) else { return false };
        // A commit that is not in this clone cannot be compared, so it is taken for new code.
        let compare = || {
            ingest::only_entries_differ(&project.repo, &project.dialects, failed, built)
                .unwrap_or(false)
        };
        *known.entry(failed.clone()).or_insert_with(compare)
    }
}

fn counted_passes(credit: &JobCredit) -> u32 {
    if credit.reset || credit.set_aside.is_some() { 0 } else { credit.passes }
}

/// On code that had failed.
pub(super) fn passed_in_vain(credit: &JobCredit) -> bool {
    use unskip_triage::judgement::Reason::{NewerCodeFailed, SameCodeFailed};
    [SameCodeFailed, NewerCodeFailed].iter().any(|reason| credit.reason == Some(reason.keyword()))
}

/// The mean milliseconds of each test's passes, read once for each target.
#[derive(Default)]
struct Durations(HashMap<Target, HashMap<TestName, u32>>);

impl Durations {
    fn on(&mut self, project: &Project, target: &Target) -> Result<&HashMap<TestName, u32>> {
        if !self.0.contains_key(target) {
            let means = jobs::mean_durations(project, target)?.into_iter();
            self.0.insert(target.clone(), means.map(|(it, ms)| (it.without_suite(), ms)).collect());
        }
        Ok(&self.0[target])
    }
}
