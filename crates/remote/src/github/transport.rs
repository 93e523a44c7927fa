//! One request from start to reply: the token, redirects, rate limits and retries.

use std::time::Duration;

use http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};
use url::Url;

use super::{Error, GitHub, Refusal, Result, limits::rate_limit};
use crate::credentials::is_github_com;

const API_VERSION: &str = "2022-11-28";
const MAX_REDIRECTS: usize = 5;
const MAX_RATE_LIMITS: u32 = 5;
/// What github.com asks for between two writes.
const WRITE_GAP: Duration = Duration::from_secs(1);

pub(super) struct Request<'a> {
    pub method: Method,
    pub url: Url,
    pub body: Option<Value>,
    pub etag: Option<&'a str>,
}

impl Request<'_> {
    pub fn get(url: Url) -> Self {
        Self { method: Method::GET, url, body: None, etag: None }
    }
}

pub(super) struct Reply {
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    /// An empty body reads as `null`, which suits `()` and `Option`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let body = if self.body.is_empty() { "null" } else { &self.body };
        serde_json::from_str(body).map_err(|error| {
            // The error's own text may quote the body.
            self.unexpected(format!("unreadable JSON at line {}", error.line()))
        })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn is_web_page(&self) -> bool {
        self.header("content-type").is_some_and(|kind| kind.starts_with("text/html"))
    }

    pub fn redirect(&self) -> Option<Url> {
        self.url.join(self.header("location").filter(|_| self.status.is_redirection())?).ok()
    }

    pub fn unexpected(&self, cause: impl Into<String>) -> Error {
        Error::Unexpected { path: self.url.path().to_owned(), cause: cause.into() }
    }
}

impl GitHub {
    /// Gives a success, a 304, or a redirect that leaves this server.
    pub(super) async fn send(&self, request: Request<'_>) -> Result<Reply> {
        if request.method == Method::GET {
            return self.retrying(|| self.send_within_limits(&request)).await;
        }
        self.require_token()?;
        let mut next_write = self.next_write.lock().await;
        sleep_until(*next_write).await;
        let reply = self.send_within_limits(&request).await;
        if is_github_com(self.api_url()) {
            *next_write = Instant::now() + WRITE_GAP;
        }
        reply
    }

    /// Repeats a read for as long as its failures may pass.
    pub(super) async fn retrying<T, F>(&self, read: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let mut failures = 0;
        loop {
            match (read().await, self.waits.pause_after(failures)) {
                (Err(error), Some(pause)) if error.is_transient() => sleep(pause).await,
                (result, _) => return result,
            }
            failures += 1;
        }
    }

    /// A request that met a rate limit had no effect, so even a write is safe to send again.
    pub(super) async fn send_within_limits(&self, request: &Request<'_>) -> Result<Reply> {
        let mut limits = 0;
        loop {
            let resume_at = *self.resume_at.lock().await;
            sleep_until(resume_at).await;
            let reserve = if request.method == Method::GET { self.reserve_percent } else { 0 };
            let turn = self.allowance.take_turn(reserve)?;
            let reply = self.follow_redirects(request).await?;
            drop(turn);
            let Some(wait) = rate_limit(reply.status, &reply.headers, &reply.body, limits) else {
                self.allowance.note(&reply.headers);
                return self.accept(reply);
            };
            limits += 1;
            if wait > self.waits.longest_wait || limits > MAX_RATE_LIMITS {
                return Err(Error::RateLimited { seconds: wait.as_secs() });
            }
            (self.on_wait)(wait);
            let mut resume_at = self.resume_at.lock().await;
            *resume_at = (*resume_at).max(Instant::now() + wait);
        }
    }

    /// A renamed repository redirects within the server. Method and body stay as they were.
    async fn follow_redirects(&self, request: &Request<'_>) -> Result<Reply> {
        let mut reply = self.exchange(request, request.url.clone()).await?;
        for _ in 0..MAX_REDIRECTS {
            match reply.redirect().filter(|url| self.serves(url)) {
                Some(url) => reply = self.exchange(request, url).await?,
                None => return Ok(reply),
            }
        }
        Err(reply.unexpected("it redirects without end"))
    }

    /// The only place where the token leaves, and only for the server that it was given for.
    async fn exchange(&self, request: &Request<'_>, url: Url) -> Result<Reply> {
        let failed = |error: reqwest::Error| Error::network(self.host(), &error);
        let mut head = (self.http.request(request.method.clone(), url.clone()))
            .header(header::ACCEPT, "application/vnd.github+json")
            .header("x-github-api-version", API_VERSION);
        if let Some(credential) = self.credential().filter(|_| self.serves(&url)) {
            let mut value = HeaderValue::try_from(format!("Bearer {}", credential.token.expose()))
                .map_err(|_| self.unauthorized())?;
            value.set_sensitive(true);
            head = head.header(header::AUTHORIZATION, value);
        }
        if let Some(etag) = request.etag {
            head = head.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(body) = &request.body {
            head = head.json(body);
        }
        let response = head.send().await.map_err(failed)?;
        let (status, headers) = (response.status(), response.headers().clone());
        Ok(Reply { url, status, headers, body: response.text().await.map_err(failed)? })
    }

    pub(super) fn serves(&self, url: &Url) -> bool {
        url.origin() == self.api_url().origin()
    }

    fn accept(&self, reply: Reply) -> Result<Reply> {
        match reply.status.as_u16() {
            ..=399 => Ok(reply),
            // A proxy's refusal says nothing of the token, or of whether a thing exists.
            status @ 400..500 if reply.is_web_page() => {
                Err(reply.unexpected(format!("it is a web page with status {status}")))
            }
            401 => Err(self.unauthorized()),
            status => {
                let message = complaint(&reply);
                let message =
                    self.credential().map(|c| c.token.redact(&message)).unwrap_or(message);
                let refusal = Refusal::of(status, reply.header("x-github-sso"), &message);
                if let Some((refusal, credential)) = refusal.zip(self.credential()) {
                    let from = credential.source.clone();
                    return Err(Error::TokenRefused { from, refusal, message });
                }
                Err(Error::Status {
                    status,
                    path: reply.url.path().to_owned(),
                    message,
                    needs: reply.header("x-accepted-github-permissions").map(str::to_owned),
                })
            }
        }
    }
}

pub(super) const USER_AGENT: &str = concat!("unskip/", env!("CARGO_PKG_VERSION"));

/// GitHub's message with its details. A proxy's page of HTML gives only the status's name.
fn complaint(reply: &Reply) -> String {
    #[derive(Deserialize)]
    struct Complaint {
        message: String,
        #[serde(default)]
        errors: Vec<Value>,
    }
    let Ok(Complaint { message, errors }) = reply.json() else {
        return reply.status.canonical_reason().unwrap_or("no reason given").to_owned();
    };
    errors.iter().fold(message, |all, error| match error["message"].as_str().or(error.as_str()) {
        Some(detail) => format!("{all}: {detail}"),
        None => {
            let part = |key: &str| error[key].as_str().unwrap_or_default();
            format!("{all}: {} {}", part("field"), part("code"))
        }
    })
}
