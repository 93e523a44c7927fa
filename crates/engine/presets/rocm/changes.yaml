pull_request:
  conventions:
    hip-tests:
      title: "fix(hip-tests): {summary}"
      max_title_chars: 80
      branch: "users/{login}/{name}"
      needs_ticket: true
      ticked: Only the test catalog changes.
      template: |
        ## Motivation

        ## Technical Details

        ## Issue Tracking

        ## Test Plan

        ## Test Result

        ## Submission Checklist

        - [ ] This follows the project's contributing guidelines.
    therock:
      max_title_chars: 80
      branch: "users/{login}/{name}"
      needs_ticket: true

blockers:
  systems:
    linux: [amd_linux, asan]
    windows: [amd_windows]

lint:
  reason_projects: [AIRUNTIME, ROCM, SWDEV, EXSWHTEC, AIRADSW]
