#!/usr/bin/env bash
# Photographs the workbench for docs/designing.md. It needs what the window tests in .ci/ need, and a built game.
cd "$(dirname "$0")/.."
source .ci/window-lib.sh

click() { xdotool mousemove "$1" "$2" sleep 0.3 click 1 sleep 0.3; }
drag() { xdotool mousemove "$1" "$2" sleep 0.3 mousedown 1 sleep 0.3 mousemove "$3" "$4" sleep 0.3 mouseup 1 sleep 0.3; }
press() { xdotool key --delay 400 "$@" sleep 0.5; }

# Long enough for a notice about sound to go.
open_at() {
    launch play "${@:2}" --pause-at "$1"
    sleep 8
}

keep() {
    xdotool mousemove 1279 719 sleep 1
    photograph now
    convert "$scratch/now.png" -strip +dither -colors 160 "PNG8:docs/pictures/workbench-$1.png"
}

close() {
    kill "$game"
    await "the window closes" has_exited
}

cp scenes/feel.tuning.toml "$scratch"
cat >"$scratch/gap.toml" <<'SCENE'
name = "The gap"
duration = 2.2
player = { at = [-2.0, 0.0], tuning = "feel.tuning.toml" }
input = [{ hold = "right", at = 0.2, for = 1.7 }, { hold = "jump", at = 1.13, for = 0.5 }]
body = [
    { name = "ledge", at = [-2.0, -2.0], size = [10.0, 4.0] },
    { name = "far side", at = [11.0, -2.0], size = [8.0, 4.0] },
    { name = "floor", at = [5.0, -3.5], size = [4.0, 1.0] },
    { kind = "junk", look = "crate", at = [11.0, 0.41] },
]
SCENE

open_at 1.125 gap.toml
keep reason
xdotool mousemove 1100 500 click --repeat 8 5 sleep 1
click 1090 451
press shift+Right shift+Right
keep ghost
close

launch
press Up Up Up Up Return n b
drag 640 340 640 200
drag 675 340 675 200
press j
xdotool mousemove 570 120 mousedown 1 sleep 2.5 mouseup 1 sleep 3
click 97 614
click 142 670
click 300 335
sleep 6
keep edit
close

open_at 70 hoard --autoplay
press 2
for row in 263 305 515 557; do click 982 $row; done
press bracketleft
keep layers
close

rm -r "$XDG_CONFIG_HOME"
open_at 9.3 beat/lantern-walk --autoplay
press 4
keep chart
close
