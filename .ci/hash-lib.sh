# The final hashes of a recorded minute of Hoard, a song and two scenes with scripts, which every build must agree on.

scripted=(scripts/boss playground)

# native_hashes COMMAND...: the hashes from a desktop program.
native_hashes() {
    "$@" run hoard/recorded-minute | grep '^hash'
    "$@" run beat/midnight-express --autoplay | grep '^hash'
    for scene in "${scripted[@]}"; do "$@" run "$scene" | grep '^hash'; done
}

# The hashes from the site. It needs browser-lib.sh.
browser_hashes() {
    node .ci/browser-hash.mjs scene=hoard/recorded-minute 'scene=beat/midnight-express&autoplay' "${scripted[@]/#/scene=}"
}

# same_hashes NAME FOUND WANTED
same_hashes() {
    echo "$1" $2
    [[ $2 == "$3" && $(wc -l <<<"$2") == $((2 + ${#scripted[@]})) ]] || { echo "FAILED: $1 should have" $3 >&2 && exit 1; }
}
