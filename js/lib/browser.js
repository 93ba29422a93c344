// The entry point for browsers, workers and bundlers.

import { loadModule } from "./runtime.js";

export * from "./api.js";

/** @type {typeof import("./types.js").init} */
export async function init(source) {
  await loadModule(() => source ?? new URL("./pagepith.wasm", import.meta.url));
}
