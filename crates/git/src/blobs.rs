//! Reading many file versions through one process, after fetching those that a partial clone lacks.

use std::{
    collections::{BTreeSet, HashSet},
    io::{self, BufRead, Read},
    sync::Arc,
};

use crate::{Error, MAX_BLOB_BYTES, Repository, Result, command::Stream};

/// Servers refuse or time out on requests for very many objects.
const FETCH_BATCH: usize = 5_000;

/// The hash of a file's content.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlobId(Arc<str>);

impl BlobId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for BlobId {
    fn from(hash: &str) -> Self {
        Self(hash.into())
    }
}

/// The content of each blob, in the order asked for. `None` is one over [`MAX_BLOB_BYTES`].
pub struct Blobs {
    stream: Stream,
    remaining: usize,
}

impl Repository {
    pub fn read_blobs(&self, blobs: &[BlobId]) -> Result<Blobs> {
        self.fetch_missing(blobs)?;
        let git = self.git("cat-file").args(["--batch", "--buffer"]).input(lines(blobs))?;
        Ok(Blobs { stream: git.stream()?, remaining: blobs.len() })
    }

    /// Left to itself, git would make one request for each.
    fn fetch_missing(&self, blobs: &[BlobId]) -> Result<()> {
        let Some(remote) = self.promisor()? else { return Ok(()) };
        let missing = self.missing(blobs)?;
        for batch in missing.chunks(FETCH_BATCH) {
            let fetched = self
                .git_configured(&["fetch.negotiationAlgorithm=noop"], "fetch")
                .args(crate::remote::FETCH_OPTIONS)
                .args(["--filter=blob:none", "--stdin"])
                .operands([&remote])
                .input(lines(batch))?
                .run();
            match fetched {
                Err(_) if self.offline => return Err(Error::BlobsNotFetched(missing.len())),
                other => other?,
            }
        }
        Ok(())
    }

    /// The remote that has what a partial clone left out.
    pub(crate) fn promisor(&self) -> Result<Option<String>> {
        let git = self.git("config").args(["--bool", "--get-regexp", r"^remote\..*\.promisor$"]);
        let settings = git.answer()?.unwrap_or_default();
        let mut remotes = settings.lines().filter_map(|line| line.strip_suffix(".promisor true"));
        Ok(remotes.find_map(|key| key.strip_prefix("remote.")).map(str::to_owned))
    }

    fn missing(&self, blobs: &[BlobId]) -> Result<Vec<BlobId>> {
        let options = ["--objects", "--missing=allow-any", "--ignore-missing", "--stdin"];
        let listed = self.git("rev-list").args(options).input(lines(blobs))?.text()?;
        let present: HashSet<_> = listed.split_whitespace().collect();
        let missing = blobs.iter().filter(|blob| !present.contains(blob.as_str()));
        Ok(missing.collect::<BTreeSet<_>>().into_iter().cloned().collect())
    }
}

fn lines(blobs: &[BlobId]) -> String {
    blobs.iter().flat_map(|blob| [blob.as_str(), "\n"]).collect()
}

impl Blobs {
    /// Reads `hash blob size`, the content, and a line end.
    fn read_next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut header = String::new();
        if self.stream.stdout.read_line(&mut header)? == 0 {
            self.stream.finish()?;
        }
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| Error::Unexpected(header.trim_end().to_owned()))?;
        if size > MAX_BLOB_BYTES {
            io::copy(&mut self.stream.stdout.by_ref().take(size + 1), &mut io::sink())?;
            return Ok(None);
        }
        let mut content = vec![0; size as usize + 1];
        self.stream.stdout.read_exact(&mut content)?;
        content.pop();
        Ok(Some(content))
    }
}

impl Iterator for Blobs {
    type Item = Result<Option<Vec<u8>>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        Some(self.read_next())
    }
}
