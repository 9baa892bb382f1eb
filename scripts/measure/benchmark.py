"""Prints the tables of docs/speed.md. It needs Linux, the extra `benchmark`, and an otherwise idle machine."""

import argparse

from kpe_spark import Extractor
from scripts.measure.speed import jobs, one_core, vocabulary

PARTS = {
    part.__name__: part
    for part in (
        one_core.beside_peers,
        one_core.by_stage,
        one_core.start_up,
        jobs.extraction,
        jobs.counting,
        jobs.scaling,
        jobs.awkward_input,
        vocabulary.large_vocabulary,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    wanted = parser.parse_args().only
    Extractor().extract("Only start_up should include compiling (IC).")
    for name in wanted:
        PARTS[name]()


if __name__ == "__main__":
    main()
