// Builds the package in build/. Needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const FEATURES = ["simd", "reference-types", "bulk-memory", "nontrapping-float-to-int", "multivalue", "sign-ext"];

/** @param {string[]} args */
function runCargo(...args) {
  execFileSync("cargo", args, { stdio: "inherit" });
}

process.chdir(import.meta.dirname);
const modulePath = `${process.env.CARGO_TARGET_DIR ?? "target"}/${TARGET}/release/pagepith_wasm.wasm`;
runCargo("build", "--quiet", "--release", "--target", TARGET);
runCargo("run", "--quiet", "--package", "pagepith-bindgen", "--", modulePath, "generated");

rmSync("build", { recursive: true, force: true });
const common = { bundle: true, target: "es2022", outdir: "build" };
buildSync({ ...common, entryPoints: ["lib/browser.js"], format: "esm" });
buildSync({ ...common, entryPoints: ["lib/node.js"], format: "esm", platform: "node" });
buildSync({
  ...common,
  entryPoints: ["lib/node.js"],
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename);' },
});
// Sorting by name makes similar functions adjacent, for gzip. Binaryen's optimizations enlarge the result.
execFileSync(process.execPath, [
  "node_modules/binaryen/bin/wasm-opt",
  ...FEATURES.map((feature) => `--enable-${feature}`),
  ...["--reorder-functions-by-name", "--strip-debug"],
  ...["generated/pagepith.wasm", "--output", "build/pagepith.wasm"],
]);
for (const name of ["index.d.ts", "index.d.cts", "browser.d.ts"]) {
  copyFileSync("lib/types.d.ts", `build/${name}`);
}
copyFileSync("../LICENSE", "LICENSE");
