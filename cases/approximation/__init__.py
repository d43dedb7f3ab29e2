"""What networks can express: the lecture on universal approximation and Barron's theorem."""
