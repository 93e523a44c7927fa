//! The sentence that explains a state.

use unskip_model::{
    State,
    wording::{count, list},
};

use super::{Attempts, Break, Finding, Idle, Lull, Rate, StateRules, Stopped, Verdict};

impl Verdict {
    pub fn attempts(&self) -> Attempts {
        self.finding.attempts.unwrap_or(Attempts { failed: self.failures, total: self.runs })
    }

    /// By attempt.
    pub fn rate(&self) -> Option<Rate> {
        self.attempts().rate()
    }

    /// It is called flaky although it never passed and failed on the same code.
    pub fn is_inferred(&self) -> bool {
        self.state == State::Flaky && self.finding.mixed() == 0
    }

    pub fn sentence(&self, rules: &StateRules) -> String {
        let finding = &self.finding;
        if let Some(stopped) = &finding.stopped {
            return self.of_stopped(stopped);
        }
        let lull = finding.lull.as_ref().map(Lull::sentence);
        if matches!(self.state, State::CannotStart | State::AlwaysSkipped) || self.is_silent() {
            let before = (self.failures > 0).then(|| format!("Before that: {}.", self.tally()));
            if let Some(lull) = lull {
                return join([Some(lull), before]);
            }
        }
        join([
            Some(if finding.has_failed() {
                self.of_failures(rules)
            } else {
                self.of_passes(rules)
            }),
            finding.follows.as_ref().map(ToString::to_string),
            lull,
            self.of_set_aside(),
        ])
    }

    /// It has neither passed nor failed.
    pub fn is_silent(&self) -> bool {
        self.runs == 0 && !self.finding.has_failed()
    }

    /// "Failed 5 of 20 attempts in 1 job (25%, likely 11% to 47%)".
    pub fn tally(&self) -> String {
        let (Some(rate), jobs) = (self.rate(), count(self.runs, "job")) else {
            return "No job of the branch has run it".to_owned();
        };
        match self.finding.attempts {
            Some(Attempts { failed, total }) => {
                format!("Failed {failed} of {total} attempts in {jobs} ({rate})")
            }
            None => format!("Failed {} of {jobs} ({rate})", self.failures),
        }
    }

    fn of_stopped(&self, Stopped { last_seen, was }: &Stopped) -> String {
        let date = last_seen.date();
        join([
            Some(format!("Last seen on {date}: newer jobs do not run it.")),
            (*was != State::Unknown).then(|| format!("Its state then was {was}.")),
            (self.failures > 0).then(|| format!("{}.", self.tally())),
        ])
    }

    fn of_passes(&self, rules: &StateRules) -> String {
        let jobs = count(self.runs, "job");
        let attempts = self.finding.attempts.map(|it| format!(" ({} attempts)", it.total));
        let attempts = attempts.unwrap_or_default();
        match self.runs {
            0 => "No job on the branch shows whether it passes.".to_owned(),
            runs if runs < rules.min_jobs => {
                format!(
                    "Passed {jobs}{attempts}; {} are needed to call it healthy.",
                    rules.min_jobs
                )
            }
            _ if self.set_aside > 0 || self.finding.lull.is_some() => {
                format!("Passed {jobs}{attempts}.")
            }
            _ => format!("Passed its last {jobs}{attempts}."),
        }
    }

    fn of_failures(&self, rules: &StateRules) -> String {
        let (finding, tally) = (&self.finding, self.tally());
        let clean = count(finding.clean, "job");
        let main = match (self.state, &finding.last_break) {
            (State::Regressed | State::Broken, Some(going)) => going.sentence(),
            (State::Flaky, _) if self.is_inferred() => format!(
                "{tally}, at {} separate times. Probably flaky, though it never passed and failed on the same code.",
                finding.blips
            ),
            (State::Flaky, _) => format!("{tally}. {}", mixed(finding)),
            (State::Fixed, _) if finding.looks_flaky(rules) => {
                format!("It was flaky, but has passed {clean} since: too many for luck.")
            }
            (State::Healthy, _) | (State::Unknown, None) => {
                format!("{tally}, and has passed {clean} since.")
            }
            (_, Some(past)) => format!(
                "Failed {} in a row from {}, and has passed {clean} since it last failed.",
                past.extent(),
                past.began_at.date()
            ),
            _ if finding.mixed() > 0 => {
                format!("{tally}. {} That is too little to call it flaky.", mixed(finding))
            }
            _ if finding.blips == 0 => {
                format!("{tally}, each time together with many other tests.")
            }
            _ if finding.clean == 0 => {
                format!("{tally}, the latest included: too little to tell flaky from broken.")
            }
            _ => format!("{tally}: too little to call it flaky."),
        };
        let again = format!("It broke {} times in {}.", finding.breaks, count(self.runs, "job"));
        join([Some(main), (finding.breaks > 1).then_some(again)])
    }

    fn of_set_aside(&self) -> Option<String> {
        let all = count(self.set_aside, "failed job");
        Some(match self.finding.latest_set_aside {
            _ if self.set_aside == 0 => return None,
            0 => format!("Not counted against it: {all}."),
            1 => {
                format!("Its latest job failed. Not counted against it: {all}, including that one.")
            }
            latest => format!(
                "Its latest {latest} jobs failed. Not counted against it: {all}, including those."
            ),
        })
    }
}

fn join(sentences: impl IntoIterator<Item = Option<String>>) -> String {
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn mixed(finding: &Finding) -> String {
    let places = [(finding.mixed_commits, "commit"), (finding.mixed_pulls, "pull request")];
    let places = places.into_iter().filter(|(number, _)| *number > 0);
    format!(
        "It passed and failed on the same code in {}.",
        list(places.map(|(number, noun)| count(number, noun)))
    )
}

fn its_last(jobs: u32) -> String {
    if jobs == 1 { "its last job".to_owned() } else { format!("its last {jobs} jobs") }
}

impl Lull {
    /// Why it did not run, as far as that is known.
    pub fn cause(&self) -> Option<String> {
        match (&self.meaning, self.words.as_deref().map(without_program)) {
            (Some(meaning), Some(words)) => Some(format!("{meaning} (\"{words}\")")),
            (None, Some(words)) => Some(format!("\"{words}\"")),
            (meaning, None) => meaning.clone(),
        }
    }

    fn sentence(&self) -> String {
        let what = match self.latest {
            Idle::Skipped => "Skipped itself",
            Idle::CannotStart => "Could not start",
        };
        let part =
            if self.alike < self.jobs { format!("{} of ", self.alike) } else { String::new() };
        let cause = self.cause().map(|cause| format!(": {cause}")).unwrap_or_default();
        format!("{what} in {part}{}{cause}.", its_last(self.jobs))
    }
}

/// A loader and a launcher begin with the program's name, which would give each suite a cause of its own.
fn without_program(words: &str) -> &str {
    let start = ["error while loading", "exited with"].iter().find_map(|it| words.find(it));
    &words[start.unwrap_or_default()..]
}

impl Break {
    pub fn sentence(&self) -> String {
        let (jobs, attempts, date) = (its_last(self.jobs), self.attempts, self.began_at.date());
        let what = match attempts > self.jobs {
            true => format!("{attempts} of {attempts} attempts in {jobs}"),
            false if self.passed_before => jobs,
            false => format!("all of {jobs}"),
        };
        let cause = match (&self.last_good, &self.first_bad) {
            _ if !self.passed_before => return format!("Failed {what}, since {date} or before."),
            _ if self.often_failed_before => {
                "It often failed before that too, so no commit is to blame.".to_owned()
            }
            (Some(good), Some(bad)) if good == bad => {
                format!("It passed on the same commit, {}, before that.", good.short())
            }
            (Some(good), Some(bad)) => {
                format!("The cause is in {}..{}.", good.short(), bad.short())
            }
            (None, Some(bad)) => format!("The first to fail was {}.", bad.short()),
            (Some(good), None) => format!("The last to pass was {}.", good.short()),
            (None, None) => "It passed before that; the commits are unknown.".to_owned(),
        };
        format!("Failed {what}, since {date}. {cause}")
    }

    fn extent(&self) -> String {
        if self.attempts > self.jobs {
            count(self.attempts, "attempt")
        } else {
            count(self.jobs, "job")
        }
    }
}
