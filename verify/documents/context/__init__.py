"""What a step may assume.

The page gives the `sorts` of its names and its `facts`.
`conventions`, `shorthand` and `densities` add what goes unsaid.
"""
