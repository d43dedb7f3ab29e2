"""The search for a derivation: which of the kernel's rules bring a step down to goals that the judge can decide.

`rewriting` puts in equations, `instances` uses hypotheses for all values, and `narrowing` looks inside. Each adds to a
plan (`plans`). `trials` tries one plan, after a glance by `screening`, and `candidates` tries those of one reading.
Nothing here is trusted: the kernel checks each derivation against the step as it was read.
"""
