"""This package turns files into documents, with no JVM."""
