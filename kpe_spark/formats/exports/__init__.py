"""These modules read the exports of bibliographic databases and reference managers."""
