# Checks the full screen setting on a desktop. Source it after window-lib.sh.

# is_desktop_at X,Y: the desktop is black, and no corner of the game is.
is_desktop_at() {
    photograph now
    (($(convert "$scratch/now.png" -format "%[fx:p{$1}.intensity == 0]" info:)))
}
fills_screen() { ! is_desktop_at 0,0 && ! is_desktop_at w-1,h-1 && has_menu; }

is_in_a_window() {
    # Under Wayland, miniquad cannot shrink the window, so it only moves when it leaves full screen.
    local corner=w-1,h-1
    [[ $desktop != weston ]] || corner=0,0
    is_desktop_at $corner && has_menu
}

# switch_full_screen FILE VALUE: opens the title's settings, and changes each row until that file has the value.
switch_full_screen() {
    await "the title is shown" has_menu
    xdotool key Up Up
    turn_page Return
    for _ in {1..6}; do
        xdotool key Right sleep 2
        grep -qs "\"full_screen\": $2" "$1" && return
        xdotool key Left sleep 1 key Down sleep 1
    done
    fail "no row of the settings switches full screen"
}

# check_full_screen FILE: FILE is where the game saves its settings.
check_full_screen() {
    launch
    expect "it starts in a window" is_in_a_window
    switch_full_screen "$1" true
    expect "the setting fills the screen" fills_screen
    xdotool key Right
    expect "it still has the keys, and goes back to a window" is_in_a_window
    xdotool key Right
    expect "and to full screen again" fills_screen
    turn_page Escape
    xdotool key Down Return
    expect_clean_exit "it quits from full screen"
    launch
    expect "it starts in full screen the next time" fills_screen
    switch_full_screen "$1" false
    # Weston has no earlier place for this window, so it does not even move.
    [[ $desktop == weston ]] || expect "and can leave it" is_in_a_window
    turn_page Escape
    xdotool key Down Return
    expect_clean_exit "it quits from the window"
}
