//! Finds the tickets that a reason, a heading, a commit or a pull request names.

mod github;
mod jira;
#[cfg(test)]
mod tests;
mod wording;

use std::{borrow::Cow, ops::Range};

use regex::regex;
use unskip_model::{RepoName, TicketKey, TicketLink, TicketRole, TicketSource};

/// Turns text into links, each with the role that its ticket plays.
#[derive(Debug, Clone, Default)]
pub struct Linker {
    /// The Jira projects whose keys count in running text, where `UTF-8` must not.
    pub projects: Vec<String>,
    pub umbrellas: Vec<TicketKey>,
    pub placeholders: Vec<TicketKey>,
    /// The repository that a bare `#12` belongs to.
    pub repo: Option<RepoName>,
    /// Repositories that may be named without their owner: `TheRock#12`.
    pub repositories: Vec<RepoName>,
    /// An Enterprise Server whose addresses count beside github.com's.
    pub github_host: Option<String>,
    /// Phrases that say that a pull request is waited for: `until`, `fixed by`.
    pub awaiting_words: Vec<String>,
}

/// One place where a text names a ticket.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    pub key: TicketKey,
    pub range: Range<usize>,
    pub kind: ReferenceKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReferenceKind {
    Issue,
    Pull,
    /// A GitHub number, which could be either.
    Number,
}

impl Linker {
    /// The same rules, for text that was written in another repository or in none.
    #[must_use]
    pub fn within(&self, repo: Option<RepoName>) -> Self {
        Self { repo, ..self.clone() }
    }

    /// Each ticket that the text names, once, in order of appearance.
    pub fn links(&self, text: &str, source: TicketSource) -> Vec<TicketLink> {
        let text = match source {
            TicketSource::PullRequest | TicketSource::Commit => without_template_comments(text),
            _ => Cow::Borrowed(text),
        };
        let mut links: Vec<TicketLink> = Vec::new();
        for reference in self.references(&text) {
            let role = self.role(&reference, &text[..reference.range.start], source);
            match links.iter_mut().find(|link| link.key == reference.key) {
                Some(link) if role == TicketRole::AwaitedPull => link.role = role,
                Some(_) => {}
                None => links.push(TicketLink { key: reference.key, source, role }),
            }
        }
        links
    }

    /// The link to a ticket that was chosen rather than found in text.
    pub fn link(&self, key: TicketKey, source: TicketSource) -> TicketLink {
        let role = self.listed_role(&key).unwrap_or(TicketRole::Tracker);
        TicketLink { key, source, role }
    }

    /// Every place where the text names a ticket, in order and without overlaps.
    pub fn references(&self, text: &str) -> Vec<Reference> {
        let mut found = github::references(text, self);
        found.extend(jira::references(text, &self.projects));
        found.sort_by_key(|reference| reference.range.start);
        found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        found
    }

    /// Reads what a user typed or pasted as one ticket: a key of any project, or an address.
    pub fn parse(&self, typed: &str) -> Option<TicketKey> {
        let typed = typed.trim();
        jira::whole_key(typed).or_else(|| match self.references(typed).as_slice() {
            [only] if only.range.start == 0 || typed.starts_with("http") => Some(only.key.clone()),
            _ => None,
        })
    }

    /// A key whose number was never filled in, such as `SWDEV-XXXX`. It is no link.
    pub fn unfilled<'a>(&self, text: &'a str) -> Option<&'a str> {
        jira::unfilled(text, &self.projects)
    }

    /// Whether settings list the ticket as an umbrella or a placeholder.
    pub fn listed_role(&self, key: &TicketKey) -> Option<TicketRole> {
        let among = |keys: &[TicketKey]| keys.iter().any(|listed| listed.eq_ignore_ascii_case(key));
        if among(&self.placeholders) {
            Some(TicketRole::Placeholder)
        } else {
            among(&self.umbrellas).then_some(TicketRole::Umbrella)
        }
    }

    fn role(&self, reference: &Reference, before: &str, source: TicketSource) -> TicketRole {
        if let Some(role) = self.listed_role(&reference.key) {
            return role;
        }
        let in_history = matches!(source, TicketSource::Commit | TicketSource::PullRequest);
        match reference.kind {
            ReferenceKind::Issue => TicketRole::Tracker,
            // A squash merge ends its subject with the number of its own pull request.
            ReferenceKind::Number if in_history => TicketRole::CitedPull,
            _ if wording::leads_up_to(before, &self.awaiting_words) => TicketRole::AwaitedPull,
            ReferenceKind::Number => TicketRole::Tracker,
            ReferenceKind::Pull => TicketRole::CitedPull,
        }
    }
}

/// Whether a text names a ticket of any project, known to the settings or not. `UTF-8` and
/// `ROCM-7.1` only look like one, and a pull request tracks nothing.
pub(crate) fn cites_ticket(text: &str) -> bool {
    const NO_PROJECTS: [&str; 18] = [
        "AES", "ARM", "AVX", "CUDA", "FP", "GCC", "GFX", "IEEE", "ISO", "LLVM", "MI", "PEP",
        "RHEL", "SHA", "SM", "UCS", "UTF", "X86",
    ];
    let address =
        regex!(r"(?i)#\d+\b|/(?:issues?|browse)/[\w-]*\d|bugs?\b[\w./?=-]*[/=]\d|\bgh-\d");
    let mut keys = regex!(r"\b([A-Z][A-Z0-9]+)-\d+\b(\.\d)?").captures_iter(text);
    address.is_match(text) || keys.any(|it| it.get(2).is_none() && !NO_PROJECTS.contains(&&it[1]))
}

/// Pull request templates give example keys in comments, which authors leave in.
fn without_template_comments(text: &str) -> Cow<'_, str> {
    let comment = regex!(r"(?s)<!--.*?-->");
    comment.replace_all(text, "")
}
