//! How long to wait: for a reply, before another try, and for a rate limit to lift.

use std::time::Duration;

use http::{HeaderMap, StatusCode};

#[derive(Debug, Clone, Copy)]
pub struct Waits {
    /// The longest silence while connecting or reading.
    pub timeout: Duration,
    /// How often a read that failed is tried again. A write never is.
    pub retries: u32,
    /// The pause before the first retry. Each further one doubles it.
    pub retry_pause: Duration,
    /// A rate limit that lasts longer than this is an error.
    pub longest_wait: Duration,
}

impl Default for Waits {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            retries: 3,
            retry_pause: Duration::from_secs(1),
            longest_wait: Duration::from_secs(300),
        }
    }
}

impl Waits {
    /// The pause after this many earlier failures, or nothing once the retries are spent.
    pub(super) fn pause_after(&self, failures: u32) -> Option<Duration> {
        (failures < self.retries).then(|| doubled(self.retry_pause, failures))
    }
}

/// How long a reply says to stay away, if it is a rate limit and no other refusal.
pub(super) fn rate_limit(
    status: StatusCode,
    headers: &HeaderMap,
    body: &str,
    earlier_limits: u32,
) -> Option<Duration> {
    if !matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS) {
        return None;
    }
    let text = |name| headers.get(name)?.to_str().ok();
    let number = |name| text(name)?.parse::<u64>().ok();
    // By the server's clock, so that ours being wrong costs nothing.
    let until_reset = || {
        let reset =
            number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
        let now = jiff::fmt::rfc2822::parse(text("date")?).ok()?.timestamp().as_second();
        Some(reset.saturating_sub(now.unsigned_abs()))
    };
    if let Some(seconds) = number("retry-after").or_else(until_reset) {
        return Some(Duration::from_secs(seconds.max(1)));
    }
    (status == StatusCode::TOO_MANY_REQUESTS || body.contains("rate limit"))
        .then(|| doubled(Duration::from_secs(60), earlier_limits))
}

fn doubled(pause: Duration, times: u32) -> Duration {
    pause.saturating_mul(2_u32.saturating_pow(times))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(status: u16, headers: &[(&str, &str)], body: &str, earlier: u32) -> Option<u64> {
        let headers =
            headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap())).collect();
        rate_limit(StatusCode::from_u16(status).unwrap(), &headers, body, earlier)
            .map(|wait| wait.as_secs())
    }

    #[test]
    fn retry_after_comes_first_then_the_reset_then_a_growing_minute() {
        let spent = [
            ("date", "Thu, 01 Jan 1970 00:01:40 GMT"),
            ("x-ratelimit-remaining", "0"),
            ("x-ratelimit-reset", "130"),
            ("retry-after", "7"),
        ];
        assert_eq!(wait(403, &spent, "", 0), Some(7));
        assert_eq!(wait(403, &spent[..3], "", 0), Some(30));
        assert_eq!(wait(403, &[], "You have exceeded a secondary rate limit", 0), Some(60));
        assert_eq!(wait(429, &[], "", 2), Some(240));
    }

    #[test]
    fn a_missing_permission_is_no_rate_limit() {
        let plenty = [("x-ratelimit-remaining", "4000"), ("x-ratelimit-reset", "130")];
        assert_eq!(wait(403, &plenty, "Resource not accessible", 0), None);
    }
}
