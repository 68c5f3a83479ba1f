# Shared by the tests that drive the real window. Source it from the project's root.
# It starts a private X server, and gives the game an empty folder and empty settings.
# Set DESKTOP to `openbox` for a window manager, or to `weston` for Wayland. Set FULL_SCREEN to start in full screen.

set -euo pipefail

binary=${SUREFOOT:-${CARGO_TARGET_DIR:-$PWD/target}/debug/surefoot}
binary=$(realpath "$binary")
scratch=$(mktemp -d)
trace=$scratch/trace.jsonl
failures=$PWD/surefoot-failures
desktop=${DESKTOP:-}
game=
helpers=()
passed=0

# A desktop has room around the window, so that full screen differs from it.
screen=${desktop:+1366x768}
Xvfb -displayfd 3 -screen 0 "${screen:=1280x720}x24" -nolisten tcp -noreset 3>"$scratch/display" 2>/dev/null &
server=$!
clean_up() {
    kill $game "${helpers[@]}" $server 2>/dev/null || true
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $1" >&2
    cat "$scratch/log" >&2 2>/dev/null || true
    mkdir -p "$failures" && scrot --overwrite "$failures/window.png" 2>/dev/null || true
    exit 1
}

# await WHAT COMMAND...: polls until the command succeeds, since a slow machine runs the game slowly.
await() {
    local what=$1 deadline=$((SECONDS + ${PATIENCE:-60}))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "$what"
        sleep 0.1
    done
}

# expect WHAT COMMAND...: waits as `await` does, and counts the result as a passed test.
expect() {
    await "$@"
    passed=$((passed + 1))
    echo "ok  $1"
}

await "Xvfb starts" test -s "$scratch/display"
DISPLAY=:$(cat "$scratch/display")
export DISPLAY XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data

# The words before the program on its command line.
wrapper=()
case $desktop in
'') ;;
openbox)
    openbox --sm-disable --startup "touch $scratch/managed" >"$scratch/log" 2>&1 &
    helpers+=($!)
    await "Openbox starts" test -e "$scratch/managed"
    ;;
weston)
    # Weston's screen is a window of the X server, so keys and screenshots work as usual. The game sees only Weston.
    export XDG_RUNTIME_DIR=$scratch
    printf '%s\n' '[shell]' panel-position=none background-color=0xff000000 {startup,close}-animation=none >"$scratch/weston.ini"
    weston --backend=x11-backend.so --use-pixman --width="${screen%x*}" --height="${screen#*x}" --idle-time=0 \
        --socket=wayland --config="$scratch/weston.ini" >/dev/null 2>&1 &
    helpers+=($!)
    await "Weston starts" test -S "$scratch/wayland"
    wrapper=(env -u DISPLAY WAYLAND_DISPLAY=wayland)
    ;;
*) fail "there is no desktop called $desktop" ;;
esac

can_resize() { [[ $desktop != weston && ! ${FULL_SCREEN:-} ]]; }

# On a desktop, a small window opens and takes the focus.
take_focus() {
    case $desktop in
    openbox) display -geometry +0+0 -size 20x20 xc:black & ;;
    weston) "${wrapper[@]}" weston-flower 2>/dev/null & ;;
    *) xdotool windowfocus "$(xdotool search --maxdepth 0 --name '')" ;;
    esac
    [[ ! $desktop ]] || { other=$! && sleep 3; }
}

return_focus() {
    [[ ! $desktop ]] || kill "$other"
    xdotool windowfocus "$window" sleep 1
}

photograph() { scrot --overwrite "$scratch/$1.png"; }

# pixels COLOUR: how many pixels on screen are close to the colour.
pixels() {
    photograph now
    convert "$scratch/now.png" -fuzz 4% -fill black +opaque "$1" -fill white -opaque "$1" -format '%[fx:round(mean*w*h)]' info:
}

shows() { (($(pixels "$1") >= $2)); }
hides() { (($(pixels "$1") < $2)); }

is_drawn() {
    photograph now
    (($(convert "$scratch/now.png" -format %k info:) > 50))
}

find_window() {
    local by=(--name Surefoot)
    [[ $desktop != weston ]] || by=(--class Weston)
    window=$(xdotool search --onlyvisible "${by[@]}" 2>/dev/null)
}

# launch ARGUMENTS...: starts the game in the scratch folder, tracing to $trace, and waits until its window is drawn.
launch() {
    : >"$trace"
    if [[ ${FULL_SCREEN:-} && ! -d $XDG_CONFIG_HOME/surefoot ]]; then
        mkdir -p "$XDG_CONFIG_HOME/surefoot"
        echo '{"format": 1, "full_screen": true}' >"$XDG_CONFIG_HOME/surefoot/settings.json"
    fi
    (cd "$scratch" && exec "${wrapper[@]}" "$binary" "$@" --trace "$trace") >"$scratch/log" 2>&1 &
    game=$!
    await "the window opens" find_window
    xdotool windowfocus "$window"
    await "the window is drawn" is_drawn
    # Weston hands over the keyboard only after it has shown the window.
    [[ $desktop != weston ]] || sleep 2
}

traced() { grep -qE "$1" "$trace"; }
ticks() { wc -l <"$trace"; }
has_ticked_past() { (($(ticks) > $1)); }

is_stopped() {
    local before
    before=$(ticks)
    sleep 1
    ((before == $(ticks)))
}

has_exited() { ! kill -0 "$game" 2>/dev/null; }

expect_clean_exit() {
    expect "$1" has_exited
    wait "$game" || fail "the exit status was $?"
}

# The selected row of a menu is the only large area of this colour.
menu_mustard='#f0b53e'

has_menu() { shows "$menu_mustard" 9000; }
has_no_menu() { hides "$menu_mustard" 9000; }

has_moved_on() { has_exited || (($(pixels "$menu_mustard") / 200 != $1 / 200)); }

# turn_page KEY: presses a key that leaves a menu, and waits for the change, so that later keys go to the next screen.
turn_page() {
    local before
    before=$(pixels "$menu_mustard")
    xdotool key "$1"
    await "$1 leaves the menu" has_moved_on "$before"
}

# choose ROW: moves down that many rows of a menu, and confirms.
choose() {
    await "a menu is shown" has_menu
    for ((row = 0; row < $1; row++)); do xdotool key Down; done
    turn_page Return
}

quit_from_pause() {
    xdotool key Escape
    await "the pause menu is shown" has_menu
    xdotool key Up Return
    expect_clean_exit "$1"
}

report() { echo "$passed passed, 0 failed"; }
