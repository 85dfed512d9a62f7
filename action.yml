name: sakshi audit
description: Finds weakened checks and unfinished work in a pull request or a push. Check out with `fetch-depth` 0 first.
branding:
  icon: eye
  color: purple

inputs:
  range:
    description: What to audit, as BASE..HEAD. By default it is the pull request, the merge group or the push.
    default: ""
  accept:
    description: "Findings to accept, one `PATH: REASON` on each line."
    default: ""
  sarif-file:
    description: A file to write the findings into as SARIF, for a later step to upload.
    default: ""

runs:
  using: composite
  steps:
    # Values reach the script only as variables, since the author of a pull request chooses some of them.
    - shell: bash
      env:
        AUDIT_RANGE: ${{ inputs.range }}
        AUDIT_ACCEPT: ${{ inputs.accept }}
        AUDIT_SARIF_FILE: ${{ inputs.sarif-file }}
        AUDIT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        AUDIT_HEAD: ${{ github.event.pull_request.head.sha || github.sha }}
        AUDIT_BEFORE: ${{ github.event.before }}
        AUDIT_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/audit.sh"
