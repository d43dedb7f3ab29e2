"""The risk of least squares on both sides of the interpolation threshold."""
