//! The ROCm preset's lanes.

use unskip_engine::sources::ci::JobFacts;

use super::*;

/// Name, run title, runner label and lane, with `;` between them.
const JOBS: &str = "\
Windows::release / Test gfx110X-all / Test hip-tests (PAL) / Test hip-tests (PAL) (shard 1/4) (gfx110X-all);;;amd_windows gfx110X PAL
Windows::release / Test gfx1151 / Test hip-tests (ROCR) / Test hip-tests (ROCR) (shard 2/4) (gfx1151) (xfail);;;amd_windows gfx1151 ROCR
Linux::release / Test gfx94X-dcgpu / Test hip-tests / Test hip-tests (shard 4/4) (gfx94X-dcgpu);Fix asan, gfx950;;amd_linux gfx94X
Linux::asan / Test gfx94X-dcgpu / Test hip-tests / Test hip-tests (shard 1/4) (gfx94X-dcgpu);;linux-mi325-gpu;asan gfx94X
Linux::host-asan / Test gfx950-dcgpu / Test hip-tests / Test hip-tests (shard 1/4) (gfx950-dcgpu);;;asan gfx950 host-asan
Linux::tsan / Test gfx90a / Test hip-tests / Test hip-tests (shard 1/4) (gfx90a);;;asan gfx90a tsan
Linux::coverage / Test gfx90a / Test hip-tests / Test hip-tests (shard 1/4) (gfx90a);;linux-gfx90a;
test / Test Sanity Check / Test sanity (shard 1/1) (gfx1153);;linux-gfx1153-gpu-rocm;
test / Test hip-tests / Test hip-tests (shard 1/4) (gfx1151);;linux-gfx1151-gpu-rocm;amd_linux gfx1151
test / Test hip-tests / Test hip-tests (shard 1/4) (gfx120X-all);;windows-gfx120X-gpu-rocm;amd_windows gfx120X
test / Test hip-tests / Test hip-tests (shard 1/4) (gfx94X-dcgpu);Test Artifacts (gfx94X-dcgpu, nightly, full, asan, linux-mi325);linux-mi325;asan gfx94X
test / Test hip-tests / Test hip-tests (shard 1/4) (gfx1152);;linux-new;amd_linux gfx1152
test / Test hip-tests / Test hip-tests (shard 1/4) (gfx1151);;self-hosted;
Linux (hip-tests, rocrtst | gfx94X-dcgpu) / Test / Test hip-tests / Test hip-tests (shard 1 of 4);;;amd_linux gfx94X
Linux (hip-tests, rocrtst, rocgdb-gpu | gfx125... / Test / Test hip-tests / Test hip-tests (shard 1 of 4);;linux-mi455-gpu-rocm;amd_linux gfx125X
Linux (hip-tests, rocprofiler-tests) / Test / Test hip-tests;;;amd_linux
Linux (hip-tests, rocrtst | gfx94X-dcgpu) / Test / Test rocrtst / Test rocrtst (shard 1 of 1);;;
Build clr + hip-tests (NVIDIA);;;
TheRock CI Summary;;;";

#[test]
fn each_kind_of_job_name_has_its_lane() {
    let (world, setup) = (World::new(), Setup::new());
    let project = world.open(&setup);
    for line in JOBS.lines() {
        let [name, title, label, expected] = line.split(';').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let lane =
            ci::lane_of(&project, JobFacts { name, title, labels: &[label.to_owned()] }).unwrap();
        assert_eq!(lane.map(|lane| lane.to_string()).unwrap_or_default(), expected, "{name}");
    }
}

#[test]
fn wsl_and_nvidia_have_no_lane() {
    let (world, setup) = (World::new(), Setup::new());
    let project = world.open(&setup);
    let lanes = ci::KnownLanes::of(&project).unwrap();
    let served =
        "amd_linux amd_windows asan gfx1201 windows linux_gfx942 linux/gfx94X-dcgpu gfx11X_windows";
    let unserved = "amd_wsl nvidia_linux nvidia_windows linux linux_gfx803 quick_linux ANY/ALL *";
    for (targets, has_lane) in [(served, true), (unserved, false)] {
        targets.split(' ').for_each(|it| assert_eq!(lanes.serve(&it.into()), has_lane, "{it}"));
    }
}
