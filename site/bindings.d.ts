// What wasm-bindgen declares in the script that helper.js follows.
declare const wasm_bindgen: ((options: { module_or_path: WebAssembly.Module }) => Promise<unknown>) &
  Record<string, (...given: unknown[]) => Promise<Uint8Array[]> | (Uint8Array | Blob)[]>;
