#!/bin/sh
# Records the traces of the `traces` suite again: Debian's GNUstep tools, documenting GNUstep.
# Needs gnustep-base-runtime and libgnustep-base-dev.
set -eu

if [ $# -ne 2 ]; then
    echo "usage: $0 POOLBENCH FOLDER    (to replace the shipped traces, remove them first)" >&2
    exit 2
fi
poolbench=$(realpath "$(command -v "$1" || echo "$1")")
mkdir -p "$2"
out=$(realpath "$2")
headers=$(gnustep-config --variable=GNUSTEP_SYSTEM_HEADERS)/Foundation

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The tools warn a great deal, so only poolbench's last line is shown, unless one fails.
record() {
    name=$1
    shift
    if ! "$poolbench" record --out "$out/$name.trace" -- "$@" >log 2>&1; then
        cat log >&2
        exit 1
    fi
    tail -n 1 log >&2
}

# Few enough headers for `protected` to replay. The other tools get a larger manual to work on.
mkdir sample manual
record autogsdoc autogsdoc -Project Foundation -DocumentationDirectory sample \
    "$headers/NSArray.h" "$headers/NSDictionary.h" "$headers/NSSet.h" "$headers/NSString.h"
autogsdoc -Project Foundation -DocumentationDirectory manual "$headers"/NS[A-D]*.h >log 2>&1
record htmllinker HTMLLinker -FixupAllLinks YES manual/*.html
record xmlparse xmlparse manual/*.gsdoc
record plmerge plmerge merged.plist manual/Foundation.igsdoc manual/*.plist
