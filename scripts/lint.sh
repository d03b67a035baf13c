#!/usr/bin/env bash
# Runs every linter on every file that git tracks.
#
#   scripts/lint.sh BUILD_FOLDER     one that clang has built, tests included
set -euo pipefail

build=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

tracked() {
    git ls-files -z -- "$@"
}

tracked '*.c' '*.h' '*.cc' '*.cpp' '*.m' | xargs -0 clang-format --dry-run --Werror
tracked '*.sh' .ci/run | xargs -0 shellcheck
tracked '*.py' | xargs -0 flake8
tracked '*.py' ':!tests' | xargs -0 mypy --strict --cache-dir "$build/mypy"

# The workloads are checked through the call binding, which includes them all. A file that only a
# test compiles borrows the flags of its neighbours.
{
    tracked '*.c' '*.cc' '*.cpp' '*.m' ':(exclude,glob)workloads/*.c'
    printf '%s\0' "$build/workloads/binding.c"
} | xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" --config-file .clang-tidy \
    --extra-arg=-Iimpls/include --extra-arg=-I. 2> >(grep -v 'warnings\? generated' >&2)
echo "The linters found nothing."
