// The declarations as an ES module sees them, without the DOM's.

import { Extractor, PagepithError, extract, type Chunk, type ContentStatus } from "pagepith";

const page = extract(Buffer.from("<p>Tide"), { url: new URL("https://example.org"), chunks: 500 });
export const status: ContentStatus = page.content_status;
export const chunks: Chunk[] | undefined = page.chunks;
export const isTooLarge = (error: unknown) => error instanceof PagepithError && error.code === "too-large";

new Extractor({ drop: [".promo"] }).extract("", { headers: new Headers(), status: 200 });
// @ts-expect-error A setting is not an option of one page.
new Extractor().extract("", { links: false });
// @ts-expect-error There is no such page type.
extract("", { page_type: "poem" });
