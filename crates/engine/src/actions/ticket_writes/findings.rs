//! All that is known of how some tests fail on a target, as text for whoever is to fix them.

use std::collections::{BTreeMap, BTreeSet};

use unskip_catalog::Pattern;
use unskip_model::{
    Commit, Disable, Outcome, State, Target, TestName, Time,
    diagnosis::{Diagnosed, Finding},
    wording,
};
use unskip_remote::rich_text::{Block, RichText, Span};
use unskip_store::records;
use unskip_triage::{
    judgement::{Claim, Observation, judge, speaks_for},
    states::Attempts,
};

use super::{
    evidence::{self, code, heading, shortened, table},
    signed,
};
use crate::{
    Error, Project, Result,
    sources::{
        history,
        jobs::{self, JobResults},
        tickets::cut,
    },
    views::{
        board::{self, Origin},
        results::{self, TestRow},
    },
};

const MAX_DIAGNOSES: usize = 3;
const MAX_COMMITS: usize = 12;
const MAX_MACHINES: usize = 10;
const MAX_COMMAND_CHARS: usize = 2500;
const MAX_STACK_CHARS: usize = 1500;

pub(super) struct Findings<'a> {
    target: &'a Target,
    tests: Vec<Tested<'a>>,
    /// Other tests that cannot start for the same cause.
    alike: BTreeSet<TestName>,
    /// The attempts on each that has failed, by name and GPUs.
    machines: BTreeMap<(String, String), Attempts>,
    failures: Vec<Block>,
    /// The last failure of those that have not recovered.
    pub failed_at: Option<Time>,
}

struct Tested<'a> {
    name: &'a TestName,
    diagnosed: Option<Diagnosed>,
    /// Its worst lane.
    state: Option<TestRow>,
    origin: Option<Origin>,
}

/// Those that keep a test off on a target.
pub(super) fn disables(
    project: &Project,
    test: &TestName,
    target: &Target,
) -> Result<Vec<Disable>> {
    let mut all = history::disables(project, &project.branch)?;
    all.retain(|Disable { entry, .. }| {
        entry.target == *target
            && (entry.test == *test || Pattern::new(&entry.test, entry.matching).matches(test))
    });
    Ok(all)
}

impl<'a> Findings<'a> {
    pub fn gather(project: &Project, names: &'a [TestName], target: &'a Target) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::input("name the tests"));
        }
        let since = project.now().plus_days(-i64::from(project.settings.tickets.evidence_days));
        let with_results = jobs::tests_with_results(project)?;
        let (mut tests, mut machines, mut failed_at) = (Vec::new(), BTreeMap::new(), None);
        for name in names {
            let own = with_results.iter().filter(|it| *it == name || *name == it.case());
            let instances: Vec<_> = own.cloned().collect();
            let test = Tested::load(project, name, &instances, target)?;
            let runs = jobs::runs(project, &instances, Some(since))?;
            let in_jobs = count_machines(project, &runs, target, &mut machines);
            let Some(at) = in_jobs.max(test.diagnosed.as_ref().map(|it| it.at)) else {
                return Err(Error::input(format!("nothing shows that {name} fails on {target}"))
                    .with_hint("Check the name, or run `unskip diagnose` first."));
            };
            failed_at = failed_at.max(Some(at).filter(|&at| !test.has_recovered_since(at)));
            tests.push(test);
        }
        machines.retain(|_, attempts: &mut Attempts| attempts.failed > 0);
        let groups = results::not_running(project, &project.branch)?.into_iter();
        let groups =
            groups.filter(|it| it.state == State::CannotStart && it.lane.target == *target);
        let groups =
            groups.map(|it| it.tests).filter(|it| it.iter().any(|test| names.contains(test)));
        Ok(Self {
            alike: groups.flatten().filter(|test| !names.contains(test)).collect(),
            failures: evidence::failures(
                project,
                &Vec::from_iter(names.iter().map(|it| (it, target))),
            )?,
            failed_at,
            target,
            tests,
            machines,
        })
    }

    pub fn title(&self) -> String {
        let (first, target) = (&self.tests[0], self.target);
        match self.tests.len() + self.alike.len() - 1 {
            0 => format!("{} on {target}: {}", first.name, first.finding()),
            others => {
                format!(
                    "{} and {} fail on {target}",
                    first.name,
                    wording::count(others, "other test")
                )
            }
        }
    }

    /// Every test is named. Only the table of findings is cut to fit.
    pub fn text(&self, note: &[Block], marker: &str) -> Result<RichText> {
        let names = self.tests.iter().map(|test| test.name).chain(&self.alike);
        let opening = vec![
            Block::Paragraph { spans: vec![Span::text("These tests fail on "), code(self.target)] },
            Block::code(&Vec::from_iter(names.map(TestName::as_str)).join("\n")),
        ];
        let details =
            [self.reproduction(), self.origins(), self.machines(), self.failures.clone()].concat();
        let row =
            |test: &Tested| [code(test.name), Span::text(&test.finding()), Span::text(test.why())];
        let findings = table(["Test", "Finding", "Why"], self.tests.iter().map(row));
        evidence::fitted(self.tests.len(), |shown| {
            signed([note, &opening, &shortened(&findings, shown), &details].concat(), marker)
        })
    }

    fn reproduction(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for it in self.tests.iter().filter_map(|test| test.diagnosed.as_ref()).take(MAX_DIAGNOSES) {
            let place = format!(", as on {} on {}:", it.machine, it.at.date());
            blocks.push(Block::Paragraph { spans: vec![code(&it.test), Span::text(&place)] });
            blocks.push(match it.command.chars().count() {
                ..=MAX_COMMAND_CHARS => Block::code(&it.command),
                _ => Block::paragraph(
                    "The command is too long for a ticket. `unskip diagnose` prints it.",
                ),
            });
            let missing =
                it.missing.iter().map(|library| cut(&library.to_string(), MAX_STACK_CHARS));
            blocks.extend(missing.take(MAX_DIAGNOSES).map(|sentence| Block::paragraph(&sentence)));
            blocks
                .extend(it.stacks.iter().map(|stacks| Block::code(&cut(stacks, MAX_STACK_CHARS))));
        }
        headed("How to reproduce it", blocks)
    }

    fn origins(&self) -> Vec<Block> {
        let (mut told, mut blocks) = (Vec::new(), Vec::new());
        for (test, origin) in
            self.tests.iter().filter_map(|it| Some((it.name, it.origin.as_ref()?)))
        {
            if told.contains(&origin) || told.len() == MAX_DIAGNOSES {
                continue;
            }
            told.push(origin);
            let Origin { why, commits } = origin;
            let mut spans = vec![code(test), Span::text(&format!(": {why}"))];
            if let [first, .., last] = &commits[..] {
                spans.extend([
                    Span::text(" "),
                    code(&format!("{}^..{}", first.id.short(), last.id.short())),
                ]);
            }
            blocks.push(Block::Paragraph { spans });
            let row = |it: &Commit| {
                [
                    code(it.id.short()),
                    Span::text(&it.author),
                    Span::text(&it.at.date()),
                    code(&it.subject),
                ]
            };
            if !commits.is_empty() {
                let all = table(["Commit", "Author", "Date", "Subject"], commits.iter().map(row));
                blocks.extend(shortened(&all, MAX_COMMITS));
            }
        }
        headed("Where it began", blocks)
    }

    fn machines(&self) -> Vec<Block> {
        if self.machines.is_empty() {
            return Vec::new();
        }
        let row = |((name, gpus), attempts): (&(String, String), &Attempts)| {
            [code(name), Span::text(gpus), Span::text(&attempts.to_string())]
        };
        let header = ["Machine", "GPUs", "Attempts that failed or could not start"];
        headed("Machines", shortened(&table(header, self.machines.iter().map(row)), MAX_MACHINES))
    }
}

impl<'a> Tested<'a> {
    fn load(
        project: &Project,
        name: &'a TestName,
        instances: &[TestName],
        target: &Target,
    ) -> Result<Self> {
        let state =
            results::lane_states(project, name)?.into_iter().find(|it| it.target == *target);
        let last_break = state.as_ref().and_then(|state| state.last_break.as_ref());
        let origin = board::origin(project, name, target, last_break)?;
        let names = [name].into_iter().chain(instances);
        let all = names
            .map(|it| Ok(project.store.get(records::diagnosis(target, it))?))
            .collect::<Result<Vec<_>>>()?;
        let diagnosed = all.into_iter().flatten().find(|it| it.finding != Finding::Passes);
        Ok(Self { name, diagnosed, state, origin })
    }

    fn has_recovered_since(&self, at: Time) -> bool {
        let is_well = |row: &TestRow| matches!(row.state, State::Fixed | State::Healthy);
        self.state.as_ref().is_some_and(|row| is_well(row) && row.last_run > Some(at))
    }

    fn finding(&self) -> String {
        let state =
            || self.state.as_ref().map(|row| row.state).filter(|it| *it <= State::CannotStart);
        let diagnosed = self.diagnosed.as_ref().map(|it| it.finding.to_string());
        diagnosed.or_else(|| Some(state()?.to_string())).unwrap_or_else(|| "has failed".to_owned())
    }

    fn why(&self) -> &str {
        let diagnosed = self.diagnosed.as_ref().map(|it| &it.why);
        diagnosed.or(self.state.as_ref().map(|row| &row.why)).map_or("", String::as_str)
    }
}

/// Gives the time of the last job in which it failed or could not start.
fn count_machines(
    project: &Project,
    runs: &[JobResults],
    target: &Target,
    machines: &mut BTreeMap<(String, String), Attempts>,
) -> Option<Time> {
    let (rules, mut failed_at) = (&project.settings.rules.proof, None);
    for JobResults { job, attempts } in
        runs.iter().filter(|run| speaks_for(&run.job, target, rules))
    {
        let judged =
            judge(&Claim::running(target), &Observation::new(job, attempts.clone()), rules);
        if judged.is_beside_the_point() {
            continue;
        }
        let name = job.runner.clone().unwrap_or_else(|| "unknown".to_owned());
        let on_machine =
            machines.entry((name, wording::list(BTreeSet::from_iter(&job.gpus)))).or_default();
        for attempt in attempts {
            let is_stuck = attempt.outcome == Outcome::NotRun && attempt.failure.is_some();
            if attempt.outcome.is_failure() || is_stuck {
                *on_machine += Attempts::one(true);
                failed_at = Some(job.started_at);
            } else if attempt.outcome == Outcome::Pass {
                *on_machine += Attempts::one(false);
            }
        }
    }
    failed_at
}

fn headed(title: &str, blocks: Vec<Block>) -> Vec<Block> {
    if blocks.is_empty() { blocks } else { [vec![heading(title)], blocks].concat() }
}
