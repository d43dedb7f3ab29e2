"""What to make of a step that was not confirmed. It can weaken a verdict, and never strengthen or restate one.

`excuses` rules out the innocent readings of a failure. On a page, `triage` then asks for a sign of a slip
(`slip_evidence`), such as one of the `slips` of the pen. `repairs` says what to write, and `advice` what to give.
"""
