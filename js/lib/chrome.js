// Site chrome profiles.

/** @import * as types from "./types.js" */
/** @import { Native } from "./runtime.js" */

import { PagepithError, createTypeError } from "./error.js";
import { checkOptions, getExtractor, serializeOptions } from "./options.js";
import { encodePage, readString } from "./page.js";
import { Handle, callNative } from "./runtime.js";

/** @typedef {InstanceType<Native["SiteChrome"]>} NativeChrome */

// Accessors of the private handles, which the classes assign.
/** @type {(chrome: SiteChrome, native: Native) => NativeChrome} */
let getChrome;
/** @type {(profiles: SiteProfiles, native: Native) => InstanceType<Native["SiteProfiles"]>} */
let getProfiles;

/**
 * Checks the options `chrome` and `site`, and returns a function that copies their profile.
 * @param {unknown} chrome
 * @param {unknown} site
 * @returns {(native: Native) => NativeChrome | undefined}
 */
export function createSnapshotter(chrome, site) {
  if (chrome instanceof SiteProfiles) {
    const name = readString("site", site);
    return (native) => getProfiles(chrome, native).snapshot(name);
  }
  if (site != null) throw new PagepithError("invalid-argument", "site requires SiteProfiles as chrome");
  if (chrome instanceof SiteChrome) return (native) => getChrome(chrome, native).snapshot();
  if (chrome == null) return () => undefined;
  throw createTypeError("chrome", "a SiteChrome or SiteProfiles", chrome);
}

/**
 * Returns a function that parses the page.
 * @param {types.Html} html
 * @param {types.LearnOptions | undefined} options
 */
function createParser(html, options) {
  const { bytes, context, otherOptions } = encodePage(html, checkOptions(options));
  const optionsJson = serializeOptions(otherOptions);
  return (/** @type {Native} */ native) => getExtractor(native, optionsJson).parse(bytes, context);
}

/** @implements {types.SiteChrome} */
export class SiteChrome {
  #handle;

  static {
    getChrome = (chrome, native) => chrome.#handle.get(native);
  }

  /** @param {string} [saved] */
  constructor(saved) {
    const json = saved === undefined ? saved : readString("saved", saved);
    this.#handle = new Handle((native, json) => new native.SiteChrome(json), json);
  }

  /** @type {types.SiteChrome["learn"]} */
  learn(html, options) {
    const parse = createParser(html, options);
    callNative((native) => getChrome(this, native).learn(parse(native)));
  }

  /** @type {types.SiteChrome["merge"]} */
  merge(other) {
    if (!(other instanceof SiteChrome)) throw createTypeError("other", "a SiteChrome", other);
    callNative((native) => getChrome(this, native).merge(getChrome(other, native).snapshot()));
  }

  get active() {
    return callNative((native) => getChrome(this, native).active());
  }

  get pageCount() {
    return callNative((native) => getChrome(this, native).page_count());
  }

  listRepeated() {
    return JSON.parse(callNative((native) => getChrome(this, native).repeated_json()));
  }

  serialize() {
    return callNative((native) => getChrome(this, native).to_json());
  }
}

/** @implements {types.SiteProfiles} */
export class SiteProfiles {
  #handle;

  static {
    getProfiles = (profiles, native) => profiles.#handle.get(native);
  }

  /**
   * @param {string} [saved]
   * @param {{ budget?: number }} [options]
   */
  constructor(saved, options) {
    const json = saved === undefined ? saved : readString("saved", saved);
    const { budget } = checkOptions(options);
    if (budget !== undefined && budget !== budget >>> 0) {
      throw createTypeError("budget", "an integer from 0 to 4294967295", budget);
    }
    this.#handle = new Handle((native, json) => new native.SiteProfiles(json, budget), json);
  }

  /** @type {types.SiteProfiles["learn"]} */
  learn(site, html, options) {
    const [name, parse] = [readString("site", site), createParser(html, options)];
    callNative((native) => getProfiles(this, native).learn(name, parse(native)));
  }

  /** @type {types.SiteProfiles["merge"]} */
  merge(other) {
    if (!(other instanceof SiteProfiles)) throw createTypeError("other", "SiteProfiles", other);
    callNative((native) => getProfiles(this, native).merge(getProfiles(other, native)));
  }

  listSites() {
    return callNative((native) => getProfiles(this, native).list_sites());
  }

  serialize() {
    return callNative((native) => getProfiles(this, native).to_json());
  }
}
