"""From layout to terms: what a step may mean, under the hypotheses and conventions in its scope."""
