"""From a step to its verdict.

`trials` looks for a reading under which it holds, `screening` each before the judge sees it. If there is none, `doubts`
rules out the innocent causes and asks for `signs` of a slip, the best of which is one of the edits in `slips`. `advice`
says why the step stays open otherwise. `decisions` takes the steps of a chain through these.
"""
