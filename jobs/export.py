"""`kpe export` for spark-submit, with the same flags."""

import sys

from kpe_spark.cli import main

if __name__ == "__main__":
    main(["export", *sys.argv[1:]])
