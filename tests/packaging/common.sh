# shellcheck shell=bash
# What the packaging checks share. They work in a scratch folder, outside the checkout.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
server_pid=
token=for-the-packaging-checks

clean_up() {
    if [[ $server_pid ]]; then kill "$server_pid" && wait "$server_pid"; fi || true
    rm -rf --one-file-system "$scratch"
}
trap clean_up EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect WHAT EXPECTED ACTUAL
expect() {
    [[ $3 == "$2" ]] || fail "$1: expected '$2', but got '$3'"
    echo "ok: $1"
}

# Runs a command that ends in `cutline serve`, and sets `url` once it listens.
start_server() {
    local deadline=$((SECONDS + 900))
    : >server.log
    "$@" </dev/null >>server.log 2>&1 &
    server_pid=$!
    until url=$(grep -oP '^cutline listening on \K\S+' server.log); do
        if ! kill -0 "$server_pid" 2>/dev/null || ((SECONDS > deadline)); then
            fail "the server did not start: $(<server.log)"
        fi
        sleep 0.1
    done
}

stop_server() {
    local status=0
    kill "$server_pid"
    wait "$server_pid" || status=$?
    server_pid=
    expect "exit status on SIGTERM" 0 "$status"
}

# Three of the four pairs are in order, and cutting at 0.35 costs one false alarm.
batch='{"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]}'

# expect_right_report WHAT COMMAND...: the command prints the report on `batch` at cost ratio 10.
expect_right_report() {
    expect "$1" '[0.75,0.35,1]' \
        "$("${@:2}" <<<"$batch" | jq -c '[.auroc, .recommended.threshold, .recommended.cost]')"
}

# Writes `batch` as batch.parquet, with the pyarrow that `./dev install arrow` has unpacked.
write_parquet() {
    local cache=${XDG_CACHE_HOME:-$HOME/.cache}/cutline
    PYTHONPATH=$cache/arrow "$cache/venv/bin/python" -c '
import json, sys, pyarrow, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.table(json.load(sys.stdin)), "batch.parquet")' <<<"$batch"
}

# from_parquet COMMAND... runs it with that file on standard input.
from_parquet() {
    "$@" <batch.parquet
}

request() {
    curl --silent --show-error --fail-with-body --noproxy '*' --max-time 60 \
        --oauth2-bearer "$token" "$url$1" "${@:2}"
}

expect_evaluation() {
    expect_right_report "POST /v1/evaluate" request '/v1/evaluate?cost_ratio=10' --data-binary @-
}

# new_debian RELEASE TARGET [FLAGS] makes a minimal system that trusts the same certificate
# authorities as this one, since it downloads over the same network.
new_debian() {
    local authorities=/usr/local/share/ca-certificates
    mkdir -p authorities
    [[ ! -d $authorities ]] || cp -rL "$authorities/." authorities
    mmdebstrap --quiet --variant=minbase --customize-hook="mkdir -p \"\$1$authorities\"" \
        --customize-hook="sync-in authorities $authorities" "${@:3}" "$1" "$2"
}

# expect_no_toolchain FILE: it has no run path, and needs no C++ runtime from the system.
expect_no_toolchain() {
    local section
    section=$(readelf --dynamic "$1")
    expect "traces of the toolchain in ${1##*/}" "" \
        "$(grep -E 'RPATH|RUNPATH|libstdc\+\+|libgcc' <<<"$section")"
}

# expect_portable_module FOLDER: it looks only beside itself, and Debian 12's C++ runtime will do.
expect_portable_module() {
    local newest
    # shellcheck disable=SC2016
    expect "the Arrow module's run path" '$ORIGIN' \
        "$(readelf --dynamic "$1/cutline-arrow.so" | grep -oP 'R(UN)?PATH.*\[\K[^]]*')"
    newest=$({ echo GLIBCXX_3.4.30 && readelf --version-info "$1"/*.so*; } |
        grep -oE 'GLIBCXX_[0-9.]+' | sort --version-sort | tail -n 1)
    expect "the newest C++ runtime that is needed" GLIBCXX_3.4.30 "$newest"
    expect "the module's own need of it" "" \
        "$(readelf --dynamic "$1/cutline-arrow.so" | grep 'libstdc++')"
}

# A new folder that holds the committed files, as a user would get them.
clone_into() {
    git -c advice.detachedHead=false clone --quiet --depth 1 "file://$root" "$1"
}
