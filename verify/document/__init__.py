"""What a document states, before any formula is given a meaning.

The `outliner` cuts the text into `sentences` and makes `statements` of their formulas. `cues` gives each its role,
`prose` and `chance` add the hypotheses that are put in words, and `steps` lists what there is to check.
"""
