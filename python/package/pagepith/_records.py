"""The records of a page, and its chunks. `blocks` and `block` are indices into its document."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Post:
    """A post of a thread, or a reader's comment."""

    author: str | None
    author_url: str | None
    date: str | None
    """ISO 8601, if the page gives the year, month and day."""
    date_text: str | None
    """The date as the page shows it."""
    url: str | None
    text: str
    markdown: str = field(repr=False)
    parent: int | None
    """For a nested reply, the index of the post that it answers."""
    blocks: list[int] = field(repr=False)


@dataclass(frozen=True)
class Product:
    """The product that a page offers. Prices are decimals such as `1299.00`."""

    name: str | None
    price: str | None
    regular_price: str | None
    """The price before a reduction."""
    currency: str | None
    availability: Literal["InStock", "OutOfStock"] | None
    sku: str | None
    gtin: str | None
    brand: str | None
    rating: float | None
    images: list[str]


@dataclass(frozen=True)
class Item:
    """A card or row of a listing or collection."""

    title: str
    url: str | None
    image: str | None
    price: str | None
    date: str | None
    summary: str | None
    blocks: list[int] = field(repr=False)


@dataclass(frozen=True)
class Chunk:
    """A passage of the content, with its source."""

    markdown: str
    """The passage as Markdown that is valid alone."""
    text: str = field(repr=False)
    headings: list[str]
    """The headings that it is under, from the title down."""
    url: str | None
    """The page's URL, with the nearest anchor."""
    source_range: tuple[int, int] | None
    """The start and end of its markup, as byte offsets into the page in UTF-8."""
    blocks: list[int] = field(repr=False)


@dataclass(frozen=True)
class TocEntry:
    """A heading of the content."""

    level: int
    text: str
    anchor: str | None
    block: int
