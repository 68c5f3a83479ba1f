#!/usr/bin/env bash
# Builds the browser game as a folder of static files: ./build-web.sh [FOLDER], by default target/site.
set -euo pipefail
site=$(mkdir -p "${1:-$(dirname "$0")/target/site}" && cd "${1:-$(dirname "$0")/target/site}" && pwd)
cd "$(dirname "$0")"

target=wasm32-unknown-unknown
[[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target

# miniquad's functions come from JavaScript, and newer compilers must be told that they may be missing.
# The linker pads each address in the code to five bytes, unless it is told to compress them.
cargo rustc --locked --profile web --target $target -p surefoot --bin surefoot -- \
    -C link-arg=--allow-undefined -C link-arg=--compress-relocations
cp "${CARGO_TARGET_DIR:-target}/$target/web/surefoot.wasm" "$site"

# The loader must be of the very version that was compiled in.
manifest=$(cargo metadata --locked --format-version 1 --filter-platform $target | grep -o '[^"]*miniquad-[0-9.]*[/\\]*Cargo.toml')
cp "${manifest%Cargo.toml}js/gl.js" "$site"

cp web/* assets/art/things/{logo,paw}.svg assets/fonts/Fredoka-Medium.ttf "$site"
cp licences/web.txt "$site/licences.txt"
bytes=$(wc -c <"$site/surefoot.wasm")
sed "s/WASM_BYTES/$((bytes))/" web/index.html >"$site/index.html"

echo "$site: $(($(cat "$site"/* | gzip -9 | wc -c) / 1024)) KiB compressed"
