//! Where Windows looks for a DLL: the program's folder, the system's, the working folder, `PATH`.

use std::{
    env::split_paths,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use crate::Variables;

/// Names of API sets, which are no files.
const VIRTUAL_PREFIXES: [&str; 2] = ["api-", "ext-"];
/// Every Windows has these, so that a program can be judged on a machine with no system folder.
const ALWAYS_THERE: &str = "advapi32 bcrypt bcryptprimitives cfgmgr32 combase crypt32 dbghelp dxgi \
    gdi32 kernel32 kernelbase msvcrt ntdll ole32 oleaut32 psapi rpcrt4 setupapi shell32 shlwapi \
    ucrtbase user32 userenv version winmm ws2_32";

pub(super) struct Search {
    folders: Vec<PathBuf>,
    system: Option<PathBuf>,
}

impl Search {
    /// Elsewhere than on Windows it follows Wine's variables.
    pub fn new(program: &Path, dir: &Path, variables: &Variables) -> Self {
        let wine = || Some(Path::new(variables.get("WINEPREFIX")?).join("drive_c/windows"));
        let windows = variables.get("SystemRoot").map(PathBuf::from).or_else(wine);
        let system = windows.as_ref().map(|windows| windows.join("system32"));
        let path: Vec<PathBuf> =
            match variables.get(if cfg!(windows) { "PATH" } else { "WINEPATH" }) {
                Some(list) if cfg!(windows) => split_paths(list).collect(),
                list => list.iter().flat_map(|it| it.split(';')).map(Into::into).collect(),
            };
        let first = [program.parent().map(Path::to_owned), system.clone(), windows];
        let folders = first.into_iter().flatten().chain([dir.to_owned()]).chain(path);
        Self { folders: folders.map(|folder| dir.join(folder)).unique().collect(), system }
    }

    /// The system's own imports are not followed: they are there, and many are virtual.
    pub fn is_part_of_system(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        VIRTUAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || ALWAYS_THERE.split(' ').any(|it| name.strip_suffix(".dll") == Some(it))
            || self.system.as_ref().is_some_and(|folder| file_in(folder, &name).is_some())
    }

    /// The places to tell the user of, and the files to try.
    pub fn places(&self, name: &str) -> (Vec<PathBuf>, Vec<PathBuf>) {
        (self.folders.clone(), self.folders.iter().filter_map(|it| file_in(it, name)).collect())
    }
}

/// In any letter case.
fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut entries = folder.read_dir().ok()?.flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
}
