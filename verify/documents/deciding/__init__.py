"""From a step to its verdict.

`trials` looks for a reading under which it holds, `screening` each before the judge sees it. If there is none, `doubts`
tells whether the failure is a finding, above all by the `slips` that would explain it, and `advice` says why the step
stays open otherwise. `decisions` takes the steps of a chain through these.
"""
