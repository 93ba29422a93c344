import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The source tree, which ci.sh names because it runs a copy of the tests. */
export const ROOT = process.env.PAGEPITH_ROOT ?? join(import.meta.dirname, "../..");

export const TOPICS = ["ebb", "flood", "neap", "spring", "slack", "surge", "bore", "swell"];
export const SLOGAN = "The Harbour Gazette has reported on boats, tides and weather since 1902.";

/** @param {string} name */
export function readFixture(name) {
  return readFileSync(join(ROOT, "fixtures/corpus/html", `${name}.html`));
}

export function buildArticle(topic = "ebb") {
  return `<!doctype html><html lang="en"><title>About the ${topic} tide</title>
<meta name="author" content="Ann Marsh"><nav><a href="/">Home</a></nav>
<div><h1>About the ${topic} tide</h1>
<p>The ${topic} tide is watched from the harbour wall by everyone who keeps a boat here, and its
times are printed in the <a href="tables">tide tables</a> for the whole year.</p>
<p>${SLOGAN}</p>
<h2 id="wind">Wind at the ${topic}</h2>
<p>Nobody leaves the mooring during the ${topic} without a look at the sky, because wind from the
west can hold the water in the bay for an hour longer than the tables say.</p></div>`;
}
