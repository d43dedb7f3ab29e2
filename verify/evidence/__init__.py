"""Results and their evidence. Only this package makes `proved` and `refuted`."""
