#!/usr/bin/env bash
# Installs what is missing, builds, runs a suite, and writes its rows and charts under results/.
#
#   scripts/bench.sh [SUITE] [OPTION of poolbench run...]     the default suite is quick
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" bench
"$root/scripts/build.sh" "$root/build" -DBUILD_TESTING=OFF

poolbench=$root/build/bin/poolbench
run=$root/results/$(date +%Y%m%d-%H%M%S)
status=0
"$poolbench" run "$@" --out "$run/samples.csv" || status=$?

# A run with failed samples still has charts.
if ((status <= 1)) && [[ -e $run/samples.csv ]]; then
    "$poolbench" plot "$run/samples.csv" --out "$run"
fi
exit "$status"
