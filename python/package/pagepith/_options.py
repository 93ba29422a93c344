"""The types of the arguments."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from ._native import Block, BlockModel, Router

Html: TypeAlias = str | bytes | bytearray | memoryview

Headers: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]] | Iterable[tuple[bytes, bytes]]

PageType: TypeAlias = Literal[
    "article", "documentation", "service", "forum", "collection", "listing", "product", "unknown"
]

ContentStatus: TypeAlias = Literal[
    "ok",
    "not-found",
    "server-error",
    "access-denied",
    "bot-challenge",
    "consent-wall",
    "login-required",
    "paywall",
    "javascript-required",
    "redirect",
    "parked-domain",
    "empty",
]

Method: TypeAlias = Literal[
    "selector",
    "protect",
    "custom",
    "landmarks",
    "comments",
    "link-boxes",
    "main-landmark",
    "article-element",
    "article-body",
    "other-articles",
    "site-chrome",
    "link-density",
    "sentence-density",
    "short-fragments",
    "boilerplate",
    "cookie-notice",
    "documentation-navigation",
    "sidebar",
    "popup",
    "disclaimer",
    "signature",
    "advert",
    "filter-controls",
    "action-links",
    "button",
    "post-widget",
    "named-menu",
    "byline",
    "pull-quote",
    "feedback-prompt",
    "teaser-link",
    "repeated-subject",
    "duplicates",
    "main-content",
    "block-model",
    "thread-posts",
    "similar-items",
    "service-plans",
    "documentation-text",
    "whole-list",
    "enclosed-code",
    "enclosed-table",
    "source-list",
    "author-aside",
    "figure-caption",
    "introduction",
    "definition-term",
    "section-heading",
    "orphan-heading",
    "heading-price",
    "last-copy",
    "product-price",
    "recipe",
    "title",
]


class SelectOptions(TypedDict, total=False):
    """The options that `select_content` shares with `Extractor`."""

    model: BlockModel | bool | str | PathLike[str] | None
    """A block model or its file; `True` for the shipped one, `False` or `None` for none."""
    page_type: PageType | None
    """The page type to use instead of running the router."""
    main_content: bool
    """Whether to select the boundary, or stop after the structural passes."""
    config: Mapping[str, object] | None
    """Fields that override the policy of each page's type."""
    skip: Method | Collection[Method]
    """Passes and rules to skip."""
    enable: Method | Collection[Method]
    """Opt-in passes to run."""
    lean: float
    """Favors precision (down to -1) or recall (up to 1)."""
    keep: str | Collection[str]
    """Remove all but what matches these CSS selectors."""
    drop: str | Collection[str]
    """Remove what matches these CSS selectors."""
    protect: str | Collection[str]
    """Keep what matches these CSS selectors, unless `drop` matches it."""
    rules: Mapping[str, Callable[[Block], bool | None]]
    """Named functions that keep a block (`True`), remove it (`False`) or defer (`None`)."""


class Options(SelectOptions, total=False):
    """The keyword arguments of `extract` and `Extractor`."""

    router: Router | bool | str | PathLike[str] | None
    """A router or its file; `True` for the shipped one, `False` or `None` for none."""
    title: bool
    """Whether the content shows the page's title."""
    links: bool
    """Whether links keep their URLs."""
    images: bool
    tables: bool
    captions: bool
    front_matter: bool
    """Whether the Markdown starts with the metadata as YAML."""
    only_content: bool
    """Raise `NoContentError` for a page with no content of its own."""
    structured: bool
    """Whether `to_dict` has `posts`, `product`, `items` and `structured_data`."""
    table_of_contents: bool
    """Whether `to_dict` has `table_of_contents`."""
    chunks: int | None
    """If set, `to_dict` has `chunks` of at most this many characters of Markdown."""
    chunk_overlap: int
    """The most characters that one of those chunks repeats from the previous one."""
    outlinks: bool
    """Whether to collect all of the page's links."""
    removals: bool
    """Whether `to_dict` lists every removed block and hidden text."""
    detect_language: bool
    """Whether `to_dict` has `detected_language`."""
    language: str | Collection[str]
    """Raise `LanguageError` for a page that is not in one of these languages."""
    fingerprint: bool
    """Whether `to_dict` has `content_hash` and `simhash`."""
    max_bytes: int
    max_depth: int
    max_nodes: int
    max_parser_steps: int
    sites: Mapping[str, Mapping[str, object]]
    """For each host, options to merge for its pages and those of its subdomains."""
