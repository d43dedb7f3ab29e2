"""What the harnesses for atheris share: seeds from the project's own pages, and a mutator that knows LaTeX."""

import random
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import atheris

ROOT = Path(__file__).parent.parent
_PIECE = re.compile(r"\\[A-Za-z]+|.", re.DOTALL)


def sections() -> list[str]:
    pages = sorted(page for folder in ("cases", "tests/cases", "examples") for page in (ROOT / folder).rglob("*.md"))
    return [section for page in pages for section in re.split(r"^(?=#+ )", page.read_text(), flags=re.MULTILINE)]


def fuzz(read: Callable[[str], None], seeds: Sequence[str], words: Sequence[str], length: int) -> None:
    """Arguments go to libFuzzer. A folder among them keeps the corpus; a file is run once."""

    def mutated(data: bytes, limit: int, seed: int) -> bytes:
        # A changed byte seldom spells a command, so most changes are of whole pieces.
        draw, pieces = random.Random(seed), _PIECE.findall(data.decode(errors="ignore"))
        if draw.random() < 0.1:
            return atheris.Mutate(data, limit)
        donor = draw.choice(
            [[draw.choice(words)], [draw.choice(words)], _PIECE.findall(draw.choice(seeds)), pieces, []]
        )
        source, target = draw.randrange(len(donor) or 1), draw.randint(0, len(pieces))
        pieces[target : target + draw.choice((0, 0, 1, 1, 2, 6))] = donor[source : source + draw.randint(1, 12)]
        return "".join(pieces).encode()[:limit]

    with tempfile.TemporaryDirectory() as corpus:
        for number, text in enumerate(seed for seed in seeds if len(seed) <= length):
            Path(corpus, str(number)).write_text(text)
        is_replay = any(Path(argument).is_file() for argument in sys.argv[1:])
        arguments = [sys.argv[0], f"-max_len={length}", "-len_control=0", "-timeout=20", *sys.argv[1:]]
        atheris.Setup(
            arguments if is_replay else [*arguments, corpus],
            lambda data: read(data.decode(errors="ignore")),
            custom_mutator=mutated,
        )
        atheris.Fuzz()
