//! Targets, which are written `section/backend`.

use unskip_model::Target;

pub(super) const ANY: &str = "ANY";
pub(super) const ALL: &str = "ALL";
pub(super) const BACKENDS: [&str; 4] = ["LEVEL0_GPU", "OPENCL_CPU", "OPENCL_GPU", "OPENCL_POCL"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place<'a> {
    /// `ANY`, a compiler version, or a pattern for host names.
    pub section: &'a str,
    pub backend: &'a str,
}

impl<'a> Place<'a> {
    pub const EVERYWHERE: Place<'static> = Place { section: ANY, backend: ALL };

    /// A backend alone means that backend on any host.
    pub fn of(target: &'a str) -> Self {
        let (section, backend) = target.rsplit_once('/').unwrap_or((ANY, target));
        Self { section, backend }
    }

    pub fn target(self) -> Target {
        format!("{}/{}", self.section, self.backend).into()
    }

    /// Whether some run reads this list.
    pub fn is_live(self) -> bool {
        self.backend == ALL || BACKENDS.contains(&self.backend)
    }

    pub fn includes(self, other: Place) -> bool {
        [ANY, other.section].contains(&self.section) && [ALL, other.backend].contains(&self.backend)
    }

    /// Whether some run reads both lists. Two host sections are taken to mean different hosts.
    pub fn meets(self, other: Place) -> bool {
        let is_open = |section: &str| section == ANY || section.starts_with("LLVM_MAJOR_VERSION_");
        (self.section == other.section || is_open(self.section) || is_open(other.section))
            && (self.backend == other.backend || [self.backend, other.backend].contains(&ALL))
    }

    /// This place once for each of its backends.
    pub fn runs(self) -> Vec<Self> {
        let each = BACKENDS.into_iter().map(|backend| Self { backend, ..self });
        each.filter(|&run| self.includes(run)).collect()
    }
}
