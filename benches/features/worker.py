"""Python's side of `run.py`: for each JSON request on standard input, prints its CPU seconds."""

import json
import sys
import time
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any

import pagepith


def measure_seconds(request: dict[str, Any]) -> float:
    extractor, profiles = pagepith.Extractor(**request["options"]), pagepith.SiteProfiles()
    contents = [Path(path).read_bytes() for path in request["paths"]]
    pages = [page.decode() if request["input"] == "string" else page for page in contents]
    readers: dict[str, Callable[[pagepith.Extraction], object]] = {
        "html": attrgetter("html"),
        "explain": pagepith.Extraction.explain,
        "record": pagepith.Extraction.to_dict,
        "chunks": lambda page: page.chunks(request["options"]["chunks"]),
        "structured": attrgetter("posts", "product", "items", "structured_data", "markdown"),
    }
    read_output = readers.get(request["output"], attrgetter("markdown"))

    start = time.process_time()
    for html in pages:
        if request["output"] == "chrome":
            document = extractor.parse(html, request["url"])
            read_output(extractor.select(document, profiles.learn("site", document)))
        else:
            read_output(extractor.extract(html, request["url"]))
    return time.process_time() - start


for line in sys.stdin:
    print(measure_seconds(json.loads(line)), flush=True)
