# install PACKAGE...: installs any of these Debian or Ubuntu packages that are missing.
install() {
    local missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

# What window-lib.sh needs to show the game and press its keys.
WINDOW_PACKAGES=(xvfb xdotool scrot imagemagick libgl1 libgl1-mesa-dri libxi6 libxkbcommon0 x11-xkb-utils)

# Programs that Debian and Ubuntu do not package are installed here.
tools=${CARGO_TARGET_DIR:-$PWD/target}/tools
PATH=$PATH:$tools/bin

# install_crate NAME VERSION FLAG...: builds that program from crates.io, unless that version is already there.
install_crate() {
    [[ $("$1" --version 2>/dev/null) != "$1 $2"* ]] || return 0
    CARGO_PROFILE_RELEASE_LTO=off cargo install --locked --root "$tools" "$1" --version "$2" "${@:3}"
    PATH=$tools/bin:$PATH
}

# install_target TARGET: adds Rust's standard library for that target, if it is missing.
install_target() { [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1"; }
