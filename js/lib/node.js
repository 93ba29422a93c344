// The entry point for Node.js, where the first call reads the module.

import { readFileSync } from "node:fs";

import { loadModule, setModuleReader } from "./runtime.js";

export * from "./api.js";

const readDefaultModule = () => readFileSync(new URL("./pagepith.wasm", import.meta.url));
setModuleReader(readDefaultModule);

/** @type {typeof import("./types.js").init} */
export async function init(source) {
  await loadModule(async () => {
    const value = await source;
    const isFile = value instanceof URL ? value.protocol === "file:" : typeof value === "string";
    return isFile ? readFileSync(/** @type {URL | string} */ (value)) : (value ?? readDefaultModule());
  });
}
