"""Turns a directory of WARC files into gzipped JSON Lines, with datatrove.

    python warc_to_jsonl.py CRAWL OUTPUT --workers 2

A second run does only the tasks that did not finish. For a cluster, give the same pipeline to
datatrove's Slurm or Ray executor.
"""

import argparse
from pathlib import Path

from datatrove.executor.local import LocalPipelineExecutor
from datatrove.pipeline.writers.jsonl import JsonlWriter

from pagepith.datatrove import Pagepith, WarcReader

PATTERN = "**/*.warc*"


def main() -> None:
    parser = argparse.ArgumentParser(description="Turn a directory of WARC files into JSON Lines.")
    parser.add_argument("crawl", type=Path, help="a directory of .warc or .warc.gz files")
    parser.add_argument("output", type=Path, help="a directory for the results and logs")
    parser.add_argument("--workers", type=int, default=2, help="how many processes to use")
    args = parser.parse_args()

    archives = list(args.crawl.glob(PATTERN))
    if not archives:
        parser.error(f"{args.crawl} holds no WARC files")
    LocalPipelineExecutor(
        pipeline=[
            WarcReader(str(args.crawl), glob_pattern=PATTERN),
            Pagepith("markdown"),
            JsonlWriter(str(args.output / "pages")),
        ],
        tasks=len(archives),
        workers=args.workers,
        logging_dir=str(args.output / "logs"),
    ).run()


if __name__ == "__main__":
    main()
