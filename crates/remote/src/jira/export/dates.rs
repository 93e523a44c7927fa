//! Dates as Jira and spreadsheets write them. One with no offset is taken as UTC.

use std::collections::HashSet;

use regex::Captures;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Time, pattern};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// Spreadsheets count days from the end of 1899.
const SERIAL_OF_1970: f64 = 25_569.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unreadable {
    NotADate,
    Ambiguous,
}

impl DateOrder {
    /// The only order in which a date can be read.
    pub(super) fn needed_by(date: &str) -> Option<Self> {
        match [Self::DayFirst, Self::MonthFirst].map(|order| in_order(date, order).is_some()) {
            [true, false] => Some(Self::DayFirst),
            [false, true] => Some(Self::MonthFirst),
            _ => None,
        }
    }

    /// The order that some dates need and none rules out.
    pub(super) fn shown_by(needed: &HashSet<Self>) -> Option<Self> {
        needed.iter().copied().next().filter(|_| needed.len() == 1)
    }
}

pub(super) fn read(text: &str, order: Option<DateOrder>) -> Result<Time, Unreadable> {
    if let Some(order) = order {
        return in_order(text, order).ok_or(Unreadable::NotADate);
    }
    match [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| in_order(text, order)) {
        [Some(one), Some(other)] if one != other => Err(Unreadable::Ambiguous),
        [one, other] => one.or(other).ok_or(Unreadable::NotADate),
    }
}

fn in_order(text: &str, order: DateOrder) -> Option<Time> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let shape = pattern!(concat!(
        r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?",
        r"(?<first>[0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<mark>[-/., ]+)",
        r"(?<second>[0-9]{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(?<third>[0-9]{1,4})",
        r"(?:(?:,? +(?:at +)?|t)(?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})(?:[:.](?<seconds>[0-9]{2})(?:[.,][0-9]+)?)?",
        r" *(?:(?<half>[ap])\.?m\.?)? *(?:utc|gmt|z)?(?<offset>[-+][0-9]{2}:?[0-9]{2})?)?$",
    ));
    match shape.captures(&text) {
        Some(parts) => format!("{}T{}", date(&parts, order)?, time_of_day(&parts)?).parse().ok(),
        None => serial(&text).or_else(|| text.parse().ok()),
    }
}

fn date(parts: &Captures, order: DateOrder) -> Option<String> {
    let (first, second, third) = (&parts["first"], &parts["second"], &parts["third"]);
    let is_name = |part: &str| part.starts_with(char::is_alphabetic);
    let (year, month, day) = if is_name(first) {
        (third, first, second)
    } else if first.len() == 4 {
        (first, second, third)
    // Nobody who writes dots puts the month first.
    } else if is_name(second) || &parts["mark"] == "." || order == DateOrder::DayFirst {
        (third, second, first)
    } else {
        (third, first, second)
    };
    let named = MONTHS.iter().position(|name| month.starts_with(name)).map(|index| index + 1);
    let (month, day) = (named.or_else(|| month.parse().ok())?, day.parse::<u8>().ok()?);
    let century = if year.len() == 2 { "20" } else { "" };
    Some(format!("{century}{year}-{month:02}-{day:02}"))
}

fn time_of_day(parts: &Captures) -> Option<String> {
    let part = |name, absent| parts.name(name).map_or(absent, |part| part.as_str());
    let hour: u8 = part("hour", "0").parse().ok()?;
    let hour = match part("half", "") {
        "a" => hour % 12,
        "p" => hour % 12 + 12,
        _ => hour,
    };
    Some(format!(
        "{hour:02}:{}:{}{}",
        part("minute", "00"),
        part("seconds", "00"),
        part("offset", "Z")
    ))
}

/// A cell that lost its date format. Only the years 2000 to 2099 are believed.
fn serial(text: &str) -> Option<Time> {
    let days = text
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|days| (36_526.0..73_051.0).contains(days))?;
    Some(Time::from_unix(((days - SERIAL_OF_1970) * 86_400.0).round() as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_instant() {
        for text in [
            "04/Mar/26 3:00 PM",
            "04/mar/26 3:00\u{202f}pm",
            "4-Mar-2026 15:00",
            "March 4th, 2026 at 3:00 p.m.",
            "Wed, 4 Mar 2026 16:00:00 +0100",
            "04.03.2026 15:00",
            "2026/03/04 15:00:00",
            "2026-03-04T10:00:00.000-0500",
            "46085,625",
        ] {
            assert_eq!(read(text, None), Ok("2026-03-04T15:00:00Z".parse().unwrap()), "{text}");
        }
        assert_eq!(read("04/Mar/26 12:10 AM", None), Ok("2026-03-04T00:10:00Z".parse().unwrap()));
    }

    #[test]
    fn the_order_of_day_and_month_is_never_guessed() {
        assert_eq!(read("3/4/2026", None), Err(Unreadable::Ambiguous));
        assert_eq!(read("31/Feb/26", None), Err(Unreadable::NotADate));
        let shown = |dates: &[&str]| {
            DateOrder::shown_by(&dates.iter().copied().filter_map(DateOrder::needed_by).collect())
        };
        assert_eq!(shown(&["3/4/2026", "3/14/2026"]), Some(DateOrder::MonthFirst));
        assert_eq!(shown(&["14/3/2026", "3/14/2026"]), None);
    }
}
