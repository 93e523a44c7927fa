//! What GitHub Actions puts around each line of a log.

const BOM: char = '\u{feff}';

pub(super) struct Line<'a> {
    pub time: Option<&'a str>,
    /// Actions marked it as an error.
    pub is_error: bool,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(raw: &'a str) -> Self {
        // `gh run view --log` puts the job and the step first.
        let stamped = split_time(raw).or_else(|| split_time(raw.splitn(3, '\t').nth(2)?));
        let (time, text) = stamped.map_or((None, raw), |(time, text)| (Some(time), text));
        let text = text.trim_start_matches(BOM).trim_end();
        let error = text.strip_prefix("##[error]");
        Self { time, is_error: error.is_some(), text: error.unwrap_or(text) }
    }

    /// No process of an earlier line is still running.
    pub fn ends_step(&self) -> bool {
        const STARTS: [&str; 3] = ["##[group]Run ", "Post job cleanup.", "Current runner version:"];
        const ERRORS: [&str; 5] = [
            "Process completed with exit code",
            "The operation was canceled",
            "The action ",
            "The job ",
            "The runner has received a shutdown",
        ];
        let starts = |start: &&str| self.text.starts_with(start);
        STARTS.iter().any(starts) || (self.is_error && ERRORS.iter().any(starts))
    }
}

fn split_time(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(BOM);
    let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] = line.as_bytes() else {
        return None;
    };
    let (time, text) = line.split_once(' ').unwrap_or((line, ""));
    time.ends_with('Z').then_some((time, text))
}
