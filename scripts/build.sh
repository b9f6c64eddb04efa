# shellcheck shell=bash
# Builds the static site into dist/, and the program.

TARGET=${CARGO_TARGET_DIR:-target}

# build_wasm NAME FEATURES BINARY BINDINGS OPTIMISATION; each binary has a Cargo profile of its name.
build_wasm() {
  local built=$TARGET/$WASM/$3/$3.wasm stage=$TARGET/site/$1 digest
  cargo build --locked --target "$WASM" --profile "$3" --no-default-features --features "$2" --bin "$3"
  digest=$(cksum <"$built")
  if [[ $(cat "$stage.digest" 2>/dev/null) != "$digest" ]]; then
    wasm-bindgen "$built" --target "$4" --no-typescript --out-dir "$stage" --out-name "$1"
    if has wasm-opt; then
      # Like functions side by side, and neither merged nor much inlined, compress best.
      wasm-opt --flatten --rereloop "$5" --gufa "$5" --skip-pass=merge-similar-functions -ocimfs 30 -aimfs 3 --reorder-functions-by-name \
        --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int --enable-reference-types \
        --enable-multivalue --enable-sign-ext "$stage/$1_bg.wasm" -o "$stage/$1_bg.wasm"
    fi
    echo "$digest" >"$stage.digest"
  fi
  cp -R "$stage/." dist/assets
}

build_site() {
  rm -rf dist
  mkdir -p dist/assets
  build_wasm page page page web -Oz
  build_wasm worker worker worker no-modules -Os
  build_wasm full full-worker worker no-modules -Os
  cp style/* dist/assets
  echo 'import start from "./page.js"; start();' >dist/assets/boot.js
  # The folder is named after its content, so a cached worker never meets a newer page.
  local assets sample
  assets=assets-$(find dist/assets samples -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | cksum | cut -d ' ' -f 1)
  for sample in samples/*/; do
    tar -czf "dist/assets/$(basename "$sample").tar.gz" -C "$sample" .
  done
  mv dist/assets "dist/$assets"
  sed "s/ASSETS/$assets/" index.html >dist/index.html
}

build_program() {
  cargo build --locked --release
}
