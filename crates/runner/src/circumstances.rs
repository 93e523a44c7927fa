//! Where and on what a trial ran.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::TestName;

use crate::{
    Binary, Context, Gpu, Host, Request, Result,
    discover::Plan,
    host::{Bench, Demands},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, rename = "RunCircumstances")]
pub struct Circumstances {
    pub host: Host,
    /// Those of the host's that were used.
    pub gpus: Vec<Gpu>,
    pub binaries: Vec<Binary>,
    pub variables: BTreeMap<String, String>,
    /// Why the trial cannot speak for its target.
    pub contradiction: Option<String>,
    /// Tests that saw only one of several GPUs.
    pub pinned: BTreeSet<TestName>,
    /// The tests that were listed beside those that were asked for.
    pub left_out: Vec<TestName>,
}

impl Circumstances {
    pub(crate) fn of(
        request: &Request,
        host: Host,
        bench: &Bench,
        plan: &Plan,
        context: &Context,
    ) -> Result<Self> {
        let paths: BTreeSet<_> = plan.tests.iter().map(|test| &test.binary).collect();
        let existing = paths.into_iter().filter(|path| path.is_file());
        let binaries = existing.map(|path| Binary::read(path)).collect::<Result<Vec<_>>>()?;
        let given = |name: &str| {
            let mut own = plan.tests.iter().filter_map(|test| test.invocation.variables.get(name));
            own.next().or(context.variables.get(name))
        };
        let recorded = context.settings.recorded_variables.iter();
        let variables = recorded.filter_map(|name| Some((name.clone(), given(name)?.to_owned())));

        let demands = Demands::of(&request.target);
        let preloads_sanitizer = given("LD_PRELOAD").is_some_and(|list| list.contains("san"));
        let unsanitized = binaries
            .iter()
            .find(|binary| {
                demands.sanitizer && !preloads_sanitizer && binary.sanitized == Some(false)
            })
            .map(|binary| format!("{} has no sanitizer in it", binary.path.display()));
        let contradiction = demands.contradiction(&host, &bench.gpus).or(unsanitized);
        Ok(Self {
            host,
            gpus: bench.gpus.clone(),
            variables: variables.collect(),
            binaries,
            contradiction: contradiction
                .map(|why| format!("the target is {}, but {why}", request.target)),
            pinned: BTreeSet::new(),
            left_out: plan.left_out.clone(),
        })
    }
}

/// A line for the host, and one for each GPU, binary and recorded variable.
impl fmt::Display for Circumstances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Host { name, platform, os, gpus } = &self.host;
        let os = os.clone().unwrap_or_else(|| platform.to_string());
        write!(f, "Host: {} ({os})", name.as_deref().unwrap_or("unknown"))?;
        if gpus.is_none() {
            write!(f, "\nGPU: unknown, since none of rocminfo, hipInfo and nvidia-smi answered")?;
        } else if self.gpus.is_empty() {
            write!(f, "\nGPU: none")?;
        }
        for Gpu { model, product, driver, .. } in &self.gpus {
            let product = product.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            write!(
                f,
                "\nGPU: {model}{product}, driver {}",
                driver.as_deref().unwrap_or("unknown")
            )?;
        }
        for Binary { path, sha256, .. } in &self.binaries {
            write!(f, "\nBinary: {}, SHA-256 {sha256}", path.display())?;
        }
        self.variables.iter().try_for_each(|(name, value)| write!(f, "\nWith {name}={value}"))
    }
}
