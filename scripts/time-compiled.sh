#!/bin/sh
# Times code that clang compiled: blocks on our runtime and on libBlocksRuntime, then ARC and the
# debug modes' gate on three pools.
# Prints nanoseconds per operation, the median of interleaved rounds.
# Usage: scripts/time-compiled.sh [BUILD_FOLDER]
set -eu
sources=$(dirname "$0")/../workloads/compiled
PKG_CONFIG_PATH=$(dirname "$(find "${1:-build}" -path '*/pkgconfig/arpool-objc.pc' | head -n 1)")
export PKG_CONFIG_PATH
rounds=9
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
    name=$1
    shift
    clang -O2 -fblocks -pthread "$@" -o "$work/$name.program"
}

build libBlocksRuntime "$sources/blocks.c" -lBlocksRuntime
# shellcheck disable=SC2046 # pkg-config prints several words
build arpool-blocks "$sources/blocks.c" $(pkg-config --libs arpool-objc)
for pool in baseline dedup flat; do
    # shellcheck disable=SC2046
    build $pool -fobjc-runtime=gnustep-1.9 -fno-objc-exceptions -fobjc-arc "$sources/arc.m" \
        $(pkg-config --cflags --libs arpool-objc-$pool)
    # shellcheck disable=SC2046
    build $pool-inline -falign-loops=32 "$sources/gate.c" $(pkg-config --cflags --libs arpool-$pool)
done

for _ in $(seq $rounds); do
    for program in "$work"/*.program; do
        "$program" >"$work/sample"
        sed "s/ / $(basename "$program" .program) /" "$work/sample" >>"$work/samples"
    done
done
LC_ALL=C sort -k1,2 -k3,3n "$work/samples" |
    awk -v rounds=$rounds 'NR % rounds == (rounds + 1) / 2 { printf "%-24s %-17s %6s\n", $1, $2, $3 }'
