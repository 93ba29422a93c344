#!/usr/bin/env bash
# Checks the Python package as users get it: from a wheel, and from a git URL.
# Needs python3 and git. PAGEPITH_COMMAND is a build of the command to compare with.
set -euo pipefail
cd "$(dirname "$0")"
root=$(git rev-parse --show-toplevel)
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
# Both installs share their compiled dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export PIP_DISABLE_PIP_VERSION_CHECK=1

python3 -m venv "$temp_directory/wheel"
tools=$temp_directory/wheel/bin
"$tools/pip" install --quiet maturin mypy pyarrow pytest ruff

cargo fmt --check
cargo clippy --all-targets -- -D warnings
"$tools/ruff" format --check . ../benches/peers/worker.py
"$tools/ruff" format --check --config pyproject.toml ../benches/features
"$tools/ruff" check --config pyproject.toml . ../benches/features
"$tools/ruff" check --isolated ../benches/peers/worker.py ../benches/chunks ../training
"$tools/ruff" format --check --isolated ../benches/chunks
"$tools/ruff" format --check --isolated --line-length 100 ../training

"$tools/maturin" build --release --interpreter "$tools/python" --out "$temp_directory/dist"
wheels=("$temp_directory"/dist/*.whl)
"$tools/pip" install --quiet "${wheels[0]}[datatrove,langchain]"
"$tools/mypy"
"$tools/mypy" --strict --ignore-missing-imports --config-file= ../benches/peers/worker.py
"$tools/pip" install --quiet selectolax -r ../benches/chunks/requirements.txt
"$tools/mypy" --strict --config-file= ../benches/chunks/compare.py ../training
"$tools/python" -m mypy.stubtest --mypy-config-file pyproject.toml pagepith._native
# The tests compare the datatrove example with the command.
if [ -z "${PAGEPITH_COMMAND:-}" ]; then
    cargo build --quiet --manifest-path ../Cargo.toml --features cli
    export PAGEPITH_COMMAND=$CARGO_TARGET_DIR/debug/pagepith
fi
"$tools/pytest" --quiet

# This builds the last commit, not the working tree.
python3 -m venv "$temp_directory/git"
"$temp_directory/git/bin/pip" install --quiet pytest "git+file://$root#subdirectory=python"
"$temp_directory/git/bin/pytest" --quiet --ignore tests/test_datatrove.py --ignore tests/test_langchain.py
