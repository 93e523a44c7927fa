//! Asks `rocminfo`, `hipInfo` and `nvidia-smi` which GPUs the machine has.

use std::path::{Path, PathBuf};

use super::{Gpu, Vendor, device::disguises_the_gpu, visible::SELECTING};
use crate::{Context, Error, Result, Variables, process::Invocation};

const NVIDIA_QUERY: [&str; 2] = ["--query-gpu=name,driver_version,uuid", "--format=csv,noheader"];
/// With these a tool exits with an error, although the driver answered.
const NO_DEVICE: [&str; 2] = ["no ROCm-capable device", "No devices were found"];

/// Every GPU as it really is, whatever a variable hides or changes.
pub(crate) struct Inventory([(Vendor, Answer); 2]);

pub(super) enum Answer {
    Gpus(Vec<Gpu>),
    /// The tool is there, and said this instead.
    Complaint(String),
    NoTool,
}

impl Inventory {
    pub async fn take(context: &Context<'_>) -> Result<Self> {
        let mut amd = Answer::NoTool;
        for tool in amd_tools(&context.variables) {
            match ask(&tool, &[], amd_gpus, context).await? {
                answer @ Answer::Gpus(_) => {
                    amd = answer;
                    break;
                }
                answer if matches!(amd, Answer::NoTool) => amd = answer,
                _ => {}
            }
        }
        let nvidia = ask("nvidia-smi".as_ref(), &NVIDIA_QUERY, nvidia_gpus, context).await?;
        Ok(Self([(Vendor::Amd, amd), (Vendor::Nvidia, nvidia)]))
    }

    /// Of one vendor's tool, or of all.
    pub(super) fn answers(&self, of: Option<Vendor>) -> impl Iterator<Item = &(Vendor, Answer)> {
        self.0.iter().filter(move |(vendor, _)| of.is_none_or(|it| it == *vendor))
    }

    /// Those that a program with these variables sees. Absent if no tool could say.
    pub fn visible(&self, variables: &Variables) -> Option<Vec<Gpu>> {
        let of_vendor = |(vendor, answer): &(Vendor, Answer)| match answer {
            Answer::Gpus(gpus) => Some(vendor.visible(gpus, variables)),
            _ => None,
        };
        self.0.iter().filter_map(of_vendor).reduce(|amd, nvidia| [amd, nvidia].concat())
    }
}

fn amd_tools(variables: &Variables) -> Vec<PathBuf> {
    let roots = [variables.get("ROCM_PATH"), variables.get("HIP_PATH"), Some("/opt/rocm")];
    let folders = roots.into_iter().flatten().map(|root| Path::new(root).join("bin"));
    let folders = [PathBuf::new()].into_iter().chain(folders);
    folders.flat_map(|folder| ["rocminfo", "hipInfo"].map(|tool| folder.join(tool))).collect()
}

async fn ask(
    tool: &Path,
    args: &[&str],
    gpus_in: fn(&str) -> Vec<Gpu>,
    context: &Context<'_>,
) -> Result<Answer> {
    let mut invocation = Invocation::new(tool, &context.variables).with_args(args);
    // Only some of the tools heed these, and each test may have its own.
    invocation.variables.retain(|name| !SELECTING.contains(&name) && !disguises_the_gpu(name));
    let name = tool.file_name().unwrap_or_default().display();
    let answer = match invocation.ask(context).await {
        Ok(answer) => answer,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(Error::Listing { why, .. }) => return Ok(Answer::Complaint(format!("{name}: {why}"))),
        Err(_) => return Ok(Answer::NoTool),
    };
    let (gpus, said) = (gpus_in(&answer.stdout), answer.stdout + "\n" + &answer.stderr);
    // hipInfo can exit with 1 after it has printed a working GPU.
    let ended_well = answer.code == 0 || (tool.ends_with("hipInfo") && !gpus.is_empty());
    Ok(if NO_DEVICE.iter().any(|words| said.contains(words)) {
        Answer::Gpus(Vec::new())
    } else if ended_well && !said.contains("ROCk module is NOT") {
        Answer::Gpus(gpus)
    } else {
        let said = unskip_reports::Output::of(&said).failure("nothing").excerpt;
        let mut lines =
            said.lines().filter(|line| !line.is_empty() && !line.ends_with("is loaded"));
        Answer::Complaint(format!("{name} says \"{}\"", lines.next().unwrap_or("nothing")))
    })
}

/// `rocminfo` gives an agent's architecture and then its product; `hipInfo` the other way round.
fn amd_gpus(text: &str) -> Vec<Gpu> {
    let (mut gpus, mut driver, mut runtime, mut last_name) = (Vec::<Gpu>::new(), None, None, "");
    for line in text.lines() {
        if let Some((_, rest)) = line.split_once("ROCk module version ") {
            driver = rest.split(' ').next().map(|version| format!("amdgpu {version}"));
        }
        let Some((key, value)) = line.split_once(':') else { continue };
        let (key, value) = (key.trim(), value.trim());
        let in_gpu = last_name.starts_with("gfx") && !value.is_empty();
        match (key, gpus.last_mut()) {
            ("Runtime Version", _) => runtime = Some(format!("HSA runtime {value}")),
            ("Name" | "gcnArchName", _) if value.starts_with("gfx") => gpus.push(Gpu {
                vendor: Vendor::Amd,
                model: value.split(':').next().unwrap_or(value).to_owned(),
                product: (key != "Name" && !last_name.is_empty()).then(|| last_name.to_owned()),
                driver: driver.clone(),
                runtime: runtime.clone(),
                selector: gpus.len().to_string(),
            }),
            ("Marketing Name", Some(gpu)) if in_gpu => gpu.product = Some(value.to_owned()),
            ("Uuid", Some(gpu)) if in_gpu => gpu.selector = value.to_owned(),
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
        Gpu { vendor: Vendor::Nvidia, model, product: None, driver, runtime: None, selector }
    };
    text.lines().filter(|line| !line.trim().is_empty()).enumerate().map(gpu).collect()
}
