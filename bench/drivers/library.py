"""Drives the search libraries, SQLite FTS5 and Lucene, on a folder of markdown.

Reads one JSON job from standard input and writes one JSON result. Both libraries get the same
documents: title, headings and body as three fields, stemmed, ranked by BM25, with the text stored.
"""

import json
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypedDict

HITS = 10
SUFFIXES = (".md", ".markdown", ".mdx")
FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.S)
FENCE_OR_HEADING = re.compile(r"\n(?:[ \t]*(```|~~~)|#{1,6} +([^\n]*))")


class Job(TypedDict):
    action: str  # "build" or "search"
    java: list[str] | None  # the command that runs Lucene.java, or None for FTS5
    sections: bool  # index each section as a document, instead of each page
    corpus: str
    index: str
    queries: list[list[str]]
    rounds: int


class Searched(TypedDict):
    pages: list[list[str]]  # for each query, its hits
    milliseconds: list[float]  # for each query in each round


class Document(NamedTuple):
    path: str
    title: str
    headings: str
    body: str


def headings_of(text: str, start: int) -> list[tuple[int, str]]:
    headings, fenced = [], False
    for match in FENCE_OR_HEADING.finditer("\n" + text, start):
        if match[1]:
            fenced = not fenced
        elif not fenced:
            headings.append((match.start(), re.sub(r"<[^>]*>|\\", "", match[2]).strip()))
    return headings


def documents(corpus: Path, sections: bool) -> Iterator[Document]:
    for path in sorted(str(p.relative_to(corpus)) for p in corpus.rglob("*") if p.suffix in SUFFIXES and p.is_file()):
        text = (corpus / path).read_bytes().decode("utf-8", "replace")
        front = FRONT_MATTER.match(text)
        headings = headings_of(text, front.end() if front else 0)
        named = front and re.search(r"^title: *(.+)", front[0], re.M)
        title = named[1] if named else headings.pop(0)[1] if headings else Path(path).stem
        if sections:
            for (start, heading), (end, _) in zip([(0, ""), *headings], [*headings, (len(text), "")]):
                yield Document(path, title, heading, text[start:end])
        else:
            yield Document(path, title, "\n".join(heading for _, heading in headings), text)


def depth(job: Job) -> int:
    """How many documents to rank to have ten different pages."""
    return 10 * HITS if job["sections"] else HITS


def build_fts5(job: Job) -> None:
    db = sqlite3.connect(job["index"])
    db.executescript("""
        PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-65536;
        CREATE VIRTUAL TABLE t USING fts5(path UNINDEXED, title, headings, body, tokenize='porter unicode61');""")
    db.executemany("INSERT INTO t VALUES(?,?,?,?)", documents(Path(job["corpus"]), job["sections"]))
    db.executescript("INSERT INTO t(t) VALUES('optimize'); VACUUM;")
    db.close()


def ask_fts5(db: sqlite3.Connection, words: list[str], limit: int) -> list[str]:
    expression = " OR ".join(f'"{word}"' for word in words) or '""'
    best: dict[str, int] = {}
    ranked = db.execute("SELECT rowid FROM t WHERE t MATCH ? ORDER BY bm25(t,0,10,3,1) LIMIT ?", (expression, limit))
    for (row,) in ranked.fetchall():
        if len(best) < HITS:
            best.setdefault(db.execute("SELECT c0 FROM t_content WHERE id=?", (row,)).fetchone()[0], row)
    for row in best.values():
        db.execute("SELECT snippet(t,3,'[',']','...',30) FROM t WHERE t MATCH ? AND rowid=?", (expression, row)).fetchone()
    return list(best)


def search_fts5(job: Job) -> Searched:
    db = sqlite3.connect(job["index"])
    db.execute("PRAGMA mmap_size=2000000000")
    pages = [ask_fts5(db, words, depth(job)) for words in job["queries"]]
    milliseconds = []
    for words in job["queries"] * job["rounds"]:
        start = time.perf_counter()
        ask_fts5(db, words, depth(job))
        milliseconds.append((time.perf_counter() - start) * 1e3)
    return {"pages": pages, "milliseconds": milliseconds}


def build_lucene(job: Job, java: list[str]) -> None:
    with subprocess.Popen([*java, "build", job["index"]], stdin=subprocess.PIPE) as process:
        assert process.stdin
        for document in documents(Path(job["corpus"]), job["sections"]):
            process.stdin.write(b"".join(len(field).to_bytes(4, "big") + field for field in map(str.encode, document)))
    if process.returncode:
        sys.exit("Lucene failed to build its index")


def search_lucene(job: Job, java: list[str]) -> Searched:
    # FTS5 weights fields inside one BM25 score. Lucene adds a score for each, so its weights are small.
    weights = "0.5,0.25,1" if job["sections"] else "0.5,0,1"
    output = subprocess.run(
        [*java, "search", job["index"], str(depth(job)), weights, str(job["rounds"])],
        input="".join(" ".join(words) + "\n" for words in job["queries"]),
        stdout=subprocess.PIPE, encoding="utf-8", check=True,
    ).stdout
    rows = [line.split("\t") for line in output.splitlines()]
    return {"pages": [row[1:] for row in rows[: len(job["queries"])]], "milliseconds": [float(row[0]) for row in rows]}


def main() -> None:
    job: Job = json.load(sys.stdin)
    java = job["java"]
    if job["action"] == "search":
        json.dump(search_lucene(job, java) if java else search_fts5(job), sys.stdout)
        return
    start = time.perf_counter()  # the interpreter's own start is not charged to the library
    if java:
        build_lucene(job, java)
    else:
        build_fts5(job)
    json.dump({"seconds": time.perf_counter() - start}, sys.stdout)


if __name__ == "__main__":
    main()
