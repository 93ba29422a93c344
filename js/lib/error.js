/** @import * as types from "./types.js" */

/** @implements {types.PagepithError} */
export class PagepithError extends Error {
  /**
   * @param {types.ErrorCode} code
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = "PagepithError";
    this.code = code;
  }
}

/**
 * Converts the JSON string that the module throws.
 * @param {string} json
 */
export function parseError(json) {
  const { code, message, ...details } = JSON.parse(json);
  return Object.assign(new PagepithError(code, message), details);
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 * @param {types.ErrorCode} code
 */
export function createTypeError(name, expected, value, code = "invalid-argument") {
  const isPrintable = value == null || typeof value === "number";
  const actual = isPrintable ? value : (Object(value).constructor?.name ?? "Object");
  return new PagepithError(code, `${name}: expected ${expected}, got ${actual}`);
}
