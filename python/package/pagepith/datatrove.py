"""Pipeline steps for datatrove, which need the extra: `pip install "pagepith[datatrove]"`."""

from __future__ import annotations

import json
import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from datatrove.pipeline.extractors.base import BaseExtractor
from datatrove.pipeline.readers.base import BaseDiskReader
from datatrove.utils.logging import logger
from datatrove.utils.typeshelper import StatHints

from . import Extraction, Extractor, LanguageError, NoContentError, Options, SiteProfiles
from ._native import PanicException, WarcRecords

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from datatrove.data import Document
    from datatrove.io import DataFolderLike
    from typing_extensions import Unpack

    from ._results import WarcRecord

FORMATS = ("text", "markdown", "html")
_JSON_FIELDS = {
    "structured": ["posts", "product", "items", "structured_data"],
    "table_of_contents": ["table_of_contents"],
    "chunks": ["chunks"],
    "outlinks": ["outlinks"],
}
_SURROGATE = re.compile("[\ud800-\udfff]")


class WarcReader(BaseDiskReader):
    """Reads the same pages from WARC files as `pagepith extract`, for the `Pagepith` step.

    A document's text is the page's undecoded `bytes` until that step replaces it. Its metadata has
    `url`, `date` (of the crawl), `truncated`, and `headers`, which that step removes. Every
    record without a page is counted in the statistics, and each failure is logged.

    Args:
        data_folder: The directory of the files, which may be compressed with gzip or zstd.
        max_bytes: The size limit for one decompressed page; by default, that of `Extractor`.
        **reader_options: The arguments of datatrove's `BaseDiskReader`, such as `glob_pattern`.
    """

    name = "🕷 Pagepith WARC"

    def __init__(
        self, data_folder: DataFolderLike, *, max_bytes: int | None = None, **reader_options: Any
    ) -> None:
        super().__init__(data_folder, **reader_options)
        self.max_bytes = max_bytes

    def read_file(self, filepath: str) -> Iterator[Document]:  # type: ignore[override]
        with self.data_folder.open(filepath, "rb", compression=None) as file:
            records = WarcRecords(file, self.max_bytes)
            while True:
                with self.track_time():
                    record = next(records, None)
                if record is None:
                    return
                if document := self._convert_record(record, filepath):
                    yield document

    def _convert_record(self, record: WarcRecord, filepath: str) -> Document | None:
        location = f"{filepath}, record {record.number}"
        if record.error:
            self.stat_update("failed")
            logger.warning(f"{location} ({record.url!r}): {record.error}")
            if number := record.first_unverified:
                self.stat_update("untrusted_files")
                logger.error(f"The pages of {filepath} cannot be trusted from record {number} on")
            return None
        if not record.html:
            self.stat_update(f"skipped_{record.skip_reason or 'not_html'}")
            return None
        if record.truncated:
            self.stat_update("truncated")
        fields = {
            self.text_key: record.html,
            self.id_key: record.id or location,
            "url": record.url or "",
            "date": record.date or "",
            "headers": record.headers,
            "truncated": record.truncated,
        }
        document: Document | None = self.get_document_from_dict(fields, filepath, record.number)
        return document


class Pagepith(BaseExtractor):
    """Replaces each document's HTML with its main content.

    It adds `title`, `author`, `published`, `robots`, `page_type`, `content_status` and `confidence`
    to every document's metadata, unless they are set already, and the fields of options such as
    `fingerprint` and `structured`. An unknown value is `""`, or NaN for `confidence`, and a list or
    an object is JSON text, because `ParquetWriter` takes its column types from the first document.
    `date` stays the reader's: the time of the crawl. A page that fails is dropped and counted, and
    so is one with no content of its own, unless `only_content` is false.

    Args:
        format: What the document's text becomes.
        comments: Whether to add readers' comments to the metadata, as `comments`.
        site_chrome: Whether each task learns what each host repeats, and removes it from that
            host's sixth page on.
        **options: As for `pagepith.extract`.
    """

    name = "⛏ Pagepith"

    def __init__(
        self,
        format: Literal["text", "markdown", "html"] = "text",
        *,
        comments: bool = False,
        site_chrome: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__()
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
        self.format = format
        self.site_chrome = site_chrome
        options.setdefault("only_content", True)
        self.extractor = Extractor(**options)
        self.json_fields = [
            field for name, fields in _JSON_FIELDS.items() if options.get(name) for field in fields
        ]
        self.optional_fields = ["comments"] if comments else []
        if options.get("detect_language") or options.get("language"):
            self.optional_fields += ["detected_language"]
        if options.get("fingerprint"):
            self.optional_fields += ["content_hash", "simhash"]

    def extract(self, text: str) -> str:
        """The content of a page whose URL is not known; empty if it has none of its own."""
        with suppress(NoContentError):
            return self._render_content(self.extractor.extract(text))
        return ""

    def run(  # type: ignore[override]
        self, data: Iterable[Document], rank: int = 0, world_size: int = 1
    ) -> Iterator[Document]:
        # The base class sends each page to a child process, without its URL, to be able to time it
        # out. Here the extractor's limits bound the time instead.
        profiles = SiteProfiles()
        for document in data:
            self.stat_update(StatHints.total)
            try:
                with self.track_time():
                    self._extract_document(document, profiles)
            except LanguageError:
                self.stat_update("other_language")
                continue
            except NoContentError as error:
                self.stat_update(f"status_{error.content_status.replace('-', '_')}")
                self.stat_update(StatHints.dropped)
                continue
            except (Exception, PanicException) as error:
                # One document must not end the task.
                self.stat_update("clean_error")
                logger.warning(f"Skipping {document.id!r}: {error!r}")
                continue
            self.stat_update("extracted")
            if document.text:
                self.stat_update(StatHints.forwarded)
                self.update_doc_stats(document)
                yield document
            else:
                self.stat_update(StatHints.dropped)

    def _extract_document(self, document: Document, profiles: SiteProfiles) -> None:
        _replace_surrogates(document)
        url = _get_url(document)
        headers = (
            document.metadata.pop("headers", None) if isinstance(document.text, bytes) else None
        )
        parsed = self.extractor.parse(document.text, url, headers=headers)
        host = _parse_host(url) if self.site_chrome else None
        page = self.extractor.select(parsed, profiles.learn(host, parsed) if host else None)
        document.text = self._render_content(page)
        metadata: dict[str, str | float] = {
            "title": page.title or "",
            "author": page.author or "",
            "published": page.date or "",
            "robots": ", ".join(page.metadata.robots),
            "page_type": page.page_type,
            "content_status": page.content_status,
            "confidence": math.nan if page.confidence is None else page.confidence,
        }
        metadata |= {name: getattr(page, name) or "" for name in self.optional_fields}
        if self.json_fields:
            record = page.to_dict()
            for name in self.json_fields:
                metadata[name] = json.dumps(record.get(name), ensure_ascii=False)
        for name, value in metadata.items():
            if document.metadata.get(name) is None:
                document.metadata[name] = value

    def _render_content(self, page: Extraction) -> str:
        content: str = getattr(page, self.format)
        return content


def _replace_surrogates(document: Document) -> None:
    """datatrove's writers fail on a string that UTF-8 cannot encode."""
    if isinstance(document.id, str):
        document.id = _SURROGATE.sub("\ufffd", document.id)
    for name, value in document.metadata.items():
        if isinstance(value, str):
            document.metadata[name] = _SURROGATE.sub("\ufffd", value)


def _get_url(document: Document) -> str | None:
    url = document.metadata.get("url")
    # wget encloses the URL in angle brackets.
    return url.strip("<>") if url and isinstance(url, str) else None


def _parse_host(url: str | None) -> str | None:
    with suppress(ValueError):
        return urlsplit(url or "").netloc.lower()
    return None
