#!/bin/sh
# Makes the pictures in docs/pictures, but for the workbench's. Set SUREFOOT to use a program that is already built.
set -eu
cd "$(dirname "$0")/.."
mkdir -p docs/pictures

render() {
    picture=$1
    shift
    if [ -n "${SUREFOOT:-}" ]; then
        "$SUREFOOT" render "$@" --out "docs/pictures/$picture"
    else
        cargo run --quiet -- render "$@" --out "docs/pictures/$picture"
    fi
}

render hoard.gif scenes/hoard.toml --autoplay --from 32 --to 40
render beat.png scenes/beat/rooftop-skip.toml --autoplay --at 14.2

# The yard has no script, so a copy gets one that walks onto the junk.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp scenes/yard.toml scenes/feel.tuning.toml "$scratch"
printf '\n[[input]]\nhold = "right"\nfor = 1.6\n[[input]]\nhold = "jump"\nat = 0.15\nfor = 0.4\n' >>"$scratch/yard.toml"
render overlay.png "$scratch/yard.toml" --overlay --at 2.6

"${SUREFOOT:-target/debug/surefoot}" solve levels/3-counterweight --all-pickups --map docs/pictures/solve.png
