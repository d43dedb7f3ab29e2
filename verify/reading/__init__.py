"""From files to terms: files → displays → tokens → layout → terms and givens, with positions kept."""
