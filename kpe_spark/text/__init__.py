"""Raw text to tokens, sentences, sections, stems and tags, a batch at a time."""
