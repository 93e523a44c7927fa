//! Each test's latest jobs in a timeline.

use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;

use super::{TestId, Timeline, Verdict, classify, timeline::Slot};

/// How a test did in one job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Mark {
    Pass,
    Fail,
    /// It passed and failed on the same code.
    Mixed,
    /// It failed for a cause that is not its own.
    SetAside,
}

impl Mark {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Mixed)
    }

    pub fn letter(self) -> char {
        match self {
            Self::Pass => '.',
            Self::Fail => 'F',
            Self::Mixed => 'm',
            Self::SetAside => '~',
        }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        [Self::Pass, Self::Fail, Self::Mixed, Self::SetAside]
            .into_iter()
            .find(|mark| mark.letter() == letter)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    /// For [`Timeline::job`].
    pub job: u32,
    pub mark: Mark,
}

/// Windows are gathered for this many tests at a time, which bounds their memory.
const BATCH: usize = 16_384;

impl Timeline<'_> {
    /// Each test with its window, oldest first: its latest jobs on the branch, and one mixed run
    /// for each pull request among them in which it both passed and failed.
    pub fn windows(&self, tests: &RoaringBitmap) -> impl Iterator<Item = (TestId, Vec<Run>)> {
        let mut tests = tests.iter().peekable();
        let batches = std::iter::from_fn(move || {
            let first = *tests.peek()?;
            let near = |test: &TestId| ((test - first) as usize) < BATCH;
            Some((first, std::iter::from_fn(|| tests.next_if(near)).collect::<RoaringBitmap>()))
        });
        batches.flat_map(|(first, tests)| {
            let mut windows = self.gather(first, tests.clone());
            tests.into_iter().map(move |test| {
                let mut runs = std::mem::take(&mut windows[(test - first) as usize].runs);
                runs.reverse();
                (test, runs)
            })
        })
    }

    pub fn verdict(&self, test: TestId, window: &[Run]) -> Verdict {
        classify::classify(self, test, window)
    }

    fn gather(&self, first: TestId, mut open: RoaringBitmap) -> Vec<Window> {
        let size = open.max().map_or(0, |last| (last - first) as usize + 1);
        let mut windows = vec![Window::default(); size];
        let mut end = self.slots.len() as u32;
        for same_code in self.slots.chunk_by(|one, other| one.code == other.code).rev() {
            let start = end - same_code.len() as u32;
            if let Some(pull) = same_code[0].job.pull() {
                for (job, test) in mixed_verdicts(same_code, &open) {
                    let runs = &mut windows[(test - first) as usize].runs;
                    if runs.iter().all(|run| self.job(run.job).pull() != Some(pull)) {
                        runs.push(Run { job: start + job, mark: Mark::Mixed });
                    }
                }
            } else {
                for (job, slot) in (start..end).zip(same_code).rev() {
                    let mut full = RoaringBitmap::new();
                    slot.job.visit(&open, |test, mark| {
                        let excused = mark.is_failure() && slot.excused.contains(test);
                        let mark = if excused { Mark::SetAside } else { mark };
                        let window = &mut windows[(test - first) as usize];
                        if window.add(Run { job, mark }) >= self.rules.window {
                            full.insert(test);
                        }
                    });
                    open -= full;
                }
            }
            if open.is_empty() {
                break;
            }
            end = start;
        }
        windows
    }
}

/// Newest first.
#[derive(Clone, Default)]
struct Window {
    runs: Vec<Run>,
    counted: u32,
}

impl Window {
    fn add(&mut self, run: Run) -> u32 {
        self.runs.push(run);
        self.counted += u32::from(run.mark != Mark::SetAside);
        self.counted
    }
}

/// Those of `tests` that passed and failed in these jobs, each with a job in which it failed.
fn mixed_verdicts(same_code: &[Slot], tests: &RoaringBitmap) -> Vec<(u32, TestId)> {
    let passed = |test: &TestId| {
        same_code
            .iter()
            .any(|Slot { job, .. }| job.passed.contains(*test) || job.mixed.contains(*test))
    };
    (0..)
        .zip(same_code)
        .flat_map(|(index, slot)| {
            let failed = ((&slot.job.failed | &slot.job.mixed) & tests) - &slot.excused;
            failed.into_iter().filter(passed).map(move |test| (index, test))
        })
        .collect()
}
