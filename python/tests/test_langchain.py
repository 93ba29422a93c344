import asyncio

import pytest
from langchain_core.documents import BaseDocumentTransformer, Document

import pagepith
from pagepith.langchain import PagepithTransformer

URL = "https://example.org/ebb"


def test_page_becomes_markdown_and_the_input_is_unchanged(html):
    source = Document(html, id="a", metadata={"source": URL, "title": "Mine"})
    transformer = PagepithTransformer()
    [document] = transformer.transform_documents([source])
    assert isinstance(transformer, BaseDocumentTransformer)
    assert (document.id, document.page_content) == ("a", pagepith.extract(html, URL).markdown)
    assert (document.metadata["title"], document.metadata["author"]) == ("Mine", "Ann Marsh")
    assert source == Document(html, id="a", metadata={"source": URL, "title": "Mine"})
    assert asyncio.run(transformer.atransform_documents([source])) == [document]


def test_chunks_cite_their_source(html):
    html = html.replace("<p>Nobody", "<h2 id=wind>Wind</h2><p>Nobody")
    transformer = PagepithTransformer(chunks=40, size_function=lambda text: len(text.split()))
    documents = transformer.transform_documents([Document(html, id="a", metadata={"url": URL})])
    assert [document.id for document in documents] == ["a:0", "a:1", "a:2"]
    metadata = documents[-1].metadata
    assert (metadata["url"], metadata["headings"]) == (f"{URL}#wind", "About the ebb tide > Wind")
    assert html.encode()[metadata["source_start"] : metadata["source_end"]].startswith(b"<h2")
    assert {type(value) for value in metadata.values()} == {str, int}


def test_rejected_page_gives_a_warning_and_an_excluded_one_does_not(html):
    sources = [Document(page, metadata={"source": "a.html"}) for page in ("%PDF-1.7\n", "", html)]
    with pytest.warns(pagepith.PagepithWarning, match="document 0.*PDF") as caught:
        [document] = PagepithTransformer(only_content=True).transform_documents(sources)
    assert (len(caught), document.metadata["title"]) == (1, "About the ebb tide")


def test_size_function_requires_chunks():
    with pytest.raises(TypeError, match="chunks"):
        PagepithTransformer(size_function=len)
