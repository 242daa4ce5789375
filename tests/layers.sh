#!/usr/bin/env bash
# Checks that the layers keep to themselves, by what their compiled code holds and calls.
# Usage: tests/layers.sh BUILD_FOLDER, which must be free of sanitizers.
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."

# Each of these prints what is wrong with an object file or an archive.

writable_globals() {
    nm --format=sysv "$1" |
        awk -F '|' '$7 ~ /^(\.t?data|\.t?bss|\*COM\*)/ && $7 !~ /^\.data\.rel\.ro/ {print $1}'
}

calls() {
    nm --undefined-only --format=posix "$1" | awk 'NF > 1 {print $1}'
}

# Naming what is allowed shuts out JSON, HTTP, threads, stdio and abort, and whatever comes next.
calls_beyond_memory_and_maths() {
    local maths
    maths=$(nm --dynamic --defined-only --format=posix "$(cc -print-file-name=libm.so.6)")
    calls "$1" | grep -vxFf <(cut -d @ -f 1 <<<"$maths") |
        grep -vxE '(m|c|re)alloc|free|qsort|(__)?mem(cpy|move|set|cmp|chr)(_chk)?|strlen' |
        grep -vxE '_GLOBAL_OFFSET_TABLE_|__stack_chk_(fail|guard)|__cpu_\w+|__aarch64_\w+' |
        grep -vxE '__[a-z]+[dt][if][23]?' # the compiler's wide arithmetic
}

network_calls() {
    calls "$1" | grep -xE '(MHD|curl|gnutls)_\w+|socket|bind|listen|accept4?|connect|send|recv'
}

# This one takes a folder of sources.
upward_includes() {
    grep -rnE '#include +[<"](\.\./|server/|microhttpd|curl/)' "$1"
}

passed=0 failed=0

# rule CHECK TARGET OFFENCE: the check finds nothing in the target, and does find the offence.
rule() {
    local found
    [[ -e $2 ]] || { echo "There is no $2." >&2 && exit 1; }
    found=$("$1" "$2" || true)
    if [[ $found ]]; then
        printf 'FAILED: %s in %s:\n%s\n' "${1//_/ }" "$2" "$found"
    elif [[ -z $("$1" "$3" || true) ]]; then
        echo "FAILED: the check for ${1//_/ } misses $3"
    else
        passed=$((passed + 1))
        return
    fi
    failed=$((failed + 1))
}

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# offence NAME CODE prints the path of the compiled code.
offence() {
    cc -w -fPIC -c -x c -o "$scratch/$1.o" - <<<"$2"
    echo "$scratch/$1.o"
}

calling() {
    offence "$1" "void $1(void); void f(void) { $1(); }"
}

library=$build/lib/libcutline.a
api=$build/api/libcutline_api.a
echo '#include "server/settings.h"' >"$scratch/upward.c"

rule writable_globals "$library" "$(offence counter 'int f(void) { static int n; return n++; }')"
rule writable_globals "$library" "$(offence cache '_Thread_local int cache;')"
rule writable_globals "$api" "$(offence names 'const char *names[] = {"a"};')"
for symbol in json_loads MHD_start_daemon pthread_create thrd_create fprintf abort; do
    rule calls_beyond_memory_and_maths "$library" "$(calling "$symbol")"
done
rule network_calls "$api" "$(calling MHD_queue_response)"
rule upward_includes api "$scratch/upward.c"

echo "layers: $passed passed, $failed failed"
((failed == 0))
