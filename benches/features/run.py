"""Prints the CPU time of every feature through the crate, the command, Python and JavaScript.

    python benches/features/run.py PAGES

PAGES is a directory of real `.html` or `.html.gz` files in UTF-8. Build everything first:

    cargo build --release --features cli && pip install ./python
    (cd js && npm install && npm run build)
"""

import argparse
import gzip
import json
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

ROOT = Path(__file__).resolve().parents[2]
URL = "https://example.org/page"
REAL_PAGE_COUNT = 150
SMALL_PAGE_COUNT = 500
START_UP_RUN_COUNT = 5
WARM_UP_ROUND_COUNT = 5


@dataclass(frozen=True)
class Feature:
    name: str
    output: Literal["markdown", "html", "record", "structured", "chunks", "explain", "chrome"]
    options: dict[str, object] = field(default_factory=dict)
    input: Literal["bytes", "string", "legacy"] = "bytes"
    unavailable_in: tuple[str, ...] = ()


FEATURES = [
    Feature("Markdown, from UTF-8 bytes", "markdown"),
    Feature("from a string", "markdown", input="string"),
    Feature("from an unlabelled legacy encoding", "markdown", input="legacy"),
    Feature("with 200 class selectors", "markdown", {"drop": [f".ad-{n}" for n in range(200)]}),
    Feature("with front matter", "markdown", {"front_matter": True}),
    Feature("with site chrome, learned and removed", "chrome"),
    Feature("with posts, product and items", "structured", {"structured": True}),
    Feature("chunks of 1,500 characters", "chunks", {"chunks": 1500}),
    Feature("clean HTML", "html"),
    Feature("the record", "record"),
    Feature("with the table of contents", "record", {"table_of_contents": True}),
    Feature("with removals and outlinks", "record", {"removals": True, "outlinks": True}),
    Feature(
        "with the language", "record", {"detect_language": True}, unavailable_in=("JavaScript",)
    ),
    Feature("with fingerprints", "record", {"fingerprint": True}),
    Feature("the explanation", "explain"),
]

Timer = Callable[[Feature, Path], float]
"""Returns the CPU seconds for all pages of a directory."""


def generate_page(size: int) -> str:
    """An article of at least `size` bytes, with a site's usual frame."""
    parts = [
        "<!doctype html><html lang=en><title>The estuary | Tide Tables</title>"
        "<nav><a href=/>Home</a> <a href=/ports>Ports</a></nav><main><h1>The estuary</h1>"
    ]
    while size > 0:
        n = len(parts)
        parts.append(
            f"<section id=reach-{n}><h2>Reach {n}</h2><p class=lead>The flood gets to buoy {n} "
            "about <em>fifty minutes</em> later each day. Off the café at Süderhöft it runs at "
            f"three knots, so read <a href=charts/{n}>chart {n}</a> first.</p><ul><li>Call lock {n}"
            f"<li>Keep the red posts to port</ul><table><tr><th>Tide<th>Height<tr><td>Springs<td>"
            f"{n} m</table><div class=promo><a href=/shop>Buy the almanac</a></div></section>"
        )
        size -= len(parts[-1])
    return "".join(parts) + "</main><footer><a href=/privacy>Privacy</a></footer>"


def read_real_pages(directory: Path) -> list[str]:
    paths = sorted(directory.glob("*.html*"))
    paths = paths[:: max(1, len(paths) // REAL_PAGE_COUNT)]
    contents = (
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths
    )
    return [content.decode("utf-8-sig", "replace") for content in contents]


def write_pages(directory: Path, pages: list[str]) -> None:
    """Writes `bytes/` and `legacy/` with a file for each page, and `rows.jsonl`."""
    for name in ("bytes", "legacy"):
        (directory / name).mkdir(parents=True)
    for index, page in enumerate(pages):
        (directory / "bytes" / f"{index}.html").write_bytes(page.encode())
        unlabelled = re.sub("(?i)charset|encoding=", "x", page).encode("cp1252", "replace")
        (directory / "legacy" / f"{index}.html").write_bytes(unlabelled)
    rows = (json.dumps({"html": page}, ensure_ascii=False) + "\n" for page in pages)
    (directory / "rows.jsonl").write_bytes("".join(rows).encode())


def get_input_directory(feature: Feature, directory: Path) -> Path:
    return directory / ("legacy" if feature.input == "legacy" else "bytes")


def time_process(*arguments: object, cwd: Path | None = None) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, arguments)), stdout=subprocess.DEVNULL, check=True, cwd=cwd)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_command(command: Path, start_up_seconds: float, feature: Feature, pages: Path) -> float:
    source = (
        pages / "rows.jsonl" if feature.input == "string" else get_input_directory(feature, pages)
    )
    arguments = {
        "markdown": ["extract"],
        "chrome": ["extract", "--site-chrome"],
        "html": ["extract", "--format=html"],
        "explain": ["explain"],
    }.get(feature.output, ["extract", "--format=json"])
    arguments += ["--quiet", "--threads=1", "--url", URL, "--options", json.dumps(feature.options)]
    return time_process(command, *arguments, source) - start_up_seconds


@contextmanager
def start_worker(*arguments: object) -> Iterator[Timer]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, arguments)), **pipes) as worker:

        def time_feature(feature: Feature, pages: Path) -> float:
            assert worker.stdin
            assert worker.stdout
            paths = sorted(map(str, get_input_directory(feature, pages).iterdir()))
            request = asdict(feature) | {"paths": paths, "url": URL}
            print(json.dumps(request), file=worker.stdin, flush=True)
            return float(worker.stdout.readline())

        yield time_feature


def measure_start_up(command: Path, page: Path) -> dict[str, float]:
    """The seconds from starting a process to one result, without the interpreter's own."""

    def measure_best(*arguments: object) -> float:
        return min(time_process(*arguments, cwd=ROOT / "js") for _ in range(START_UP_RUN_COUNT))

    html = json.dumps(page.read_text(encoding="utf-8"))
    return {
        "command": measure_best(command, "extract", page),
        "Python": measure_best(sys.executable, "-c", f"import pagepith; pagepith.extract({html})")
        - measure_best(sys.executable, "-c", ""),
        "JavaScript": measure_best("node", "-e", f"require('pagepith').extract({html})")
        - measure_best("node", "-e", ""),
    }


def print_table(title: str, timers: dict[str, Timer], pages: Path, round_count: int) -> None:
    page_count = len(list((pages / "bytes").iterdir()))
    print(f"\n| {title}, CPU ms a page | {' | '.join(timers)} |\n|{'---|' * (len(timers) + 1)}")
    for feature in FEATURES:
        # The interfaces alternate, so that system load affects them equally.
        names = [name for name in timers if name not in feature.unavailable_in]
        rounds = [
            {name: timers[name](feature, pages) for name in names} for _ in range(round_count)
        ]
        cells = dict.fromkeys(timers, "")
        for name in names:
            time = 1000 * min(seconds[name] for seconds in rounds) / page_count
            cells[name] = f"{time:.3f}" if time < 10 else f"{time:.0f}"
        print(f"| {feature.name} | {' | '.join(cells.values())} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every feature through every interface.")
    parser.add_argument("pages", type=Path, help="a directory of .html or .html.gz files in UTF-8")
    parser.add_argument("--command", type=Path, default=ROOT / "target/release/pagepith")
    parser.add_argument("--rounds", type=int, default=2, help="each figure is the best of these")
    args = parser.parse_args()
    real_pages = read_real_pages(args.pages)
    if not real_pages:
        parser.error(f"{args.pages} holds no .html files")
    page_sets = {
        f"{len(real_pages)} real pages": real_pages,
        "a 2 KB page": [generate_page(1_500)] * SMALL_PAGE_COUNT,
        "a 5 MB page": [generate_page(5_000_000)],
    }
    crate_worker = ["cargo", "bench", "--quiet", "--manifest-path", ROOT / "python/Cargo.toml"]
    subprocess.run([*map(str, crate_worker), "--bench=feature_worker", "--no-run"], check=True)

    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for title, pages in page_sets.items():
            write_pages(directory / title, pages)
        start_up = measure_start_up(args.command.resolve(), directory / "a 2 KB page/bytes/0.html")
        timers: dict[str, Timer] = {
            "crate": stack.enter_context(start_worker(*crate_worker, "--bench=feature_worker")),
            "command": partial(time_command, args.command, start_up["command"]),
            "Python": stack.enter_context(
                start_worker(sys.executable, Path(__file__).with_name("worker.py"))
            ),
            "JavaScript": stack.enter_context(start_worker("node", ROOT / "js/bench/worker.js")),
        }
        # V8 optimizes a function only after it has run for a while.
        for _ in range(WARM_UP_ROUND_COUNT):
            timers["JavaScript"](FEATURES[0], directory / next(iter(page_sets)))
        print(f"| start-up and one 2 KB page | {' | '.join(start_up)} |\n|---|---|---|---|")
        print(
            f"| CPU ms | {' | '.join(f'{1000 * seconds:.1f}' for seconds in start_up.values())} |"
        )
        for title in page_sets:
            print_table(title, timers, directory / title, args.rounds)


if __name__ == "__main__":
    main()
