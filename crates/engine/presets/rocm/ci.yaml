ci_sync:
  projects:
    ROCm/rocm-systems:
      - repo: ROCm/rocm-systems
        workflows:
          - therock-ci.yml
          - therock-multi-arch-ci.yml
          - therock-multi-arch-ci-nightly.yml
          - therock-multi-arch-ci-asan.yml
          - therock-multi-arch-ci-asan-nightly.yml
          - therock-test-packages.yml
        jobs: &hip-tests '^Test hip-tests( |$)'
      - repo: ROCm/TheRock
        workflows: [multi_arch_ci.yml, multi_arch_ci_asan.yml, test_artifacts.yml]
        jobs: *hip-tests
        submodule: rocm-systems
      - repo: ROCm/rockrel
        workflows: [test_artifacts.yml]
        jobs: *hip-tests
        submodule: rocm-systems
        via: ROCm/TheRock
  prebuilt_workflows: [test_artifacts.yml, therock-test-packages.yml]
  # Test Artifacts (<family>, <release type>, <test type>, <variant>, <runner>)
  nightly_titles: '^Test Artifacts \([^,]*, nightly, '
  families:
    - { name: gfx94X, pattern: '(?i)gfx94[X2]|\bmi3(00|25)', gpus: [gfx942] }
    - { name: gfx950, pattern: '(?i)gfx950', gpus: [gfx950] }
    - { name: gfx90a, pattern: '(?i)gfx90a', gpus: [gfx90a] }
    - { name: gfx103X, pattern: '(?i)gfx103[X0]', gpus: [gfx1030] }
    - { name: gfx110X, pattern: '(?i)gfx110[X0-3]', gpus: [gfx1100, gfx1101, gfx1102, gfx1103] }
    - { name: gfx1150, pattern: '(?i)gfx1150', gpus: [gfx1150] }
    - { name: gfx1151, pattern: '(?i)gfx1151', gpus: [gfx1151] }
    - { name: gfx1153, pattern: '(?i)gfx1153', gpus: [gfx1153] }
    - { name: gfx120X, pattern: '(?i)gfx120[X01]', gpus: [gfx1200, gfx1201] }
    - { name: gfx125X, pattern: '(?i)gfx125[X0]|\bmi455', gpus: [gfx1250] }
    # The last character keeps a name that GitHub cut short from passing for a family.
    - { name: $1, pattern: '(gfx[0-9a-fX]{3,4})[-) ]' }

lanes:
  # The catalog's `asan` label is in force under every sanitizer.
  - { job: *hip-tests, name: '^\w+::asan ', target: asan }
  - { job: *hip-tests, name: '^\w+::host-asan ', target: asan, backend: host-asan }
  - { job: *hip-tests, name: '^\w+::tsan ', target: asan, backend: tsan }
  - { job: *hip-tests, title: '^Test Artifacts \(.*, asan, ', target: asan }
  - { job: *hip-tests, title: '^Test Artifacts \(.*, host-asan, ', target: asan, backend: host-asan }
  - { job: *hip-tests, title: '^Test Artifacts \(.*, tsan, ', target: asan, backend: tsan }
  - { job: '^Test hip-tests \(PAL\)', target: amd_windows, backend: PAL }
  - { job: '^Test hip-tests \(ROCR\)', target: amd_windows, backend: ROCR }
  - { job: *hip-tests, name: '^Windows(::release)? ', target: amd_windows }
  - { job: *hip-tests, name: '^Linux(::release)? ', target: amd_linux }
  # A test-only workflow has no system in its names.
  - { job: *hip-tests, name: '(?i)^test ', label: '(?i)windows', target: amd_windows }
  - { job: *hip-tests, name: '(?i)^test ', label: '(?i)linux', target: amd_linux }
