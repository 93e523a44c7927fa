//! Finds a repository's folder among the user's projects.
//!
//! A folder is claimed by the [`Marks`] of the clones that use it. One without a claim is from an
//! older Unskip, which named it after its checkout's path.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use unskip_git::Repository;
use unskip_model::CommitId;
use unskip_store::{Inspector, records::Marks};

use super::{DATABASE, adopt::adopt, backups, digest::sha256, marks};
use crate::{Environment, Result};

pub(super) const CLAIM: &str = "project.json";

pub(crate) struct Home {
    pub dir: PathBuf,
    /// Those of every clone that has used it.
    pub marks: BTreeSet<String>,
    pub own_marks: Marks,
    /// This clone joined just now, from an origin that the project had not seen.
    pub is_new_origin: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Claim {
    marks: BTreeSet<String>,
    /// Unclaimed folders that were found to be another repository's.
    passed_over: BTreeSet<String>,
}

struct Folder {
    dir: PathBuf,
    claim: Option<Claim>,
}

/// Why a folder may be this repository's. The greatest is its home.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    continues_history: bool,
    same_origin: bool,
    same_clone: bool,
    same_path: bool,
}

impl Home {
    /// With `may_adopt`, the repository's other folders are merged into it.
    pub fn find(repo: &Repository, env: &Environment, may_adopt: bool) -> Result<Self> {
        let (projects, marks) = (env.data_dir().join("projects"), marks::of(repo));
        if let Some(home) = settled(&folders(&projects), &marks) {
            return Ok(home);
        }
        // A data folder that cannot be written is no fault until something has to be stored in it.
        let _lock = fs::create_dir_all(&projects)
            .and_then(|()| fs::File::create(projects.with_extension("lock")))
            .and_then(|file| file.lock().map(|()| file));
        let folders = folders(&projects);
        let search = Search::new(repo, &marks, !folders.is_empty())?;
        let (mut ours, others): (Vec<_>, Vec<_>) = (folders.iter())
            .map(|folder| (search.matched(folder), folder))
            .partition(|(matched, _)| *matched != Match::default());
        ours.sort_by(|(one, _), (other, _)| one.cmp(other));

        let home = ours.pop().map(|(_, folder)| folder);
        let dir = home.map_or_else(|| new_folder(&projects, repo, &marks), |it| it.dir.clone());
        let mut claim = home.and_then(|home| home.claim.clone()).unwrap_or_default();
        let is_new_origin = !claim.marks.is_empty()
            && marks.origin.is_some()
            && marks.all().all(|mark| !claim.marks.contains(mark));
        let mut contested = BTreeSet::new();
        for (_, folder) in ours {
            let theirs = folder.claim.clone().unwrap_or_default().marks;
            // A clone that was pointed at another repository bears the marks of both.
            let is_same = folder.claim.is_none() || could_be_one(&folder.dir, &dir);
            let is_adopted = may_adopt && is_same && adopt(&folder.dir, &dir)?;
            if is_adopted { &mut claim.marks } else { &mut contested }.extend(theirs);
        }
        claim.marks.extend(marks.all().filter(|mark| !contested.contains(*mark)).cloned());
        let unclaimed = others.iter().filter(|(_, folder)| folder.claim.is_none());
        claim.passed_over = unclaimed.map(|(_, folder)| folder.name()).collect();
        if home.and_then(|home| home.claim.as_ref()) != Some(&claim)
            && let Err(error) = save(&claim, &dir)
        {
            tracing::warn!("cannot write to {}: {error}", dir.display());
        }
        Ok(Self { dir, marks: claim.marks, own_marks: marks, is_new_origin })
    }

    /// Databases that are, or may be, this repository's, and are not part of its project.
    pub fn strays(repo: &Repository, env: &Environment, home: &Path) -> Result<Vec<PathBuf>> {
        let marks = marks::of(repo);
        let search = Search::new(repo, &marks, true)?;
        let is_stray = |folder: &Folder| match folder.claim {
            Some(_) => search.matched(folder).same_clone && could_be_one(&folder.dir, home),
            None => {
                search.names.contains(&folder.name())
                    || commits(&folder.dir).iter().any(|commit| search.line.contains(commit))
            }
        };
        let folders = folders(&env.data_dir().join("projects")).into_iter();
        let strays = folders.filter(|folder| folder.dir != home && is_stray(folder));
        Ok(strays.map(|folder| folder.dir.join(DATABASE)).filter(|it| it.exists()).collect())
    }
}

/// The usual case, which asks nothing of git's history or of any database.
fn settled(folders: &[Folder], marks: &Marks) -> Option<Home> {
    let mut marked = folders.iter().filter(|folder| marks.all().any(|mark| folder.has(mark)));
    let (Some(home), None) = (marked.next(), marked.next()) else { return None };
    let claim = home.claim.as_ref()?;
    let mut unclaimed = folders.iter().filter(|folder| folder.claim.is_none());
    (marks.all().all(|mark| home.has(mark))
        && unclaimed.all(|folder| claim.passed_over.contains(&folder.name())))
    .then(|| Home {
        dir: home.dir.clone(),
        marks: claim.marks.clone(),
        own_marks: marks.clone(),
        is_new_origin: false,
    })
}

struct Search<'a> {
    repo: &'a Repository,
    marks: &'a Marks,
    /// What an older Unskip would have called the folder of each work tree.
    names: HashSet<String>,
    head: Option<CommitId>,
    line: HashSet<CommitId>,
}

impl<'a> Search<'a> {
    fn new(repo: &'a Repository, marks: &'a Marks, is_needed: bool) -> Result<Self> {
        let mut search =
            Self { repo, marks, names: HashSet::new(), head: None, line: HashSet::new() };
        if is_needed {
            let roots = repo.work_trees()?.into_iter().chain([repo.root().to_owned()]);
            search.names = roots.map(|root| name_by_path(&root)).collect();
            let branch = repo.likely_default_branch();
            (search.head, search.line) = (repo.branch_head(&branch)?, repo.line_of(&branch)?);
        }
        Ok(search)
    }

    fn matched(&self, folder: &Folder) -> Match {
        let known = commits(&folder.dir);
        let heads = ask(&folder.dir, Inspector::heads);
        Match {
            // A common first commit is not enough: two repositories can start from one template.
            continues_history: heads.iter().any(|it| self.line.contains(it))
                || self.head.as_ref().is_some_and(|head| known.contains(head)),
            same_origin: self.marks.origin.as_ref().is_some_and(|mark| folder.has(mark)),
            same_clone: folder.has(&self.marks.clone),
            same_path: folder.claim.is_none()
                && self.names.contains(&folder.name())
                && !self.rules_out(&known),
        }
    }

    /// Another repository may have taken a checkout's place.
    fn rules_out(&self, known: &[CommitId]) -> bool {
        !known.is_empty()
            && self.repo.commits(known).is_ok_and(|here| here.is_empty())
            && self.repo.shallow_boundary().is_ok_and(|boundary| boundary.is_empty())
    }
}

impl Folder {
    fn name(&self) -> String {
        self.dir.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn has(&self, mark: &str) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.marks.contains(mark))
    }
}

fn folders(projects: &Path) -> Vec<Folder> {
    let dirs = fs::read_dir(projects).into_iter().flatten().flatten().map(|entry| entry.path());
    let folder = |dir: PathBuf| {
        let claim = fs::read(dir.join(CLAIM)).ok().and_then(|it| serde_json::from_slice(&it).ok());
        Folder { dir, claim }
    };
    BTreeSet::from_iter(dirs.filter(|dir| dir.is_dir())).into_iter().map(folder).collect()
}

fn commits(dir: &Path) -> Vec<CommitId> {
    ask(dir, Inspector::commits)
}

/// The answer of a folder's database, or of a daily copy if that is missing, empty or damaged.
fn ask(
    dir: &Path,
    question: fn(&Inspector) -> unskip_store::Result<Vec<CommitId>>,
) -> Vec<CommitId> {
    let database = dir.join(DATABASE);
    let copies = backups::generations(&database);
    let answer =
        |file: PathBuf| question(&Inspector::at(&file).ok()?).ok().filter(|it| !it.is_empty());
    [database].into_iter().chain(copies).find_map(answer).unwrap_or_default()
}

fn could_be_one(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|dir| HashSet::<_>::from_iter(commits(dir)));
    one.is_empty() || other.is_empty() || !one.is_disjoint(&other)
}

fn new_folder(projects: &Path, repo: &Repository, marks: &Marks) -> PathBuf {
    let name = name_by_path(repo.root());
    let is_taken = projects.join(&name).exists();
    projects.join(if is_taken { format!("{name}-{}", &marks.clone[..8]) } else { name })
}

fn name_by_path(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    format!("{name}-{}", sha256(root.as_os_str().as_encoded_bytes(), 6))
}

fn save(claim: &Claim, dir: &Path) -> std::io::Result<()> {
    let draft = dir.join(CLAIM).with_extension("partial");
    fs::create_dir_all(dir)?;
    fs::write(&draft, serde_json::to_vec_pretty(claim)?)?;
    fs::rename(draft, dir.join(CLAIM))
}
