trials:
  labels:
    hip-tests: ["test:hip-tests"]
    therock: ["test:hip-tests"]
    gfx950: [gfx950]
    linux/gfx950-dcgpu: [gfx950]
  # Their tests run on a schedule or on dispatch only.
  not_on_pull_requests: [asan, gfx90a, gfx1030, gfx1150, gfx1153, gfx1200, gfx1201]
  pull_request_families:
    amd_linux: [gfx94X]
    amd_windows: [gfx110X, gfx1151]
  shards: 4
  dispatch:
    - workflow: therock-multi-arch-ci.yml
      inputs:
        linux_amdgpu_families: none
        linux_test_labels: "test:hip-tests"
        windows_amdgpu_families: none
        windows_test_labels: "test:hip-tests"
      targets:
        amd_linux: { linux_amdgpu_families: gfx94X }
        amd_windows: { windows_amdgpu_families: gfx110X }
        gfx90a: { linux_amdgpu_families: gfx90a }
        gfx942: { linux_amdgpu_families: gfx94X }
        gfx950: { linux_amdgpu_families: gfx950 }
        gfx1030: { linux_amdgpu_families: gfx103X }
        gfx1150: { linux_amdgpu_families: gfx1150 }
        gfx1151: { linux_amdgpu_families: gfx1151 }
        gfx1153: { linux_amdgpu_families: gfx1153 }
        gfx1200: { linux_amdgpu_families: gfx120X }
        gfx1201: { linux_amdgpu_families: gfx120X }
    - workflow: therock-multi-arch-ci-asan.yml
      targets:
        asan: {}
  prebuilt:
    build_workflow: therock-multi-arch-ci-nightly.yml
    runners:
      - { target: amd_linux, labels: [linux-gfx942-1gpu-ccs-ossci-rocm], family: gfx94X-dcgpu }
    ctest_dir: share/hip/catch_tests
    fetch: |
      git clone --quiet --depth 1 https://github.com/ROCm/TheRock "$RUNNER_TEMP/TheRock"
      python3 -m venv "$RUNNER_TEMP/venv"
      "$RUNNER_TEMP/venv/bin/pip" install --quiet -r "$RUNNER_TEMP/TheRock/requirements-test.txt"
      "$RUNNER_TEMP/venv/bin/python" "$RUNNER_TEMP/TheRock/build_tools/install_rocm_from_artifacts.py" \
        --run-id "$BUILD_RUN" --run-github-repo "$GITHUB_REPOSITORY" \
        --artifact-group "$FAMILY" --output-dir "$BINARIES" --tests
      printf '%s\n' "ROCM_PATH=$BINARIES" "LD_LIBRARY_PATH=$BINARIES/lib" \
        DEBUG_HIP_GRAPH_MIN_OVERLAP=0 >> "$GITHUB_ENV"
      echo "$BINARIES/bin" >> "$GITHUB_PATH"
