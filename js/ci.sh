#!/usr/bin/env bash
# Checks the npm package as users get it: from the archive that this script writes to dist/.
# Needs Node.js 20.19 or later, Chromium, and Rust with the target wasm32-unknown-unknown, or else
# micromamba to install that. PAGEPITH_COMMAND is a build of the command to compare with.
set -euo pipefail
cd "$(dirname "$0")"
root=$(cd .. && pwd)
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

if [ -z "${PAGEPITH_COMMAND:-}" ]; then
    (cd "$root" && cargo build --quiet --release --features cli)
    export PAGEPITH_COMMAND=${CARGO_TARGET_DIR:-$root/target}/release/pagepith
fi

target=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    version=1.96.0
    toolchain=$PWD/target/rust-$version
    if [ ! -x "$toolchain/bin/cargo" ]; then
        command -v micromamba >/dev/null || { echo "run: rustup target add $target" >&2 && exit 1; }
        micromamba create -q -y -p "$toolchain" -c conda-forge "rust=$version" "rust-std-$target=$version"
    fi
    PATH=$toolchain/bin:$PATH
fi

npm install --silent --no-audit --no-fund --ignore-scripts
cargo fmt --check --package pagepith-wasm --package pagepith-bindgen
cargo clippy --quiet --locked --workspace -- -D warnings
node build.js
node_modules/.bin/eslint .
node_modules/.bin/tsc

rm -rf dist && mkdir dist
archive=$PWD/dist/$(npm pack --silent --pack-destination dist)

cp -r test demo "$temp_directory"
tools=$PWD/node_modules
cd "$temp_directory"
echo '{"private": true, "type": "module"}' >package.json
npm install --silent --no-audit --no-fund "$archive"
ln -s "$tools"/{@types,playwright-core,vite} node_modules
"$tools/.bin/tsc" --project test/types
PAGEPITH_ROOT=$root node --test test/*.test.js
