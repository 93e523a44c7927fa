//! Asks `rocminfo`, `hipInfo` and `nvidia-smi` which GPUs there are.

use std::path::{Path, PathBuf};

use super::{Gpu, Vendor};
use crate::{Context, Error, Result, Variables, process::Invocation};

const NVIDIA_QUERY: [&str; 2] = ["--query-gpu=name,driver_version,uuid", "--format=csv,noheader"];

/// Those that tests can see. Absent if no tool is installed and working.
pub(super) async fn gpus(context: &Context<'_>) -> Result<Option<Vec<Gpu>>> {
    let mut amd = None;
    for tool in amd_tools(&context.variables) {
        if let Some(text) = output_of(&tool, &[], context).await? {
            amd = Some(amd_gpus(&text));
            break;
        }
    }
    let nvidia = output_of("nvidia-smi".as_ref(), &NVIDIA_QUERY, context).await?;
    let found = [(Vendor::Amd, amd), (Vendor::Nvidia, nvidia.as_deref().map(nvidia_gpus))];
    Ok(found
        .into_iter()
        .filter_map(|(vendor, gpus)| Some(visible(gpus?, vendor.visible(&context.variables))))
        .reduce(|amd, nvidia| [amd, nvidia].concat()))
}

fn amd_tools(variables: &Variables) -> Vec<PathBuf> {
    let roots = [variables.get("ROCM_PATH"), variables.get("HIP_PATH"), Some("/opt/rocm")];
    let folders = roots.into_iter().flatten().map(|root| Path::new(root).join("bin"));
    let folders = [PathBuf::new()].into_iter().chain(folders);
    folders.flat_map(|folder| ["rocminfo", "hipInfo"].map(|tool| folder.join(tool))).collect()
}

async fn output_of(tool: &Path, args: &[&str], context: &Context<'_>) -> Result<Option<String>> {
    let mut invocation = Invocation::new(tool, &context.variables).with_args(args);
    // Only some of the tools heed these, so they are applied to the answer instead.
    for name in Vendor::Amd.selecting_variables() {
        invocation.variables.remove(name);
    }
    match invocation.ask(context).await {
        Err(Error::Cancelled) => Err(Error::Cancelled),
        answer => Ok(answer.ok().filter(|answer| answer.code == 0).map(|answer| answer.stdout)),
    }
}

/// `rocminfo` gives an agent's architecture and then its product; `hipInfo` the other way round.
fn amd_gpus(text: &str) -> Vec<Gpu> {
    let (mut gpus, mut driver, mut last_name) = (Vec::<Gpu>::new(), None, "");
    for line in text.lines() {
        if let Some((_, rest)) = line.split_once("ROCk module version ") {
            driver = rest.split(' ').next().map(|version| format!("amdgpu {version}"));
        }
        let Some((key, value)) = line.split_once(':') else { continue };
        let (key, value) = (key.trim(), value.trim());
        match key {
            "Runtime Version" if driver.is_none() => driver = Some(format!("HSA runtime {value}")),
            "Name" | "gcnArchName" if value.starts_with("gfx") => gpus.push(Gpu {
                vendor: Vendor::Amd,
                model: value.split(':').next().unwrap_or(value).to_owned(),
                product: (key != "Name" && !last_name.is_empty()).then(|| last_name.to_owned()),
                driver: driver.clone(),
                selector: gpus.len().to_string(),
            }),
            "Marketing Name" if last_name.starts_with("gfx") && !value.is_empty() => {
                gpus.last_mut().into_iter().for_each(|gpu| gpu.product = Some(value.to_owned()));
            }
            _ => {}
        }
        if key == "Name" {
            last_name = value;
        }
    }
    gpus
}

/// CUDA may number devices in another order than `nvidia-smi`, so they are selected by UUID.
fn nvidia_gpus(text: &str) -> Vec<Gpu> {
    let gpu = |(index, line): (usize, &str)| {
        let mut fields = line.split(',').map(|field| field.trim().to_owned());
        let (model, driver) = (fields.next().unwrap_or_default(), fields.next());
        let selector = fields.find(|it| it.starts_with("GPU-")).unwrap_or(index.to_string());
        Gpu { vendor: Vendor::Nvidia, model, product: None, driver, selector }
    };
    text.lines().filter(|line| !line.trim().is_empty()).enumerate().map(gpu).collect()
}

/// As the runtimes do it: the list ends at the first item that names no device.
fn visible(gpus: Vec<Gpu>, list: Option<&str>) -> Vec<Gpu> {
    let Some(list) = list else { return gpus };
    let named = |item: &str| {
        let found = match item.parse::<usize>() {
            Ok(index) => gpus.get(index),
            Err(_) if item.starts_with("GPU-") || item.starts_with("MIG-") => {
                // Where the tool does not give this id, the device is known only if all are alike.
                let alike =
                    gpus.first().filter(|first| gpus.iter().all(|it| it.model == first.model));
                gpus.iter().find(|gpu| gpu.selector.starts_with(item)).or(alike)
            }
            Err(_) => None,
        };
        Some(Gpu { selector: item.to_owned(), ..found?.clone() })
    };
    list.split(',').map(str::trim).map_while(named).collect()
}

impl Vendor {
    /// The first that is set lists the devices that a program may use.
    pub(super) fn selecting_variables(self) -> &'static [&'static str] {
        match self {
            Self::Amd => &["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"],
            Self::Nvidia => &["CUDA_VISIBLE_DEVICES"],
        }
    }

    pub(super) fn visible(self, variables: &Variables) -> Option<&str> {
        self.selecting_variables().iter().find_map(|name| variables.get(name))
    }
}
