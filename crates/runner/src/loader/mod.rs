//! Follows a program's imports as the system's loader would, without starting it.

mod elf;
mod pe;

use std::{
    collections::{HashSet, VecDeque},
    fs::File,
    path::{Path, PathBuf},
};

use object::{Architecture, ImportLibraryFlags, Object, ReadCache};

use crate::Variables;

/// The search for one library.
pub(crate) struct Lookup {
    pub name: String,
    pub needed_by: PathBuf,
    pub searched: Vec<PathBuf>,
    pub found: Option<PathBuf>,
}

/// A program or a library.
struct Module {
    path: PathBuf,
    architecture: Architecture,
    needed: Vec<String>,
    /// Absent for a Windows one.
    run_paths: Option<elf::RunPaths>,
}

/// The libraries that it needs and would not find.
pub(crate) fn missing(program: &Path, dir: Option<&Path>, variables: &Variables) -> Vec<Lookup> {
    let lookups = look_up(program, dir.unwrap_or(".".as_ref()), variables);
    lookups.into_iter().filter(|lookup| lookup.found.is_none()).collect()
}

/// One for each library that `program` needs, directly or not, when it is started in `dir`. There are
/// none for a file that is neither ELF nor PE.
pub(crate) fn look_up(program: &Path, dir: &Path, variables: &Variables) -> Vec<Lookup> {
    // `$ORIGIN` is where a link leads.
    let program = if cfg!(unix) { program.canonicalize().ok() } else { Some(program.to_owned()) };
    let Some(root) = program.and_then(|path| Module::read(&path)) else { return Vec::new() };
    let (linux, windows) =
        (elf::Search::new(dir, variables), pe::Search::new(&root.path, dir, variables));
    let (mut lookups, mut seen, mut queue) = (Vec::new(), HashSet::new(), VecDeque::from([root]));
    while let Some(module) = queue.pop_front() {
        for name in module.needed.iter().filter(|name| seen.insert(name.to_lowercase())) {
            let (searched, candidates) = match &module.run_paths {
                Some(run_paths) => linux.places(name, run_paths),
                None if windows.is_part_of_system(name) => continue,
                None => windows.places(name),
            };
            let mut libraries = candidates.iter().filter_map(|path| Module::read(path));
            let library = libraries.find(|it| it.architecture == module.architecture);
            let found = library.as_ref().map(|library| library.path.clone());
            lookups.push(Lookup {
                name: name.clone(),
                needed_by: module.path.clone(),
                searched,
                found,
            });
            queue.extend(library.map(|library| library.loaded_by(&module)));
        }
    }
    lookups
}

impl Module {
    fn read(path: &Path) -> Option<Self> {
        let bytes = ReadCache::new(File::open(path).ok().filter(|_| path.is_file())?);
        let file = object::File::parse(&bytes).ok()?;
        let origin = path.parent()?;
        let run_paths = match &file {
            object::File::Elf32(file) => Some(elf::RunPaths::of(file, origin)),
            object::File::Elf64(file) => Some(elf::RunPaths::of(file, origin)),
            _ => None,
        };
        let imports = file.import_libraries().ok()?.flatten();
        let at_start = imports.filter(|it| it.flags() != ImportLibraryFlags::Pe { delay: true });
        let needed = at_start.map(|it| String::from_utf8_lossy(it.name()).into_owned()).collect();
        Some(Self { path: path.to_owned(), architecture: file.architecture(), needed, run_paths })
    }

    fn loaded_by(mut self, parent: &Self) -> Self {
        if let Some((own, parents)) = self.run_paths.as_mut().zip(parent.run_paths.as_ref()) {
            own.inherit(parents);
        }
        self
    }
}
