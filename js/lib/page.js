// Converts a page and its context to the arguments of the module's `parse`.

/** @import { Html, PageOptions } from "./types.js" */

import { createTypeError } from "./error.js";
import { replaceLoneSurrogates } from "./options.js";

/** A longer string is encoded into a buffer of its own, which is not retained. */
const MAX_BUFFERED_LENGTH = 1 << 20;
const MAX_BYTES_PER_CODE_UNIT = 3;

const encoder = new TextEncoder();
let sharedBuffer = new Uint8Array(0);

/**
 * Returns the page, whose bytes are valid until the next call, and the options that are not its own.
 * @template {PageOptions} T
 * @param {Html} html
 * @param {T} options
 */
export function encodePage(html, { url, charset, headers, status, ...otherOptions }) {
  if (status != null && !(Number.isInteger(status) && status >= 100 && status <= 999)) {
    throw createTypeError("status", "an integer from 100 to 999", status);
  }
  const context = JSON.stringify({
    is_text: typeof html === "string",
    url: readOptionalString("url", url instanceof URL ? url.href : url),
    charset: readOptionalString("charset", charset),
    headers: headers == null ? null : listHeaders(headers),
    status,
  });
  return { bytes: encodeHtml(html), context, otherOptions };
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function readString(name, value) {
  if (typeof value !== "string") throw createTypeError(name, "a string", value);
  return replaceLoneSurrogates(value);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function readOptionalString(name, value) {
  return value == null ? null : readString(name, value);
}

/** @param {NonNullable<PageOptions["headers"]>} headers */
function listHeaders(headers) {
  if (typeof headers !== "object") throw createTypeError("headers", "an object or pairs", headers);
  const pairs = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  return pairs.flatMap((pair) => {
    if (!Array.isArray(pair)) throw createTypeError("headers", "a name and a value", pair);
    const values = [pair[1] ?? []].flat();
    return values.map((value) => [readString("headers", pair[0]), replaceLoneSurrogates(`${value}`)]);
  });
}

/** @param {Html} html */
function encodeHtml(html) {
  if (typeof html === "string") return encodeString(html);
  if (ArrayBuffer.isView(html)) return new Uint8Array(html.buffer, html.byteOffset, html.byteLength);
  if (Object.prototype.toString.call(html) === "[object ArrayBuffer]") return new Uint8Array(html);
  throw createTypeError("html", "a string, a Uint8Array or an ArrayBuffer", html);
}

/**
 * The glue's own conversion copies ASCII one character at a time. A lone surrogate becomes U+FFFD.
 * @param {string} text
 */
function encodeString(text) {
  if (text.length > MAX_BUFFERED_LENGTH) return encoder.encode(text);
  const capacity = text.length * MAX_BYTES_PER_CODE_UNIT;
  if (sharedBuffer.length < capacity) sharedBuffer = new Uint8Array(capacity);
  return sharedBuffer.subarray(0, encoder.encodeInto(text, sharedBuffer).written);
}
