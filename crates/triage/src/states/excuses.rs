//! Failures that a job's own output explains: a broken machine, or an earlier test that hung.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Attempt, Failure, Outcome, symptoms};

use super::TestId;

/// Why failures are not counted against their tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SetAsideCause")]
pub enum Cause {
    Infrastructure,
    Cascade,
    Outage,
    Triager,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Excuse {
    pub cause: Cause,
    pub why: String,
    pub tests: Vec<TestId>,
}

/// Output that points at the machine, not at the test.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct InfrastructureSignature {
    /// A regular expression, sought in a failure's excerpt in either letter case.
    pub pattern: String,
    /// What it means, to follow "set aside because".
    pub meaning: String,
    /// It counts only in a job where at least this many tests show it.
    pub min_tests: u32,
    /// A test can cause it, so the first to show it is to blame and only later ones are excused.
    pub hang: bool,
}

impl InfrastructureSignature {
    fn why(&self) -> String {
        match self.meaning.as_str() {
            "" => format!("the output matches `{}`", self.pattern),
            meaning => meaning.to_owned(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the infrastructure pattern `{pattern}`: {problem}")]
pub struct BadSignature {
    pub pattern: String,
    pub problem: String,
}

pub struct Excuser {
    signatures: Vec<(Regex, InfrastructureSignature)>,
}

type Failed<'a> = (TestId, &'a Attempt);

impl Excuser {
    pub fn new(signatures: &[InfrastructureSignature]) -> Result<Self, BadSignature> {
        let compile = |signature: &InfrastructureSignature| {
            let bad = |problem| BadSignature { pattern: signature.pattern.clone(), problem };
            let regex = RegexBuilder::new(&signature.pattern).case_insensitive(true).build();
            let regex = regex.map_err(|error| bad(error.to_string()))?;
            if regex.is_match("") {
                return Err(bad("it would match every failure".to_owned()));
            }
            Ok((regex, signature.clone()))
        };
        Ok(Self { signatures: signatures.iter().map(compile).collect::<Result<_, _>>()? })
    }

    /// Takes a job's attempts in the order in which they ran. A test is excused only if every
    /// one of its failures is.
    pub fn excuses<'b>(&self, attempts: impl IntoIterator<Item = Failed<'b>>) -> Vec<Excuse> {
        let failures: Vec<Failed<'_>> =
            attempts.into_iter().filter(|(_, attempt)| attempt.outcome.is_failure()).collect();
        let mut reasons = vec![None; failures.len()];
        self.blame_infrastructure(&failures, &mut reasons);
        self.blame_hang(&failures, &mut reasons);

        let mut by_test = BTreeMap::new();
        for ((test, _), reason) in failures.iter().zip(&reasons) {
            let kept = by_test.entry(*test).or_insert(reason);
            if reason.is_none() {
                *kept = reason;
            }
        }
        let mut by_reason = BTreeMap::<_, Vec<TestId>>::new();
        for (test, reason) in by_test {
            if let Some(reason) = reason {
                by_reason.entry(reason).or_default().push(test);
            }
        }
        let excuse =
            |((cause, why), tests): (&Reason, _)| Excuse { cause: *cause, why: why.clone(), tests };
        by_reason.into_iter().map(excuse).collect()
    }

    /// What the output of a test that could not start means.
    pub fn meaning(&self, attempt: &Attempt) -> Option<String> {
        let known = self.signatures.iter().find(|(regex, _)| shows(attempt, regex));
        known.map(|(_, signature)| signature.why())
    }

    /// What may be said in place of an attempt's output: the patterns that it shows. So whoever has
    /// the same patterns comes to the same excuses, and nobody else's patterns excuse anything.
    pub fn withheld(&self, attempt: &Attempt) -> Option<Failure> {
        let could_not_start = attempt.outcome == Outcome::NotRun && attempt.failure.is_some();
        let is_shown = |(regex, signature): &&(Regex, InfrastructureSignature)| match attempt
            .outcome
            .is_failure()
        {
            true if !signature.hang => fails_of(attempt, regex),
            is_failure => (is_failure || could_not_start) && shows(attempt, regex),
        };
        let shown = Vec::from_iter(self.signatures.iter().filter(is_shown).map(|(_, it)| it));
        let meaning = shown.first().map(|signature| signature.why());
        let patterns = shown.iter().map(|signature| signature.pattern.as_str());
        (could_not_start || meaning.is_some())
            .then(|| Failure::withheld(meaning.unwrap_or_default(), patterns))
    }

    fn blame_infrastructure(&self, failures: &[Failed<'_>], reasons: &mut [Option<Reason>]) {
        for (regex, signature) in self.signatures.iter().filter(|(_, signature)| !signature.hang) {
            let matches: Vec<usize> =
                (0..failures.len()).filter(|&index| fails_of(failures[index].1, regex)).collect();
            let tests: roaring::RoaringBitmap = matches.iter().map(|&at| failures[at].0).collect();
            if tests.len() < u64::from(signature.min_tests) {
                continue;
            }
            let why = signature.why();
            for index in matches {
                reasons[index].get_or_insert_with(|| (Cause::Infrastructure, why.clone()));
            }
        }
    }

    fn blame_hang(&self, failures: &[Failed<'_>], reasons: &mut [Option<Reason>]) {
        let mut hangs = failures.iter().zip(reasons).filter(|((_, attempt), _)| self.hung(attempt));
        let Some(((culprit, first), _)) = hangs.next() else { return };
        for (_, reason) in hangs.filter(|((test, _), _)| test != culprit) {
            reason.get_or_insert_with(|| {
                (Cause::Cascade, format!("{} hung earlier in the job", first.test))
            });
        }
    }

    fn hung(&self, attempt: &Attempt) -> bool {
        matches!(attempt.outcome, Outcome::Timeout | Outcome::Unfinished)
            || self
                .signatures
                .iter()
                .any(|(regex, signature)| signature.hang && shows(attempt, regex))
    }
}

type Reason = (Cause, String);

/// An error that comes after the test's first trouble, or that it hoped for, did not fail it.
fn fails_of(attempt: &Attempt, regex: &Regex) -> bool {
    if attempt.failure.as_ref().is_some_and(Failure::is_withheld) {
        return shows(attempt, regex);
    }
    let output = attempt.failure.as_ref().map_or("", |failure| &failure.excerpt);
    let is_cause = |found: regex::Match| {
        symptoms::first_trouble(output).is_none_or(|trouble| found.start() < trouble.end)
            && symptoms::is_met(output, found.range())
    };
    regex.find_iter(output).any(is_cause)
}

fn shows(attempt: &Attempt, regex: &Regex) -> bool {
    attempt.failure.as_ref().is_some_and(|failure| match failure.is_withheld() {
        true => failure.names(regex.as_str()),
        false => regex.is_match(&failure.excerpt),
    })
}
