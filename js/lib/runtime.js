// Loads the WebAssembly module, and calls into its current instance.

/** @import { ModuleSource } from "./types.js" */

import { createGlue } from "../generated/glue.js";
import { PagepithError, parseError } from "./error.js";

/** @typedef {ReturnType<typeof createGlue>} Native */

/** WebAssembly memory never shrinks, so an instance that one call grows by more is replaced. */
const MAX_GROWTH_BYTES = 128 << 20;

/** @type {WebAssembly.Module | undefined} */
let compiledModule;
/** @type {Promise<void> | undefined} */
let pendingLoad;
/** @type {(() => BufferSource) | undefined} */
let readModule;
/** @type {{ native: Native, memory: WebAssembly.Memory } | undefined} */
let instance;

/**
 * Makes `loadModule` optional.
 * @param {() => Uint8Array} read
 */
export function setModuleReader(read) {
  readModule = /** @type {() => BufferSource} */ (read);
}

/**
 * Compiles the module once. After a failure, the next call tries again.
 * @param {() => ModuleSource | PromiseLike<ModuleSource>} getSource
 */
export async function loadModule(getSource) {
  const load = async () => {
    compiledModule ??= await compileModule(await getSource());
    instance ??= createInstance(compiledModule);
  };
  await (pendingLoad ??= load().catch((cause) => {
    pendingLoad = compiledModule = undefined;
    throw createLoadError(cause);
  }));
}

/** @param {ModuleSource} source */
async function compileModule(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === "string" || source instanceof URL) source = await fetch(source);
  if (!("arrayBuffer" in source)) return WebAssembly.compile(/** @type {BufferSource} */ (source));
  const response = /** @type {Response} */ (source);
  if (!response.ok) throw new Error(`${response.url} has the HTTP status ${response.status}`);
  // Browsers cache the machine code of a streamed module, but stream only this media type.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** @param {unknown} cause */
function createLoadError(cause) {
  return new PagepithError("load-failed", `cannot load pagepith.wasm: ${cause}`, { cause });
}

/** @param {WebAssembly.Module} module */
function createInstance(module) {
  const native = createGlue();
  return { native, memory: native.initSync({ module }).memory };
}

function getInstance() {
  if (instance) return instance;
  try {
    compiledModule ??= readModule && new WebAssembly.Module(readModule());
    if (compiledModule) return (instance = createInstance(compiledModule));
  } catch (cause) {
    throw createLoadError(cause);
  }
  throw new PagepithError("not-initialized", "call `await init()` before any other function");
}

/**
 * Runs `call` on the current instance, and converts its errors. A trap, such as exhausted memory,
 * leaves the instance's stack and heap in an unknown state, so the next call gets a new instance.
 * @template T
 * @param {(native: Native) => T} call
 */
export function callNative(call) {
  const { native, memory } = getInstance();
  const initialBytes = memory.buffer.byteLength;
  try {
    return call(native);
  } catch (cause) {
    if (typeof cause === "string") throw parseError(cause);
    if (cause instanceof PagepithError) throw cause;
    instance = undefined;
    throw new PagepithError("internal", `out of memory, or an internal error: ${cause}`, { cause });
  } finally {
    if (memory.buffer.byteLength - initialBytes > MAX_GROWTH_BYTES) instance = undefined;
  }
}

/**
 * A mutable object in the module's memory, which the garbage collector frees. It moves to the
 * instance that replaces its own.
 * @template {{ to_json(): string }} T
 */
export class Handle {
  #create;
  #native;
  #value;

  /**
   * @param {(native: Native, json: string | undefined) => T} create
   * @param {string} [json]
   */
  constructor(create, json) {
    const { native, value } = callNative((native) => ({ native, value: create(native, json) }));
    this.#create = create;
    this.#native = native;
    this.#value = value;
  }

  /** @param {Native} native */
  get(native) {
    if (native !== this.#native) {
      this.#value = this.#create(native, this.#value.to_json());
      this.#native = native;
    }
    return this.#value;
  }
}
