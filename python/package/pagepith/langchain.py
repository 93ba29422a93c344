"""A LangChain document transformer, which needs the extra: `pip install "pagepith[langchain]"`."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from langchain_core.documents import BaseDocumentTransformer, Document

from . import (
    Chunk,
    Extraction,
    Extractor,
    LanguageError,
    NoContentError,
    Options,
    PagepithError,
    PagepithWarning,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from typing_extensions import Unpack

_PAGE_FIELDS = ("title", "author", "date", "page_type", "content_status")


class PagepithTransformer(BaseDocumentTransformer):
    """Replaces documents of HTML with their main content as Markdown, whole or in chunks.

    A page's URL is the `url` or `source` of its metadata. The metadata is copied, and gets `title`,
    `author`, `date`, `page_type` and `content_status`, where they are known and not set already. A
    chunk also gets `url` with its anchor, `headings`, `source_start` and `source_end`. All of them
    are strings or integers, which every vector store accepts.

    A page that is rejected, such as a PDF, is skipped with a `PagepithWarning`.

    Args:
        size_function: Measures `chunks` and `chunk_overlap` instead of `len`, such as in tokens.
        **options: As for `pagepith.extract`. With `chunks`, each chunk is a document.
    """

    def __init__(
        self, *, size_function: Callable[[str], int] | None = None, **options: Unpack[Options]
    ) -> None:
        self.extractor = Extractor(**options)
        self.max_size = options.get("chunks")
        self.overlap = options.get("chunk_overlap") or 0
        self.size_function = size_function
        if self.max_size is None and (size_function or self.overlap):
            raise TypeError("size_function and chunk_overlap require the option `chunks`")

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """Returns new documents, in order. The given ones are unchanged."""
        results: list[Document] = []
        for index, document in enumerate(documents):
            url = _get_url(document)
            try:
                page = self.extractor.extract(document.page_content, url)
            except (LanguageError, NoContentError):
                continue
            except PagepithError as error:
                warnings.warn(f"skipped document {index} ({url}): {error}", PagepithWarning, 2)
                continue
            results += self._convert_page(page, document)
        return results

    def _convert_page(self, page: Extraction, source: Document) -> list[Document]:
        fields = {name: value for name in _PAGE_FIELDS if (value := getattr(page, name))}
        metadata = fields | source.metadata
        if self.max_size is None:
            return [Document(page.markdown, id=source.id, metadata=metadata)]
        chunks = page.chunks(self.max_size, overlap=self.overlap, size_function=self.size_function)
        return [
            Document(
                chunk.markdown,
                id=f"{source.id}:{index}" if source.id else None,
                metadata=metadata | _build_citation(chunk),
            )
            for index, chunk in enumerate(chunks)
        ]


def _get_url(document: Document) -> str | None:
    # The `source` of a file loader is a path.
    values = (document.metadata.get(key) for key in ("url", "source"))
    return next((value for value in values if isinstance(value, str) and "://" in value), None)


def _build_citation(chunk: Chunk) -> dict[str, str | int]:
    citation: dict[str, str | int] = {"headings": " > ".join(chunk.headings)}
    if chunk.url:
        citation["url"] = chunk.url
    if chunk.source_range:
        citation["source_start"], citation["source_end"] = chunk.source_range
    return citation
