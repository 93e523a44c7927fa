//! Ways in which the stand-in can be told to misbehave.

use jiff::Timestamp;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Request, exchange::Reply};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fault {
    pub method: String,
    /// A regular expression that is looked for in the path.
    pub path: String,
    pub effect: Effect,
    /// How many matching requests get through first.
    #[serde(default)]
    pub after: u32,
    /// How many it then strikes. With no number, all.
    pub times: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Answers with this status, and does nothing.
    Status(u16),
    /// Does the work, and then answers 502.
    LoseReply,
    /// Never answers, and does nothing.
    Hang,
    /// Does the work, and never answers.
    HangAfterwards,
    /// Drops the connection half-way through the body.
    CutOff,
    /// Answers with a sign-on page and this status, as a company's proxy does.
    Html(u16),
    /// Refuses with a message that quotes the request's headers.
    Echo,
    Redirect(String),
    PrimaryLimit {
        seconds: i64,
    },
    SecondaryLimit {
        status: u16,
        retry_after: Option<u64>,
    },
}

impl Fault {
    /// Strikes the next matching request.
    pub fn once(method: &str, path: &str, effect: Effect) -> Self {
        Self { times: Some(1), ..Self::always(method, path, effect) }
    }

    pub fn always(method: &str, path: &str, effect: Effect) -> Self {
        Self { method: method.to_owned(), path: path.to_owned(), effect, after: 0, times: None }
    }

    #[must_use]
    pub fn after(self, requests: u32) -> Self {
        Self { after: requests, ..self }
    }

    pub(super) fn strike(&mut self, request: &Request) -> Option<Effect> {
        let is_spent = self.times == Some(0);
        if is_spent
            || self.method != request.method
            || !Regex::new(&self.path).unwrap().is_match(&request.path)
        {
            return None;
        }
        if self.after > 0 {
            self.after -= 1;
            return None;
        }
        self.times = self.times.map(|times| times - 1);
        Some(self.effect.clone())
    }
}

impl Effect {
    /// The reply under this fault. `work` handles the request as usual.
    pub(super) fn reply(&self, request: &Request, work: impl FnOnce() -> Reply) -> Reply {
        match self {
            Self::Status(status) => Reply::error(*status, "Injected fault"),
            Self::LoseReply | Self::HangAfterwards => {
                work();
                Reply::error(502, "Server Error")
            }
            Self::Hang => Reply::empty(504),
            Self::CutOff => work(),
            Self::Html(status) => Reply::bytes(*status, "<html><body>Sign in</body></html>")
                .with("content-type", "text/html"),
            Self::Echo => Reply::error(400, &format!("Bad request: {:?}", request.headers)),
            Self::Redirect(url) => Reply::moved(307, url),
            Self::PrimaryLimit { seconds } => Reply::error(403, "API rate limit exceeded for user")
                .with("x-ratelimit-remaining", 0)
                .with("x-ratelimit-reset", Timestamp::now().as_second() + seconds),
            Self::SecondaryLimit { status, retry_after } => {
                let reply = Reply::error(*status, "You have exceeded a secondary rate limit");
                retry_after.iter().fold(reply, |reply, seconds| reply.with("retry-after", seconds))
            }
        }
    }
}
