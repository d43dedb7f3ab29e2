"""What an ellipsis stands for."""
