"""Other forms of a step: with equations put in (`rewriting`, by `matching`), `narrowing` it, or up to `rounding`."""
