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

render avalanche.gif scenes/levels/roof/the-whole-hoard.toml --from 4.6 --to 9.6 --fps 15
render hoard.gif scenes/house.toml --autoplay --seed 3 --from 80 --to 85
render beat.png scenes/beat/rooftop-skip.toml --autoplay --at 14.2

# The yard has no script, so a copy gets one that walks onto the junk.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp scenes/yard.toml scenes/feel.tuning.toml "$scratch"
printf '\n[[input]]\nhold = "right"\nfor = 1.6\n[[input]]\nhold = "jump"\nat = 0.15\nfor = 0.4\n' >>"$scratch/yard.toml"
render overlay.png "$scratch/yard.toml" --overlay --at 2.6

"${SUREFOOT:-target/debug/surefoot}" solve levels/3-counterweight --all-pickups --map docs/pictures/solve.png

# The contact sheet needs ImageMagick. Each level is shown this far along its own route.
set --
for pick in 1-a-step-up:7 dead-weight:33 2-the-sledge:14.3 coal-hole:17.3 down-the-hatch:13 3-counterweight:11 \
    barrel-run:23.3 the-boiler:17.3 rising-damp:14 4-after-the-cat:6.3 take-away:20.3 food-fight:3 logjam:23.3 toast:5.3 \
    spin-cycle:5 big-band:6.3 dinner-rush:5 pile-up:29 5-timber:4.3 bell-ropes:14.6 woodworm:16.3 short-fuse:22 \
    heave-ho:11.3 tick-tock:10.3 bringing-down-the-house:9.3 dig-the-cat-out:14 6-landslide:2.3 chimney-sweep:30.3 \
    mind-the-gutter:8.8 clean-sweep:12 washing-day:12 weathervanes:9.3 avalanche:30.3 the-whole-hoard:26; do
    level=$(find scenes/levels -name "${pick%:*}.toml")
    "${SUREFOOT:-target/debug/surefoot}" render "$level" --at "${pick#*:}" --size 640x360 --out "$scratch/${pick%:*}.png"
    set -- "$@" -label "$(sed -n 's/^name = "\(.*\)"/\1/p' "$level")" "$scratch/${pick%:*}.png"
done
montage -font assets/fonts/Fredoka-Medium.ttf -pointsize 16 -fill '#f6ead2' -background '#241a2b' "$@" \
    -tile 4x -geometry 400x225+6+4 -quality 85 docs/pictures/campaign.jpg
