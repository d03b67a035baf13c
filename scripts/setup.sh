#!/usr/bin/env bash
# Installs the packages that are missing, on Debian and its derivatives.
#
#   scripts/setup.sh [bench|test|lint]     each needs what the ones before it need
#   scripts/setup.sh cross                 to build for aarch64 and run its tests
set -euo pipefail

packages=(
    build-essential cmake ninja-build pkg-config
    libbenchmark-dev libhwloc-dev libjemalloc-dev libglib2.0-dev libcsv-dev libjansson-dev
    libmimalloc2.0 libicu-dev zlib1g-dev libuv1-dev libck-dev clang python3-matplotlib
    gobjc libgnustep-base-dev libtalloc-dev libapr1-dev libblocksruntime-dev valgrind
)
for_tests=(
    libcmocka-dev gnustep-base-runtime spin parallel git file dpkg-dev lintian musl-tools gdb
    libbenchmark-tools python3-scipy poppler-utils
)
for_lint=(clang-format clang-tidy flake8 mypy shellcheck texlive-latex-base texlive-latex-recommended)
for_cross=(g++-aarch64-linux-gnu qemu-user libcmocka-dev:arm64 libstdc++6:arm64 libuv1-dev:arm64)

case "${1:-bench}" in
bench) ;;
test) packages+=("${for_tests[@]}") ;;
lint) packages+=("${for_tests[@]}" "${for_lint[@]}") ;;
cross) packages+=("${for_tests[@]}" "${for_cross[@]}") ;;
*)
    echo "usage: $0 [bench|test|lint|cross]" >&2
    exit 2
    ;;
esac

if ! grep -qsE '^ID(_LIKE)?=.*\b(debian|ubuntu)\b' /etc/os-release; then
    echo "This is not Debian or a derivative, so nothing is installed. The build needs what these" >&2
    echo "Debian packages hold: ${packages[*]}" >&2
    exit 0
fi

# A name without an architecture must be installed for this machine's, or be for all.
is_installed() {
    local architecture
    architecture=$(dpkg --print-architecture)
    [[ $1 != *:* ]] || architecture=${1#*:}
    [[ $(dpkg-query -W -f '${Architecture} ${db:Status-Status},' "${1%:*}" 2>/dev/null) =~ \
        ($architecture|all)\ installed ]]
}

missing=()
for package in "${packages[@]}"; do
    is_installed "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing with apt-get: ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
[[ ${missing[*]} != *:arm64* ]] || "${as_root[@]}" dpkg --add-architecture arm64
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
