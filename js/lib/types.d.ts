/** A page: text, or bytes in any encoding. A `Buffer` is a `Uint8Array`. */
export type Html = string | Uint8Array | ArrayBuffer;

export type PageType =
  | "article"
  | "documentation"
  | "service"
  | "forum"
  | "collection"
  | "listing"
  | "product"
  | "unknown";

/** Whether a page has content of its own, and why not. */
export type ContentStatus =
  | "ok"
  | "not-found"
  | "server-error"
  | "access-denied"
  | "bot-challenge"
  | "consent-wall"
  | "login-required"
  | "paywall"
  | "javascript-required"
  | "redirect"
  | "parked-domain"
  | "empty";

/** The name of a pass or a rule, such as `landmarks`. */
export type Method = string;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

type OneOrMany<T> = T | readonly T[] | ReadonlySet<T>;

/** The settings of extraction. They have the same names in Rust, Python and the command. */
export interface ExtractOptions {
  /** `false` for no block model, or the parsed JSON of one that `pagepith train` wrote. */
  model?: boolean | object | null;
  /** `false` for no router, or the parsed JSON of one that `pagepith train` wrote. */
  router?: boolean | object | null;
  /** The type of every page, instead of the router's. */
  page_type?: PageType | null;
  /** The passes and rules to disable. */
  skip?: OneOrMany<Method>;
  /** The opt-in passes to enable. */
  enable?: OneOrMany<Method>;
  /** Whether to remove the blocks outside the boundary. Default: `true`. */
  main_content?: boolean;
  /** Favors precision (down to -1) or recall (up to 1). */
  lean?: number;
  /** Fields that override the policy of each page's type. */
  config?: Record<string, Json>;
  /** CSS selectors. All but their matches is removed. */
  keep?: OneOrMany<string>;
  /** CSS selectors. Their matches are removed. */
  drop?: OneOrMany<string>;
  /** CSS selectors. Their matches are kept, unless `drop` matches them too. */
  protect?: OneOrMany<string>;
  /** Whether the content shows the title. Default: `true`. */
  title?: boolean;
  /** Whether links keep their URLs. Default: `true`. */
  links?: boolean;
  /** Whether the content has images. Default: `true`. */
  images?: boolean;
  /** Whether the content has data tables. Default: `true`. */
  tables?: boolean;
  /** Whether the content has the captions of figures and tables. Default: `true`. */
  captions?: boolean;
  /** Starts the Markdown with the metadata as YAML. */
  front_matter?: boolean;
  /** Throws `no-content` for a page with no content of its own. */
  only_content?: boolean;
  /** Adds `posts`, `product`, `items` and `structured_data`. */
  structured?: boolean;
  /** Adds `table_of_contents`. */
  table_of_contents?: boolean;
  /** Adds `chunks` of at most this many characters (code points) of Markdown. */
  chunks?: number | null;
  /** The most characters that a chunk repeats from the previous one. */
  chunk_overlap?: number;
  /** Adds `outlinks`. */
  outlinks?: boolean;
  /** Adds `selection.removals` and `hidden_text`. */
  removals?: boolean;
  /** Adds `content_hash` and `simhash`. */
  fingerprint?: boolean;
  /** Throws `too-large` above this size. Default: 128 MiB. */
  max_bytes?: number;
  /** Throws `too-deep` above this nesting depth. */
  max_depth?: number;
  /** Throws `too-many-nodes` above this number of nodes or blocks. */
  max_nodes?: number;
  /** Throws `too-complex` if repairing the markup takes more steps. */
  max_parser_steps?: number;
  /** For each host, options to merge for its pages and those of its subdomains. */
  sites?: Record<string, Omit<ExtractOptions, "sites">>;
}

/** What is known about one page. */
export interface PageOptions {
  /** The page's URL, which makes links and images absolute. */
  url?: string | URL | null;
  /** For bytes, the `Content-Type` header or the label in it. */
  charset?: string | null;
  /** The headers of the page's HTTP response, instead of `charset`. */
  headers?:
    | Iterable<readonly [string, string]>
    | Readonly<Record<string, string | number | readonly string[] | undefined>>
    | null;
  /** The status of that response. */
  status?: number | null;
}

/** The options of one call of `extract` or `explain`. */
export interface CallOptions extends PageOptions {
  /** `extract` adds the content as `html`, and `explain` returns a self-contained HTML page. */
  html?: boolean;
  /** What the page's site repeats on its pages. */
  chrome?: SiteChrome | SiteProfiles | null;
  /** The page's site, if `chrome` is a `SiteProfiles`. */
  site?: string;
}

export type LearnOptions = PageOptions & ExtractOptions;

/** A page's content and what is known about it. Optional fields depend on the options. */
export interface PageRecord {
  url: string | null;
  title: string | null;
  author: string | null;
  /** The publication date, as `YYYY-MM-DD`. */
  date: string | null;
  /** The last modification date, as `YYYY-MM-DD`. */
  modified: string | null;
  description: string | null;
  site_name: string | null;
  /** The language that the page declares. */
  language: string | null;
  canonical_url: string | null;
  image: string | null;
  tags: string[];
  next_page: string | null;
  robots: string[];
  page_type: PageType;
  content_status: ContentStatus;
  /** The target, if `content_status` is `redirect`. */
  redirect_url?: string;
  /** The word F1 that the model expects of this result, from 0 to 1. */
  confidence: number | null;
  model_version: string | null;
  /** The encoding that the bytes were decoded from. */
  encoding: string | null;
  /** Where the content was read from, such as `markup` or `framework-state`. */
  content_source: string;
  content_hash?: string;
  simhash?: string;
  /** The arguments that had to be ignored, such as an invalid `url`. */
  warnings?: string[];
  /** The content as plain text. */
  text: string;
  /** The content as CommonMark with GFM tables. */
  markdown: string;
  /** The content as a fragment of HTML with no script, style or handler. */
  html?: string;
  /** Readers' comments as plain text. */
  comments: string;
  comments_markdown: string;
  selection: Selection;
  hidden_text?: HiddenText[];
  outlinks?: Outlink[];
  posts?: Post[];
  product?: Product | null;
  items?: Item[];
  /** The page's JSON-LD and microdata. */
  structured_data?: Json[];
  table_of_contents?: TocEntry[];
  chunks?: Chunk[];
}

/** How many blocks were kept, and what each pass removed. */
export interface Selection {
  kept: number;
  total: number;
  methods: Method[];
  title_restored: boolean;
  selector_removed: number;
  custom_removed: number;
  landmarks_removed: number;
  comments_removed: number;
  scope_removed: number;
  chrome_removed: number;
  filters_removed: number;
  boilerplate_removed: number;
  duplicates_removed: number;
  main_content_removed: number;
  failed_open: Method[];
  restorations: Restoration[];
  removals?: Removal[];
}

/** A block that a pass removed, by its index in the document. */
export interface Removal {
  block: number;
  method: Method;
  rule: string;
  reason: string;
  text: string;
}

/** A block that a rule kept against a removal or the model's score. */
export interface Restoration {
  block: number;
  rule: string;
  text?: string;
}

/** A text that is in the markup but in no block. It is inside or precedes `block`. */
export interface HiddenText {
  text: string;
  reason: string;
  block: number;
}

export interface Outlink {
  url: string;
  text: string;
  rel: string[];
  block: number | null;
  in_content: boolean;
}

/** A post of a thread, or a reader's comment. */
export interface Post {
  author: string | null;
  author_url: string | null;
  /** ISO 8601, if the page gives the year, month and day. */
  date: string | null;
  /** The date as the page shows it. */
  date_text: string | null;
  url: string | null;
  text: string;
  markdown: string;
  /** For a nested reply, the index of the post that it answers. */
  parent: number | null;
  blocks: number[];
}

export interface Product {
  name: string | null;
  /** A decimal such as `1299.00`. */
  price: string | null;
  /** The price before a reduction. */
  regular_price: string | null;
  currency: string | null;
  availability: "InStock" | "OutOfStock" | null;
  sku: string | null;
  gtin: string | null;
  brand: string | null;
  rating: number | null;
  images: string[];
}

/** A card or row of a listing or collection. */
export interface Item {
  title: string;
  url: string | null;
  image: string | null;
  price: string | null;
  date: string | null;
  summary: string | null;
  blocks: number[];
}

/** A heading of the content. */
export interface TocEntry {
  level: number;
  text: string;
  anchor: string | null;
  block: number;
}

/** A passage of the content, with its source. */
export interface Chunk {
  markdown: string;
  text: string;
  /** The headings that it is under, from the title down. */
  headings: string[];
  /** The page's URL, with the nearest anchor. */
  url: string | null;
  /** Byte offsets into the page as UTF-8, not indices of a string. */
  source_range: [start: number, end: number] | null;
  blocks: number[];
}

/** A block that is site chrome, and the share of pages that have it. */
export interface RepeatedBlock {
  text: string;
  share: number;
  is_slot: boolean;
}

export type ErrorCode =
  | "too-large"
  | "too-deep"
  | "too-many-nodes"
  | "too-complex"
  | "not-html"
  | "no-content"
  | "invalid-argument"
  | "invalid-option"
  | "invalid-selector"
  | "invalid-data"
  | "not-initialized"
  | "load-failed"
  | "internal";

/** Every error that the package throws. */
export declare class PagepithError extends Error {
  constructor(code: ErrorCode, message: string, options?: { cause?: unknown });
  code: ErrorCode;
  /** The limit that the page exceeds. */
  limit?: number;
  /** For `no-content`. */
  content_status?: ContentStatus;
}

/** The URL (in Node.js, the path) of `pagepith.wasm`, or its `Response`, bytes or `WebAssembly.Module`. */
export type ModuleSource = string | object;

/** Loads the WebAssembly module. Required before any other call, except in Node.js. */
export declare function init(source?: ModuleSource | PromiseLike<ModuleSource>): Promise<void>;

/** Extracts the content of a page. */
export declare function extract(html: Html, options?: CallOptions & ExtractOptions): PageRecord;

/** Lists every block of a page with its decision and the rules that changed it. */
export declare function explain(html: Html, options?: CallOptions & ExtractOptions): string;

/** Settings that are checked once, for many pages. */
export declare class Extractor {
  constructor(options?: ExtractOptions);
  extract(html: Html, options?: CallOptions): PageRecord;
  explain(html: Html, options?: CallOptions): string;
}

/** The blocks that one site repeats across its pages. */
export declare class SiteChrome {
  /** @param saved The result of `serialize`, or of `to_json` in Rust or Python. */
  constructor(saved?: string);
  /** Learns one page. A page seen before counts once. */
  learn(html: Html, options?: LearnOptions): void;
  /** Merges `other`, a profile of the same site. */
  merge(other: SiteChrome): void;
  /** Whether `pageCount` is high enough to detect chrome. */
  readonly active: boolean;
  /** The number of distinct pages learned. */
  readonly pageCount: number;
  listRepeated(): RepeatedBlock[];
  serialize(): string;
}

/** A profile for each site of a crawl. */
export declare class SiteProfiles {
  /**
   * @param saved The result of `serialize`, or a file of `pagepith chrome --save`.
   * @param options `budget` is the memory limit in bytes, above which sites are evicted.
   */
  constructor(saved?: string, options?: { budget?: number });
  learn(site: string, html: Html, options?: LearnOptions): void;
  /** Merges the profiles of `other`, by site. */
  merge(other: SiteProfiles): void;
  listSites(): string[];
  serialize(): string;
}

export {};
