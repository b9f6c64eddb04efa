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
      # Like functions side by side, and neither merged nor much inlined, compress best. The lowest memory is the far end
      # of the stack, so no data lies there.
      wasm-opt --flatten --rereloop "$5" --gufa "$5" --skip-pass=merge-similar-functions -ocimfs 30 -aimfs 3 --reorder-functions-by-name \
        --low-memory-unused --zero-filled-memory \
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
  build_wasm worker common-worker worker no-modules -Os
  build_wasm full full-worker worker no-modules -Os
  cp style/* site/boot.js dist/assets
  tee -a dist/assets/worker.js <site/helper.js >>dist/assets/full.js
  # The folder is named after its content, so one release's files never meet another's.
  local assets sample samples=()
  assets=assets-$(find dist/assets samples site -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | cksum | cut -d ' ' -f 1)
  for sample in samples/*/; do
    samples+=("$(basename "$sample").tar.gz")
    tar -czf "dist/assets/${samples[${#samples[@]} - 1]}" -C "$sample" .
  done
  # The copy inside the folder is the one that is kept for use offline.
  sed "s/ASSETS/$assets/" site/index.html | tee dist/assets/index.html >dist/index.html
  sed "s/ASSETS/$assets/; s/SAMPLE_FILES/${samples[*]}/" site/offline.js >dist/offline.js
  mv dist/assets "dist/$assets"
}

build_program() {
  cargo build --locked --release
}
