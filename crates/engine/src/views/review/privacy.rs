//! What a document may tell of tickets.

use unskip_model::TicketKey;

use crate::{Project, Result, project::privacy::Audience, sources::tickets::TicketBook};

pub(crate) struct TicketText {
    pub book: TicketBook,
    pub audience: Audience,
}

impl TicketText {
    pub fn load(project: &Project, with_private_text: bool) -> Result<Self> {
        let audience = Audience::of_document(with_private_text);
        Ok(Self { book: TicketBook::load(project)?, audience })
    }

    pub fn summary(&self, key: &TicketKey) -> Option<String> {
        self.book.summary(key).filter(|_| self.audience.reads_tickets()).map(str::to_owned)
    }
}
