"""Measures pages a second: the command on one and two threads, and the datatrove step.

    python benches/throughput.py PAGES --command ../target/release/pagepith

It needs a release build of the package, its datatrove extra and trafilatura, and an idle machine.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from datatrove.executor.local import LocalPipelineExecutor
from datatrove.pipeline.extractors.trafilatura import Trafilatura
from datatrove.pipeline.readers.warc import WarcReader
from datatrove.pipeline.writers.jsonl import JsonlWriter

from pagepith.datatrove import Pagepith

Pages = Sequence[tuple[str, str]]
PARTS = ["threads", "datatrove"]
ROUND_COUNT = 5
WORKER_COUNT = 2


def read_pages(directory: Path) -> Pages:
    def read(path: Path) -> str:
        content = path.read_bytes()
        return (gzip.decompress(content) if path.suffix == ".gz" else content).decode(
            errors="replace"
        )

    paths = sorted(directory.glob("*.html*"))
    return [(f"https://example.org/{path.stem}", read(path)) for path in paths]


def write_warc(path: Path, pages: Pages) -> None:
    with path.open("wb") as archive:
        for url, html in pages:
            block = (
                f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{html}".encode()
            )
            head = (
                f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <{url}>\r\n"
                f"WARC-Date: 2024-05-01T00:00:00Z\r\nWARC-Target-URI: {url}\r\n"
                "WARC-Identified-Payload-Type: text/html\r\n"
                f"Content-Type: application/http\r\nContent-Length: {len(block)}\r\n\r\n"
            )
            archive.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 6))


def measure_seconds(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def time_command(*arguments: object) -> float:
    words = [str(argument) for argument in arguments]
    return measure_seconds(partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True))


def measure_best_times(*benchmarks: Callable[[], float]) -> list[float]:
    """Interleaves the benchmarks, so that system load affects them equally."""
    rounds = [[benchmark() for benchmark in benchmarks] for _ in range(ROUND_COUNT)]
    return [min(times) for times in zip(*rounds, strict=True)]


def benchmark_threads(command: Path, directory: Path, pages: Pages, temp_directory: Path) -> None:
    rows, archive = temp_directory / "pages.jsonl", temp_directory / "pages.warc.gz"
    with rows.open("w", encoding="utf-8") as file:
        for url, html in pages:
            print(json.dumps({"url": url, "html": html}, ensure_ascii=False), file=file)
    write_warc(archive, pages)
    for name, source in [("directory", directory), (".jsonl", rows), (".warc.gz", archive)]:
        run = partial(time_command, command, "extract", source, "-q", "-f", "json", "--threads")
        one, two = (
            len(pages) / best for best in measure_best_times(partial(run, 1), partial(run, 2))
        )
        print(f"command, {name}: {one:.0f} pages/s on 1 thread, {two:.0f} on 2: {two / one:.2f}x")


def benchmark_datatrove(pages: Pages, temp_directory: Path) -> None:
    crawl = temp_directory / "crawl"
    crawl.mkdir()
    for worker in range(WORKER_COUNT):
        write_warc(crawl / f"{worker}.warc.gz", pages[worker::WORKER_COUNT])
    for step in (Pagepith(), Trafilatura()):
        output = temp_directory / type(step).__name__
        pipeline: list[Any] = [WarcReader(str(crawl)), step, JsonlWriter(str(output / "pages"))]
        executor = LocalPipelineExecutor(
            pipeline, tasks=WORKER_COUNT, logging_dir=str(output / "logs")
        )
        total_seconds = measure_seconds(executor.run)
        step_seconds = json.loads((output / "logs" / "stats.json").read_text())[1]["time_stats"][
            "total"
        ]
        print(
            f"datatrove, {output.name}: {len(pages) / total_seconds:.0f} pages/s for the whole "
            f"run on {WORKER_COUNT} workers; the step alone {len(pages) / step_seconds:.0f} "
            "pages/s a worker"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the command and datatrove.")
    parser.add_argument("pages", type=Path, help="a directory of .html or .html.gz files in UTF-8")
    parser.add_argument("--command", type=Path, default="pagepith", help="a release build")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    pages = read_pages(args.pages)
    print(f"{len(pages)} pages; best of {ROUND_COUNT} rounds, wall time")
    with tempfile.TemporaryDirectory() as name:
        temp_directory = Path(name)
        if "threads" in args.only:
            benchmark_threads(args.command, args.pages, pages, temp_directory)
        if "datatrove" in args.only:
            benchmark_datatrove(pages, temp_directory)


if __name__ == "__main__":
    main()
