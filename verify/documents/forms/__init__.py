"""Other forms of a step.

`rewriting` puts equations in, which `matching` finds, and `narrowing` leaves only what changes. `rounding` and `slack`
serve the steps that hold up to a last decimal, or up to a constant.
"""
