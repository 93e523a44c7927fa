//! What a kind of record has to say about itself to be shared. To add one, implement [`Kind`] in a
//! file beside this one, and name it in `KINDS`.

use serde::{Serialize, de::DeserializeOwned};
use unskip_git::MAX_BLOB_BYTES;
use unskip_model::wording::count;
use unskip_secrets::scrub_json;

use super::{ShareOptions, branch::TeamBranch};
use crate::{Error, ErrorKind, Project, Result, Task};

pub(super) trait Kind: 'static {
    /// A release reads only the folders that it knows.
    const FOLDER: &str;
    /// What users call one. A kind without a name only goes along with the others.
    const NOUN: Option<&str>;
    /// One line of JSON. The branch may hold it twice, and in several versions.
    type Record: Serialize + DeserializeOwned;

    /// Stores what this database lacks, and says how many things those were. Again, it finds none.
    fn take_in(project: &Project, theirs: &Records<Self::Record>) -> Result<usize>;

    /// What the branch lacks. `theirs` has been taken in.
    fn unsent(
        project: &Project,
        theirs: &[Self::Record],
        options: ShareOptions,
    ) -> Result<Vec<Self::Record>>;

    /// How many of its noun a record holds.
    fn size(_: &Self::Record) -> usize {
        1
    }
}

/// Those of one folder, in an order that is the same for every clone.
pub(super) struct Records<R> {
    pub read: Vec<R>,
    /// False if there are others that could not be read.
    pub is_whole: bool,
}

/// What one push adds to a folder.
pub(super) struct Outgoing {
    pub folder: &'static str,
    pub lines: Vec<String>,
    pub size: usize,
}

/// The records of any one kind.
pub(super) trait Fetched {
    fn noun(&self) -> Option<&'static str>;
    fn take_in(&self, project: &Project) -> Result<usize>;
    fn unsent(&self, project: &Project, options: ShareOptions) -> Result<Outgoing>;
}

pub(super) type ReadKind = fn(&TeamBranch, &Task) -> Result<Box<dyn Fetched>>;

struct Folder<K: Kind>(Records<K::Record>);

pub(super) fn read<K: Kind>(branch: &TeamBranch, task: &Task) -> Result<Box<dyn Fetched>> {
    let mut records = Records { read: Vec::new(), is_whole: true };
    for file in branch.files(K::FOLDER)? {
        let (path, content) = file?;
        let lines = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
        let lines = lines.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let (read, unreadable): (Vec<_>, Vec<_>) =
            lines.map(serde_json::from_slice::<K::Record>).partition(|line| line.is_ok());
        records.read.extend(read.into_iter().flatten());
        if !unreadable.is_empty() {
            records.is_whole = false;
            let (lines, branch) = (count(unreadable.len(), "line"), branch.name);
            task.warn(format!("{lines} of {path} on {branch} could not be read; a newer Unskip may have written them"));
        }
    }
    Ok(Box::new(Folder::<K>(records)))
}

impl<K: Kind> Fetched for Folder<K> {
    fn noun(&self) -> Option<&'static str> {
        K::NOUN
    }

    fn take_in(&self, project: &Project) -> Result<usize> {
        K::take_in(project, &self.0)
    }

    fn unsent(&self, project: &Project, options: ShareOptions) -> Result<Outgoing> {
        let records = K::unsent(project, &self.0.read, options)?;
        let line = |record| {
            let json = serde_json::to_string(record)
                .map_err(|error| Error::caused_by(ErrorKind::Source, &error))?;
            let line = scrub_json(&json).into_owned() + "\n";
            // No teammate could read the file.
            if line.len() as u64 > MAX_BLOB_BYTES {
                let (folder, most) = (K::FOLDER, MAX_BLOB_BYTES >> 20);
                let why = format!("nothing was sent, since one of the {folder} is over {most} MiB");
                return Err(Error::refused(why));
            }
            Ok(line)
        };
        Ok(Outgoing {
            folder: K::FOLDER,
            lines: records.iter().map(line).collect::<Result<_>>()?,
            size: records.iter().map(K::size).sum(),
        })
    }
}
