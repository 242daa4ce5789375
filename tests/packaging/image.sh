#!/usr/bin/env bash
# Builds and runs the Dockerfile with buildah, as root. It needs no engine and no registry: a
# minimal Debian made on the spot stands in for the base image.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

export BUILDAH_ISOLATION=chroot

# A store of our own, so that the stand-in never replaces the real base image.
buildah() {
    command buildah --storage-driver vfs --root "$scratch/store" --runroot "$scratch/run" "$@"
}

make_base_image() {
    local base
    new_debian bookworm base.tar
    base=$(buildah from scratch)
    buildah add --quiet "$base" base.tar /
    buildah commit --quiet --rm "$base" debian:bookworm-slim >/dev/null
}

# A list from the image's configuration, one word to a line.
configured() {
    buildah inspect --type image cutline | jq -r ".Docker.config | $1 | .[]"
}

# The container shares our network, so it listens on loopback in place of every address.
in_container() {
    buildah run --volume "$scratch/volume:/var/lib/cutline" --env CUTLINE_HOST=127.0.0.1 \
        --env CUTLINE_PORT="${port:-0}" --env CUTLINE_TOKEN="$token" "$container" -- "$@"
}

# buildah passes no signal on, so the server notes its own process for us to stop.
start_container() {
    local command
    port=0
    mapfile -t command < <(configured '.Entrypoint + .Cmd')
    # shellcheck disable=SC2016
    start_server in_container sh -c 'echo $$ >/var/lib/cutline/pid && exec "$@"' - "${command[@]}"
    [[ /proc/$(<volume/pid)/exe -ef $files/usr/bin/cutline ]] || fail "the server's id is unknown"
    runner_pid=$server_pid server_pid=$(<volume/pid) port=${url##*:}
}

stop_container() {
    kill "$server_pid"
    server_pid=
    wait "$runner_pid" || fail "the server did not exit cleanly: $(<server.log)"
}

health() {
    local command
    mapfile -t command < <(configured '.Healthcheck.Test[1:]')
    if in_container "${command[@]}" >/dev/null 2>&1; then echo healthy; else echo unhealthy; fi
}

"$root/dev" install image arrow
write_parquet
make_base_image
buildah bud --pull-never --format docker --tag cutline "$root" >build.log 2>&1 ||
    fail "the image did not build: $(tail -n 40 build.log)"
container=$(buildah from --pull-never cutline)
files=$(buildah mount "$container")

# As an engine does with a new volume. With these two closed, nothing else is writable.
cp -a "$files/var/lib/cutline" volume
chmod a-w "$files/tmp" "$files/var/tmp"
expect "the user" 65532 "$(in_container id -u)"
expect "writable places" /var/lib/cutline \
    "$(in_container find / -xdev ! -type l -writable ! -path /dev ! -path '/run/lock' 2>/dev/null)"
expect "compilers in the image" "" "$(find "$files/usr/bin" -name 'gcc*' -o -name cmake)"
expect_no_toolchain "$files/usr/bin/cutline"
expect_no_toolchain "$files/usr/lib/libcutline.so"
expect_right_report "cutline evaluate" in_container cutline evaluate - --cost-ratio 10
expect_portable_module "$files/usr/lib/cutline"
expect_right_report "Parquet" from_parquet in_container cutline evaluate - --cost-ratio 10

start_container
expect "the health check while serving" healthy "$(health)"
expect_evaluation
expect_right_report "Parquet over HTTP" \
    from_parquet request '/v1/evaluate?cost_ratio=10' --data-binary @-
request /v1/runs/check/batches/1 --request PUT --data "$batch" >/dev/null
stop_container
expect "the health check after stopping" unhealthy "$(health)"

start_container
expect_right_report "a run after a restart" request '/v1/runs/check?cost_ratio=10'
stop_container
buildah images --format '{{.Name}}: {{.Size}}'
