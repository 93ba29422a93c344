"""Reduces a web page to its own content and says what each step removed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._native import (
    Block,
    BlockModel,
    Document,
    Extractor,
    FormatError,
    LanguageError,
    LimitError,
    NoContentError,
    NotHtmlError,
    PagepithError,
    PagepithWarning,
    Router,
    SelectorError,
    SiteChrome,
    SiteProfiles,
    detect_site_chrome,
    policy_for,
    render,
    select_content,
)
from ._options import ContentStatus, Headers, Html, Method, Options, PageType
from ._records import Chunk, Item, Post, Product, TocEntry
from ._results import (
    ContentSelection,
    Extraction,
    HiddenText,
    Metadata,
    Outlink,
    Removal,
    RepeatedBlock,
    Restoration,
    Routing,
    Selection,
    Span,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = _native.VERSION
__all__ = [
    "Block",
    "BlockModel",
    "Chunk",
    "ContentSelection",
    "ContentStatus",
    "Document",
    "Extraction",
    "Extractor",
    "FormatError",
    "HiddenText",
    "Item",
    "LanguageError",
    "LimitError",
    "Metadata",
    "Method",
    "NoContentError",
    "NotHtmlError",
    "Options",
    "Outlink",
    "PageType",
    "PagepithError",
    "PagepithWarning",
    "Post",
    "Product",
    "Removal",
    "RepeatedBlock",
    "Restoration",
    "Router",
    "Routing",
    "Selection",
    "SelectorError",
    "SiteChrome",
    "SiteProfiles",
    "Span",
    "TocEntry",
    "detect_site_chrome",
    "extract",
    "policy_for",
    "render",
    "select_content",
]


def extract(
    html: Html,
    url: str | None = None,
    *,
    charset: str | None = None,
    headers: Headers | None = None,
    status: int | None = None,
    chrome: SiteChrome | None = None,
    **options: Unpack[Options],
) -> Extraction:
    """Extracts the content of a page.

    Args:
        html: The page, as text or as bytes in any encoding.
        url: The page's URL, which makes links and images absolute.
        charset: For bytes, the `Content-Type` header or the label in it.
        headers: The headers of the page's HTTP response, instead of `charset`.
        status: The status of that response, which informs `content_status`.
        chrome: The chrome profile of the page's site.
        **options: See `Options`.

    Raises:
        LimitError: The page exceeds a limit, such as `max_bytes`.
        NotHtmlError: The input is not HTML, but for example a PDF.
        LanguageError: The option `language` excludes the page.
        NoContentError: The option `only_content` excludes the page.
    """
    return Extractor(**options).extract(
        html, url, charset=charset, headers=headers, status=status, chrome=chrome
    )


def _initialize_statics() -> None:
    """Uses every model and table that the native module loads on first use.

    A process that forks while another thread loads one inherits its lock, and waits forever.
    """
    for text in ("The tide comes in twice a day.", "Прилив приходит сюда дважды в сутки."):
        formula = "<math><mi>&alpha;</mi><mo>&le;</mo><mn>1</mn></math>"
        page = f"<h1>{text}</h1><p>By Ann Marsh, 1 May 2024<p>{text} {formula}<a href=?p=2>Next</a>"
        options: Options = {
            "detect_language": True,
            "structured": True,
            "chunks": 20,
            "drop": "[x]",
        }
        extract(page, "https://example.org/", **options).to_dict()


_initialize_statics()
