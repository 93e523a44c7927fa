# No Jira site is named: the same key can exist on several, so each team says which one it uses.
tickets:
  projects: [SWDEV, AIRUNTIME, EXSWHTEC, ROCM, AIRADSW]
  umbrellas: [AIRUNTIME-2744, AIRUNTIME-2892]
  placeholders: [SWDEV-1]
  repositories: [ROCm/rocm-systems, ROCm/rocm-libraries, ROCm/TheRock, ROCm/hip-tests]
