"""This script times each reader at a usual size and at ten times that, on regular and on awkward input.

A reader whose time grows with the size alone has a ratio of about 10.
"""

import io
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.readers import read_documents
from kpe_spark.formats.wikitext import plain_text

PROSE = "Heat pumps store thermal energy, and peat bogs store carbon. "
USUAL = 1000  # repeats of each piece


def _repeated(opening: str, piece: str, closing: str = "", share: float = 1) -> Callable[[int], bytes]:
    return lambda n: (opening + "".join(piece.replace("#", str(at)) for at in range(int(n * share))) + closing).encode()


def _saved(save: Callable[[io.BytesIO], object]) -> bytes:
    save(file := io.BytesIO())
    return file.getvalue()


def _workbook(count: int) -> bytes:
    book = openpyxl.Workbook()
    for row in [("id", "text"), *((at, f"{PROSE}{at}") for at in range(count))]:
        book.active.append(row)
    return _saved(book.save)


def _word_document(count: int) -> bytes:
    document = docx.Document()
    for _ in range(count // 5):
        document.add_paragraph(PROSE)
    return _saved(document.save)


def _pdf(count: int, word: str) -> bytes:
    lines = "".join(f"BT/F 9 Tf 50 {750 - 12 * at} Td({PROSE}{word} {'x' * at})Tj ET\n" for at in range(40))
    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents 4 0 R>>"
    kids = [f"{5 + at} 0 R" for at in range(count // 100)]
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"]
    objects += [
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Length {len(lines)}>>\nstream\n{lines}\nendstream",
    ]
    body = "".join(f"{at} 0 obj\n{it}\nendobj\n" for at, it in enumerate(objects + [page] * len(kids), 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


_PUBMED = f"<PubmedArticle><M><PMID>#</PMID><Article><ArticleTitle>{PROSE}</ArticleTitle></Article></M></PubmedArticle>"
SAMPLES: dict[str, Callable[[int], bytes]] = {
    "regular.parquet": lambda n: _saved(lambda file: pq.write_table(pa.table({"text": [PROSE] * n}), file)),
    "regular.jsonl": _repeated("", json.dumps({"id": "#", "text": PROSE}) + "\n"),
    "regular.json": lambda n: json.dumps({"items": [{"text": PROSE}] * n}).encode(),
    "many arrays.json": lambda n: json.dumps({f"k{at}": {"a": [{"b": 1}]} for at in range(n)}).encode(),
    "regular.csv": _repeated("id,text\n", f'#,"{PROSE}"\n'),
    "open quotes.csv": _repeated("id,title,text\n", '#,a","b\n'),
    "backslashes.csv": _repeated("id,title,text\n", '#,a\\","b\\"\n'),
    "open quotes.tsv": _repeated("id\ttitle\ttext\n", '#\ta"\t"b\n'),
    "wide.csv": lambda n: (",".join(["text", *(f"c{at}" for at in range(n))]) + "\n").encode() * 2 + b"a," * n + b"a",
    "regular.xlsx": _workbook,
    "regular.ris": _repeated("", f"TY  - JOUR\nTI  - Bogs #\nAB  - {PROSE}\nER  - \n"),
    "one long field.ris": _repeated("TY  - JOUR\nAB  - A\n", f"{PROSE}\n", "ER  - \n"),
    "never closed.ris": _repeated("", "TY  - JOUR\nTI  - Bogs #\n"),
    "regular.ciw": _repeated("FN x\nVR 1.0\n", f"PT J\nTI Bogs #\nAB {PROSE}\nER\n"),
    "regular.enw": _repeated("", f"%0 Journal Article\n%T Bogs #\n%X {PROSE}\n\n"),
    "regular.nbib": _repeated("", f"PMID- #\nTI  - Bogs\nAB  - {PROSE}\n      {PROSE}\n\n"),
    "spaces.nbib": _repeated("PMID- 1\nTI  - A", " " * 50, "b\n"),
    "regular.bib": _repeated("", "@article{k#,\ntitle={Poincar\\'{e} #},\nabstract={" + PROSE + "}}\n"),
    "open braces.bib": _repeated("", "@article{k#,\ntitle={{{Bogs,\n"),
    "one long field.bib": _repeated("@article{k,\ntitle={", "\\'{e} $x$ ", "}}"),
    "pubmed.xml": _repeated("<PubmedArticleSet>", _PUBMED, "</PubmedArticleSet>"),
    "set.xml": _repeated("<pmc-articleset>", f"<article><body><p>{PROSE}</p></body></article>", "</pmc-articleset>"),
    "paper.xml": _repeated("<article><body>", f"<sec><title>A</title><p>{PROSE}</p></sec>", "</body></article>"),
    "regular.html": _repeated("<body><article>", f"<p>{PROSE}#</p>", share=0.2),
    "long.html": _repeated("<body><article>", f"<p>{PROSE}#</p>"),
    "nested menus.html": _repeated("<body>", f'<div class="menu">{PROSE}', share=0.2),
    "nested headings.html": _repeated("<body>", "<div><h1><span>", share=0.06),
    "links.html": _repeated(f"<body><p>{PROSE * 20}", '<div><a href="#">Link #</a></div>', share=0.5),
    "inline.html": _repeated("<body><p>", f"<b>#</b>{PROSE}<br>", share=0.5),
    "tables.html": _repeated("<body><table>", f"<tr><td>#<td>{PROSE}", share=0.3),
    "regular.txt": _repeated("", PROSE * 10),
    "open front matter.md": _repeated("---\n", "a: b\n"),
    "regular.docx": _word_document,
    "regular.pdf": lambda n: _pdf(n, "a"),
    "accents.pdf": lambda n: _pdf(n, "\\310o" * 5),
    "regular.wikitext": _repeated("", f"{PROSE}[[a|b]]{{{{c|d}}}}<ref>e</ref>\n"),
    **{
        f"unclosed {piece}.wikitext": _repeated("", f"{piece} word ")
        for piece in ("{{a|", "<ref name=a", "<div>", "[[a|", "\n{|", "<!--", "[http:a", "<li>", "{{{a|")
    },
}


def _seconds(name: str, content: bytes, folder: Path) -> float:
    path = folder / f"sample{Path(name).suffix}"
    path.write_bytes(content)
    start = time.perf_counter()
    if path.suffix == ".wikitext":
        plain_text(content.decode())
    else:
        list(read_documents(list_files([path])[0], Columns()))
    return time.perf_counter() - start


def main() -> None:
    print("| Input | Usual size, ms | Ten times that, ms | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, make in SAMPLES.items():
            contents = make(USUAL), make(10 * USUAL)
            usual, large = (min(_seconds(name, it, Path(folder)) for _ in range(2)) for it in contents)
            print(
                f"| {' '.join(name.split())} | {1000 * usual:.1f} | {1000 * large:.0f} | {large / usual:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
