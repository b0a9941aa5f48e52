"""Weigh the signs of a chatbot's remark: `python -m trials.derive_remarks CORPUS`.

A logistic regression sets the model-written remarks in remarks/chat.txt against the lookalikes in
remarks/story.txt, and against the paragraphs of the corpus's novels and of the drafts.
"""

from __future__ import annotations

import json
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy
from scipy import optimize, sparse, special

from redthread.manuscript.reading import read_manuscript
from redthread_checks.remarks import BIAS, could_be_remark, signs_in
from redthread_core import Text
from trials.derive_lists import write

HERE = Path(__file__).parent
#: A lookalike counts as this many paragraphs of a novel, and a remark as this many.
LOOKALIKE, REMARK = 6, 6
PENALTY = 0.05


def examples(texts: Iterable[Text]) -> Iterator[set[str]]:
    for text in texts:
        for paragraph in text.paragraphs:
            line = text.folded_narration[paragraph.start : paragraph.end].strip("*_#>([ ")
            if could_be_remark(line):
                yield signs_in(paragraph.text, line)


def fitted(groups: list[tuple[list[set[str]], int, float]]) -> dict[str, float]:
    """Each group is its examples, whether they are remarks, and what each counts for."""
    rows = [(signs, label, weight) for found, label, weight in groups for signs in found]
    in_remarks = Counter(sign for signs, label, _ in rows if label for sign in signs)
    in_all = Counter(sign for signs, _, _ in rows for sign in signs)
    # A rare word of one novel says nothing of the next, and a name must carry no weight.
    names = sorted(s for s, n in in_all.items() if in_remarks[s] >= 2 or ("+" not in s and n >= 60))
    index = {name: at for at, name in enumerate(names)}
    cells = [(r, index[s]) for r, (signs, _, _) in enumerate(rows) for s in signs if s in index]
    table = sparse.csr_matrix(
        ([len(rows[r][0]) ** -0.5 for r, _ in cells], tuple(zip(*cells, strict=True)))
    )
    labels, counts = (numpy.array([row[part] for row in rows], float) for part in (1, 2))

    def loss(weights: numpy.ndarray) -> tuple[float, numpy.ndarray]:
        odds = table @ weights[1:] + weights[0]
        errors = counts * (special.expit(odds) - labels)
        cost = counts @ (numpy.logaddexp(0, odds) - labels * odds)
        slope = numpy.append(errors.sum(), table.T @ errors + PENALTY * weights[1:])
        return cost + PENALTY * (weights[1:] @ weights[1:]) / 2, slope

    best = optimize.minimize(loss, numpy.zeros(len(names) + 1), jac=True, method="L-BFGS-B").x
    return dict(zip((BIAS, *names), map(float, best), strict=True))


def stories(corpus: Path) -> list[str]:
    files = corpus.glob("continuity/constory*.jsonl")
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    return sorted({json.loads(line)["text"] for line in lines})


def main(corpus: Path) -> None:
    books = [*corpus.glob("human/*.txt"), *corpus.glob("modern/*"), *HERE.glob("drafts/*/*.md")]
    books += corpus.glob("casts/*/*.txt")
    prose = [s.text for book in sorted(books) for s in read_manuscript([book]).sections]
    prose += map(Text, stories(corpus))
    # Talk has the everyday words of an offer, which narration lacks.
    prose += [Text(speech.text[1:-1]) for text in prose for speech in text.dialogue]
    chat, story = (
        Text((HERE / "remarks" / f"{n}.txt").read_text("utf-8")) for n in ("chat", "story")
    )
    weights = fitted(
        [
            ([*examples([chat])], 1, REMARK),
            ([*examples([story])], 0, LOOKALIKE),
            ([*examples(prose)], 0, 1),
        ]
    )
    kept = " ".join(f"{sign}\0{w:.1f}" for sign, w in weights.items() if abs(w) >= 0.5)
    lines = textwrap.wrap(kept, 100, break_on_hyphens=False)
    about = "Words, pairs of words and openings, each with the log-odds that it adds for a remark."
    write("remark_weights", about, [line.replace("\0", " ") for line in lines], "derive_remarks")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
