"""The Greek letters, by their LaTeX names."""

import unicodedata


def greek_letter(command: str) -> str | None:
    """The letter that a command, without its backslash, stands for."""
    if command == "varpi":
        return "ϖ"  # it is written so as not to be π
    name = command.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # Unicode's spelling
    try:
        return unicodedata.lookup(
            f"GREEK {'CAPITAL' if command.removeprefix('var').istitle() else 'SMALL'} LETTER {name}"
        )
    except KeyError:
        return None
