import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest
from datatrove.data import Document
from datatrove.pipeline.writers.jsonl import JsonlWriter
from datatrove.pipeline.writers.parquet import ParquetWriter

from pagepith._native import WarcRecords
from pagepith.datatrove import Pagepith, WarcReader

EXAMPLE = Path(__file__).parent.parent / "examples" / "warc_to_jsonl.py"


def build_documents(pages):
    return [
        Document(html, str(number), metadata={"url": f"https://example.org/{number}", "date": "x"})
        for number, html in enumerate(pages)
    ]


def test_step_sets_text_and_metadata_and_drops_failures(html):
    step = Pagepith("markdown", comments=True, max_depth=20)
    [document] = step.run(build_documents(["<div>" * 50, "<p> </p>", html]))
    assert "(https://example.org/tables)" in document.text
    assert document.metadata["title"] == "About the ebb tide"
    assert document.metadata["comments"].startswith("Thank you")
    assert document.metadata["date"] == "x"
    counts = [step.stats[name].total for name in ("clean_error", "dropped", "forwarded")]
    assert counts == [1, 1, 1]


def test_step_drops_pages_with_no_content_unless_told_not_to(html):
    pages = ["<title>404 Not Found</title><h1>Not Found</h1><p>This page does not exist.", html]
    step = Pagepith()
    assert [document.id for document in step.run(build_documents(pages))] == ["1"]
    assert step.stats["status_not_found"].total == step.stats["dropped"].total == 1
    assert step.extract(pages[0]) == ""
    documents = Pagepith(only_content=False).run(build_documents(pages))
    assert [document.metadata["content_status"] for document in documents] == ["not-found", "ok"]


def test_step_adds_records_and_chunks_as_json(html):
    [document] = Pagepith(structured=True, chunks=200).run(build_documents([html]))
    assert json.loads(document.metadata["chunks"])[0]["headings"] == ["About the ebb tide"]
    assert json.loads(document.metadata["product"]) is None


def test_step_filters_by_language_and_adds_fingerprints(html):
    step = Pagepith(language="en", fingerprint=True)
    [document] = step.run(build_documents(["<html lang=de><p>Ja", html]))
    assert (document.metadata["detected_language"], len(document.metadata["simhash"])) == ("en", 16)
    assert step.stats["other_language"].total == 1


def test_site_chrome_applies_from_the_sixth_page(site, slogan):
    kept = [
        slogan in document.text
        for document in Pagepith(site_chrome=True).run(build_documents(site))
    ]
    assert kept == [True] * 5 + [False] * 3


def build_record(number, body, status="200 OK", headers="Content-Type: text/html", kind="response"):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:page:{number}>\r\n"
        f"WARC-Date: 2024-05-01T00:00:00Z\r\nWARC-Target-URI: https://example.org/{number}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n")


def run_example(crawl, output):
    subprocess.run([sys.executable, EXAMPLE, crawl, output, "--workers", "2"], check=True)
    contents = [gzip.decompress(file.read_bytes()) for file in sorted((output / "pages").iterdir())]
    return [json.loads(row) for content in contents for row in content.splitlines()]


def test_example_runs_with_two_workers(site, tmp_path):
    crawl, output = tmp_path / "crawl", tmp_path / "output"
    crawl.mkdir()
    records = [build_record(number, html.encode()) for number, html in enumerate(site)]
    (crawl / "a.warc.gz").write_bytes(b"".join(records[:4]))
    (crawl / "b.warc.gz").write_bytes(b"".join(records[4:]))
    rows = run_example(crawl, output)
    assert len(list((output / "pages").iterdir())) == 2
    assert [row["metadata"]["url"] for row in rows] == [
        f"https://example.org/{n}" for n in range(8)
    ]
    assert all(row["text"].startswith(f"# {row['metadata']['title']}\n") for row in rows)
    assert not any("Home" in row["text"] for row in rows)


@pytest.fixture
def mixed_crawl(html, tmp_path):
    crawl, body = tmp_path / "crawl", html.encode()
    crawl.mkdir()
    koi8_headers = "Content-Type: text/html; charset=koi8-r\r\nX-Robots-Tag: noindex, noai"
    gzip_headers = "Content-Type: text/html\r\nContent-Encoding: gzip"
    records = [
        build_record(0, body, status="404 Not Found"),
        build_record(1, "<p>мир".encode("koi8-r"), headers=koi8_headers),
        build_record(2, "<meta charset=iso-8859-2><p>Łódź".encode("iso-8859-2")),
        build_record(3, b"corrupt\0", headers=gzip_headers),
        build_record(4, gzip.compress(body), headers=gzip_headers),
        build_record(5, body[:400], status="206 Partial Content"),
        build_record(6, b"\x89PNG", headers="Content-Type: image/png"),
        build_record(7, b"", kind="request"),
    ]
    (crawl / "a.warc.gz").write_bytes(b"".join(records))
    (crawl / "a.warc.wet.gz").write_bytes(build_record(8, b"Some text", kind="conversion"))
    return crawl


def test_reader_yields_pages_and_counts_every_other_record(mixed_crawl):
    reader = WarcReader(str(mixed_crawl))
    documents = list(Pagepith().run(reader.run()))
    assert [document.id for document in documents] == [f"<urn:page:{n}>" for n in (1, 2, 4, 5)]
    assert [document.text for document in documents[:2]] == ["мир", "Łódź"]
    assert [document.metadata["truncated"] for document in documents] == [False] * 3 + [True]
    assert documents[0].metadata["robots"] == "noindex, noai"
    assert documents[0].metadata["date"] == "2024-05-01T00:00:00Z"
    names = ["skipped_http_status", "skipped_not_html", "skipped_other_record", "failed"]
    assert [reader.stats[name].total for name in names] == [1, 1, 2, 2]


@pytest.mark.skipif("PAGEPITH_COMMAND" not in os.environ, reason="PAGEPITH_COMMAND is not set")
def test_example_matches_the_command(mixed_crawl, tmp_path):
    command = [os.environ["PAGEPITH_COMMAND"], "extract", mixed_crawl, "--format", "json"]
    rows = map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines())
    expected = [(row["id"], row["markdown"]) for row in rows if "error" not in row]
    actual = [(row["id"], row["text"]) for row in run_example(mixed_crawl, tmp_path / "output")]
    assert len(actual) == 4
    assert actual == expected


def test_storage_error_is_raised():
    class FailingFile(io.RawIOBase):
        def read(self, size):
            raise TimeoutError("storage")

    with pytest.raises(TimeoutError, match="storage"):
        list(WarcRecords(FailingFile()))


@pytest.mark.parametrize("expand_metadata", [False, True])
@pytest.mark.parametrize("model", [True, False])
def test_parquet_keeps_metadata_that_the_first_document_lacks(
    html, tmp_path, expand_metadata, model
):
    dated = html.replace("<head>", '<head><meta name="date" content="2024-05-01">')
    bare = "<p>The tide comes in twice a day."
    documents = Pagepith(comments=True, model=model).run(build_documents([bare, dated, bare]))
    list(ParquetWriter(str(tmp_path), batch_size=1, expand_metadata=expand_metadata).run(documents))
    [file] = tmp_path.iterdir()
    rows = [row.get("metadata", row) for row in pyarrow.parquet.read_table(file).to_pylist()]
    assert [row["author"] for row in rows] == ["", "Ann Marsh", ""]
    assert [row["published"] for row in rows] == ["", "2024-05-01", ""]
    assert all(isinstance(row["confidence"], float) for row in rows)


def test_invalid_document_does_not_end_the_task(html, tmp_path):
    documents = build_documents([html, None, html])
    documents[0].metadata["url"] = "https://example.org/\udcff"
    documents[0].id = "\ud800"
    step = Pagepith(site_chrome=True)
    written = list(JsonlWriter(str(tmp_path)).run(step.run(documents)))
    assert [document.id for document in written] == ["\ufffd", "2"]
    assert step.stats["clean_error"].total == 1
