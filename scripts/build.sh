#!/usr/bin/env bash
# Configures and builds one folder, with its messages on standard error.
#
#   scripts/build.sh FOLDER [CMAKE OPTION...]
set -euo pipefail

folder=$1
shift
generator=()
[[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
cmake -S "$(dirname "$0")/.." -B "$folder" "${generator[@]}" "$@" >&2
cmake --build "$folder" --parallel "$(nproc)" >&2
