//! The hour's allowance of requests, which all of a user's tools share.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use http::HeaderMap;

use super::{Error, Result, limits::until_reset};

/// What the newest reply said of it.
#[derive(Debug, Clone, Copy)]
struct Reading {
    limit: u64,
    remaining: u64,
    /// Tells one hour from the next.
    reset: u64,
    renews_at: Instant,
}

#[derive(Default)]
pub(super) struct Allowance(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    reading: Option<Reading>,
    under_way: u64,
    sent: u64,
}

/// Counts a request as spent until its reply has said what is left.
pub(super) struct Turn<'a>(&'a Allowance);

impl Allowance {
    /// Fails where one more request would go into the reserve.
    pub fn take_turn(&self, reserve_percent: u32) -> Result<Turn<'_>> {
        let mut counts = self.counts();
        if let Some(reading) = counts.reading.filter(|_| reserve_percent > 0) {
            let wait = reading.renews_at.saturating_duration_since(Instant::now());
            let left = reading.remaining.saturating_sub(counts.under_way);
            if left <= reading.reserve(reserve_percent) && !wait.is_zero() {
                return Err(Error::Reserved { seconds: wait.as_secs() });
            }
        }
        counts.under_way += 1;
        counts.sent += 1;
        Ok(Turn(self))
    }

    pub fn note(&self, headers: &HeaderMap) {
        let Some(mut new) = Reading::of(headers) else { return };
        let mut counts = self.counts();
        // Replies overtake each other.
        if let Some(old) = counts.reading.filter(|old| old.reset == new.reset) {
            new.remaining = new.remaining.min(old.remaining);
        }
        counts.reading = Some(new);
    }

    pub fn sent(&self) -> u64 {
        self.counts().sent
    }

    pub fn usable(&self, reserve_percent: u32) -> Option<u64> {
        self.counts().reading.map(|it| it.limit.saturating_sub(it.reserve(reserve_percent)))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reading {
    fn of(headers: &HeaderMap) -> Option<Self> {
        let number = |name| headers.get(name)?.to_str().ok()?.parse().ok();
        // GraphQL has an allowance of its own.
        if headers.get("x-ratelimit-resource").is_some_and(|resource| resource != "core") {
            return None;
        }
        Some(Self {
            limit: number("x-ratelimit-limit")?,
            remaining: number("x-ratelimit-remaining")?,
            reset: number("x-ratelimit-reset")?,
            renews_at: Instant::now()
                .checked_add(Duration::from_secs(until_reset(headers)?.max(1)))?,
        })
    }

    fn reserve(&self, percent: u32) -> u64 {
        self.limit.saturating_mul(percent.into()) / 100
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.counts().under_way -= 1;
    }
}
