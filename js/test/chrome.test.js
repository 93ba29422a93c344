import assert from "node:assert/strict";
import { test } from "node:test";

import { Extractor, SiteChrome, SiteProfiles, extract } from "pagepith";

import { SLOGAN, TOPICS, buildArticle } from "./pages.js";

const pages = TOPICS.map((topic) => buildArticle(topic));

/** @param {import("pagepith").CallOptions} options */
const hasSlogan = (options) => new Extractor().extract(pages[0], options).text.includes(SLOGAN);

test("a profile is learned in parts, merged, saved and applied", () => {
  const [chrome, other] = [new SiteChrome(), new SiteChrome()];
  pages.forEach((page, index) => (index % 2 ? chrome : other).learn(page));
  assert.ok(!chrome.active && hasSlogan({ chrome }));
  chrome.merge(other);
  chrome.merge(chrome);
  assert.deepEqual([chrome.active, chrome.pageCount, other.pageCount], [true, 8, 4]);
  assert.ok(chrome.listRepeated().some((block) => block.text === SLOGAN));
  assert.ok(!hasSlogan({ chrome }) && !hasSlogan({ chrome: new SiteChrome(chrome.serialize()) }));
});

test("profiles apply by site", () => {
  const learned = new SiteProfiles();
  for (const page of pages) learned.learn("example.org", Buffer.from(page));
  const chrome = new SiteProfiles();
  chrome.merge(new SiteProfiles(learned.serialize(), { budget: 1 << 24 }));
  assert.deepEqual(chrome.listSites(), ["example.org"]);
  assert.ok(!hasSlogan({ chrome, site: "example.org" }) && hasSlogan({ chrome, site: "example.net" }));
  assert.throws(() => extract("", { chrome }), { code: "invalid-argument", message: /^site: / });
});

test("invalid profiles are rejected", () => {
  assert.throws(() => new SiteChrome("{}"), { code: "invalid-data" });
  assert.throws(() => new SiteProfiles("["), { code: "invalid-data" });
  assert.throws(() => new SiteProfiles(undefined, { budget: -1 }), { code: "invalid-argument" });
  // @ts-expect-error
  assert.throws(() => extract("", { chrome: {} }), { code: "invalid-argument" });
});
