// Compares whole records with those of the command at PAGEPITH_COMMAND, on the fixtures and on
// every corpus in ../shared that is there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { gunzipSync } from "node:zlib";

import { Extractor } from "pagepith";

import { ROOT } from "./pages.js";

/** The last bit of `exp` and `ln` depends on the platform's math library. */
const CONFIDENCE_TOLERANCE = 1e-6;

const command = process.env.PAGEPITH_COMMAND;
const corpora = join(ROOT, "../shared/corpora");
const directories = [
  join(ROOT, "fixtures/corpus/html"),
  ...(existsSync(corpora) ? readdirSync(corpora).map((name) => join(corpora, name, "dev/html")) : []),
].filter(existsSync);
const options = { structured: true, chunks: 1500, table_of_contents: true, fingerprint: true };

for (const directory of directories) {
  test(`records equal the command's: ${directory}`, { skip: !command }, async () => {
    const args = ["extract", directory, "--quiet", "--format=json", "--url=https://example.org/"];
    const child = spawn(command ?? "", [...args, "--options", JSON.stringify(options)], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const extractor = new Extractor(options);
    const differences = [];
    let pageCount = 0;
    for await (const line of createInterface(child.stdout)) {
      const { id, ...expected } = JSON.parse(line);
      const bytes = id.endsWith(".gz") ? gunzipSync(readFileSync(id)) : readFileSync(id);
      const actual = extractor.extract(bytes, { url: expected.url });
      if (Math.abs(Number(actual.confidence) - expected.confidence) < CONFIDENCE_TOLERANCE) {
        actual.confidence = expected.confidence;
      }
      const fields = Object.entries(actual).filter(([key, value]) => !isDeepStrictEqual(value, expected[key]));
      differences.push(...fields.map(([key]) => `${id}: ${key}`));
      pageCount++;
    }
    assert.deepEqual(differences, []);
    assert.equal(pageCount, readdirSync(directory).length);
  });
}
