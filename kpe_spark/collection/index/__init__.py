"""This package reads an index's rows, settings and summaries with no Spark. `kpe_spark.spark.index` writes them."""
