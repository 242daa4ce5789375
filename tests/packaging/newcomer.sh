#!/usr/bin/env bash
# Follows the README in a new Debian that has only git: ./dev toolchain, ./dev run, its curl line,
# then ./dev test. Run it as root. A Debian release may be named; the default is bookworm.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# The new system's /proc and /dev are mounted in a namespace, which takes them with it.
# shellcheck disable=SC2016
inside=(unshare --mount sh -ec '
    mount --rbind /proc debian/proc
    mount --rbind /dev debian/dev
    exec chroot debian env -i -C /root/cutline HOME=/root PATH=/usr/sbin:/usr/bin "$@"' -)

"$root/dev" install image arrow
write_parquet
new_debian "${1:-bookworm}" debian --include=git
clone_into debian/root/cutline

"${inside[@]}" ./dev toolchain >toolchain.log 2>&1 || fail "./dev toolchain: $(tail -n 40 toolchain.log)"
inside+=(sh -c "$(grep -o 'export PATH=.*' toolchain.log)"' && exec "$@"' -)

SECONDS=0
start_server "${inside[@]}" ./dev run --port 0
echo "./dev run took $SECONDS s to listen."
request /readyz >/dev/null
expect_right_report "the suggested curl line" \
    "${inside[@]}" sh -c "$(grep '^ *curl http' server.log) --silent"
expect_right_report "Parquet" from_parquet request '/v1/evaluate?cost_ratio=10' --data-binary @-
stop_server

SECONDS=0
"${inside[@]}" ./dev test >test.log 2>&1 || fail "./dev test: $(<test.log)"
grep 'tests passed' test.log
echo "./dev test took $SECONDS s."
