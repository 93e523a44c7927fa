//! Where and on what a trial ran.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unskip_model::{Target, TestName, TestOrder, stored};

use crate::{
    Binary, Context, DeviceCheck, Gpu, Host, Request, Result, Source, Variables,
    discover::Plan,
    framework::Framework,
    host::{Demands, GpuChoice, Inventory},
    variables::is_secret,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RunCircumstances")]
pub struct Circumstances {
    pub host: Host,
    /// Those of the host's that were used.
    pub gpus: Vec<Gpu>,
    /// Absent in older records. See [`Self::device`].
    device: Option<DeviceCheck>,
    /// Absent in older records, where CTest's jobs cannot be told from others.
    pub order: Option<TestOrder>,
    pub binaries: Vec<Binary>,
    pub variables: BTreeMap<String, String>,
    /// Why the trial cannot speak for its target.
    pub contradiction: Option<String>,
    /// Tests that saw only one of several GPUs.
    pub pinned: BTreeSet<TestName>,
    /// The tests that were listed beside those that were asked for.
    pub left_out: Vec<TestName>,
}

impl stored::Circumstances for Circumstances {}

impl Circumstances {
    pub(crate) fn of(
        request: &Request,
        host: Host,
        inventory: &Inventory,
        chosen: &GpuChoice,
        plan: &Plan,
        context: &Context,
    ) -> Result<Self> {
        let paths: BTreeSet<_> = plan.tests.iter().map(|test| &test.binary).collect();
        let existing = paths.into_iter().filter(|path| path.is_file());
        let binaries = existing.map(|path| Binary::read(path)).collect::<Result<Vec<_>>>()?;
        let recorded = context.settings.recorded_variables.iter().chain(request.variables.keys());
        let variables = recorded.filter_map(|name| {
            let own = plan.tests.iter().find_map(|test| test.invocation.variables.get(name));
            let value = own.or(context.variables.get(name))?;
            Some((
                name.clone(),
                if is_secret(name, value) { unskip_secrets::REDACTED } else { value }.to_owned(),
            ))
        });
        let (shared, _) = chosen.share_out(&plan.tests, &context.variables);
        let choosing = plan.tests.iter().filter(|it| chosen.is_overridden(it, &context.variables));
        // CTest and lit give each test a process of its own anyway.
        let by_lit = !plan.tests.is_empty()
            && plan.tests.iter().all(|it| it.framework == Some(Framework::Lit));
        let in_suite = request.in_suite || by_lit || matches!(request.source, Source::Ctest { .. });
        let mut circumstances = Self {
            host,
            gpus: chosen.gpus.clone(),
            device: None,
            order: Some(if in_suite { TestOrder::InSuite } else { TestOrder::Alone }),
            variables: variables.collect(),
            binaries,
            contradiction: None,
            pinned: shared.into_iter().chain(choosing).map(|test| test.name.clone()).collect(),
            left_out: plan.left_out.clone(),
        };
        circumstances.check(&request.target, inventory, plan, context);
        Ok(circumstances)
    }

    /// Compares the machine with the target.
    fn check(&mut self, target: &Target, inventory: &Inventory, plan: &Plan, context: &Context) {
        let demands = &Demands::of(target);
        let mut seen: Vec<_> = plan.tests.iter().map(|test| test.variables()).collect();
        if seen.is_empty() {
            seen.push(context.variables.clone());
        }
        let checks = seen.iter().map(|variables| DeviceCheck::of(inventory, demands, variables));
        self.device = DeviceCheck::of_all(&checks.collect::<Vec<_>>());

        let preloads_sanitizer =
            seen.iter().any(|it| it.get("LD_PRELOAD").is_some_and(|list| list.contains("san")));
        let unsanitized = self.binaries.iter().find(|binary| binary.sanitized == Some(false));
        let unsanitized = unsanitized
            .filter(|_| demands.sanitizer && !preloads_sanitizer)
            .map(|binary| format!("{} has no sanitizer in it", binary.path.display()));
        let why = demands.contradiction(&self.host, &self.gpus).or(unsanitized);
        self.contradiction = why.map(|why| format!("the target is {target}, but {why}"));
    }

    /// Whether the tests had a real GPU of the target's kind.
    pub fn device(&self, target: &Target) -> DeviceCheck {
        self.device.clone().unwrap_or_else(|| {
            let recorded = self.variables.iter().map(|(name, value)| (&**name, &**value));
            let variables = Variables::for_tests(recorded, &[]);
            DeviceCheck::from_record(&Demands::of(target), &self.gpus, &variables)
        })
    }

    /// The versions of the GPU's driver and runtime.
    pub fn runtime(&self) -> Option<String> {
        let Gpu { driver, runtime, .. } = self.gpus.first()?;
        [driver, runtime].into_iter().flatten().cloned().reduce(|it, more| format!("{it}, {more}"))
    }
}

/// A line for the host, and one for each GPU, binary and recorded variable.
impl fmt::Display for Circumstances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Host { name, platform, os, gpus } = &self.host;
        let os = os.clone().unwrap_or_else(|| platform.to_string());
        write!(f, "Host: {} ({os})", name.as_deref().unwrap_or("unknown"))?;
        if self.gpus.is_empty() {
            write!(f, "\nGPU: {}", if gpus.is_none() { "unknown" } else { "none" })?;
        }
        for Gpu { model, product, driver, runtime, .. } in &self.gpus {
            let product = product.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            write!(
                f,
                "\nGPU: {model}{product}, driver {}",
                driver.as_deref().unwrap_or("unknown")
            )?;
            runtime.iter().try_for_each(|runtime| write!(f, ", {runtime}"))?;
        }
        if let Some(cause) = self.device.as_ref().and_then(|check| check.cause.as_ref()) {
            write!(f, "\nGPU check: {cause}")?;
        }
        for Binary { path, sha256, .. } in &self.binaries {
            write!(f, "\nBinary: {}, SHA-256 {sha256}", path.display())?;
        }
        self.variables.iter().try_for_each(|(name, value)| write!(f, "\nWith {name}={value}"))
    }
}
