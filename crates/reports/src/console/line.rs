//! What CI systems, clocks and launchers put before each line of a log.

use unskip_model::pattern;

const BOM: char = '\u{feff}';

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The first time that stood before it.
    pub time: Option<&'a str>,
    /// The CI system marked it as an error.
    pub is_error: bool,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(raw: &'a str) -> Self {
        // `gh run view --log` puts the job and the step first.
        let stamped = actions_time(raw).or_else(|| actions_time(raw.splitn(3, '\t').nth(2)?));
        let (mut time, text) = stamped.map_or((None, raw), |(time, text)| (Some(time), text));
        let mut text = text.trim_start_matches(BOM).trim_end();
        loop {
            if let Some((stamp, rest)) = any_time(text) {
                (time, text) = (time.or(Some(stamp)), rest);
            } else if let Some(rest) = without_tag(text, time.is_some()) {
                text = rest;
            } else {
                break;
            }
        }
        let error = text.strip_prefix("##[error]");
        Self { time, is_error: error.is_some(), text: error.unwrap_or(text) }
    }

    /// The same line, once a label has been taken from its start.
    pub fn shortened(self, text: &'a str) -> Self {
        let rest = Self::parse(text);
        Self { time: self.time.or(rest.time), is_error: self.is_error || rest.is_error, ..rest }
    }

    /// No process of an earlier line is still running.
    pub fn ends_step(&self) -> bool {
        const STARTS: [&str; 3] = ["##[group]Run ", "Post job cleanup.", "Current runner version:"];
        STARTS.iter().any(|start| self.text.starts_with(start)) || self.cuts_step_short()
    }

    /// The step failed, ran out of time or was cancelled.
    pub fn cuts_step_short(&self) -> bool {
        const ERRORS: [&str; 3] = ["Process completed with exit code", "The action ", "The job "];
        self.is_one_of(&ERRORS) || self.text.starts_with("ERROR: Job failed") || self.cancels_job()
    }

    /// A person, a newer push or a time limit stopped the job.
    pub fn cancels_job(&self) -> bool {
        const ERRORS: [&str; 3] = [
            "The operation was canceled",
            "The Operation will be canceled",
            "The runner has received a shutdown",
        ];
        // Jenkins', GitLab's and Slurm's.
        let of_others = pattern!(concat!(
            "^(?:Sending interrupt signal to process|ERROR: Job failed: (?:canceled|execution took)|",
            r"slurmstepd\S*: error: \*\*\* (?:JOB|STEP) .* CANCELLED)"
        ));
        self.is_one_of(&ERRORS)
            || (self.text.starts_with(['S', 'E', 's']) && of_others.is_match(self.text))
    }

    fn is_one_of(&self, errors: &[&str]) -> bool {
        self.is_error && errors.iter().any(|start| self.text.starts_with(start))
    }
}

/// By far the commonest prefix, so it is read without a pattern.
fn actions_time(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(BOM);
    let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] = line.as_bytes() else {
        return None;
    };
    let (time, text) = line.split_once(' ').unwrap_or((line, ""));
    time.ends_with('Z').then_some((time, text))
}

/// A time of day with or without its date, or a count of seconds. One space goes with it, as the
/// tools' own indentation has a meaning.
fn any_time(text: &str) -> Option<(&str, &str)> {
    let stamp = pattern!(&{
        let month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
        let date = format!(
            r"\d{{1,4}}[-/.](?:\d\d?|{month})[-/.]\d{{1,4}}|(?:[A-Z][a-z][a-z],? )?(?:{month} +\d\d?,?|\d\d? {month})(?: \d{{4}})?"
        );
        let zone = r"(?: [A-Z]{3,4} 20\d\d| ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?";
        let clock = format!(r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: [AP]M)?{zone}");
        let time = format!(r"(?:(?:{date}),?[T _])?{clock}|\d{{10}}(?:\.\d+)?");
        format!(r"(?-u)^(?:[\[(] *(?:{time}|\+?\d+\.\d+s?) *[\])]:?[ \t]?|(?:{time}):?(?:[ \t]|$))")
    });
    let (stamp, rest) = text.split_at(stamp.find(text)?.end());
    Some((stamp.trim_matches(['[', ']', '(', ')', ':', ' ', '\t']), rest))
}

/// Tags that differ between the lines of one run: the rank, or the stream that a line came from.
fn without_tag(text: &str, follows_time: bool) -> Option<&str> {
    let rank = pattern!(concat!(
        r"^(?:\[[^\]]+\]<std(?:out|err)>: ?|\[(?:rank|default)[0-9]+\]: ?|\[[0-9]+\](?: |$)|",
        r"#[0-9]+ [0-9]+\.[0-9]+(?: |$)|(?:[Rr]ank ?[0-9]+:|\[[Rr]ank ?[0-9]+\]:?)(?: |$))"
    ));
    // GitLab's, Kubernetes' and TeamCity's.
    let stream = pattern!(
        r"^(?:[0-9]{2}[OE](?:[ +]|$)|std(?:out|err) [FP](?: |$)|(?:[iWEF]?:\t)? *\[Step [0-9]+/[0-9]+\] ?)"
    );
    let tag = text.starts_with(['[', '#', 'r', 'R']).then(|| rank.find(text)).flatten();
    Some(&text[tag.or_else(|| follows_time.then(|| stream.find(text))?)?.end()..])
}
