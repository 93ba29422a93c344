// Compares CPU time with @mozilla/readability and defuddle, each on linkedom, on a corpus:
//
//     node bench/peers.js CORPUS [STEP]
//
// CORPUS has html/ and ground-truth/. With STEP, only every STEP-th page is used.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { Readability } from "@mozilla/readability";
import { DefuddleClass } from "defuddle/node";
import { parseHTML } from "linkedom";
import { extract } from "pagepith";

/** The extractors alternate after this many pages, so that system load affects them equally. */
const BATCH_SIZE = 50;
/** V8 optimizes a function only after it has run for a while. */
const WARM_UP_MILLISECONDS = 4000;

/** @typedef {{ html: string, url: string }} Page */

/** @type {Record<string, (page: Page) => unknown>} */
const extractors = {
  pagepith: ({ html, url }) => extract(html, { url }),
  "@mozilla/readability": ({ html }) => new Readability(parseHTML(html).document).parse(),
  defuddle: ({ html, url }) => new DefuddleClass(parseHTML(html).document, { url }).parse(),
};

/**
 * @param {string} corpus
 * @param {string} name
 * @returns {Page}
 */
function readPage(corpus, name) {
  const bytes = readFileSync(join(corpus, "html", name));
  const reference = readFileSync(join(corpus, "ground-truth", `${name.split(".")[0]}.json`), "utf8");
  const html = new TextDecoder().decode(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  return { html, url: JSON.parse(reference).url };
}

/**
 * The time includes the garbage collector's and the compiler's threads.
 * @param {(page: Page) => unknown} extractPage
 * @param {Page[]} pages
 */
function measureBatch(extractPage, pages) {
  const start = process.cpuUsage();
  let failureCount = 0;
  for (const page of pages) {
    try {
      extractPage(page);
    } catch {
      failureCount++;
    }
  }
  const { user, system } = process.cpuUsage(start);
  return { milliseconds: (user + system) / 1000, failureCount };
}

const [corpus, step = "1"] = process.argv.slice(2);
if (!corpus) throw new Error("usage: node bench/peers.js CORPUS [STEP]");
const names = readdirSync(join(corpus, "html")).filter((_, index) => index % Number(step) === 0);
const readBatch = (/** @type {number} */ start) =>
  names.slice(start, start + BATCH_SIZE).map((name) => readPage(corpus, name));

// defuddle logs the pages that it cannot process.
console.error = console.warn = () => {};
const warmUpPages = readBatch(0);
const results = Object.entries(extractors).map(([name, extractPage]) => {
  for (let index = 0, milliseconds = 0; milliseconds < WARM_UP_MILLISECONDS; index++) {
    milliseconds += measureBatch(extractPage, [warmUpPages[index % warmUpPages.length]]).milliseconds;
  }
  return { name, extractPage, milliseconds: 0, failureCount: 0 };
});
for (let start = 0; start < names.length; start += BATCH_SIZE) {
  const pages = readBatch(start);
  for (const result of results) {
    const { milliseconds, failureCount } = measureBatch(result.extractPage, pages);
    result.milliseconds += milliseconds;
    result.failureCount += failureCount;
  }
}

console.log(`| ${names.length} pages | CPU ms a page | times pagepith's | exceptions |\n|---|---|---|---|`);
for (const { name, milliseconds, failureCount } of results) {
  const ratio = milliseconds / results[0].milliseconds;
  console.log(`| ${name} | ${(milliseconds / names.length).toFixed(2)} | ${ratio.toFixed(1)} | ${failureCount} |`);
}
