//! Two copies of one trial, which two databases may each have taken further.

use super::{OrderState, Trial, TrialRun, TrialState};

impl Trial {
    /// The number that it has where it was started. Another database may have given it another.
    pub fn first_number(&self) -> u32 {
        self.renumbered_from.unwrap_or(self.id)
    }

    pub fn renumber(&mut self, id: u32) {
        let first = self.first_number();
        (self.id, self.renumbered_from) = (id, (id != first).then_some(first));
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let tried = |it: &Self| {
            it.request.disables.first().map(|key| (key.test.clone(), key.target.clone()))
        };
        (self.first_number(), self.started_at, &self.started_by, self.request.way)
            == (other.first_number(), other.started_at, &other.started_by, other.request.way)
            && tried(self) == tried(other)
    }

    pub fn is_ahead_of(&self, other: &Self) -> bool {
        self.progress() > other.progress()
    }

    /// Becomes the copy that has got further, with the commits, orders and runs of both: those were
    /// made and paid for, whoever asked for them. It keeps its number.
    pub fn join(&mut self, mut other: Self) {
        other.renumber(self.id);
        if other.is_ahead_of(self) {
            std::mem::swap(self, &mut other);
        }
        // The last is the one that it stands on.
        other.revisions.retain(|revision| !self.made(&revision.commit));
        self.revisions.splice(..0, other.revisions);
        for order in other.orders {
            let same = (order.at, &order.account, &order.kind);
            match self.orders.iter_mut().find(|it| (it.at, &it.account, &it.kind) == same) {
                Some(known) if certainty(order.state) > certainty(known.state) => *known = order,
                Some(_) => {}
                None => self.orders.push(order),
            }
        }
        self.orders.sort_by_key(|order| order.at);
        for run in other.runs {
            match self.runs.iter_mut().find(|known| known.id == run.id) {
                Some(known) if steps(&run) > steps(known) => *known = run,
                Some(_) => {}
                None => self.runs.push(run),
            }
        }
        self.repeats.extend(other.repeats);
        self.evidence.extend(other.evidence);
        self.pull = self.pull.take().or(other.pull);
    }

    /// What only grows as a trial goes on, the weightiest first. So no clock has to be believed.
    fn progress(&self) -> impl Ord + use<> {
        let orders: u32 = self.orders.iter().map(|order| certainty(order.state)).sum();
        let runs: u32 = self.runs.iter().map(steps).sum();
        let clean_jobs: u32 = self.tests.iter().map(|test| test.clean_jobs).sum();
        (
            (self.ended_at.is_some(), self.revisions.len(), self.state == TrialState::InReview),
            (self.pull.is_some(), orders, runs, self.evidence.len()),
            (self.tests.len() - self.candidates().count(), clean_jobs),
            (self.state == TrialState::Concluded, self.state != TrialState::Starting),
        )
    }
}

/// One who has seen its run knows better than one who gave it up.
fn certainty(state: OrderState) -> u32 {
    match state {
        OrderState::Pending => 1,
        OrderState::Lost => 2,
        OrderState::Started => 3,
    }
}

fn steps(run: &TrialRun) -> u32 {
    2 * run.attempt + u32::from(run.is_read)
}
