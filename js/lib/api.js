// The exports that are the same in every environment.

export { SiteChrome, SiteProfiles } from "./chrome.js";
export { PagepithError } from "./error.js";
export { Extractor, explain, extract } from "./extractor.js";
