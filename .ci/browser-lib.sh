# Builds the site, and readies Chromium and Playwright for the scripts that import browser.mjs.
# Source it from the project's root. CHROMIUM may name the browser's program.

build=${CARGO_TARGET_DIR:-$PWD/target}
export SITE=$build/site PLAYWRIGHT_HOME=$build/playwright CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome)}

./build-web.sh "$SITE"
[[ -d $PLAYWRIGHT_HOME/node_modules/playwright-core ]] ||
    npm install --silent --no-audit --no-fund --prefix "$PLAYWRIGHT_HOME" playwright-core@1.64.1
