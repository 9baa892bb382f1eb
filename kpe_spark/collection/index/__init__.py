"""An index as stored, and its readers that need no Spark. `kpe_spark.spark.index` writes it."""
