#!/usr/bin/env bash
# Checks what users install: the .deb of the build folder, and a Clang build from a git URL.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

build=$(cd "$root" && realpath "${CUTLINE_BUILD:-build}")
example=$root/examples/threshold
example_output="AUROC 0.875; cut at 0.35 for a cost of 2"

check_executable() {
    local cutline=$1/bin/cutline
    expect_right_report "cutline evaluate" "$cutline" evaluate - --cost-ratio 10
    expect_right_report "Parquet" from_parquet "$cutline" evaluate - --cost-ratio 10
    start_server "$cutline" serve --port 0 --data-dir "$scratch/data"
    expect_evaluation
    expect "the embedded specification" cutline "$(request /openapi.json | jq -r .info.title)"
    stop_server
    expect "the man page" "$1/share/man/man1/cutline.1" "$(man --manpath "$1/share/man" -w cutline)"
}

check_hardening() {
    local facts defence
    facts=$(readelf --wide --dynamic --program-headers --dyn-syms "$1/bin/cutline")
    for defence in 'Flags:.* PIE' BIND_NOW GNU_RELRO 'GNU_STACK.* RW ' __stack_chk_fail printf_chk; do
        grep -q "$defence" <<<"$facts" || fail "the executable lacks $defence"
    done
    echo "ok: hardening"
}

check_exports() {
    local libraries public names=(nm --extern-only --defined-only --format=posix)
    libraries=$(pkg-config --variable=libdir cutline)
    public=$(grep -oP '^CUTLINE_API .*?\K\w+(?=\()' "$1/include/cutline/cutline.h" | sort)
    expect "the shared library's exports" "$public" \
        "$("${names[@]}" --dynamic "$libraries/libcutline.so" | awk 'NF > 1 {print $1}' | sort)"
    expect "the static library's exports" "$public" \
        "$("${names[@]}" "$libraries/libcutline.a" | awk 'NF > 1 {print $1}' | sort)"
}

check_linking() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs cutline)"
    cc "$example/threshold.c" "${flags[@]}" -o shared
    expect "pkg-config, shared" "$example_output" \
        "$(LD_LIBRARY_PATH=$(pkg-config --variable=libdir cutline) ./shared)"

    read -ra flags <<<"$(pkg-config --static --cflags --libs cutline)"
    cc -static "$example/threshold.c" "${flags[@]}" -o static
    expect "pkg-config, static" "$example_output" "$(./static)"

    cmake -S "$example" -B example -DCMAKE_PREFIX_PATH="$1" >/dev/null
    cmake --build example >/dev/null
    expect "CMake, shared" "$example_output" "$(example/threshold)"
    expect "CMake, static" "$example_output" "$(example/threshold_static)"
    rm -r example
}

check_prefix() {
    PKG_CONFIG_PATH=$(find "$1" -name pkgconfig)
    export PKG_CONFIG_PATH
    check_executable "$1"
    check_hardening "$1"
    expect_no_toolchain "$1/bin/cutline"
    expect_no_toolchain "$(pkg-config --variable=libdir cutline)/libcutline.so"
    expect_portable_module "$(pkg-config --variable=libdir cutline)/cutline"
    check_exports "$1"
    check_linking "$1"
}

"$root/dev" install build deb packaging arrow
write_parquet

echo "From the .deb:"
cmake -S "$root" -B "$build" >/dev/null
cmake --build "$build" --parallel "$(nproc)" >/dev/null
cpack --config "$build/CPackConfig.cmake" -B package >/dev/null
[[ $(dpkg-deb --field package/*.deb Depends) == *libmicrohttpd* ]] || fail "no dependencies"
dpkg-deb --extract package/*.deb unpacked
[[ -s unpacked/usr/share/doc/cutline/apache-arrow/NOTICE.txt ]] || fail "no notice for Arrow"
check_prefix "$scratch/unpacked/usr"

echo "From a git URL, with Clang:"
clone_into clone
CC=clang-22 CXX=clang++-22 cmake -S clone -B clone/build -DCUTLINE_WERROR=ON >/dev/null
cmake --build clone/build --parallel "$(nproc)" >/dev/null
cmake --install clone/build --prefix "$scratch/installed" >/dev/null
expect "test libraries in a plain build" "" "$(grep -E '^(criterion|.*curl).*_FOUND' -i clone/build/CMakeCache.txt)"
rm -rf clone
check_prefix "$scratch/installed"
