//! How long something took, by the times that stand before a log's lines.

use regex::regex;
use unskip_model::Time;

const DAY_MS: i64 = 86_400_000;

/// The time of the line that is being read. Few lines need it, so it is kept as text.
#[derive(Default)]
pub(crate) struct Clock(String);

/// Milliseconds from whatever the log's clock counts from.
#[derive(Clone, Copy)]
pub(crate) struct Moment(i64);

impl Clock {
    pub fn set(&mut self, time: Option<&str>) {
        time.unwrap_or_default().clone_into(&mut self.0);
    }

    pub fn now(&self) -> Option<Moment> {
        let time = self.0.as_str();
        if !time.contains(':') {
            let seconds: f64 = time.trim_end_matches('s').parse().ok()?;
            return Some(Moment((seconds * 1000.0) as i64));
        }
        let seconds = time.parse().map(Time::unix).ok().or_else(|| seconds_of_day(time))?;
        let fraction = time.rsplit_once('.').map_or("", |(_, rest)| rest);
        let fraction = if fraction.contains(' ') { "" } else { fraction };
        let digits = fraction.bytes().take_while(u8::is_ascii_digit).zip([100, 10, 1]);
        let ms: i64 = digits.map(|(digit, worth)| i64::from(digit - b'0') * worth).sum();
        Some(Moment(seconds * 1000 + ms))
    }

    pub fn ms_since(&self, start: Option<Moment>) -> Option<u32> {
        let ms = self.now()?.0.checked_sub(start?.0)?;
        // A clock with no date starts again at midnight.
        u32::try_from(if ms < -DAY_MS / 2 { ms + DAY_MS } else { ms }).ok()
    }
}

fn seconds_of_day(time: &str) -> Option<i64> {
    let found = regex!("([0-9]{1,2}):([0-9]{2}):([0-9]{2})").captures(time)?;
    let [hour, minute, second] = found.extract().1.map(|digits| digits.parse::<i64>().ok());
    let hour = match hour? {
        hour if time.contains(" PM") => hour % 12 + 12,
        hour if time.contains(" AM") => hour % 12,
        hour => hour,
    };
    Some((hour * 60 + minute?) * 60 + second?)
}
