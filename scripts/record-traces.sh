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

# A catalogue, as a property list in XML.
catalogue() {
    echo '<?xml version="1.0" encoding="UTF-8"?><plist version="0.9"><array>'
    seq "$1" | while read -r id; do
        echo "<dict><key>name</key><string>item $id</string><key>id</key><integer>$id</integer>"
        echo "<key>tags</key><array><string>red</string><string>tag $((id % 97))</string></array>"
        echo "<key>price</key><real>$((id % 640)).5</real></dict>"
    done
    echo '</array></plist>'
}

# The other tools work on several copies of the manual, so that starting is a small part of a run.
mkdir manual
record autogsdoc autogsdoc -Project Foundation -DocumentationDirectory manual "$headers"/*.h
for copy in $(seq 40); do
    cp -r manual "copy$copy"
done
record htmllinker HTMLLinker -FixupAllLinks YES copy[1-8]/*.html
record xmlparse xmlparse copy[1-3]/*.gsdoc
record plmerge plmerge merged.plist copy*/*.igsdoc copy*/*.plist
catalogue 10000 >catalogue.plist
record plparse plparse catalogue.plist
