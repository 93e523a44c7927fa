# Runs disabled tests on binaries that are built already, and uploads the evidence, which the next
# `unskip sync` collects. `unskip trial workflow` writes this file from the settings.
name: re-enable-test
run-name: re-enable-test ${{ inputs.trial }}

on:
  workflow_dispatch:
    inputs:
      tests:
        description: Names with spaces between them, or a JSON list. Empty for every disabled test
        type: string
      target:
        description: The catalog's target. Empty for all that have a runner
        type: string
      jobs:
        description: Jobs on each kind of runner
        type: string
      repeat:
        description: Attempts of each test in each job
        type: string
      artifact_run_id:
        description: The run that built the binaries. Empty for the newest
        type: string
      trial:
        description: Left empty, unless Unskip fills it in to find its run
        type: string
  schedule:
    - cron: <SCHEDULE>

permissions:
  actions: read
  contents: read

defaults:
  run:
    shell: bash

env:
  BRANCH: <BRANCH>
  GH_REPO: ${{ github.repository }}
  UNSKIP_URL: ${{ vars.UNSKIP_URL }}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      run: ${{ steps.build.outputs.run }}
      commit: ${{ steps.build.outputs.commit }}
      matrix: ${{ steps.matrix.outputs.matrix }}
    steps:
      - name: Find the binaries
        id: build
        env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ inputs.artifact_run_id }}
          BUILD_WORKFLOW: <BUILD_WORKFLOW>
        # A pull request's binaries are of a merge, which no commit of the branch names. A run whose
        # tests failed has binaries all the same.
        run: |
          fields=databaseId,headSha,headBranch,event,conclusion
          if [ -n "$RUN" ]; then
            runs=$(gh run view --json "$fields" --jq '[.]' -- "$RUN")
          else
            runs=$(gh run list --workflow "$BUILD_WORKFLOW" --branch "$BRANCH" --json "$fields")
          fi
          jq -r --arg branch "$BRANCH" '
            map(select(.headBranch == $branch
              and (.event | IN("push", "schedule", "workflow_dispatch"))
              and (.conclusion | IN("success", "failure"))))
            | first // error("no finished run of \($branch) has binaries")
            | "run=\(.databaseId)", "commit=\(.headSha)"' <<< "$runs" >> "$GITHUB_OUTPUT"

      - if: ${{ !inputs.tests }}
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ steps.build.outputs.commit }}
          persist-credentials: false

      - name: Install Unskip
        if: ${{ !inputs.tests }}
        run: <INSTALL>

      - name: Choose the tests
        id: matrix
        env:
          TESTS: ${{ inputs.tests }}
          TARGET: ${{ inputs.target }}
          JOBS: ${{ inputs.jobs }}
          USUAL_JOBS: <JOBS>
          RUNNERS: <RUNNERS>
        run: |
          echo '[]' > "$RUNNER_TEMP/disables.json"
          if [ -z "$TESTS" ]; then
            git update-ref "refs/remotes/origin/$BRANCH" HEAD
            git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$BRANCH"
            unskip sync --offline
            unskip list --offline --json > "$RUNNER_TEMP/disables.json"
          fi
          jq -r --arg tests "$TESTS" --arg target "$TARGET" --arg jobs "${JOBS:-$USUAL_JOBS}" \
            --argjson runners "$RUNNERS" '
            map(select(.queue | IN("inert", "by-design", "time-budget") | not)) as $disables
            | ($tests | if startswith("[") then fromjson else [splits("\\s+") | select(. != "")] end) as $named
            | [$runners[] | select($target == "" or .target == $target) | . as $runner
              | .tests = $named + [$disables[] | select(.target == $runner.target) | .test]
              | select(.tests != []) | .job = range(1; ($jobs | tonumber) + 1)]
            | if . == [] and $tests != "" then error("no runner has the target \($target)") else . end
            | "matrix=\(tojson)"' "$RUNNER_TEMP/disables.json" >> "$GITHUB_OUTPUT"

  try:
    name: Try on ${{ matrix.target }} ${{ matrix.family }} (${{ matrix.job }})
    needs: plan
    if: ${{ needs.plan.outputs.matrix != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ${{ matrix.labels }}
    timeout-minutes: 360
    steps:
      - name: Install Unskip
        run: <INSTALL>

      - name: Fetch the binaries
        env:
          GH_TOKEN: ${{ github.token }}
          BUILD_RUN: ${{ needs.plan.outputs.run }}
          FAMILY: ${{ matrix.family }}
          BINARIES: ${{ runner.temp }}/binaries
        run: <FETCH>

      - name: Run the tests
        timeout-minutes: 330
        env:
          TESTS: ${{ toJSON(matrix.tests) }}
          TARGET: ${{ matrix.target }}
          REPEAT: ${{ inputs.repeat }}
          USUAL_REPEAT: <REPEAT>
          COMMIT: ${{ needs.plan.outputs.commit }}
          CTEST_DIR: <CTEST_DIR>
          JOB: ${{ matrix.job }}
        # Each test gets its own file, so that a hang or an unknown name costs no other test its
        # evidence. A test that fails is a finding, and only a broken machine fails the job.
        # A proof needs a pass in suite, which CTest's tests have already. It is slow, so only the first
        # job makes it, at its end.
        run: |
          source=("--bin=$RUNNER_TEMP/binaries")
          if [ -n "$CTEST_DIR" ]; then source=("--ctest-dir=$RUNNER_TEMP/binaries/$CTEST_DIR"); fi
          mkdir -p "$RUNNER_TEMP/evidence"
          cd "$RUNNER_TEMP/evidence"
          mapfile -t tests < <(jq -r '.[]' <<< "$TESTS" | tr -d '\r')
          try() {
            status=0
            unskip run "${source[@]}" "--target=$TARGET" "--branch=$BRANCH" "--commit=$COMMIT" "$@" || status=$?
            if [ "$status" -gt 2 ]; then exit "$status"; fi
          }
          passed=()
          for test in "${tests[@]}"; do
            try "--repeat=${REPEAT:-$USUAL_REPEAT}" --stop-on-failure -- "$test"
            if [ "$status" -eq 0 ] && [ -z "$CTEST_DIR" ] && [ "$JOB" = 1 ]; then passed+=("$test"); fi
          done
          for test in "${passed[@]}"; do try --in-suite -- "$test"; done

      - name: Upload the evidence
        if: ${{ always() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: unskip-evidence-${{ github.run_attempt }}-${{ strategy.job-index }}
          path: ${{ runner.temp }}/evidence
          if-no-files-found: error
