// Runs the package and the demo in headless Chromium: the one on PATH, or at CHROMIUM.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { extract } from "pagepith";
import { chromium } from "playwright-core";
import { build } from "vite";

import { buildArticle } from "./pages.js";

const html = buildArticle();
const expectedMarkdown = extract(html).markdown;

/** @type {Record<string, string>} */
const directories = {
  build: dirname(fileURLToPath(import.meta.resolve("pagepith/pagepith.wasm"))),
  demo: join(import.meta.dirname, "../demo"),
  bundle: mkdtempSync(join(tmpdir(), "pagepith-")),
};
/** @type {Record<string, string>} */
const mediaTypes = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
/** @type {string[]} */
const missingPaths = [];

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
  if (pathname === "/") return response.end("<!doctype html><link rel=icon href=data:,>");
  const [, name, ...segments] = pathname.split("/");
  const path = name in directories ? join(directories[name], ...segments) : "";
  if (!existsSync(path)) {
    missingPaths.push(pathname);
    return response.writeHead(404).end();
  }
  response.setHeader("content-type", searchParams.get("type") ?? mediaTypes[extname(path)]);
  response.end(readFileSync(path));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

const searchPaths = (process.env.PATH ?? "").split(delimiter).map((path) => join(path, "chromium"));
const executablePath = process.env.CHROMIUM ?? searchPaths.find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });

after(async () => {
  await browser.close();
  server.close();
  rmSync(directories.bundle, { recursive: true });
});

async function openPage(path = "/") {
  const page = await browser.newPage();
  await page.goto(origin + path);
  return page;
}

/**
 * Evaluates the body of an async function, with `pagepith` imported and `html` defined.
 * @param {string} body
 */
async function runScript(body) {
  const prelude = `const pagepith = await import("/build/browser.js"), html = ${JSON.stringify(html)};`;
  return (await openPage()).evaluate(`(async () => { ${prelude} ${body} })()`);
}

for (const source of [
  "",
  '"/build/pagepith.wasm?type=application/octet-stream"',
  'fetch("/build/pagepith.wasm")',
  'await (await fetch("/build/pagepith.wasm")).arrayBuffer()',
  'await WebAssembly.compileStreaming(fetch("/build/pagepith.wasm"))',
]) {
  test(`init(${source}) loads the module`, async () => {
    const body = `await pagepith.init(${source}); return pagepith.extract(html).markdown;`;
    assert.equal(await runScript(body), expectedMarkdown);
  });
}

test("a call before init and a failed init have codes, and init can be retried", async () => {
  const codes = await runScript(`
    const getCode = async (call) => { try { await call(); } catch (error) { return error.code; } };
    const extract = () => pagepith.extract(html);
    return [await getCode(extract), await getCode(() => pagepith.init("/")),
      await getCode(() => Promise.all([pagepith.init(), pagepith.init()])), await getCode(extract)];`);
  assert.deepEqual(codes, ["not-initialized", "load-failed", undefined, undefined]);
});

test("a bundler finds the module, for a page and for a worker", async () => {
  const root = join(import.meta.dirname, "bundled");
  await build({ root, base: "./", logLevel: "error", build: { outDir: directories.bundle } });
  const page = await openPage("/bundle/index.html");
  assert.equal(await page.locator("output").textContent(), "# Page, # Worker");
});

test("the demo shows pasted HTML as text, and requests nothing for it", async () => {
  const page = await openPage("/demo/index.html");
  const markup = `<img src=/image onerror="document.title='ran'">`;
  const input = `${html}<p>The log shows ${markup.replace("<", "&lt;")} in its margin. ${markup}`;
  await page.getByLabel("HTML", { exact: true }).fill(input);
  await page.getByText("blocks kept").waitFor();
  assert.equal(await page.locator("#markdown").textContent(), extract(input).markdown);
  await page.frameLocator("iframe").getByText(`The log shows ${markup}`).waitFor();
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), "pagepith");
  assert.deepEqual(missingPaths, []);
});

test("the demo decodes a dropped file, and reports one that is not HTML", async () => {
  const page = await openPage("/demo/index.html");
  const dropFile = async (/** @type {string} */ latin1) => {
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "page.html"));
      return transfer;
    }, [...Buffer.from(latin1, "latin1")]);
    await page.dispatchEvent("body", "drop", { dataTransfer });
  };
  await dropFile("<meta charset=windows-1251><p>\xcf\xf0\xe8\xeb\xe8\xe2");
  await page.getByText("blocks kept").waitFor();
  assert.equal(await page.locator("#markdown").textContent(), "Прилив");
  await dropFile("%PDF-1.7\n");
  await page.getByText("not HTML").waitFor();
  assert.equal(await page.locator("#markdown").textContent(), "");
});
