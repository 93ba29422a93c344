"""The result types. All can be pickled."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._block_list import BlockList
from ._native import PagepithError

# The native module looks every result class up here.
from ._records import Chunk, Item, Post, Product, TocEntry

if TYPE_CHECKING:
    from collections.abc import Callable

    from ._native import Block, Document, NativeExtraction
    from ._options import ContentStatus, Method, PageType

T = TypeVar("T")


@dataclass(frozen=True)
class Metadata:
    """A page's metadata. Dates are `YYYY-MM-DD`."""

    title: str | None
    author: str | None
    date: str | None
    modified: str | None
    description: str | None
    site_name: str | None
    language: str | None
    canonical_url: str | None
    image: str | None
    tags: list[str]
    next_page: str | None
    robots: list[str]


@dataclass(frozen=True)
class Outlink:
    """A link from a page, wherever on the page it is."""

    url: str
    text: str
    rel: list[str]
    block: int | None
    in_content: bool


@dataclass(frozen=True)
class Span:
    """Inline markup on `block.text[start:end]`, such as `strong`, `link` or `image`."""

    start: int
    end: int
    style: str
    url: str | None = None
    alt: str | None = None
    title: str | None = None


@dataclass(frozen=True)
class Removal:
    """A block that a pass removed, by its index in the document."""

    block: int
    method: Method
    reason: str
    text: str
    rule: str
    """The rule within the pass `method`, or the name of the caller's function."""


@dataclass(frozen=True)
class Restoration:
    """A block that a rule kept against an earlier removal or against the model's score."""

    block: int
    rule: str
    text: str


@dataclass(frozen=True)
class HiddenText:
    """A text that is in the markup but in no block. It is inside or precedes `block`."""

    text: str
    reason: str
    block: int


@dataclass(frozen=True)
class RepeatedBlock:
    """A block that is classified as site chrome, and the share of pages that have it."""

    text: str
    share: float
    is_slot: bool


@dataclass(frozen=True)
class Routing:
    """A router's prediction, with the probabilities of the two most probable types."""

    page_type: PageType
    confidence: float
    runner_up: tuple[PageType, float]


@dataclass(frozen=True)
class Selection:
    """Which blocks were kept, and what each pass removed."""

    kept: int
    total: int
    methods: list[Method]
    title_restored: bool
    selector_removed: int
    custom_removed: int
    landmarks_removed: int
    comments_removed: int
    scope_removed: int
    chrome_removed: int
    filters_removed: int
    boilerplate_removed: int
    duplicates_removed: int
    main_content_removed: int
    failed_open: list[Method]
    restorations: list[Restoration] = field(repr=False)
    indices: list[int] = field(repr=False)
    removals: list[Removal] = field(repr=False)


@dataclass(frozen=True)
class ContentSelection(Selection):
    """A selection with the kept blocks themselves, and those of readers' comments."""

    blocks: list[Block] = field(repr=False)
    comments: list[Block] = field(repr=False)
    markdown: str = field(repr=False)
    text: str = field(repr=False)


@dataclass
class WarcRecord:
    """One record of a WARC file. Exactly one of `html`, `skip_reason` and `error` is set."""

    number: int
    id: str | None
    url: str | None
    date: str | None
    html: bytes | None = field(default=None, repr=False)
    headers: list[tuple[str, str]] = field(default_factory=list, repr=False)
    truncated: bool = False
    skip_reason: str | None = None
    error: str | None = None
    first_unverified: int | None = None
    """The number of the first earlier record that `error` makes unreliable."""


class _LazyAttribute(Generic[T]):
    """An attribute that is computed on first access.

    Before Python 3.12, `functools.cached_property` would let only one thread render at a time.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, page: Extraction | None, owner: type | None = None) -> T:
        if page is None:
            return self  # type: ignore[return-value]
        value: T = getattr(page._get_native(self.name), self.name.lstrip("_"))()
        vars(page)[self.name] = value
        return value


class Extraction:
    """A page's content, metadata and removal log."""

    markdown: _LazyAttribute[str] = _LazyAttribute()
    """The content as CommonMark with GFM tables."""
    text: _LazyAttribute[str] = _LazyAttribute()
    """The content as plain text."""
    html: _LazyAttribute[str] = _LazyAttribute()
    """The content as a fragment of HTML with no script, style or handler."""
    comments: _LazyAttribute[str] = _LazyAttribute()
    """Readers' comments as plain text."""
    comments_markdown: _LazyAttribute[str] = _LazyAttribute()
    url: _LazyAttribute[str | None] = _LazyAttribute()
    document: _LazyAttribute[Document] = _LazyAttribute()
    """The whole page, which the indices of blocks refer to."""
    metadata: _LazyAttribute[Metadata] = _LazyAttribute()
    page_type: _LazyAttribute[PageType] = _LazyAttribute()
    content_status: _LazyAttribute[ContentStatus] = _LazyAttribute()
    """Whether the page has content of its own, and why not."""
    has_content: _LazyAttribute[bool] = _LazyAttribute()
    """Whether the status is `ok`, or `paywall` with a real opening passage."""
    redirect_url: _LazyAttribute[str | None] = _LazyAttribute()
    """The target, if the status is `redirect`."""
    confidence: _LazyAttribute[float | None] = _LazyAttribute()
    """The word F1 that the model expects of this result. `None` without a model."""
    model_version: _LazyAttribute[str | None] = _LazyAttribute()
    routing: _LazyAttribute[Routing | None] = _LazyAttribute()
    """The router's prediction, if a router ran."""
    routing_reasons: _LazyAttribute[list[str]] = _LazyAttribute()
    selection: _LazyAttribute[Selection] = _LazyAttribute()
    outlinks: _LazyAttribute[list[Outlink]] = _LazyAttribute()
    """All of the page's links, if the option `outlinks` was on."""
    posts: _LazyAttribute[list[Post]] = _LazyAttribute()
    """The posts of a thread, or the readers' comments of another page."""
    product: _LazyAttribute[Product | None] = _LazyAttribute()
    """The product that the page offers. `None` for a page with no product or with several."""
    items: _LazyAttribute[list[Item]] = _LazyAttribute()
    """The cards or rows of a listing or collection."""
    structured_data: _LazyAttribute[list[Any]] = _LazyAttribute()
    """The page's JSON-LD and microdata, as JSON values."""
    table_of_contents: _LazyAttribute[list[TocEntry]] = _LazyAttribute()
    detected_language: _LazyAttribute[str | None] = _LazyAttribute()
    """The BCP 47 code of the kept text's language. `None` if it is uncertain."""
    content_hash: _LazyAttribute[str] = _LazyAttribute()
    """A hash of `text`, as 32 hexadecimal digits."""
    simhash: _LazyAttribute[str] = _LazyAttribute()
    """A hash of `text` in which similar texts differ in few bits, as 16 hexadecimal digits."""
    _record_json: _LazyAttribute[str] = _LazyAttribute()
    _native: NativeExtraction | None = None
    _blocks: BlockList | None = None

    def __init__(self, native: NativeExtraction) -> None:
        self._native = native

    def _get_native(self, member: str) -> NativeExtraction:
        if self._native is None:
            raise PagepithError(f"{member} is not available after pickling or copying")
        return self._native

    def to_dict(self) -> dict[str, Any]:
        """The record that the command prints as JSON with the same options, without its `id`."""
        record: dict[str, Any] = json.loads(self._record_json)
        return record

    def chunks(
        self,
        max_size: int | None = None,
        *,
        overlap: int = 0,
        size_function: Callable[[str], int] | None = None,
    ) -> list[Chunk]:
        """Splits the content at the largest structures that fit.

        Args:
            max_size: The limit for a chunk's Markdown. Without it, the result is that of the
                options `chunks` and `chunk_overlap`, which is also available after pickling.
            overlap: How much of a chunk's end may be repeated at the start of the next one.
            size_function: Measures Markdown instead of `len`, for example in tokens.
        """
        if max_size is not None:
            return self._get_native("chunks(max_size)").chunks(max_size, overlap, size_function)
        rows = None if overlap or size_function else self.to_dict().get("chunks")
        if rows is None:
            raise TypeError("chunks() requires max_size, or the option `chunks` and no argument")
        for row in rows:
            row["source_range"] = row["source_range"] and tuple(row["source_range"])
        return [Chunk(**row) for row in rows]

    def explain(self) -> str:
        """Every block with its decision and the rules that changed it, as text for a terminal."""
        return self._get_native("explain").explain()

    def explain_html(self) -> str:
        """The same as `explain`, as one self-contained HTML page."""
        return self._get_native("explain_html").explain_html()

    @property
    def blocks(self) -> list[Block]:
        """The kept blocks, in order."""
        if self._blocks is None or self._blocks.is_modified:
            blocks = self.document.blocks
            self._blocks = BlockList(blocks[index] for index in self.selection.indices)
        return self._blocks

    @property
    def encoding(self) -> str | None:
        """The WHATWG name of the encoding that the page was decoded from."""
        return self.document.encoding

    @property
    def content_source(self) -> str:
        """Where the content was read from, such as `markup` or `framework-state`."""
        return self.document.content_source

    @property
    def hidden_text(self) -> list[HiddenText]:
        return self.document.hidden_text

    @property
    def warnings(self) -> list[str]:
        """The arguments that had to be ignored."""
        return self.document.warnings

    @property
    def title(self) -> str | None:
        return self.metadata.title

    @property
    def author(self) -> str | None:
        return self.metadata.author

    @property
    def date(self) -> str | None:
        return self.metadata.date

    @property
    def removals(self) -> list[Removal]:
        """Every block that was not kept, in order."""
        return self.selection.removals

    def __getstate__(self) -> dict[str, Any]:
        members = vars(Extraction).items()
        names = (name for name, member in members if isinstance(member, _LazyAttribute))
        return {name: getattr(self, name) for name in names}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Extraction):
            return NotImplemented
        return self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        return f"<Extraction {self.page_type} {self.title!r}>"
