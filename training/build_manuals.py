"""Builds a training corpus from Debian's documentation packages, labelled from their markup.

Usage: build_manuals.py OUTPUT_DIRECTORY. Needs apt-get, dpkg-deb and the package selectolax.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

PAGES_PER_MANUAL = 8
MAX_PAGE_BYTES = 120_000
MIN_CONTENT_CHARS = 120
# A page with a higher share of link text is an index.
MAX_LINKED_SHARE = 0.5
MIN_PASSAGE_CHARS = 12
BLOCK_ELEMENTS = "p, div, li, dt, dd, td, th, pre, br, h1, h2, h3, h4, h5, h6, summary, caption"


def unpack_package(package: str, directory: Path) -> Path:
    """Downloads and unpacks `package` once, and returns its root."""
    root = directory / package
    if not root.exists():
        subprocess.run(["apt-get", "download", "-qq", package], cwd=directory, check=True)
        [archive] = directory.glob(f"{package}_*.deb")
        subprocess.run(["dpkg-deb", "--extract", archive, root], check=True)
    return root


def list_passages(nodes: list[LexborNode]) -> list[str]:
    texts = (text for node in nodes for text in node.text(separator="\0").split("\0"))
    passages = (" ".join(text.split()) for text in texts)
    return [passage for passage in passages if len(passage) >= MIN_PASSAGE_CHARS]


def normalize_text(text: str) -> str:
    """Keeps what `pagepith eval` compares: lower-cased letters and digits."""
    return "".join(filter(str.isalnum, text.lower()))


def label_page(html: str, generator: dict[str, str]) -> dict[str, object] | None:
    """Returns the ground truth, or None for a page with too little content."""
    tree = LexborHTMLParser(html)
    tree.strip_tags(["head", "script", "style", "noscript"])
    all_passages = list_passages(tree.css("body"))
    for node in reversed(tree.css(generator.get("exclude", "head"))):
        node.decompose()
    for node in tree.css(BLOCK_ELEMENTS):
        node.insert_before("\n")
        node.insert_after("\n")
    selector = generator["content"]
    content = tree.css(f":is({selector}):not(:is({selector}) *)")
    text = " ".join(" ".join(node.text() for node in content).split())
    linked_chars = sum(len(link.text()) for node in content for link in node.css("a[href]"))
    if len(text) < MIN_CONTENT_CHARS or linked_chars > MAX_LINKED_SHARE * len(text):
        return None
    normalized = normalize_text(text)
    outside = [passage for passage in all_passages if normalize_text(passage) not in normalized]
    return {"main_content": text, "with": list_passages(content), "without": outside}


def sample_pages(root: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """Yields the name and text of the UTF-8 pages, in an order that depends only on their paths."""
    paths = [path for path in root.glob(pattern) if path.is_file() and not path.is_symlink()]
    paths.sort(key=lambda path: hashlib.sha256(bytes(path.relative_to(root))).digest())
    for path in paths:
        if path.stat().st_size <= MAX_PAGE_BYTES:
            try:
                yield path.name, path.read_text(encoding="utf-8-sig")
            except UnicodeDecodeError:
                continue


def build_corpus(output_directory: Path, package_directory: Path) -> None:
    config = tomllib.loads(Path(__file__).with_name("manuals.toml").read_text(encoding="utf-8"))
    for subdirectory in ["html", "ground-truth"]:
        (output_directory / subdirectory).mkdir(parents=True)
    for name, manual in config["manuals"].items():
        root = unpack_package(manual["package"], package_directory)
        generator = config["generators"][manual["generator"]]
        pages = sample_pages(root, manual.get("pages", "**/*.html"))
        labelled = ((*page, truth) for page in pages if (truth := label_page(page[1], generator)))
        selected = list(islice(labelled, PAGES_PER_MANUAL))
        if not selected:
            sys.exit(f"{name}: no page matches the selector {generator['content']!r}")
        for index, (file_name, html, truth) in enumerate(selected):
            # The translations of a manual share a host, so that they are in one fold.
            url = f"https://{name.partition('-')[0]}.example/{file_name}"
            # With a page type, these pages would teach the router that any plain page is a manual.
            record = {"url": url, "ground_truth": truth}
            page_id = f"{name}-{index}"
            (output_directory / f"html/{page_id}.html").write_text(html, encoding="utf-8-sig")
            (output_directory / f"ground-truth/{page_id}.json").write_text(json.dumps(record))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temp_directory:
        build_corpus(Path(sys.argv[1]), Path(temp_directory))
