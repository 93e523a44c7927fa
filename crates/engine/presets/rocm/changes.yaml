pull_request:
  conventions:
    hip-tests:
      title: "fix(hip-tests): {summary}"
      max_title_chars: 80
      branch: "users/{login}/{name}"
      needs_ticket: true
      template: |
        ## Motivation

        ## Technical Details

        ## Issue Tracking

        ## Test Plan

        ## Test Result

        ## Submission Checklist

        - [ ] This follows the project's contributing guidelines.

blockers:
  systems:
    linux: [amd_linux, asan]
    windows: [amd_windows]

lint:
  reason_projects: [AIRUNTIME, ROCM, SWDEV, EXSWHTEC, AIRADSW]
