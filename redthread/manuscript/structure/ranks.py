"""Which headings are of parts, which of chapters, and which of scenes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from redthread.manuscript.blocks import Role
from redthread.manuscript.structure.stretches import TYPED, Stretch

#: Divisions that average this many words, and hold others of a chapter's length, are parts.
PART_WORDS, CHAPTER_WORDS = 12_000, 1_000
_STATED = (Role.PART, Role.CHAPTER, Role.SCENE)


def ranked(stretches: Sequence[Stretch]) -> list[tuple[Stretch, Role]]:
    """Each as a PART, a CHAPTER or a SCENE, or as the book's TITLE."""
    headed = {a for a, b in pairwise(stretches) if _gives_way(a, b)}
    stretches = [stretch for stretch in stretches if stretch not in headed]
    ranks = _by_wording(stretches)
    title = _title(stretches, ranks)
    unsure = [s for s in stretches if s not in ranks and s is not title]
    names = [s for s in unsure if s.heading.role is Role.NAME]
    numbered = any(ranks[s] is Role.CHAPTER and _is_numbered(s) for s in ranks)
    folders = [s.tier for s in stretches if s.heading.role is Role.FOLDER and s is not title]
    if numbered or (len(headed) > 1 and not folders):
        # Where the text has its own chapters, a file without one goes on with the last.
        usual = len(headed) >= 2 * len(names) and not folders
        between = _between_neighbours(stretches)
        for name in names:
            beside_folders = bool(folders) and name.tier <= min(folders)
            ranks[name] = (
                Role.CHAPTER if beside_folders or (usual and name not in between) else Role.SCENE
            )
    elif len(names) == 1 and not folders:
        ranks[names[0]] = Role.CHAPTER
    tier = _chapter_tier(stretches, ranks, [s for s in unsure if s not in ranks])
    for stretch in (stretch for stretch in unsure if stretch not in ranks):
        ranks[stretch] = Role.SCENE if stretch.tier > tier else Role.CHAPTER
    _mark_parts(stretches, ranks, {s for s in unsure if s.tier < tier})
    if not any(
        rank is Role.CHAPTER and s.label.line and not s.label.is_named for s, rank in ranks.items()
    ):
        ranks |= {stretch: Role.CHAPTER for stretch, rank in ranks.items() if rank is Role.PART}
    return [(stretch, ranks.get(stretch, Role.TITLE)) for stretch in stretches]


def _gives_way(name: Stretch, following: Stretch) -> bool:
    """A file's name counts only where the file has no heading of its own."""
    own = following.document is name.document and following.heading.role is not Role.FOLDER
    return name.heading.role is Role.NAME and not name.texts and own


def _between_neighbours(stretches: Sequence[Stretch]) -> set[Stretch]:
    """Those that lie between one chapter and the chapter with the next number."""
    numbers = [(n, s.label.number) for n, s in enumerate(stretches) if s.label.kind == "chapter"]
    return {
        stretch
        for (start, first), (end, second) in pairwise(numbers)
        if first is not None and second == first + 1
        for stretch in stretches[start:end]
    }


def _is_numbered(stretch: Stretch) -> bool:
    return not stretch.is_implied and not stretch.label.is_named


def _by_wording(stretches: Sequence[Stretch]) -> dict[Stretch, Role]:
    kinds = Counter(stretch.label.kind for stretch in stretches)
    firsts = Counter(s.label.word for s in stretches if s.label.number == 1)
    deepest = max((s.tier for s in stretches if s.label.kind == "chapter"), default=TYPED)
    ranks = {}
    for stretch in stretches:
        label = stretch.label
        if stretch.heading.role in _STATED:
            ranks[stretch] = stretch.heading.role
        elif not (label.numerals or label.is_named or kinds[label.kind] > 1):
            continue  # "The Book" is only a title
        elif label.kind == "part":
            # A serial's chapters each have a Part 1.
            inside = firsts[label.word] > 1 and kinds["part"] > kinds["chapter"] > 0
            inside |= deepest < stretch.tier < TYPED
            ranks[stretch] = Role.SCENE if inside else Role.PART
        elif label.kind:
            ranks[stretch] = Role.SCENE if label.kind == "scene" else Role.CHAPTER
    return ranks


def _title(stretches: Sequence[Stretch], ranks: dict[Stretch, Role]) -> Stretch | None:
    """A first heading that stands above all the others, or has nothing under it."""
    first, *rest = stretches
    if (
        first in ranks
        or not first.label.could_name_a_book
        or first.heading.role is Role.NAME
        or not rest
    ):
        return None
    others = [stretch for stretch in rest if stretch.heading.role is not Role.NAME] or rest
    alone = all(stretch.tier > first.tier for stretch in others)
    empty = not first.texts and rest[0].tier <= first.tier and not first.is_implied
    worded = ranks.get(rest[0]) in (Role.PART, Role.CHAPTER) and not first.texts
    unique = not any(s.tier == first.tier and s not in ranks and not s.texts for s in others)
    return first if alone or empty or (worded and unique and not first.is_implied) else None


def _chapter_tier(
    stretches: Sequence[Stretch], ranks: dict[Stretch, Role], unsure: Sequence[Stretch]
) -> int:
    worded = Counter(
        s.tier for s in ranks if ranks[s] is Role.CHAPTER and s.label.kind == "chapter"
    ) or Counter(s.tier for s in ranks if s.heading.role is Role.CHAPTER)
    if worded:
        return worded.most_common(1)[0][0]
    tiers: dict[int, list[Stretch]] = defaultdict(list)
    for stretch in unsure:
        tiers[stretch.tier].append(stretch)
    top, *lower = sorted(tiers) or [0]
    if not lower or Role.PART in ranks.values():
        return top
    words = sum(block.words for stretch in stretches for block in stretch.blocks)
    above, below = tiers[top], tiers[lower[0]]
    large = words >= PART_WORDS * len(above) and words >= CHAPTER_WORDS * len(below)
    numbers = [s.label.number for s in below if s.label.number is not None]
    counted_through = len(numbers) == len(below) > len(above) and numbers == sorted(set(numbers))
    three_deep = lower[1:] and lower[1] < TYPED and len(tiers[lower[1]]) >= len(below)
    # Taking a chapter's name for a scene's is the worse mistake, so a bare heading that only ever
    # holds others is a part's.
    held = {a for a, b in pairwise(stretches) if b.tier == lower[0] < TYPED and not b.is_implied}
    holds = all(s.label.is_bare and not s.is_implied and s in held for s in above)
    return lower[0] if large or counted_through or three_deep or (holds and above[1:]) else top


def _mark_parts(
    stretches: Sequence[Stretch], ranks: dict[Stretch, Role], above: set[Stretch]
) -> None:
    """A heading above the chapters is a part's if chapters follow it directly."""
    holder: Stretch | None = None
    held = Counter[Stretch]()
    for stretch in stretches:
        if stretch in above or ranks.get(stretch) is Role.PART:
            holder = stretch
        elif holder and ranks.get(stretch) is Role.CHAPTER:
            held[holder] += 1
    most = max(held.values(), default=0)
    for stretch, following in pairwise(stretches):
        short = sum(block.words for block in stretch.blocks) < CHAPTER_WORDS / 10
        under = following not in above and ranks.get(following) is Role.CHAPTER
        if stretch not in above or stretch.heading.role is Role.NAME or not under:
            continue
        # A folder round one chapter is only that chapter's folder.
        if not stretch.is_implied or most > 1:
            empty_or_like_others = not stretch.texts or (short and following.tier < TYPED)
            ranks[stretch] = Role.PART if empty_or_like_others else ranks[stretch]
