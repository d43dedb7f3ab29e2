"""The layout of formulas, before they have a meaning: tokens → nodes → chains, each with its place in the text."""
