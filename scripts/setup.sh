# shellcheck shell=bash
# Finds or installs the tools. Everything goes under .tools/, except rustup's target and Debian's Chromium.

TOOLS=$PWD/.tools
WASM=wasm32-unknown-unknown
export PATH=$TOOLS/bin:$TOOLS/llvm/bin:$TOOLS/binaryen/bin:$TOOLS/node/bin:$PATH

has() { command -v "$1" >/dev/null; }

give_up() {
  echo "perfdrop needs $1" >&2
  exit 1
}

# from_conda FOLDER PACKAGE...
from_conda() {
  local conda
  conda=$(command -v micromamba mamba conda | head -n 1) || true
  [[ $conda ]] || return 1
  echo "Installing ${*:2} from conda-forge" >&2
  "$conda" create --yes --quiet --prefix "$TOOLS/$1" --override-channels --channel conda-forge "${@:2}" >&2
  hash -r
}

has_wasm_target() { has rustc && [[ -d $(rustc --print target-libdir --target "$WASM" 2>/dev/null) ]]; }

has_current_rust() {
  local minor
  has rustc && minor=$(rustc --version | cut -d . -f 2) && ((minor >= 100))
}

need_rust() {
  has_current_rust || give_up "Rust 1.100 or later. Install rustup (https://rustup.rs), or run: rustup update"
  has_wasm_target ||
    { has rustup && rustup target add "$WASM" && rustup component add clippy rustfmt; } ||
    give_up "Rust's $WASM target. Install it with rustup (https://rustup.rs)."
  # SQLite is C, and only LLVM compiles C to wasm.
  { has clang && has llvm-ar && clang --print-targets | grep -q wasm32; } ||
    from_conda llvm clang=22 llvm-tools=22 ||
    give_up "clang and llvm-ar. Install them (apt install clang llvm, or brew install llvm), or micromamba."
  has wasm-opt || from_conda binaryen binaryen || echo "No wasm-opt was found, so the page will be larger." >&2
  local version
  version=$(cargo pkgid wasm-bindgen)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen ${version##*@}" ]] ||
    cargo install wasm-bindgen-cli --version "${version##*@}" --locked --bin wasm-bindgen --debug --root "$TOOLS"
}

need_node() {
  { has node && node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)'; } ||
    from_conda node "nodejs>=26" ||
    give_up "Node.js 26 or later (https://nodejs.org), or micromamba."
}

find_chromium() { command -v chromium chromium-browser google-chrome | head -n 1 | grep .; }

need_browser() {
  need_node
  npm install --no-audit --no-fund --ignore-scripts --no-package-lock --silent
  [[ ${CHROMIUM:-} ]] || CHROMIUM=$(find_chromium) || true
  if [[ ! $CHROMIUM && $EUID == 0 ]] && has apt-get; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
    CHROMIUM=$(find_chromium)
  fi
  export CHROMIUM PLAYWRIGHT_BROWSERS_PATH=$TOOLS/browsers
  [[ $CHROMIUM ]] || node_modules/.bin/playwright install chromium ||
    give_up "Chromium for its browser tests. Install it, or set CHROMIUM to its path."
}
