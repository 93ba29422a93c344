// JavaScript's side of benches/features/run.py: for each JSON request on standard input, prints its
// CPU seconds.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { Extractor, SiteChrome } from "pagepith";

for await (const line of createInterface(process.stdin)) {
  const { paths, input, output, options, url } = JSON.parse(line);
  const extractor = new Extractor(options);
  const chrome = output === "chrome" ? new SiteChrome() : null;
  const pages = paths.map((/** @type {string} */ path) => readFileSync(path, input === "string" ? "utf8" : null));

  const start = process.cpuUsage();
  for (const html of pages) {
    chrome?.learn(html, { url });
    extractor[output === "explain" ? "explain" : "extract"](html, { url, chrome, html: output === "html" });
  }
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);
}
