//! The sentence that explains a state.

use unskip_model::{
    State,
    wording::{count, list},
};

use super::{Break, Finding, Rate, StateRules, Verdict};

impl Verdict {
    pub fn rate(&self) -> Option<Rate> {
        Rate::of(self.failures, self.runs)
    }

    /// It is called flaky although it never passed and failed on the same code.
    pub fn is_inferred(&self) -> bool {
        self.state == State::Flaky && self.finding.as_ref().is_some_and(|found| found.mixed() == 0)
    }

    pub fn sentence(&self, rules: &StateRules) -> String {
        let mut sentences = vec![match &self.finding {
            Some(finding) => self.of_failures(finding, rules),
            None => self.of_no_failure(rules),
        }];
        sentences.extend(self.finding.iter().flat_map(|it| &it.follows).map(ToString::to_string));
        if self.set_aside > 0 {
            sentences.push(format!("Set aside: {}.", count(self.set_aside, "failed job")));
        }
        sentences.join(" ")
    }

    fn of_no_failure(&self, rules: &StateRules) -> String {
        let jobs = count(self.runs, "job");
        match self.state {
            _ if self.runs == 0 => {
                "No job of the branch has a pass or a failure of its own.".to_owned()
            }
            State::Unknown => format!("Passed {jobs}; it takes {} to tell.", rules.min_jobs),
            _ => format!("Passed its last {jobs}."),
        }
    }

    fn of_failures(&self, finding: &Finding, rules: &StateRules) -> String {
        let tally = match self.rate() {
            Some(rate) => {
                format!("Failed {} of {} ({rate})", self.failures, count(self.runs, "job"))
            }
            None => "No job of the branch has run it".to_owned(),
        };
        let clean = count(finding.clean, "job");
        match (self.state, &finding.last_break) {
            (State::Regressed | State::Broken, Some(going)) => going.sentence(),
            (State::Flaky, _) if self.is_inferred() => format!(
                "{tally}, at {} separate times. Inferred: it never passed and failed on the same code.",
                finding.blips
            ),
            (State::Flaky, _) => format!("{tally}. {}", mixed(finding)),
            (State::Fixed, _) if finding.looks_flaky(rules) => {
                format!("It was flaky, but has passed its last {clean}: too many for luck.")
            }
            (_, Some(past)) => format!(
                "Failed {} in a row from {}, and has passed {clean} since it last failed.",
                count(past.jobs, "job"),
                past.began_at.date()
            ),
            _ if finding.mixed() > 0 => {
                format!("{tally}. {} That is too little to call it flaky.", mixed(finding))
            }
            _ if finding.blips == 0 => format!("{tally}, each time with a crowd of other tests."),
            _ if finding.clean == 0 => {
                format!("{tally}, the latest included: too little to tell flaky from broken.")
            }
            _ => format!("{tally}: too little to call it flaky."),
        }
    }
}

fn mixed(finding: &Finding) -> String {
    let places = [(finding.mixed_commits, "commit"), (finding.mixed_pulls, "pull request")];
    let places = places.into_iter().filter(|(number, _)| *number > 0);
    format!(
        "It passed and failed on the same code in {}.",
        list(places.map(|(number, noun)| count(number, noun)))
    )
}

impl Break {
    pub fn sentence(&self) -> String {
        let (jobs, date) = (count(self.jobs, "job"), self.began_at.date());
        let cause = match (&self.last_good, &self.first_bad) {
            _ if !self.passed_before => {
                return format!("Failed all of its last {jobs}, since {date} or before.");
            }
            (Some(good), Some(bad)) => {
                format!("The cause is in {}..{}.", good.short(), bad.short())
            }
            (None, Some(bad)) => format!("The first to fail was {}.", bad.short()),
            (Some(good), None) => format!("The last to pass was {}.", good.short()),
            (None, None) => "It passed before that; the commits are unknown.".to_owned(),
        };
        format!("Failed its last {jobs}, since {date}. {cause}")
    }
}
