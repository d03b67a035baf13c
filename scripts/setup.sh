#!/usr/bin/env bash
# Installs the Debian packages that are missing.
#
#   scripts/setup.sh [bench|test|lint]     each needs what the ones before it need
set -euo pipefail

packages=(
    build-essential cmake ninja-build pkg-config
    libbenchmark-dev libhwloc-dev libjemalloc-dev libglib2.0-dev libcsv-dev libjansson-dev
    libicu-dev zlib1g-dev libuv1-dev libck-dev clang python3-matplotlib
    gobjc libgnustep-base-dev libtalloc-dev libapr1-dev libblocksruntime-dev valgrind
)
for_tests=(
    libcmocka-dev gnustep-base-runtime spin parallel git file dpkg-dev
)
for_lint=(clang-format clang-tidy flake8 mypy shellcheck)

case "${1:-bench}" in
bench) ;;
test) packages+=("${for_tests[@]}") ;;
lint) packages+=("${for_tests[@]}" "${for_lint[@]}") ;;
*)
    echo "usage: $0 [bench|test|lint]" >&2
    exit 2
    ;;
esac

if ! grep -qsx 'ID=debian' /etc/os-release; then
    echo "This is not Debian, so nothing is installed for you. The build needs what these" >&2
    echo "Debian packages hold: ${packages[*]}" >&2
    exit 0
fi

missing=()
for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing with apt-get: ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
