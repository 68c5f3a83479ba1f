# Builds the site, and sets up Chromium and Playwright for the scripts that import browser.mjs.
# Source it from the project's root. Set CHROMIUM to choose the browser's executable, and PREBUILT_SITE to test a
# folder that build-web.sh has already written.

source .ci/install-lib.sh

find_chromium() { command -v "${CHROMIUM:-google-chrome}" || command -v chromium; }
find_chromium >/dev/null || install chromium
command -v npm >/dev/null || install nodejs npm

build=${CARGO_TARGET_DIR:-$PWD/target}
CHROMIUM=$(find_chromium)
export CHROMIUM SITE=${PREBUILT_SITE:-$build/site} PLAYWRIGHT_HOME=$build/playwright

[[ ${PREBUILT_SITE:-} ]] || ./build-web.sh "$SITE"
[[ -d $PLAYWRIGHT_HOME/node_modules/playwright-core ]] ||
    npm install --silent --no-audit --no-fund --prefix "$PLAYWRIGHT_HOME" playwright-core@1.64.1

# pack_test_game PROGRAM FOLDER: packs a game whose names need escaping, for the checks to find at $PACKED.
pack_test_game() {
    local game="$2/Cave <b> & cat"
    export PACKED=$2/site
    "$1" new --game "$game" >/dev/null
    mv "$game/art/hills.png" "$game/art/hills #1.png"
    sed -i 's/hills.png/hills #1.png/' "$game"/{levels/one.toml,maps/two.tmx}
    "$1" pack "$game" --out "$PACKED" --web "$SITE"
}
