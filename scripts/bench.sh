#!/usr/bin/env bash
# Installs what is missing, builds, runs a suite, and writes its rows and charts under results/.
#
#   scripts/bench.sh [SUITE] [OPTION of poolbench run...]     the default suite is quick
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)

# Shows what a step printed only if it fails.
quietly() {
    local output status=0
    echo "$1..." >&2
    output=$("${@:2}" 2>&1) || status=$?
    ((status == 0)) || printf '%s\n%s failed.\n' "$output" "$1" >&2
    return "$status"
}

quietly "Installing the Debian packages that are missing" "$root/scripts/setup.sh" bench
quietly "Building" "$root/scripts/build.sh" "$root/build" -DBUILD_TESTING=OFF

# The report has the same baseline as the run.
baseline=()
previous=
for word; do
    if [[ $previous == --baseline || $word == --baseline=* ]]; then
        baseline=(--baseline "${word#--baseline=}")
    fi
    previous=$word
done

poolbench=$root/build/bin/poolbench
run=$root/results/$(date +%Y%m%d-%H%M%S)
status=0
"$poolbench" run "$@" --out "$run/samples.csv" || status=$?

# A run with failed samples still has charts.
if ((status <= 1)) && [[ -e $run/samples.csv ]]; then
    "$poolbench" plot "$run/samples.csv" --out "$run" "${baseline[@]}"
fi
exit "$status"
