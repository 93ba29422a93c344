import assert from "node:assert/strict";
import { test } from "node:test";

import { Extractor, PagepithError, explain, extract } from "pagepith";

import { buildArticle } from "./pages.js";

const html = buildArticle();
const url = "https://example.org/ebb";

test("returns the record without a set-up call", () => {
  const page = extract(html, { url });
  assert.deepEqual(
    [page.url, page.title, page.author, page.language, page.content_status],
    [url, "About the ebb tide", "Ann Marsh", "en", "ok"],
  );
  assert.match(page.markdown, /^# About the ebb tide\n.*\(https:\/\/example.org\/tables\)/s);
  assert.doesNotMatch(page.text, /Home/);
  for (const field of ["html", "chunks", "posts", "outlinks"]) assert.ok(!(field in page), field);
  assert.deepEqual(extract(html, { url: new URL(url) }), page);
});

test("accepts every kind of bytes, and views of a part", () => {
  const bytes = new TextEncoder().encode(html);
  const view = Buffer.from(`<h1>Before</h1>${html}<p>After`).subarray(15, -8);
  for (const input of [bytes, bytes.buffer, Buffer.from(html), view]) {
    assert.equal(extract(input).markdown, extract(html).markdown);
  }
});

test("decodes bytes by their label, and never decodes a string again", () => {
  const bytes = Buffer.from("<p>\xcf\xf0\xe8\xeb\xe8\xe2", "latin1");
  const contentType = "text/html; charset=windows-1251";
  assert.equal(extract(bytes, { charset: contentType }).text, "Прилив");
  const text = "<meta charset=shift_jis><p>Прилив 潮 🌊";
  assert.equal(extract(text).text, "Прилив 潮 🌊");
  assert.equal(extract(text, { headers: { "content-type": contentType } }).text, "Прилив 潮 🌊");
});

test("reads headers from each kind of client", () => {
  /** @type {[string, string][]} */
  const pairs = [["X-Robots-Tag", "noindex, noai"]];
  const nodeHeaders = { ":status": 200, "x-robots-tag": ["noindex", "noai"], via: undefined };
  for (const headers of [pairs, new Map(pairs), new Headers(pairs), nodeHeaders]) {
    assert.deepEqual(extract(html, { headers, status: 200 }).robots, ["noindex", "noai"]);
  }
});

test("replaces lone surrogates in the page, the URL and the options", () => {
  const page = extract("<p>a\ud800b\udc00 🌊", { url: `${url}/\ud800`, drop: ".\udfff" });
  assert.equal(page.text, "a\ufffdb\ufffd 🌊");
  assert.equal(page.warnings, undefined);
});

test("options add fields", () => {
  const options = { html: true, removals: true, outlinks: true };
  const page = extract(html, { url, fingerprint: true, ...options });
  assert.match(page.html ?? "", /<h1>About the ebb tide<\/h1>/);
  assert.equal(page.selection.removals?.[0].text, "Home");
  assert.deepEqual(page.outlinks?.map((link) => link.in_content), [false, true]);
  assert.match(page.content_hash ?? "", /^[0-9a-f]{32}$/);
});

test("chunks cite their source", () => {
  const source = `<!-- 🌊 -->${html}`;
  const page = extract(source, { url, chunks: 350, table_of_contents: true, front_matter: true });
  const chunk = page.chunks?.at(-1);
  assert.ok(chunk?.source_range);
  assert.deepEqual([chunk.url, chunk.headings], [`${url}#wind`, [page.title, "Wind at the ebb"]]);
  assert.match(`${Buffer.from(source).subarray(...chunk.source_range)}`, /^<h2 id="wind">.*<\/p>$/s);
  assert.deepEqual(page.table_of_contents?.map((entry) => entry.anchor), [null, "wind"]);
  assert.match(page.markdown, /^---\n.*Ann Marsh.*\n---\n/s);
});

test("the HTTP response informs the content status", () => {
  const page = extract("", { url, status: 301, headers: { location: "/flood" } });
  assert.deepEqual([page.content_status, page.redirect_url], ["redirect", "https://example.org/flood"]);
});

test("an extractor copies its options, and outlives the cache", () => {
  const options = { drop: ["h2"], links: false };
  const extractor = new Extractor(options);
  const expected = extract(html, { url, drop: new Set(["h2"]), links: false });
  options.drop.push("p");
  for (let index = 0; index < 200; index++) new Extractor({ drop: `.c${index}` });
  assert.deepEqual(extractor.extract(html, { url }), expected);
  assert.doesNotMatch(expected.markdown, /Wind at|\]\(/);
});

test("explains as text and as HTML", () => {
  assert.match(explain(html), /landmarks.*Home/);
  assert.match(new Extractor().explain(html, { html: true }), /^<!doctype html>/);
});

/** @type {[() => unknown, object][]} */
const failures = [
  [() => extract(html, { max_bytes: 10 }), { code: "too-large", limit: 10 }],
  [() => extract("<div>".repeat(50), { max_depth: 9 }), { code: "too-deep", limit: 9 }],
  [() => extract(html, { max_nodes: 3 }), { code: "too-many-nodes" }],
  [() => extract(Buffer.from("%PDF-1.7\n")), { code: "not-html", message: /PDF/ }],
  [() => extract("<h1>Not Found</h1>", { only_content: true, status: 404 }), { code: "no-content", content_status: "not-found" }],
  [() => new Extractor({ drop: "p[" }), { code: "invalid-selector" }],
  [() => extract(html, { lean: 2 }), { code: "invalid-option", message: /^lean: .* 2$/ }],
  [() => extract(html, { lean: NaN }), { code: "invalid-option", message: /^lean: .* NaN$/ }],
  [() => extract(html, { model: {} }), { code: "invalid-option", message: /^model: / }],
  [() => extract(html, { status: 1.5 }), { code: "invalid-argument", message: /^status: / }],
  [() => extract(html, { status: 200, charset: "utf-8" }), { code: "invalid-argument" }],
  // @ts-expect-error
  [() => extract(html, { language: "de" }), { code: "invalid-option", message: /^language: / }],
  // @ts-expect-error
  [() => extract(html, { leen: 1 }), { code: "invalid-option", message: /^leen: unknown key/ }],
  // @ts-expect-error
  [() => extract(html, { sites: new Map() }), { code: "invalid-option", message: /Map/ }],
  // @ts-expect-error
  [() => new Extractor().extract(html, { links: false }), { code: "invalid-option" }],
  // @ts-expect-error
  [() => extract(html, url), { code: "invalid-argument", message: /^options: .*String$/ }],
  // @ts-expect-error
  [() => extract(Promise.resolve(html)), { code: "invalid-argument", message: /^html: .*Promise$/ }],
  // @ts-expect-error
  [() => extract(), { code: "invalid-argument", message: /^html: .*undefined$/ }],
];
for (const [call, expected] of failures) {
  test(`throws an error with a code: ${call}`, () => {
    assert.throws(call, PagepithError);
    assert.throws(call, { name: "PagepithError", ...expected });
    assert.equal(extract(html).title, "About the ebb tide");
  });
}
