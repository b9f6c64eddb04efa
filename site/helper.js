// Follows a worker's bindings in one script. The first message is the compiled module; each further one is a call.

/** @type {Promise<unknown>} */
let ready;

addEventListener("message", async ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    ready = wasm_bindgen({ module_or_path: data });
    return;
  }
  const [name, ...given] = data;
  try {
    await ready;
    const results = await wasm_bindgen[name](...given);
    const transfer = results.flatMap((result) => (result instanceof Blob ? [] : [result.buffer]));
    postMessage(results, { transfer });
  } catch (error) {
    postMessage(String(error));
  }
});
