use unskip_model::Device::{self, *};
use unskip_testkit::programs::{self, rocminfo};

use crate::support::Lab;

const H200: &str = "NVIDIA H200, 580.178.04, GPU-2c52fb52";
const HIP_INFO: &str = "device#   0\nName:   AMD Radeon RX 9070\ngcnArchName:   gfx1201";

fn bare() -> Lab {
    Lab::with_binary(programs::catch2_v2())
}

fn amd(gpus: &[&str]) -> Lab {
    bare().tool("rocminfo", &rocminfo(gpus))
}

fn failing(tool: &str, output: &str) -> Lab {
    let lab = bare();
    programs::failing_gpu_tool(lab.dir.path(), tool, output, 1);
    lab
}

#[track_caller]
fn check(lab: Lab, target: &str, expected: Device, cause: &str) {
    let trial = lab.asking(|it| it.target = target.into()).run(&["Unit_Hidden"]);
    let found = trial.circumstances.device(&target.into());
    assert_eq!(found.device, expected, "{found:?}");
    assert!(found.cause.as_deref().unwrap_or_default().contains(cause), "{found:?}");
}

#[test]
fn a_real_gpu_of_the_target_s_kind_is_found() {
    check(amd(&["gfx942"]), "amd_linux", Found, "");
    check(amd(&["gfx1036", "gfx942"]).set("ROCR_VISIBLE_DEVICES", "1"), "gfx94X", Found, "");
    check(failing("hipInfo", HIP_INFO), "gfx1201", Found, "");
    let nvidia = bare().tool("nvidia-smi", H200).set("HSA_OVERRIDE_GFX_VERSION", "9.4.2");
    check(nvidia.set("CUDA_VISIBLE_DEVICES", "GPU-2c52"), "nvidia_linux", Found, "");
}

#[test]
fn no_tool_no_driver_and_no_gpu_are_told_apart() {
    let not_loaded = "\x1b[31mROCk module is NOT loaded, possibly no GPU devices\x1b[0m";
    let no_access = "ROCk module is loaded\nUnable to open /dev/kfd read-write: Permission denied";
    let no_nvidia = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.";
    check(bare(), "amd_linux", Unknown, "rocminfo and hipInfo are not on the PATH");
    check(failing("rocminfo", not_loaded), "amd_linux", NoDriver, "says \"ROCk module is NOT");
    check(bare().tool("rocminfo", not_loaded), "amd_linux", NoDriver, "NOT loaded");
    check(failing("rocminfo", no_access), "amd_linux", NoDriver, "Permission denied");
    check(failing("nvidia-smi", no_nvidia), "nvidia_linux", NoDriver, "has failed");
    check(failing("rocminfo", "libhsa.so: no such file"), "amd_linux", Unknown, "libhsa.so");
    check(
        failing("hipInfo", "\"no ROCm-capable device is detected\""),
        "amd_linux",
        Missing,
        "no GPU",
    );
    check(amd(&[]), "amd_linux", Missing, "shows no GPU");
    check(amd(&["gfx942"]), "gfx1201", Missing, "the GPU is gfx942");
    check(bare().tool("nvidia-smi", H200), "amd_linux", Missing, "the GPU is NVIDIA H200");
}

#[test]
fn a_variable_that_hides_the_gpu_is_named() {
    for name in ["ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"] {
        for value in ["", "-1", "1"] {
            check(amd(&["gfx942"]).set(name, value), "amd_linux", Missing, name);
        }
    }
    // HIP counts among the one GPU that ROCr leaves.
    let twice =
        amd(&["gfx942"; 2]).set("ROCR_VISIBLE_DEVICES", "1").set("CUDA_VISIBLE_DEVICES", "1");
    check(twice, "gfx942", Missing, "ROCR_VISIBLE_DEVICES=1 and CUDA_VISIBLE_DEVICES=1");
    let nvidia = bare().tool("nvidia-smi", H200).set("CUDA_VISIBLE_DEVICES", "GPU-0000");
    check(nvidia, "nvidia_linux", Missing, "hidden");
}

#[test]
fn one_gpu_listed_twice_is_one_gpu() {
    let trial = amd(&["gfx942"; 2]).set("HIP_VISIBLE_DEVICES", "0,0").run(&["Unit_Peer"]);
    assert_eq!(trial.circumstances.gpus.len(), 1);
}

#[test]
fn an_override_and_an_emulator_are_no_real_gpu() {
    for (name, value, device) in [
        ("HSA_OVERRIDE_GFX_VERSION", "9.4.2", Overridden),
        ("HSA_OVERRIDE_GFX_VERSION_1", "9.4.2", Overridden),
        ("HSA_MODEL_LIB", "/opt/libhsakmtmodel.so", Emulated),
        ("LD_LIBRARY_PATH", "/opt/rocjitsu/lib", Emulated),
    ] {
        check(amd(&["gfx942"]).set(name, value), "gfx942", device, name);
        let given =
            amd(&["gfx942"]).asking(|it| it.variables = [(name.into(), value.into())].into());
        check(given, "amd_linux", device, name);
    }
    let simulated = rocminfo(&["gfx942"]).replace("AMD Instinct", "MI300X Simulator");
    check(bare().tool("rocminfo", &simulated), "amd_linux", Emulated, "MI300X Simulator");
}

#[test]
fn what_ctest_or_a_launcher_sets_for_one_test_counts_too() {
    for (test, expected) in [
        ("Plain_Pass", Found),
        ("Overridden", Overridden),
        ("Overridden_Launched", Overridden),
        ("Overridden_Scripted", Overridden),
        // Not `Missing`, which would excuse a failure of the other test.
        ("Blinded", Unknown),
    ] {
        let lab = Lab::with_ctest().tool("rocminfo", &rocminfo(&["gfx942"]));
        let circumstances = lab.run(&["Plain_Pass", test]).circumstances;
        assert_eq!(circumstances.device(&"amd_linux".into()).device, expected, "{test}");
    }
}
