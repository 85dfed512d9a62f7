# It uses the sakshi on PATH: pre-commit's `language: rust` cannot install from a virtual workspace.
- id: sakshi-audit
  name: sakshi audit
  description: Finds weakened checks and unfinished work in what is staged
  entry: sakshi audit --staged
  language: system
  pass_filenames: false
  # Otherwise pre-commit would skip a commit that only deletes files.
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
