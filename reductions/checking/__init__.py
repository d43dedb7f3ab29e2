"""From a reduction to a verdict: decide each side, carry the witnesses across, and report."""
