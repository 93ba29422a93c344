"""Content status, records, chunks and source ranges."""

import json
import pickle
from dataclasses import asdict
from pathlib import Path

import pytest

import pagepith
from pagepith import Block, Document

FIXTURES = Path(__file__).parents[2] / "fixtures" / "corpus" / "html"
NOT_FOUND = "<title>404 Not Found</title><h1>Not Found</h1><p>This page does not exist."
URL = "https://example.org/tides"


def count_words(markdown):
    return len(markdown.split())


def test_content_status(html):
    page, missing = pagepith.extract(html), pagepith.extract(NOT_FOUND)
    assert (page.content_status, page.has_content, page.redirect_url) == ("ok", True, None)
    assert (missing.content_status, missing.has_content) == ("not-found", False)
    moved = pagepith.extract("", URL, status=301, headers={"Location": "/new"})
    assert (moved.content_status, moved.redirect_url) == ("redirect", "https://example.org/new")


def test_only_content_raises_with_the_status():
    with pytest.raises(pagepith.NoContentError) as raised:
        pagepith.extract(NOT_FOUND, only_content=True)
    assert pickle.loads(pickle.dumps(raised.value)).content_status == "not-found"


@pytest.mark.parametrize(
    ("fixture", "field", "record_type"),
    [
        ("forum-thread", "posts", pagepith.Post),
        ("collection-grid", "items", pagepith.Item),
        ("product-kitchen", "product", pagepith.Product),
        ("documentation-guide", "table_of_contents", pagepith.TocEntry),
    ],
)
def test_typed_records_equal_the_json_record_and_pickle(fixture, field, record_type):
    source = (FIXTURES / f"{fixture}.html").read_bytes()
    page = pagepith.extract(source, URL, structured=True, table_of_contents=True)
    records, expected = getattr(pickle.loads(pickle.dumps(page)), field), page.to_dict()[field]
    if field == "product":
        records, expected = [records], [expected]
    assert {type(record) for record in records} == {record_type}
    assert [asdict(record) for record in records] == expected


def test_structured_data_is_plain_values(html):
    event = {"@type": "Event", "name": "Regatta", "offers": [{"price": 1.5, "seats": 40}]}
    script = f'<script type="application/ld+json">{json.dumps(event)}</script>'
    assert pagepith.extract(script + html).structured_data == [event]


def test_front_matter(html):
    front_matter = pagepith.extract(html, front_matter=True).markdown.split("---\n")[1]
    assert "Ann Marsh" in front_matter


def test_blocks_know_their_source_and_anchor():
    source = "<p>Süd</p><h2 id=ebb>Ebb</h2>"
    heading = Document.parse(source).blocks[1]
    assert source.encode()[slice(*heading.source_range)] == b"<h2 id=ebb>Ebb</h2>"
    assert heading.anchor == "ebb"
    assert Block.paragraph("Ebb").source_range is None


def test_chunks_of_the_option_equal_those_of_the_method_and_pickle(html):
    page = pagepith.extract(html, URL, chunks=120, chunk_overlap=40)
    chunks = page.chunks(120, overlap=40)
    assert len(chunks) > 2
    assert all(len(chunk.markdown) <= 120 for chunk in chunks)
    assert pickle.loads(pickle.dumps(page)).chunks() == chunks != page.chunks(120)


def test_size_function_measures_chunks(html):
    page = pagepith.extract(html)
    chunks = page.chunks(20, size_function=count_words)
    assert 10 < max(count_words(chunk.markdown) for chunk in chunks) <= 20
    assert " ".join(chunk.text for chunk in chunks).split() == page.text.split()


def test_exception_of_the_size_function_is_raised_and_ends_the_calls(html):
    arguments = []

    def fail(markdown):
        arguments.append(markdown)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pagepith.extract(html).chunks(20, size_function=fail)
    assert len(arguments) == 1


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({}, TypeError),
        ({"max_size": 0}, pagepith.PagepithError),
        ({"max_size": -1}, pagepith.PagepithError),
        ({"max_size": 50, "overlap": 50}, pagepith.PagepithError),
        ({"max_size": 50, "size_function": str.split}, TypeError),
    ],
)
def test_invalid_chunk_arguments(html, arguments, error):
    with pytest.raises(error):
        pagepith.extract(html).chunks(**arguments)


@pytest.mark.parametrize("parse", [Document.parse, pagepith.extract])
def test_blocks_are_built_once_and_a_modification_does_not_change_their_owner(html, parse):
    owner = parse(html)
    blocks, expected = owner.blocks, list(owner.blocks)
    assert owner.blocks is blocks
    del blocks[0]
    owner.blocks.sort(key=lambda block: block.text)
    assert owner.blocks == expected
    assert blocks == expected[1:] == pickle.loads(pickle.dumps(blocks))


def test_detached_copies_have_the_same_content(html):
    document = Document.parse(html, URL).retain(lambda block: block.kind == "heading")
    [heading], detached = document.blocks, document.detach()
    assert heading.detach() == heading == detached.blocks[0]
    assert (detached.url, detached.title) == (URL, heading.text)
