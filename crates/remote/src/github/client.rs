//! The client, and the generic calls for what octocrab has no typed one.

use std::{sync::Arc, time::Duration};

use http::Method;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{sync::Mutex, time::Instant};
use url::Url;

use super::{
    Error, Result, Route, Waits,
    allowance::Allowance,
    transport::{Reply, Request, USER_AGENT},
};
use crate::credentials::{Credential, github_variables};

pub(super) const PAGE_SIZE: usize = 100;
/// Ends a chain of `Link` headers that goes round in a circle.
pub(super) const MAX_PAGES: usize = 1000;

/// Reads are retried and writes are not. A rate limit pauses every request of the client
/// and of its clones.
#[derive(Clone)]
pub struct GitHub {
    api_url: Url,
    credential: Option<Credential>,
    pub(super) waits: Waits,
    pub(super) http: reqwest::Client,
    pub(super) allowance: Arc<Allowance>,
    pub(super) reserve_percent: u32,
    pub(super) resume_at: Arc<Mutex<Instant>>,
    pub(super) next_write: Arc<Mutex<Instant>>,
    pub(super) on_wait: Arc<dyn Fn(Duration) + Send + Sync>,
}

impl GitHub {
    /// Proxies and certificates are the system's.
    pub fn new(api_url: Url, credential: Option<Credential>, waits: Waits) -> Result<Self> {
        let http = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(waits.timeout)
            .read_timeout(waits.timeout)
            .build()
            .map_err(|error| Error::network(host_of(&api_url), &error))?;
        Ok(Self {
            api_url,
            credential,
            waits,
            http,
            allowance: Arc::default(),
            reserve_percent: 0,
            resume_at: Arc::new(Mutex::new(Instant::now())),
            next_write: Arc::new(Mutex::new(Instant::now())),
            on_wait: Arc::new(|_| {}),
        })
    }

    /// Tells `listener` whenever a rate limit makes the client wait.
    #[must_use]
    pub fn on_wait(self, listener: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self { on_wait: Arc::new(listener), ..self }
    }

    /// Reads fail with [`Error::Reserved`] once only this part of the hour's allowance is left.
    #[must_use]
    pub fn keeping(self, reserve_percent: u32) -> Self {
        Self { reserve_percent, ..self }
    }

    /// How many requests the client and its clones have sent.
    pub fn requests_sent(&self) -> u64 {
        self.allowance.sent()
    }

    /// How many it may send in an hour, if the server has a limit.
    pub fn requests_an_hour(&self) -> Option<u64> {
        self.allowance.usable(self.reserve_percent)
    }

    pub fn api_url(&self) -> &Url {
        &self.api_url
    }

    pub fn credential(&self) -> Option<&Credential> {
        self.credential.as_ref()
    }

    /// Fails before any request where one could only be refused.
    pub fn require_token(&self) -> Result<()> {
        if self.credential.is_some() { Ok(()) } else { Err(self.unauthorized()) }
    }

    pub async fn get<T: DeserializeOwned>(&self, route: Route) -> Result<T> {
        self.call(Request::get(self.url(&route))).await?.json()
    }

    /// Every item of a list.
    pub async fn get_all<T: DeserializeOwned>(&self, route: Route) -> Result<Vec<T>> {
        Ok(self.get_pages::<Vec<T>>(route).await?.into_iter().flatten().collect())
    }

    /// Every page of a list that wraps its items in an object.
    pub async fn get_pages<P: DeserializeOwned>(&self, route: Route) -> Result<Vec<P>> {
        self.get_pages_of(PAGE_SIZE, route).await
    }

    pub(super) async fn get_pages_of<P: DeserializeOwned>(
        &self,
        size: usize,
        route: Route,
    ) -> Result<Vec<P>> {
        let mut reply = self.call(Request::get(self.url(&route.query("per_page", size)))).await?;
        let mut pages = vec![reply.json()?];
        while let Some(url) = next_page(&reply) {
            if !self.serves(&url) || pages.len() == MAX_PAGES {
                return Err(reply.unexpected("its next page is on another host, or has no end"));
            }
            reply = self.call(Request::get(url)).await?;
            pages.push(reply.json()?);
        }
        Ok(pages)
    }

    pub async fn post<T: DeserializeOwned>(&self, route: Route, body: Value) -> Result<T> {
        self.write(Method::POST, self.url(&route), body).await
    }

    pub async fn patch<T: DeserializeOwned>(&self, route: Route, body: Value) -> Result<T> {
        self.write(Method::PATCH, self.url(&route), body).await
    }

    pub(super) async fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        url: Url,
        body: Value,
    ) -> Result<T> {
        self.call(Request { method, url, body: Some(body), etag: None }).await?.json()
    }

    pub(super) async fn call(&self, request: Request<'_>) -> Result<Reply> {
        let reply = self.send(request).await?;
        match reply.redirect() {
            Some(url) => Err(reply.unexpected(format!("it redirects to {}", host_of(&url)))),
            None => Ok(reply),
        }
    }

    pub(super) fn url(&self, route: &Route) -> Url {
        route.below(&self.api_url)
    }

    pub(super) fn host(&self) -> &str {
        host_of(&self.api_url)
    }

    pub(super) fn unauthorized(&self) -> Error {
        let host = self.host().to_owned();
        match &self.credential {
            Some(credential) => Error::BadToken { host, from: credential.source.clone() },
            None => Error::NoToken { host, variable: github_variables(&self.api_url)[0] },
        }
    }
}

/// Host and port, without any user or password.
pub(super) fn host_of(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
}

pub(super) fn next_page(reply: &Reply) -> Option<Url> {
    let link = reply.header("link")?.split('<').find(|link| link.contains("rel=\"next\""))?;
    reply.url.join(link.split_once('>')?.0).ok()
}
