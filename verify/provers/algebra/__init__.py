"""What the simplifier computes with: rational functions over atoms, intervals, facts and signs."""
