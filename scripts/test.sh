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
# Only the C tests: TSan cannot see GLib's locks, and so reports races inside poolbench's use of it.
ctest_options+=(--label-exclude programs)
test_in thread -DARPOOL_SANITIZE=thread
