#!/usr/bin/env bash
# The one step of action.yml, which sets the variables that start with AUDIT_.
set -euo pipefail

install_sakshi() {
    local root=$RUNNER_TEMP/sakshi
    if ! command -v cargo >/dev/null; then
        echo "::error::Put sakshi on PATH in an earlier step, or install Rust so that it can be built."
        exit 2
    fi
    # Cargo obeys the settings of the folder that it starts in, so that must not be the audited one.
    (cd "$GITHUB_ACTION_PATH" && cargo install --locked --path crates/cli --root "$root") || exit 2
    sakshi=$root/bin/sakshi
}

base_of_event() {
    if [[ -n $AUDIT_BASE ]]; then
        echo "$AUDIT_BASE"
    elif [[ $AUDIT_BEFORE =~ [1-9a-f] ]] && { is_shallow || git cat-file -e "$AUDIT_BEFORE" 2>/dev/null; }; then
        # A shallow clone that lacks the commit must fail, and not pass on an empty range.
        echo "$AUDIT_BEFORE"
    else
        # A new branch has only zeros for its earlier commit, and a force-push one that is gone.
        echo "refs/remotes/origin/${AUDIT_DEFAULT_BRANCH:-HEAD}"
    fi
}

is_shallow() {
    [[ $(git rev-parse --is-shallow-repository 2>/dev/null) == true ]]
}

# Prints the audit in a format, and keeps its status. An error ends the step, as an annotation.
audit() {
    local cause
    status=0
    { cause=$("$sakshi" audit --format "$1" "${arguments[@]}" 2>&1 >&4) || status=$?; } 4>&1
    if ((status > 1)); then
        cause=${cause#error: }
        cause=${cause//'%'/%25}
        echo "::error title=sakshi audit::${cause//$'\n'/%0A}" >&3
        exit 2
    fi
}

sakshi=$(command -v sakshi) || install_sakshi
arguments=()
while IFS= read -r line; do
    if [[ $line =~ [^[:space:]] ]]; then
        arguments+=("--accept=$line")
    fi
done <<<"$AUDIT_ACCEPT"
arguments+=(-- "${AUDIT_RANGE:-$(base_of_event)..$AUDIT_HEAD}")

exec 3>&1
audit github
audit markdown >>"$GITHUB_STEP_SUMMARY"
if [[ -n $AUDIT_SARIF_FILE ]]; then
    audit sarif >"$AUDIT_SARIF_FILE"
fi
exit "$status"
