#!/usr/bin/env bash
# Installs the Python package from a wheel and from a git URL, each into a fresh environment.
# It checks what is committed.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
"$root/dev" install build python packaging
unset PYTHONPATH

in_python() {
    "$1/bin/python" -c '
import cutline, json, sys
server = cutline.Client(*sys.argv[1:]) if sys.argv[1:] else cutline
print(json.dumps(server.evaluate(**json.load(sys.stdin), cost_ratio=10)))' "${@:2}"
}

check_environment() {
    expect "what came with it" "cutline numpy" \
        "$("$1/bin/pip" freeze | grep -oE '^\w+' | xargs)"
    expect_right_report "in process" in_python "$1"
    expect_right_report "the command" "$1/bin/cutline" evaluate - --cost-ratio 10
    CUTLINE_TOKEN=$token start_server "$1/bin/cutline" serve --port 0 --data-dir "$scratch/runs"
    expect_right_report "the client" in_python "$1" "$url" "$token"
    stop_server
}

clone_into source
python3 -m venv from-wheel
from-wheel/bin/pip wheel --quiet --no-deps --wheel-dir wheels ./source
rm -rf source
from-wheel/bin/pip install --quiet wheels/cutline-*-cp311-abi3-*.whl
check_environment from-wheel
package=$(echo from-wheel/lib/python*/site-packages/cutline)
expect_no_toolchain "$package/cutline"
expect_no_toolchain "$package/_core.abi3.so"
expect "the extension's names" PyInit__core \
    "$(nm --dynamic --defined-only --format=just-symbols "$package/_core.abi3.so")"
expect "its marks of types" "$package/_core.pyi $package/py.typed" \
    "$(find "$package" -name '*.pyi' -o -name py.typed | sort | xargs)"

from-wheel/bin/pip install --quiet "$(echo wheels/*.whl)[parquet]"
from-wheel/bin/python -c '
import json, sys, pyarrow, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.table(json.load(sys.stdin)), "batch.parquet")' <<<"$batch"
expect_right_report "Parquet, by the command" \
    from-wheel/bin/cutline evaluate batch.parquet --cost-ratio 10
expect "Parquet, in process" 0.75 \
    "$(from-wheel/bin/python -c 'import cutline; print(cutline.evaluate(data="batch.parquet").auroc)')"

python3 -m venv from-git
# The wheel has shown the optimised build, so this one may be quick.
SKBUILD_CMAKE_BUILD_TYPE=Debug from-git/bin/pip install --quiet \
    "git+file://$root@$(git -C "$root" rev-parse HEAD)"
check_environment from-git
