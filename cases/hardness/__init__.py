"""What is hard to learn, properly and improperly."""
