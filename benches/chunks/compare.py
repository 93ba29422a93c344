"""Compares pagepith's chunks with those of two splitters that are given its Markdown.

Prints a Markdown table of each one's time and defects. markdown-it-py finds the defects.
"""

import argparse
import json
import subprocess
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypedDict

from langchain_text_splitters import MarkdownTextSplitter
from markdown_it import MarkdownIt
from semantic_text_splitter import MarkdownSplitter

RUN_COUNT = 5
PARSER = MarkdownIt("commonmark").enable("table")


class Page(TypedDict):
    """A line of the output of main.rs."""

    markdown: str
    chunks: list[str]
    seconds: float
    markdown_seconds: float
    extract_markdown_seconds: float
    extract_chunks_seconds: float


def extract_pages(directory: Path, max_size: int) -> list[Page]:
    command = ["cargo", "bench", "--quiet", "--bench", "chunks", "--"]
    output = subprocess.check_output(
        [*command, str(directory.resolve()), str(max_size)], cwd=Path(__file__).parent
    )
    return [json.loads(line) for line in output.splitlines()]


def collect_lines(markdown: str) -> dict[str, set[str]]:
    """Groups the lines of `markdown` into code, table rows and others, without their prefixes."""
    lines = [line.lstrip("> ").strip() for line in markdown.split("\n")]
    kinds = ["other"] * len(lines)
    for token in PARSER.parse(markdown):
        if token.map and token.type in ("fence", "table_open"):
            start, end = token.map
            kinds[start:end] = [token.type] * (end - start)
    return {
        kind: {
            line for line, line_kind in zip(lines, kinds) if line and line_kind == kind
        }
        for kind in ("fence", "table_open", "other")
    }


def find_defects(
    chunk: str, page_lines: dict[str, set[str]]
) -> tuple[bool, bool, bool]:
    """Returns whether `chunk` has a broken fence, a headless table and a trailing heading.

    A fence is broken if it is unclosed, or if a line that is code in the page is none in the chunk.
    A table is headless if a line that is a row in the page is none in the chunk.
    """
    tokens = PARSER.parse(chunk)
    stray_lines = collect_lines(chunk)["other"] - page_lines["other"]
    has_unclosed_fence = any(
        token.map[1] - token.map[0] != token.content.count("\n") + 2
        for token in tokens
        if token.map and token.type == "fence"
    )
    leaf_types = [
        token.type for token in tokens if token.nesting >= 0 and token.type != "inline"
    ]
    return (
        has_unclosed_fence or bool(stray_lines & page_lines["fence"]),
        bool(stray_lines & page_lines["table_open"]),
        leaf_types[-1:] == ["heading_open"],
    )


def print_row(
    name: str, seconds: float, pages: Sequence[Page], chunks: Sequence[list[str]]
) -> None:
    defects: list[tuple[bool, bool, bool]] = []
    for page, page_chunks in zip(pages, chunks):
        page_lines = collect_lines(page["markdown"])
        defects.extend(find_defects(chunk, page_lines) for chunk in page_chunks)
    shares = " | ".join(f"{sum(column) / len(defects):.1%}" for column in zip(*defects))
    print(
        f"| {name} | {seconds / len(pages) * 1e6:,.0f} | {len(defects):,} | {shares} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directory", type=Path, help="a directory of gzipped HTML pages"
    )
    parser.add_argument(
        "--size", type=int, default=1500, help="the chunk size in characters"
    )
    arguments = parser.parse_args()
    pages = extract_pages(arguments.directory, arguments.size)
    splitters: dict[str, Callable[[str], list[str]]] = {
        "semantic-text-splitter": MarkdownSplitter(arguments.size).chunks,
        "langchain-text-splitters": MarkdownTextSplitter(
            chunk_size=arguments.size, chunk_overlap=0
        ).split_text,
    }

    print("| | µs a page | chunks | broken fence | headless table | trailing heading |")
    print("|---|---|---|---|---|---|")
    own_seconds = sum(page["seconds"] for page in pages)
    print_row("pagepith", own_seconds, pages, [page["chunks"] for page in pages])
    for name, split in splitters.items():
        runs = [partial(split, page["markdown"]) for page in pages]
        seconds = sum(
            min(timeit.repeat(run, number=1, repeat=RUN_COUNT)) for run in runs
        )
        print_row(name, seconds, pages, [run() for run in runs])

    rendering = sum(page["markdown_seconds"] for page in pages) / len(pages) * 1e6
    print(
        f"\nOnly pagepith's time includes rendering the Markdown: {rendering:.0f} µs a page."
    )
    with_chunks = sum(page["extract_chunks_seconds"] for page in pages)
    with_markdown = sum(page["extract_markdown_seconds"] for page in pages)
    ratio = with_chunks / with_markdown
    print(
        f"Extraction to chunks takes {ratio:.2f} times as long as extraction to Markdown."
    )


if __name__ == "__main__":
    main()
