//! The evidence about tests, as text for a ticket. Names and output always stand as code.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use unskip_model::{Target, TestName, TicketRole, wording};
use unskip_remote::rich_text::{Block, RichText, Span, adf};

use crate::{
    Error, Project, Result,
    sources::{jobs, tickets::cut},
    views::{board::DisableRow, results::TestRow},
};

/// Jira takes 32,767 characters, and ADF is the longest of the three markups.
const MAX_BYTES: usize = 30_000;
/// What is left holds the note, the reasons and the failures.
const MAX_NAME_BYTES: usize = 18_000;
const MAX_FAILURES: usize = 3;
const MAX_REASONS: usize = 5;
const MAX_EXCERPT_CHARS: usize = 1200;
const MAX_LINE_CHARS: usize = 400;

/// The text with as many of its table's `rows` as fit.
pub(super) fn fitted(rows: usize, text_with: impl Fn(usize) -> RichText) -> Result<RichText> {
    let fewer = |rows: &usize| (*rows > 0).then(|| rows * 3 / 4);
    std::iter::successors(Some(rows), fewer)
        .map(text_with)
        .find(|text| adf::write(text).to_string().len() <= MAX_BYTES)
        .ok_or_else(|| {
            Error::input("the text is too long for a ticket").with_hint("Shorten the note.")
        })
}

pub(super) fn disables_table(disables: &[DisableRow]) -> Block {
    let row = |disable: &DisableRow| {
        let at_least = if disable.since.at_least { " or earlier" } else { "" };
        let since = Span::text(&format!("{}{at_least}", disable.since.date));
        [code(&disable.test), code(&disable.target), since, Span::text(&proof(disable))]
    };
    table(["Test", "Target", "Off since", "Evidence"], disables.iter().map(row))
}

pub(super) fn lanes_table(lanes: &[TestRow]) -> Block {
    let row = |lane: &TestRow| {
        let unit = if lane.attempts > lane.runs { "attempt" } else { "job" };
        let failed = format!("{} of {}", lane.failed_attempts, wording::count(lane.attempts, unit));
        [
            code(&lane.lane.to_string()),
            Span::text(lane.state.as_str()),
            Span::text(&failed),
            Span::text(&lane.why),
        ]
    };
    table(["Lane", "State", "Failed in", "Why"], lanes.iter().map(row))
}

/// What the catalog says, and the keys, never the text, of the tickets that it cites.
pub(super) fn catalog_context(disables: &[DisableRow]) -> Vec<Block> {
    let reasons: BTreeSet<_> = disables.iter().map(|disable| disable.reason.as_str()).collect();
    let reasons = reasons.into_iter().filter(|reason| !reason.is_empty()).take(MAX_REASONS);
    let reasons: Vec<_> = reasons.map(|reason| cut(reason, MAX_LINE_CHARS)).collect();
    let cells = disables.iter().flat_map(|disable| &disable.tickets);
    let keys: BTreeSet<_> =
        cells.filter(|cell| cell.role != TicketRole::Placeholder).map(|cell| &cell.key).collect();

    let mut blocks = Vec::new();
    if !reasons.is_empty() {
        blocks.extend([heading("What the catalog says"), Block::code(&reasons.join("\n"))]);
    }
    if !keys.is_empty() {
        blocks.push(Block::paragraph(&format!(
            "Related: {}.",
            cut(&wording::list(keys), MAX_LINE_CHARS)
        )));
    }
    blocks
}

/// The newest failures of these tests on their targets, one for each signature.
pub(super) fn failures(project: &Project, subjects: &[(&TestName, &Target)]) -> Result<Vec<Block>> {
    let is_subject = |test: &TestName, target: Option<&Target>| {
        let fits = |name: &TestName| name == test || *name == test.case();
        subjects.iter().any(|(name, on)| fits(name) && target.is_none_or(|target| target == *on))
    };
    let mut tests = jobs::tests_with_results(project)?;
    tests.retain(|test| is_subject(test, None));
    let since = project.now().plus_days(-i64::from(project.settings.tickets.evidence_days));
    let runs = jobs::runs(project, &tests, Some(since))?;

    let attempts =
        runs.iter().rev().flat_map(|run| run.attempts.iter().map(|attempt| (&run.job, attempt)));
    let mut signatures = HashSet::new();
    let newest = attempts.filter(|(job, attempt)| {
        attempt.outcome.is_failure()
            && job.lane.as_ref().is_some_and(|lane| is_subject(&attempt.test, Some(&lane.target)))
            && signatures.insert(attempt.failure.as_ref().map(|failure| &failure.signature))
    });
    let mut blocks = Vec::new();
    for (job, attempt) in newest.take(MAX_FAILURES) {
        let mut spans = vec![
            code(&attempt.test),
            Span::text(&format!(": {} on {}, in ", attempt.outcome, job.started_at.date())),
            code(&job.lane.as_ref().map(ToString::to_string).unwrap_or_default()),
        ];
        if !project.settings.follow.is_empty() {
            spans.extend([Span::text(" on "), code(&job.branch)]);
        }
        spans.extend(
            job.url.iter().flat_map(|url| [Span::text(", "), Span::link("see the job", url)]),
        );
        blocks.push(Block::Paragraph { spans });
        let excerpt =
            attempt.failure.iter().map(|failure| cut(&failure.excerpt, MAX_EXCERPT_CHARS));
        blocks.extend(excerpt.map(|excerpt| Block::code(&excerpt)));
    }
    if !blocks.is_empty() {
        blocks.insert(0, heading("Latest failures"));
    }
    Ok(blocks)
}

fn proof(disable: &DisableRow) -> String {
    match (disable.recent.last(), &disable.proof) {
        (_, proof) if proof.complete => format!("Proof is complete: {}", proof.summary),
        (_, proof) if proof.jobs > 0 => format!("Proof so far: {}", proof.summary),
        (Some(outcome), _) if outcome.is_failure() => {
            format!("No proof; its last result is {outcome}")
        }
        _ => "Not shown to pass since it was disabled".to_owned(),
    }
}

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [Span; N]>,
) -> Block {
    let rows = [header.map(Span::text)].into_iter().chain(rows);
    Block::Table { rows: rows.map(|cells| cells.map(|span| vec![span]).into()).collect() }
}

/// Those of its longest table, without the header.
pub(super) fn most_rows(blocks: &[Block]) -> usize {
    let rows = |block: &Block| if let Block::Table { rows } = block { rows.len() } else { 0 };
    blocks.iter().map(rows).max().unwrap_or(0).saturating_sub(1)
}

/// A table with its header and no more than `shown` rows. A table of tests and targets still names
/// the others, in a list that takes far less room.
pub(super) fn shortened(block: &Block, shown: usize) -> Vec<Block> {
    let rows = match block {
        Block::Table { rows } if rows.len() > shown + 1 => rows,
        _ => return vec![block.clone()],
    };
    let (kept, rest) = rows.split_at(shown + 1);
    let mut blocks = vec![Block::Table { rows: kept.to_vec() }];
    if cell(&kept[0], 0) == "Test" && cell(&kept[0], 1) == "Target" {
        blocks.extend(names_of(rest));
    } else {
        blocks.push(left_out(rest.len()));
    }
    blocks
}

/// Each test once, under its targets.
fn names_of(rows: &[Vec<Vec<Span>>]) -> Vec<Block> {
    let mut targets = BTreeMap::<_, BTreeSet<_>>::new();
    for row in rows {
        targets.entry(cell(row, 0)).or_default().insert(cell(row, 1));
    }
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    let (mut bytes, mut unnamed) = (0, 0);
    for (test, targets) in targets {
        let heading = format!("# {}", Vec::from_iter(targets).join(", "));
        let heading_bytes = if lists.contains_key(&heading) { 0 } else { heading.len() + 2 };
        bytes += heading_bytes + test.len() + 2;
        if bytes <= MAX_NAME_BYTES {
            lists.entry(heading).or_default().push(test);
        } else {
            unnamed += 1;
        }
    }
    let lines = lists.into_iter().flat_map(|(heading, tests)| [heading].into_iter().chain(tests));
    let list = Block::code(&Vec::from_iter(lines).join("\n"));
    let blocks = [Block::paragraph("The other tests, by target:"), list];
    blocks.into_iter().chain((unnamed > 0).then(|| left_out(unnamed))).collect()
}

fn cell(row: &[Vec<Span>], column: usize) -> String {
    row.get(column).into_iter().flatten().map(|span| span.text.as_str()).collect()
}

fn left_out(number: usize) -> Block {
    Block::paragraph(&format!("And {number} more, which do not fit."))
}

pub(super) fn heading(text: &str) -> Block {
    Block::Heading { spans: vec![Span::text(text)] }
}

pub(super) fn code(text: &str) -> Span {
    Span::code(&cut(text, MAX_LINE_CHARS))
}
