"""From readings to verdicts. `readings` serves both a stated claim (`claims`) and a step of a page (`links`).

A document (`documents`) is checked in `passages`, whose results are cached by content (`keys`) and then given their
`places`. `displays` lists those that a comment states to be claims.
"""
