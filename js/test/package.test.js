import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import * as pagepith from "pagepith";

import { buildArticle, readFixture } from "./pages.js";

const UNAVAILABLE_OPTIONS = ["detect_language", "language"];

const moduleUrl = new URL(import.meta.resolve("pagepith/pagepith.wasm"));
const declarations = readFileSync(new URL("index.d.ts", moduleUrl), "utf8");

/** @param {string[]} args */
function runNode(...args) {
  return execFileSync(process.execPath, args, { cwd: import.meta.dirname, encoding: "utf8" }).trim();
}

/**
 * The keys of an interface, or the strings of a union.
 * @param {string} name
 */
function listDeclared(name) {
  const body = declarations.match(new RegExp(`^export \\w+ ${name} ([^]*?)\\n\\n`, "m"))?.[1] ?? "";
  const pattern = body.startsWith("=") ? /"(.*)"/g : /^ {2}(\w+)\??:/gm;
  return [...body.matchAll(pattern)].map((match) => match[1]).sort();
}

/**
 * The names that the error for `options` lists.
 * @param {object} options
 */
function listAccepted(options) {
  try {
    new pagepith.Extractor(options);
  } catch (error) {
    return String(error).split("one of: ")[1].split(", ").sort();
  }
}

test("the module is at most 1.5 MB gzipped", () => {
  const { length } = gzipSync(readFileSync(moduleUrl));
  assert.ok(length <= 1_500_000, `${length} bytes`);
});

test("require works, also in a Node.js that cannot require an ES module", () => {
  assert.equal(createRequire(import.meta.url)("pagepith").extract, pagepith.extract);
  const script = 'require("pagepith").extract("<p>Tide").text';
  assert.equal(runNode("--no-experimental-require-module", "--print", script), "Tide");
});

test("init takes a path or a file URL in Node.js, and can be retried", () => {
  for (const source of ["url", "url.pathname"]) {
    const script = `import { extract, init } from "pagepith";
      const url = new URL(${JSON.stringify(moduleUrl)});
      const error = await init("missing.wasm").catch((error) => error);
      await init(${source});
      console.log(error.code, extract("<p>Tide").text);`;
    assert.equal(runNode("--input-type=module", "--eval", script), "load-failed Tide");
  }
});

test("the declarations have the module's options, page types and fields", () => {
  const options = [...listDeclared("ExtractOptions"), ...UNAVAILABLE_OPTIONS].sort();
  assert.deepEqual(options, listAccepted({ unknown: true }));
  assert.deepEqual(listDeclared("PageType"), listAccepted({ page_type: "?" }));
  const page = pagepith.extract(buildArticle(), {
    url: "invalid",
    chunks: 200,
    ...{ structured: true, table_of_contents: true, html: true, removals: true },
    ...{ outlinks: true, fingerprint: true },
  });
  const values = {
    PageRecord: { ...page, redirect_url: "" },
    Post: pagepith.extract(readFixture("forum-thread"), { structured: true }).posts?.[0],
    Product: pagepith.extract(readFixture("product-kitchen"), { structured: true }).product,
    Item: pagepith.extract(readFixture("collection-grid"), { structured: true }).items?.[0],
    Selection: page.selection,
    Removal: page.selection.removals?.[0],
    Outlink: page.outlinks?.[0],
    Chunk: page.chunks?.[0],
    TocEntry: page.table_of_contents?.[0],
  };
  for (const [name, value] of Object.entries(values)) {
    assert.deepEqual(listDeclared(name), Object.keys(value ?? {}).sort(), name);
  }
});
