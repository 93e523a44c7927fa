//! The address of a request, below the server's base URL.

use unskip_model::RepoName;
use url::Url;

/// Segments and values are escaped, so a branch or a label stays text whatever it holds.
#[derive(Debug, Clone)]
pub struct Route {
    segments: Vec<String>,
    query: Vec<(&'static str, String)>,
}

impl Route {
    pub fn new(first: &str) -> Self {
        Self { segments: vec![first.to_owned()], query: Vec::new() }
    }

    /// `/repos/{owner}/{name}`
    pub fn repo(repo: &RepoName) -> Self {
        repo.splitn(2, '/').fold(Self::new("repos"), Self::join)
    }

    #[must_use]
    pub fn join(mut self, segment: impl ToString) -> Self {
        self.segments.push(segment.to_string());
        self
    }

    #[must_use]
    pub fn query(mut self, key: &'static str, value: impl ToString) -> Self {
        self.query.push((key, value.to_string()));
        self
    }

    pub(crate) fn below(&self, base: &Url) -> Url {
        let mut url = base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(&self.segments);
        }
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_segment() {
        let route = Route::repo(&"a/b/../c".into()).join("x?y#z").query("head", "a:b&c=d");
        assert_eq!(
            route.below(&"https://git.example.com/api/v3/".parse().unwrap()).as_str(),
            "https://git.example.com/api/v3/repos/a/b%2F..%2Fc/x%3Fy%23z?head=a%3Ab%26c%3Dd"
        );
    }
}
