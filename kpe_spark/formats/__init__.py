"""Files to documents, with no JVM."""
