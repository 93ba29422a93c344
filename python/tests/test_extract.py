import copy
import pickle
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from typing import get_args

import pytest

import pagepith
from pagepith import Block, BlockModel, Document, Extractor, Router


def test_content_metadata_and_removals(html):
    page = pagepith.extract(html, "https://example.org/sea/ebb")
    assert page.markdown.startswith("# About the ebb tide\n\n")
    assert "[tide tables](https://example.org/sea/tables)" in page.markdown
    assert "in the tide tables for" in page.text
    assert page.html.startswith("<h1>")
    assert page.comments.startswith("Thank you")
    assert "Thank you" not in page.text
    assert page.url == "https://example.org/sea/ebb"
    assert (page.title, page.author) == ("About the ebb tide", "Ann Marsh")
    assert page.metadata.language == "en"
    assert (page.removals[0].method, page.removals[0].text) == ("landmarks", "Home")
    assert page.selection.kept + len(page.removals) == page.selection.total


@pytest.mark.parametrize("word", ["plain", "Grüße", "Привет", "潮水", "tide 🌊"])
def test_str_of_every_code_unit_width_matches_bytes(word):
    for padding in range(70):
        text = f"{'a' * padding} {word} {'b' * 70} {word}".strip()
        html = f'<meta charset="utf-8"><p>{text}</p>'
        assert pagepith.extract(html).text == pagepith.extract(html.encode()).text == text


def test_text_is_not_decoded_a_second_time():
    assert pagepith.extract('<meta charset="koi8-r"><p>Grüße').text == "Grüße"


def test_lone_surrogate_is_replaced():
    assert pagepith.extract("<p>a\udcffb</p>").text == "a\ufffdb"


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_bytes_follow_the_charset(kind):
    assert pagepith.extract(kind("<p>мир".encode("koi8-r")), charset="koi8-r").text == "мир"


def test_empty_page_has_empty_content():
    assert pagepith.extract("").markdown == ""


def test_options_change_the_result(html):
    assert not pagepith.extract(html, title=False).text.startswith("About")
    assert "](" not in pagepith.extract(html, links=False).markdown
    assert "About" not in pagepith.extract(html, drop="h1").text
    assert pagepith.extract(html, keep=["h1"]).text == "About the ebb tide"
    assert pagepith.extract(html, page_type="forum").page_type == "forum"
    assert pagepith.extract(html, config={"strip_comments": False}).comments == ""
    assert "landmarks" not in pagepith.extract(html, skip="landmarks").selection.methods
    links = pagepith.extract(html, outlinks=True).outlinks
    assert [(link.text, link.in_content) for link in links] == [
        ("Home", False),
        ("tide tables", True),
    ]


@pytest.mark.parametrize(
    ("page", "options", "error", "message"),
    [
        (None, {}, TypeError, "str or bytes"),
        ("<p>a", {"titel": False}, TypeError, "titel"),
        ("<p>" + "a" * 100, {"max_bytes": 50}, pagepith.LimitError, "size limit of 50"),
        ("<div>" * 100, {"max_depth": 10}, pagepith.LimitError, "nesting limit of 10"),
        ("<p>a" * 100, {"max_nodes": 50}, pagepith.LimitError, "node limit of 50"),
        (
            "<span>" * 99 + "<table></table>" * 9,
            {"max_parser_steps": 50},
            pagepith.LimitError,
            "step limit",
        ),
        (b"%PDF-1.7\n", {}, pagepith.NotHtmlError, "PDF"),
        ("<p>a", {"drop": "p >"}, pagepith.SelectorError, "p >"),
        ("<p>a", {"max_bytes": -1}, pagepith.PagepithError, "max_bytes: .* got -1"),
        ("<p>a", {"max_depth": 2**70}, pagepith.PagepithError, "max_depth: expected"),
        ("<p>a", {"max_bytes": "1"}, TypeError, "integer"),
        ("<p>a", {"page_type": "blog"}, ValueError, "expected one of"),
        ("<p>a", {"config": {"cost": 1}}, ValueError, "cost"),
    ],
)
def test_invalid_input_raises_a_picklable_exception(page, options, error, message):
    with pytest.raises(error, match=message) as raised:
        pagepith.extract(page, **options)
    assert type(pickle.loads(pickle.dumps(raised.value))) is type(raised.value)


@pytest.mark.parametrize(
    ("option", "names"), [("skip", pagepith.Method), ("page_type", pagepith.PageType)]
)
def test_literal_types_match_the_crate(option, names):
    with pytest.raises(ValueError, match="expected one of") as raised:
        Extractor(**{option: "?"})
    assert tuple(str(raised.value).split("one of: ")[1].split(", ")) == get_args(names)


def test_results_documents_and_extractors_pickle(html):
    extractor = Extractor(drop="h1", links=False)
    page, document = extractor.extract(html), Document.parse(html)
    for value in (page, document, document.blocks[1], pagepith.select_content(document)):
        assert pickle.loads(pickle.dumps(value)) == value
    assert pickle.loads(pickle.dumps(extractor)).extract(html) == page != pagepith.extract(html)
    assert copy.deepcopy(copy.deepcopy(page)).markdown == page.markdown


def test_extractor_works_in_a_process_pool(site):
    with ProcessPoolExecutor(2) as pool:
        assert list(pool.map(Extractor().extract, site)) == [pagepith.extract(p) for p in site]


def test_extraction_releases_the_gil():
    html = "<p>Twice a day the tide comes in.</p>" * 20_000
    extractor, started, finished = Extractor(), threading.Event(), threading.Event()
    extractor.extract("")
    thread = threading.Thread(target=lambda: (started.wait(), finished.set()))
    interval = sys.getswitchinterval()
    # Disables preemption, so the thread runs only if extraction releases the GIL.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        started.set()
        assert any(extractor.extract(html) and finished.is_set() for _ in range(50))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_select_content_accepts_constructed_blocks():
    prose = Block.paragraph("The tide comes in twice a day, about fifty minutes later each day.")
    selection = pagepith.select_content([Block.paragraph("Home").inside("nav"), prose])
    assert selection.blocks == [prose]
    assert (selection.indices, selection.methods) == ([1], ["landmarks"])
    assert selection.text == prose.text
    with pytest.raises(TypeError, match="Document"):
        pagepith.select_content("<p>markup</p>")


def test_policy_is_accepted_as_config(html):
    config = pagepith.policy_for("article") | {"strip_comments": False}
    assert pagepith.select_content(Document.parse(html)).comments
    assert not pagepith.select_content(Document.parse(html), config=config).comments


def test_model_and_router_can_be_replaced_or_disabled(html):
    model, router = pickle.loads(pickle.dumps((BlockModel.shipped(), Router.shipped())))
    page = pagepith.extract(html)
    assert page == pagepith.extract(html, model=model, router=router)
    assert page.model_version == model.version
    assert 0 <= page.confidence <= 1
    assert page.routing == router.route(Document.parse(html))
    assert router.reasons(Document.parse(html))
    for disabled in (None, False):
        plain = pagepith.extract(html, model=disabled, router=disabled)
        assert (plain.confidence, plain.routing, plain.page_type) == (None, None, "unknown")
    with pytest.raises(pagepith.FormatError):
        BlockModel.from_json(router.to_json())


def test_integer_out_of_range_raises_pagepith_error():
    with pytest.raises(pagepith.PagepithError, match="from 0 to 255, got 256"):
        Block.heading(256, "Tides")
    with pytest.raises(pagepith.PagepithError, match="got -1"):
        pagepith.SiteProfiles(-1)


def test_lone_surrogate_in_the_url_is_replaced(html):
    url = "https://example.org/\udcff"
    assert pagepith.extract(html, url).url.startswith("https://example.org/\ufffd")
    assert Document.parse(html, url).url == pagepith.extract(html, url).url


def test_extractor_copies_its_collections(html):
    drop, config = ["h1"], {"strip_comments": False}
    extractor = Extractor(drop=drop, config=config, skip=iter(["landmarks"]))
    expected = extractor.extract(html)
    assert "landmarks" not in expected.selection.methods
    drop.append("p")
    config.clear()
    assert pickle.loads(pickle.dumps(extractor)).extract(html) == expected
