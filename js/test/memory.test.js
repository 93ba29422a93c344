import assert from "node:assert/strict";
import { test } from "node:test";

import { Extractor, SiteChrome, explain, extract } from "pagepith";

import { SLOGAN, TOPICS, buildArticle } from "./pages.js";

/** @type {WebAssembly.Memory} */
let currentMemory;
let instanceCount = 0;
WebAssembly.Instance = class extends WebAssembly.Instance {
  /** @param {ConstructorParameters<typeof WebAssembly.Instance>} args */
  constructor(...args) {
    super(...args);
    currentMemory = /** @type {WebAssembly.Memory} */ (this.exports.memory);
    instanceCount++;
  }
};

const chrome = new SiteChrome();
for (const topic of TOPICS) chrome.learn(buildArticle(topic));

function assertChromeIsRemoved() {
  const { text } = extract(buildArticle(), { chrome });
  assert.ok(text.includes("harbour wall") && !text.includes(SLOGAN), text);
}

test("memory is flat over 100,000 pages, with no turn of the event loop for finalizers", () => {
  /** @type {((html: string, index: number) => unknown)[]} */
  const calls = [
    (html) => extract(html, { chrome }),
    (html, index) => new Extractor({ drop: `.c${index}` }).extract(Buffer.from(html)),
    (html) => extract(html, { structured: true, chunks: 200, html: true }),
    (html) => assert.throws(() => extract(html, { chrome, max_nodes: 1 })),
  ];
  const measureBytes = (/** @type {number} */ pageCount) => {
    for (let index = 0; index < pageCount; index++) {
      calls[index % calls.length](`<h1>${index}</h1><p class=c${index}>${SLOGAN}<tag-${index}>`, index);
    }
    return currentMemory.buffer.byteLength;
  };
  const initialBytes = measureBytes(1_000);
  assert.ok(measureBytes(100_000) - initialBytes < 256 << 10);
  assert.equal(instanceCount, 1);
});

test("deep nesting does not overflow the stack", () => {
  const repeat = (/** @type {string} */ markup) => markup.repeat(4_000);
  const pages = [
    ...["<div>", "<b>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<div itemscope itemprop=a>"].map(repeat),
    "<div>".repeat(16_000),
    `<math>${repeat("<msqrt>")}<mi>x</mi></math>`,
    `<svg>${repeat("<g>")}</svg>`,
    `<script type=application/ld+json>${repeat('{"a":[')}</script>`,
    `<script>window.__NUXT__=${repeat("{a:[")}</script>`,
  ];
  const options = { structured: true, chunks: 200, html: true, drop: "div:has(p) em" };
  for (const page of pages) {
    assert.ok(extract(`${page}Tide`, options).text.includes("Tide"), page.slice(0, 40));
    assert.match(explain(`${page}Tide`), /kept/);
  }
  assert.throws(() => extract("<div>".repeat(100_000)), { code: "too-deep" });
});

test("a large page is extracted whole", () => {
  const paragraphs = Array.from({ length: 60_000 }, (_, index) => `${SLOGAN} Ausgabe № ${index}.`);
  const { text } = extract(`<p>${paragraphs.join("<p>")}`, { main_content: false });
  assert.ok(text === paragraphs.join("\n\n"));
});

test("the memory of a huge input is released, and profiles move to the new instance", () => {
  assert.throws(() => extract(Buffer.alloc(200 << 20, " ")), { code: "too-large" });
  assertChromeIsRemoved();
  assert.ok(currentMemory.buffer.byteLength < 64 << 20);
});

test("calls work again after the caller's stack has overflowed inside the module", () => {
  const initialCount = instanceCount;
  const html = buildArticle();
  /** @returns {unknown} */
  const extractAtStackLimit = () => {
    try {
      return extractAtStackLimit();
    } catch {
      return extract(html, { chrome });
    }
  };
  extractAtStackLimit();
  assertChromeIsRemoved();
  assert.ok(instanceCount > initialCount);
});
