"""Options, the record, the caller's rules, HTTP responses and forking."""

import json
import os
import pickle
import subprocess
import sys
from typing import get_args

import pytest

import pagepith
from pagepith import Block, Document, Extractor

GERMAN = "<p>Die Flut kommt zweimal am Tag, und die Fischer richten sich nach dem Kalender."


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"lean": 3}, pagepith.PagepithError, "^lean: expected a number from -1 to 1, got 3"),
        ({"lean": float("nan")}, pagepith.PagepithError, "^lean: "),
        ({"links": "no"}, TypeError, '^links: expected a boolean, got "no"'),
        ({"drop": object()}, TypeError, "^drop: unexpected value of type object"),
        ({"protect": "//div"}, pagepith.SelectorError, "^protect: .*XPath"),
        ({"skip": ["nav"]}, pagepith.PagepithError, "^skip: unknown name `nav`"),
        ({"rules": {"a": 1}}, TypeError, "^rules: "),
        ({"language": "german"}, pagepith.PagepithError, "^language: "),
        ({"sites": {"a.org": {"x": 1}}}, pagepith.PagepithError, "^sites: a.org: x: unknown key"),
    ],
)
def test_error_names_the_option(options, error, message):
    with pytest.raises(error, match=message):
        Extractor(**options)


def test_typed_options_match_the_crate():
    with pytest.raises(TypeError) as raised:
        Extractor(unknown=1)
    native = set(str(raised.value).split("one of: ")[1].split(", "))
    assert native | {"rules"} == set(pagepith.Options.__annotations__)
    Extractor(skip=get_args(pagepith.Method))


@pytest.mark.skipif("PAGEPITH_COMMAND" not in os.environ, reason="PAGEPITH_COMMAND is not set")
def test_dict_is_the_record_of_the_command(html):
    options = {"removals": True, "fingerprint": True, "detect_language": True, "drop": ["h1"]}
    command = [os.environ["PAGEPITH_COMMAND"], "extract", "-", "--format", "json", "--options"]
    output = subprocess.check_output([*command, json.dumps(options)], input=html.encode())
    row = json.loads(output)
    del row["id"]
    assert pagepith.extract(html.encode(), **options).to_dict() == row


def test_dict_has_the_optional_fields_on_request(html):
    assert "simhash" not in pagepith.extract(html).to_dict()
    page = pickle.loads(pickle.dumps(pagepith.extract(html, fingerprint=True, language="en")))
    for name in ("simhash", "content_hash", "detected_language", "comments_markdown", "text"):
        assert page.to_dict()[name] == getattr(page, name)
    assert pagepith.render(page.blocks) == page.markdown
    with pytest.raises(pagepith.PagepithError, match="explain is not available"):
        page.explain()


def test_blocks_expose_spans_cells_and_attributes():
    paragraph, table = Document.parse(
        "<div class=box><p id=a class='x y'>Grüße <a href=/t>潮</a></div>"
        "<table><tr><th>Day<th>Tide<tr><td>1<td>12:00</table>",
        "https://example.org/",
    ).blocks
    assert paragraph.spans == [pagepith.Span(6, 7, "link", "https://example.org/t")]
    assert (paragraph.classes, paragraph.id) == (["x", "y"], "a")
    assert (paragraph.matches(".box"), table.matches(".box")) == (True, False)
    assert (table.rows, table.has_header) == ([["Day", "Tide"], ["1", "12:00"]], True)
    assert pagepith.render([paragraph], "html", links=False) == "<p>Grüße 潮</p>"
    assert pagepith.render([Block.paragraph("ä b").with_span(2, 3, "strong")]) == "ä **b**"


def test_rules_are_logged_under_their_names(html, slogan):
    rules = {
        "slogan": lambda block: False if block.text == slogan else None,
        "menu": lambda block: block.matches("nav") or None,
    }
    page = pagepith.extract(html, rules=rules, protect="#comments")
    assert ("custom", "slogan", slogan) in [(it.method, it.rule, it.text) for it in page.removals]
    assert {"menu", "protect"} <= {it.rule for it in page.selection.restorations}
    assert page.text.startswith("Home")
    assert "kept by menu" in page.explain()
    assert "kept by menu" in page.explain_html()


def test_exception_of_a_rule_is_raised(html):
    with pytest.raises(ZeroDivisionError):
        pagepith.extract(html, rules={"broken": lambda block: 1 / 0})
    with pytest.raises(TypeError, match="rules: text: expected True, False or None"):
        pagepith.extract(html, rules={"text": lambda block: block.text})


def test_selectors_apply_to_a_stored_document(html):
    document = Document.from_json(Document.parse(html, "https://example.org/").to_json())
    assert "About" not in Extractor(drop="h1").select(document).text
    with pytest.raises(pagepith.SelectorError, match="data-ad"):
        Extractor(drop="[data-ad]").select(document)
    filtered = document.retain(lambda block: block.tag != "h1")
    assert (len(filtered.blocks), filtered.url) == (len(document.blocks) - 1, document.url)


@pytest.mark.parametrize("body", ["<p>мир".encode("koi8-r"), "<p>мир"])
def test_response_headers_are_read(body):
    headers = {"Content-Type": "text/html; charset=koi8-r", "X-Robots-Tag": "noai", ":path": "/"}
    page = pagepith.extract(body, headers=headers, status=200)
    assert (page.text, page.metadata.robots) == ("мир", ["noai"])
    assert pagepith.extract(body, status=404).content_status == "not-found"
    with pytest.raises(pagepith.NotHtmlError, match="JSON"):
        pagepith.extract(body, headers=[(b"content-type", b"application/json")])


def test_ignored_argument_gives_a_warning():
    with pytest.warns(pagepith.PagepithWarning, match="`url` is invalid"):
        assert pagepith.extract("<p>a", "example.org/a").warnings
    with pytest.warns(pagepith.PagepithWarning, match="klingon"):
        pagepith.extract(b"<p>a", charset="klingon")


def test_language_filter():
    assert pagepith.extract(GERMAN, language=["de", "fr"]).detected_language == "de"
    with pytest.raises(pagepith.LanguageError, match="language is de"):
        pagepith.extract(GERMAN, language="en")


def test_select_content_uses_the_policy_of_the_page_type(html):
    document = Document.parse(html)
    assert pagepith.select_content(document).comments
    assert not pagepith.select_content(document, page_type="forum").comments


FORK_SCRIPT = """
import os, signal, sys, threading, time
import pagepith

page = "<h1>Tides</h1><p>By Ann Marsh<p>The tide comes in twice a day along this coast."
thread = threading.Thread(target=lambda: pagepith.extract(page, detect_language=True).to_dict())
thread.start()
time.sleep(float(sys.argv[1]))
if os.fork() == 0:
    signal.alarm(60)
    pagepith.extract(page, detect_language=True).to_dict()
    os._exit(0)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the platform has no fork")
@pytest.mark.parametrize("delay", ["0", "0.001", "0.003"])
def test_child_forked_during_the_first_call_can_extract(delay):
    subprocess.run([sys.executable, "-c", FORK_SCRIPT, delay], check=True)
