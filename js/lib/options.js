// Converts options to the module's extractors, which are cached so that no caller has to free one.

/** @import { Native } from "./runtime.js" */

import { PagepithError, createTypeError } from "./error.js";

/** @typedef {InstanceType<Native["Extractor"]>} NativeExtractor */

const MAX_CACHED_EXTRACTORS = 64;

/**
 * For each instance, the extractors by their options, least recently used first.
 * @type {WeakMap<Native, Map<string, NativeExtractor>>}
 */
const caches = new WeakMap();

/**
 * @param {Native} native
 * @param {string} optionsJson
 */
export function getExtractor(native, optionsJson) {
  /** @type {Map<string, NativeExtractor>} */
  const cache = caches.get(native) ?? new Map();
  caches.set(native, cache);
  const extractor = cache.get(optionsJson) ?? new native.Extractor(optionsJson);
  cache.delete(optionsJson);
  cache.set(optionsJson, extractor);
  if (cache.size > MAX_CACHED_EXTRACTORS) {
    const [[oldestKey, oldest]] = cache;
    cache.delete(oldestKey);
    oldest.free();
  }
  return extractor;
}

/** @param {unknown} value */
function isPlainObject(value) {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/**
 * @template {object} T
 * @param {T | null | undefined} options
 * @returns {Partial<T>}
 */
export function checkOptions(options) {
  if (options == null || isPlainObject(options)) return options ?? {};
  throw createTypeError("options", "an object such as { url }", options);
}

/**
 * JSON cannot carry a lone surrogate into the module.
 * @param {string} text
 */
export function replaceLoneSurrogates(text) {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

/**
 * As `JSON.stringify`, but rejects the values that it would drop or change.
 * @param {object} options
 */
export function serializeOptions(options) {
  /** @type {(key: string, value: unknown) => unknown} */
  const convertValue = (key, value) => {
    if (typeof value === "string") return replaceLoneSurrogates(value);
    if (value instanceof Set) return [...value];
    const isScalar = value == null || typeof value === "boolean" || Number.isFinite(value);
    if (isScalar || Array.isArray(value) || isPlainObject(value)) return value;
    throw createTypeError(key, "a JSON value", value, "invalid-option");
  };
  try {
    return JSON.stringify(options, convertValue);
  } catch (cause) {
    if (cause instanceof PagepithError) throw cause;
    throw new PagepithError("invalid-option", `options: ${cause}`, { cause });
  }
}
