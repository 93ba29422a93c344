"""Runs one Python extractor on the batches of pages that arrive on standard input.

A batch is a line with the pages' lengths in bytes, then the pages in UTF-8. Its response is one
line of JSON: each page's seconds of thread CPU time and its text, or null if extraction failed.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial

Extract = Callable[[str], str | None]


def load_extractor(name: str) -> Extract:
    """Imports one extractor, set to give the main content and nothing else."""
    if name == "resiliparse":
        from resiliparse.extract.html2text import extract_plain_text

        return partial(extract_plain_text, main_content=True, list_bullets=False, alt_texts=False)
    import trafilatura

    return partial(trafilatura.extract, include_comments=False)


def time_extraction(extract: Extract, html: str) -> tuple[float, str | None]:
    """Returns the CPU time and the text of one page."""
    start = time.thread_time()
    try:
        text = extract(html) or ""
    except Exception:  # noqa: BLE001 - a peer's failure is a result, and is reported as one
        text = None
    return time.thread_time() - start, text


def main() -> None:
    """Processes batches until the input ends."""
    extract = load_extractor(sys.argv[1])
    source = sys.stdin.buffer
    while lengths := source.readline().split():
        pages = [source.read(int(length)).decode() for length in lengths]
        print(json.dumps([time_extraction(extract, html) for html in pages]), flush=True)


if __name__ == "__main__":
    main()
