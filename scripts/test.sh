#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests: plainly, under ASan with UBSan, and under
# TSan. Arguments go to ctest, such as -R pools.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" test

test_in() {
    local folder=$root/build-test/$1
    "$root/scripts/build.sh" "$folder" -DARPOOL_WERROR=ON "${@:2}"
    ctest --test-dir "$folder" --output-on-failure --parallel "$(nproc)" "${ctest_options[@]}"
}

ctest_options=("$@")
test_in plain
test_in address -DARPOOL_SANITIZE=address,undefined
# The harness shares nothing between threads but through GLib, whose locks TSan cannot see.
test_in thread -DARPOOL_SANITIZE=thread -DARPOOL_HARNESS=OFF
