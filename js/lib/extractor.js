/** @import * as types from "./types.js" */

import { createSnapshotter } from "./chrome.js";
import { PagepithError } from "./error.js";
import { checkOptions, getExtractor, serializeOptions } from "./options.js";
import { encodePage } from "./page.js";
import { callNative } from "./runtime.js";

/** @typedef {(otherOptions: object) => string} OptionsResolver Returns the extractor's options. */

/**
 * Calls the module's `extract` or `explain`.
 * @param {"extract" | "explain"} method
 * @param {types.Html} html
 * @param {types.CallOptions | undefined} options
 * @param {OptionsResolver} resolveOptions
 */
function processPage(method, html, options, resolveOptions) {
  const { chrome, site, html: withHtml, ...pageOptions } = checkOptions(options);
  if (withHtml != null && typeof withHtml !== "boolean") {
    throw new PagepithError("invalid-option", "html: expected a boolean");
  }
  const takeSnapshot = createSnapshotter(chrome, site);
  const { bytes, context, otherOptions } = encodePage(html, pageOptions);
  const optionsJson = resolveOptions(otherOptions);
  return callNative((native) => {
    const extractor = getExtractor(native, optionsJson);
    const document = extractor.parse(bytes, context);
    return extractor[method](document, takeSnapshot(native), withHtml ?? false);
  });
}

/** @type {typeof types.extract} */
export function extract(html, options) {
  return JSON.parse(processPage("extract", html, options, serializeOptions));
}

/** @type {typeof types.explain} */
export function explain(html, options) {
  return processPage("explain", html, options, serializeOptions);
}

/** @implements {types.Extractor} */
export class Extractor {
  /** @type {OptionsResolver} */
  #resolveOptions;

  /** @param {types.ExtractOptions} [options] */
  constructor(options) {
    const optionsJson = serializeOptions(checkOptions(options));
    callNative((native) => getExtractor(native, optionsJson));
    this.#resolveOptions = (otherOptions) => {
      const [name] = Object.keys(otherOptions);
      if (name === undefined) return optionsJson;
      const message = `${name}: not an option of one page; pass settings to \`new Extractor\``;
      throw new PagepithError("invalid-option", message);
    };
  }

  /**
   * @param {types.Html} html
   * @param {types.CallOptions} [options]
   */
  extract(html, options) {
    return JSON.parse(processPage("extract", html, options, this.#resolveOptions));
  }

  /**
   * @param {types.Html} html
   * @param {types.CallOptions} [options]
   */
  explain(html, options) {
    return processPage("explain", html, options, this.#resolveOptions);
  }
}
