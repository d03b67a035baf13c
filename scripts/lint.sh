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

tracked '*.c' '*.h' '*.cc' '*.cpp' '*.hpp' '*.m' '*.mm' | xargs -0 clang-format --dry-run --Werror
tracked '*.sh' .ci/run | xargs -0 shellcheck
tracked '*.py' | xargs -0 flake8
tracked '*.py' ':!tests' | xargs -0 mypy --strict --cache-dir "$build/mypy"

tidy() {
    xargs -0 -P "$(nproc)" -I FILE clang-tidy --quiet --config-file .clang-tidy FILE "$@" \
        2> >(grep -v ' generated\.$' >&2)
}

# What tests and scripts compile for themselves is not in the build's database.
by_hand=(docs/examples/ tests/objc/programs/ tests/trace/subject/ tests/packaging/)
without_arc=(tests/objc/programs/{manual,mixed}.m)
on_gnustep=(tests/trace/subject/{on_gnustep,lives,census}.m)
flags=(-Wall -Wextra -I. -Iimpls/include -D_GNU_SOURCE -fblocks '-DBLOCK_HEADER="arpool/block.h"'
    -fobjc-runtime=gnustep-1.9 '-DPOOLBENCH_VERSION=""')
read -ra glib <<<"$(pkg-config --cflags gobject-2.0)"
flags+=("${glib[@]}")

# The workloads are checked through the bindings, and these peers through the direct contenders.
included=(impls/pools/peers/{apr,gnustep,talloc}.c)
{
    tracked '*.c' '*.cc' '*.cpp' ':(exclude,glob)workloads/*.c' "${by_hand[@]/#/:!}" \
        "${included[@]/#/:!}"
    printf '%s\0' "$build/workloads/binding.c"
} | tidy -p "$build"
tracked "${by_hand[@]/%/*.c}" "${by_hand[@]/%/*.cpp}" | tidy -- "${flags[@]}"
# The analyzer does not know that ARC frees what arpool_new allocates.
tracked '*.m' "${without_arc[@]/#/:!}" "${on_gnustep[@]/#/:!}" |
    tidy --checks=-clang-analyzer-unix.Malloc -- "${flags[@]}" -fobjc-arc
tracked '*.mm' | tidy --checks=-clang-analyzer-unix.Malloc -- "${flags[@]}" -fobjc-arc
tracked "${without_arc[@]}" | tidy -- "${flags[@]}"
tracked "${on_gnustep[@]}" |
    tidy -- -isystem /usr/include/GNUstep -idirafter "$(gcc -print-file-name=include)"
echo "The linters found nothing."
