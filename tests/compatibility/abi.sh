#!/usr/bin/env bash
# Fails if libcutline has the last release's name but not its ABI. Added functions do no harm.
# The last release is the commit before the one that set today's version.
set -euo pipefail
cd "$(dirname "$0")/../.."
./dev install abi

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# build NAME builds the source in that scratch folder. abidiff 2.2 reads DWARF 4 best.
build() {
    cmake -S "$scratch/$1" -B "$scratch/$1/build" -G Ninja -DCUTLINE_SERVICE=OFF \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-gdwarf-4 >/dev/null
    cmake --build "$scratch/$1/build" --target cutline_shared >/dev/null
}

library() {
    echo "$scratch/$1/build/lib/libcutline.so"
}

name() {
    readelf --dynamic "$(library "$1")" | grep -oP 'soname: \[\K[^]]+'
}

# can_replace OLD NEW: no program that was linked with the old library is harmed by the new one.
can_replace() {
    [[ $(name "$1") != "$(name "$2")" ]] ||
        abidiff --no-added-syms --fail-no-debug-info "$(library "$1")" "$(library "$2")"
}

mkdir "$scratch"/{release,current}
raised=$(git log -1 --format=%H -G '^project\(cutline VERSION' -- CMakeLists.txt)
git archive "$raised^" | tar -x -C "$scratch/release"
cp -r CMakeLists.txt cmake lib "$scratch/current"
cp -r "$scratch/current" "$scratch/changed"
build release
build current
can_replace release current || fail "the ABI of $(name current) changed; raise the minor version"
echo "ok: $(name current) can be installed where the last release's $(name release) is"

# The check must pass a second build of this source, and notice a member added to its options.
build changed
can_replace current changed || fail "the check finds a change between two builds of one source"
sed -i 's/^} cutline_options;/double added;\n&/' "$scratch/changed/lib/include/cutline/cutline.h"
build changed
if can_replace current changed >"$scratch/verdict" || ! grep -q 'double added' "$scratch/verdict"; then
    fail "the check misses a member added to cutline_options"
fi
echo "ok: a member added to cutline_options would be noticed"
