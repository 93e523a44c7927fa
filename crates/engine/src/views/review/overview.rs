//! The debt over time. Every figure comes with the disables behind it.

use std::{cmp::Reverse, collections::HashSet};

use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;
use unskip_model::{
    Branch, Commit, DisableKey, EndCause, Kind, Queue, Stretch, Target, Time, wording,
};

use super::{group_by, is_debt};
use crate::{
    Project, Result,
    project::settings::Settings,
    sources::history,
    views::board::{self, DisableRow},
};

const WEEK_SECONDS: i64 = 7 * 86_400;
/// 1970-01-05.
const FIRST_MONDAY: i64 = 4 * 86_400;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Overview {
    pub branch: Branch,
    pub totals: Totals,
    /// Oldest first. The last is the present one.
    pub weeks: Vec<Week>,
    /// The one with the most debt first.
    pub targets: Vec<TargetTrend>,
    /// The present debt, youngest first.
    pub ages: Vec<AgeBand>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(rename = "DebtTotals")]
pub struct Totals {
    pub debt: usize,
    pub by_design: usize,
    /// Entries that turn nothing off.
    pub inert: usize,
}

/// From Monday, in UTC.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "OverviewWeek")]
pub struct Week {
    pub start: Time,
    /// Its last second, or now.
    pub end: Time,
    /// The debt at its end.
    pub debt: usize,
    pub came_in: Vec<Movement>,
    pub went_out: Vec<Movement>,
}

/// The disables that one commit began, or ended in one way.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Movement {
    pub commit: Commit,
    /// Absent for those that began.
    pub cause: Option<EndCause>,
    pub disables: Vec<DisableKey>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct TargetTrend {
    pub target: Target,
    /// The catalog still has entries for it.
    pub is_present: bool,
    pub totals: Totals,
    /// The debt at the end of each of the overview's weeks.
    pub debt: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct AgeBand {
    pub label: String,
    pub disables: Vec<DisableKey>,
}

pub fn overview(project: &Project, branch: Option<&Branch>) -> Result<Overview> {
    let board = board::load(project, branch)?;
    let debt = DebtHistory::load(project, &board.project.branch, &board.disables)?;
    Ok(debt.overview(&project.settings, &board.project.branch, &board.disables))
}

/// The disables behind one point of the trend. Those that have ended since have an `end`.
pub fn off_at(
    project: &Project,
    branch: Option<&Branch>,
    at: Time,
    target: Option<&Target>,
) -> Result<Vec<Stretch>> {
    let board = board::load(project, branch)?;
    let mut stretches =
        DebtHistory::load(project, &board.project.branch, &board.disables)?.stretches;
    stretches.retain(|it| target.is_none_or(|target| it.key.target == *target));
    stretches.retain(|it| is_off(it, at));
    Ok(stretches)
}

/// The stretches that are debt, or were when they ended.
pub(super) struct DebtHistory {
    stretches: Vec<Stretch>,
    now: Time,
}

impl DebtHistory {
    pub fn load(project: &Project, branch: &Branch, rows: &[DisableRow]) -> Result<Self> {
        let now = project.now();
        let debt: HashSet<_> = rows.iter().filter(|it| is_debt(it)).map(DisableRow::key).collect();
        let mut stretches = history::stretches(project, branch)?;
        stretches.retain(|stretch| match stretch.end {
            Some(_) => matches!(stretch.kind, Kind::Disabled | Kind::Xfail),
            None => debt.contains(&stretch.key),
        });
        // A committer's clock can be ahead of ours, and the trend must end at today's total.
        for Stretch { since, end, .. } in &mut stretches {
            for commit in end.iter_mut().map(|end| &mut end.commit).chain([&mut since.commit]) {
                commit.at = commit.at.min(now);
            }
        }
        Ok(Self { stretches, now })
    }

    /// Oldest first. What was off in the first version that could be read never came in.
    pub fn came_in(&self, since: Time) -> Vec<Movement> {
        let begun = self.stretches.iter().filter(|it| !it.since.at_least);
        movements(begun.map(|it| (&it.since.commit, None, &it.key)), since)
    }

    pub fn went_out(&self, since: Time) -> Vec<Movement> {
        let ended = self.stretches.iter().filter_map(|it| Some((it.end.as_ref()?, &it.key)));
        movements(ended.map(|(end, key)| (&end.commit, Some(end.cause), key)), since)
    }

    pub fn overview(&self, settings: &Settings, branch: &Branch, rows: &[DisableRow]) -> Overview {
        let settings = &settings.review;
        let weeks = self.weeks(settings.trend_weeks);
        Overview {
            branch: branch.clone(),
            totals: Totals::of(rows),
            targets: self.targets(&weeks, rows),
            ages: ages(rows, &settings.age_bands),
            weeks,
        }
    }

    fn weeks(&self, at_most: u16) -> Vec<Week> {
        let last = week_of(self.now);
        let first = self.stretches.iter().map(|it| week_of(it.since.commit.at)).min();
        let first = first.unwrap_or(last).max(last + 1 - i64::from(at_most.max(1)));
        let by_week = |moved| group_by(moved, |it: &Movement| week_of(it.commit.at));
        let mut came_in = by_week(self.came_in(start_of(first)));
        let mut went_out = by_week(self.went_out(start_of(first)));
        let week = |number| {
            let end = start_of(number + 1).plus_seconds(-1).min(self.now);
            Week {
                start: start_of(number),
                end,
                debt: self.stretches.iter().filter(|it| is_off(it, end)).count(),
                came_in: came_in.remove(&number).unwrap_or_default(),
                went_out: went_out.remove(&number).unwrap_or_default(),
            }
        };
        (first..=last).map(week).collect()
    }

    fn targets(&self, weeks: &[Week], rows: &[DisableRow]) -> Vec<TargetTrend> {
        let mut stretches = group_by(&self.stretches, |it| it.key.target.clone());
        let rows = group_by(rows, |row| row.target.clone());
        for target in rows.keys() {
            stretches.entry(target.clone()).or_default();
        }
        let trend = |(target, own): (Target, Vec<&Stretch>)| {
            let debt_at = |week: &Week| own.iter().filter(|it| is_off(it, week.end)).count();
            TargetTrend {
                is_present: rows.contains_key(&target),
                totals: Totals::of(rows.get(&target).into_iter().flatten().copied()),
                debt: weeks.iter().map(debt_at).collect(),
                target,
            }
        };
        let is_shown = |it: &TargetTrend| it.is_present || it.debt.iter().any(|debt| *debt > 0);
        let trends = stretches.into_iter().map(trend).filter(is_shown);
        trends.sorted_by_key(|it| Reverse(it.totals.debt)).collect()
    }
}

impl Totals {
    pub(super) fn of<'a>(rows: impl IntoIterator<Item = &'a DisableRow>) -> Self {
        let mut totals = Self { debt: 0, by_design: 0, inert: 0 };
        for row in rows {
            match row.queue {
                Queue::ByDesign => totals.by_design += 1,
                Queue::Inert => totals.inert += 1,
                _ => totals.debt += 1,
            }
        }
        totals
    }
}

fn movements<'a>(
    moved: impl Iterator<Item = (&'a Commit, Option<EndCause>, &'a DisableKey)>,
    since: Time,
) -> Vec<Movement> {
    let moved = moved.filter(|(commit, ..)| commit.at >= since);
    let groups = group_by(moved, |(commit, cause, _)| (commit.at, commit.id.clone(), *cause));
    let movement = |alike: Vec<(&Commit, _, &DisableKey)>| Movement {
        commit: alike[0].0.clone(),
        cause: alike[0].1,
        disables: alike.iter().map(|(.., key)| (*key).clone()).collect(),
    };
    groups.into_values().map(movement).collect()
}

fn ages(rows: &[DisableRow], limits: &[u32]) -> Vec<AgeBand> {
    let limits = limits.iter().map(|days| i64::from(*days)).sorted().dedup().collect_vec();
    let band_of = |row: &&DisableRow| limits.partition_point(|limit| *limit <= row.age_days);
    let mut bands = group_by(rows.iter().filter(|row| is_debt(row)), band_of);
    let band = |index: usize| {
        let from = index.checked_sub(1).map(|before| limits[before]);
        let label = match (from.map(span), limits.get(index).copied().map(span)) {
            (None, None) => "any age".to_owned(),
            (None, Some(to)) => format!("under {to}"),
            (Some(from), None) => format!("{from} or more"),
            (Some(from), Some(to)) => format!("{from} to {to}"),
        };
        let rows = bands.remove(&index).unwrap_or_default();
        AgeBand { label, disables: rows.into_iter().map(DisableRow::key).collect() }
    };
    (0..=limits.len()).map(band).collect()
}

fn span(days: i64) -> String {
    match days {
        365.. if days % 365 == 0 => wording::count(days / 365, "year"),
        _ => wording::count(days, "day"),
    }
}

fn is_off(stretch: &Stretch, at: Time) -> bool {
    stretch.since.commit.at <= at && stretch.end.as_ref().is_none_or(|end| end.commit.at > at)
}

fn week_of(time: Time) -> i64 {
    (time.unix() - FIRST_MONDAY).div_euclid(WEEK_SECONDS)
}

fn start_of(week: i64) -> Time {
    Time::from_unix(FIRST_MONDAY + week * WEEK_SECONDS)
}
