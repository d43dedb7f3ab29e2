"""lemmalint inside other tools: pytest and IPython."""
