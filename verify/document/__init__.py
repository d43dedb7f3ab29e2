"""What a document states, before any formula is given a meaning.

The `outliner` cuts the text into `sentences` and makes `statements` of their formulas. `cues` gives each its role,
`quantifiers` its particular letters and `topics` its subject. `hints` adds the hypotheses that `prose` and `laws` find
in words, and `links` lists what there is to check.
"""
