// Converts each formula in formulas.tsv with the command, and parses the result with KaTeX.
// Usage: node check.js PAGEPITH

import { execFileSync } from "node:child_process";
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";

import katex from "katex";

/**
 * Returns the MathML column of formulas.tsv.
 * @returns {string[]}
 */
function readFormulas() {
  const path = new URL("../../fixtures/math/formulas.tsv", import.meta.url);
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.startsWith("<")).map((line) => line.split("\t")[0]);
}

/**
 * Returns a formula for each character of the converter's symbol table.
 * @returns {string[]}
 */
function readSymbols() {
  const path = new URL("../../src/html/block_builder/math/symbols.rs", import.meta.url);
  const table = /const SYMBOLS: &str = r#"(.*?)"#;/s.exec(readFileSync(path, "utf8"));
  if (table === null) {
    throw new Error(`${path} has no SYMBOLS table`);
  }
  const entries = table[1].trim().split(/\s+/);
  return entries.map((entry) => `<mi>a</mi><mo>&#${entry.codePointAt(0)};</mo><mi>b</mi>`);
}

/**
 * Returns the TeX between the dollar signs in the Markdown that `command` writes for `mathml`.
 * @param {string} command
 * @param {string} mathml
 * @returns {string}
 */
function convertToTex(command, mathml) {
  const input = `<!doctype html><meta charset=utf-8><math display=block>${mathml}</math>`;
  const options = ["extract", "--no-main-content", "--format", "markdown", "-"];
  const markdown = execFileSync(command, options, { input, encoding: "utf8" }).trim();
  const formula = /^\$\$(.+)\$\$$/s.exec(markdown);
  if (formula === null) {
    throw new Error(`expected one display formula, got ${JSON.stringify(markdown)}`);
  }
  return formula[1];
}

const formulas = [...readFormulas(), ...readSymbols()];
let failureCount = 0;
for (const mathml of formulas) {
  try {
    // Strict mode also rejects input that KaTeX accepts and LaTeX does not.
    const options = { displayMode: true, strict: true, throwOnError: true };
    katex.renderToString(convertToTex(process.argv[2], mathml), options);
  } catch (error) {
    failureCount += 1;
    console.error(`${mathml}\n    ${error}`);
  }
}
console.log(`KaTeX parsed ${formulas.length - failureCount} of ${formulas.length} formulas`);
process.exitCode = failureCount === 0 ? 0 : 1;
