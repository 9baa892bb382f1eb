"""The Spark jobs. Only this package imports pyspark."""
