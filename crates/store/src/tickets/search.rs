//! Full-text search of tickets and their comments.

use rusqlite::{Row, params};
use unskip_model::{TicketKey, Time};

use crate::{Result, Store};

/// A comment, or a ticket's summary and description, as plain text.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub ticket: TicketKey,
    pub is_comment: bool,
    pub at: Option<Time>,
    pub author: Option<String>,
    pub url: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PassageHit {
    pub passage: Passage,
    /// The words around the match.
    pub excerpt: String,
}

impl Store {
    pub(super) fn add_passage(&self, passage: &Passage) -> Result<()> {
        let Passage { ticket, is_comment, at, author, url, text } = passage;
        self.execute(
            "INSERT INTO ticket_passage (ticket, is_comment, at, author, url, text)
             VALUES (?, ?, ?, ?, ?, ?)",
            params![ticket, is_comment, at, author, url, unskip_secrets::scrub(text)],
        )
    }

    /// The passages that hold every phrase, best first. A phrase's last word may be cut short.
    pub fn search_tickets(&self, phrases: &[&str], limit: u32) -> Result<Vec<PassageHit>> {
        let Some(query) = all_of(phrases) else { return Ok(Vec::new()) };
        self.query(
            "SELECT ticket_passage.*, snippet(ticket_search, 0, '', '', '…', 24) AS excerpt
             FROM ticket_search JOIN ticket_passage ON id = ticket_search.rowid
             WHERE ticket_search MATCH ? ORDER BY rank, at DESC LIMIT ?",
            params![query, limit],
            |row| Ok(PassageHit { passage: passage(row)?, excerpt: row.get("excerpt")? }),
        )
    }

    /// Every key, present or former, of the tickets that have such a passage.
    pub fn keys_of_matching_tickets(&self, phrases: &[&str]) -> Result<Vec<TicketKey>> {
        let Some(query) = all_of(phrases) else { return Ok(Vec::new()) };
        self.query(
            "SELECT key FROM ticket_lookup WHERE coalesce(found_as, key) IN (
                 SELECT ticket FROM ticket_search JOIN ticket_passage ON id = ticket_search.rowid
                 WHERE ticket_search MATCH ?)",
            [query],
            |row| row.get(0),
        )
    }

    /// Oldest first.
    pub fn ticket_comments(&self, ticket: &TicketKey) -> Result<Vec<Passage>> {
        let sql = "SELECT * FROM ticket_passage WHERE ticket = ? AND is_comment ORDER BY at, id";
        self.query(sql, [ticket], passage)
    }

    /// Every passage, oldest first.
    pub fn ticket_passages(&self) -> Result<Vec<Passage>> {
        self.query("SELECT * FROM ticket_passage ORDER BY at, id", [], passage)
    }
}

/// A query in which nothing that was typed is an operator.
fn all_of(phrases: &[&str]) -> Option<String> {
    let quoted: Vec<_> = phrases
        .iter()
        .filter(|phrase| phrase.contains(char::is_alphanumeric))
        .map(|phrase| format!("\"{}\"*", phrase.replace(['"', '\0'], " ")))
        .collect();
    (!quoted.is_empty()).then(|| quoted.join(" "))
}

fn passage(row: &Row) -> rusqlite::Result<Passage> {
    Ok(Passage {
        ticket: row.get("ticket")?,
        is_comment: row.get("is_comment")?,
        at: row.get("at")?,
        author: row.get("author")?,
        url: row.get("url")?,
        text: row.get("text")?,
    })
}
