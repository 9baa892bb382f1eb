"""Prints the time and memory for large documents, for those past a limit, and for ten times a corpus.

It needs Linux.
"""

import gzip
import io
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pypdfium2

from kpe_spark import Extractor
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.pdf import MAX_PAGES
from kpe_spark.formats.readers import read_documents
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from scripts.shared_data import data_path, labelled, print_row

MOST_BYTES, MOST_SECONDS = 3 << 30, 120  # past these the trial is killed, and the script fails


def blank_pdf(pages: int) -> bytes:
    document, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(612, 792).close()
    document.save(saved)
    return saved.getvalue()


def trials() -> Iterator[tuple[str, str, bytes]]:
    """Yields what each trial is, its file's name, and its content."""
    papers = "\n".join(row["text"] for row in labelled("semeval2010.train"))
    book = "\n".join(pq.read_table(data_path("wikipedia/articles"))["text"][:3000].to_pylist())
    yield "A paper, 50,000 characters", "paper.txt", papers[:50_000].encode()
    yield "Ten times that", "papers.txt", papers[:500_000].encode()
    yield "A hundred times", "proceedings.txt", papers[:5_000_000].encode()
    yield "A book of 10 million", "book.txt", book[:10_000_000].encode()
    yield "At the limit, 20 million", "most.txt", book[:MAX_DOCUMENT_LENGTH].encode()
    yield "One character more", "more.txt", book[: MAX_DOCUMENT_LENGTH + 1].encode()
    yield "A word of 10 million letters in a paper", "word.txt", f"{papers[:50_000]} {'acgt' * 2_500_000}".encode()
    yield "4 GB of text, gzipped", "large.txt.gz", gzip.compress(b"heat pump " * 10_000_000) * 40
    yield "XML nested 100,000 deep", "deep.xml", f"<article>{'<sec>' * 100_000}{'</sec>' * 100_000}</article>".encode()
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    nested = f'<!DOCTYPE article [<!ENTITY e0 "heat">{entities}]><article><body><p>&e9;</p></body></article>'
    yield "XML entities that would expand to 4 GB", "entities.xml", nested.encode()
    yield f"A PDF of {MAX_PAGES + 1:,} pages", "long.pdf", blank_pdf(MAX_PAGES + 1)


def tried(path: Path) -> tuple[str, str, str]:
    """Returns the time, the memory above that of a loaded extractor, and what became of the file.

    It needs a process of its own.
    """
    extractor = Extractor()
    extractor.extract("Divers map the coral reef.")
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    loaded, started = psutil.Process().memory_info().rss, time.perf_counter()
    inputs = Inputs.find([path])
    (document,) = read_documents(inputs.files[0], inputs.columns)
    result = "Rejected" if document.reason else f"{len(extractor.extract(document.text or ''))} keyphrases"
    seconds = time.perf_counter() - started
    peak = 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return f"{seconds:.2f} s", f"{max(peak - loaded, 0) / 1e6:,.0f} MB", result


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        print_row("Document", "Time", "Added memory", "Result", header=True)
        for label, name, content in trials():
            Path(scratch, name).write_bytes(content)
            print_row(label, *processes.submit(tried, Path(scratch, name)).result())


if __name__ == "__main__":
    main()
