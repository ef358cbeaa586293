"""Which 8x8 positions can arise in a game, and how many do."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Literal

from . import _native
from ._arguments import FilePath, optional, runner, whole
from ._decode import decode
from ._estimate import Estimate, estimate_from, sampling
from ._position import Position, PositionLike, fen_of

if TYPE_CHECKING:
    from distributed import Client

_MOST_EFFORT = 1_000_000


@dataclass(frozen=True)
class Verdict:
    """A proof game, a disproof, or neither."""

    fen: Position
    verdict: Literal["legal", "illegal", "unknown"]
    reason: str | None
    """Why it is illegal or unknown."""
    proof: tuple[str, ...] | None
    """The moves of a game that reaches it, in SAN."""
    pgn: str | None = field(repr=False)

    def __str__(self) -> str:
        words = [self.reason or ""] if self.proof is None else ["proof:", *self.proof]
        return " ".join([f"{self.verdict}:", *words])

    def _repr_html_(self) -> str:
        return f"{self.fen._repr_html_()}<p>{escape(str(self))}</p>"


@dataclass(frozen=True)
class Right:
    """What has been proved of a castling or en passant right."""

    right: str
    status: Literal["certain", "possible", "impossible", "unknown"]


@dataclass(frozen=True)
class Turn:
    """Whether a game reaches the position with this side to move."""

    turn: Literal["white", "black"]
    verdict: Literal["legal", "illegal", "unknown"]
    reason: str | None
    proof: tuple[str, ...] | None = field(repr=False)
    rights: tuple[Right, ...]


@dataclass(frozen=True)
class LastMove:
    """A move that may have been the last, with the verdict on the position before it."""

    uci: str
    notation: str
    fen: Position
    verdict: Literal["legal", "illegal", "unknown"]
    reason: str | None
    proof: tuple[str, ...] | None = field(repr=False)


@dataclass(frozen=True)
class Retraction:
    turns: tuple[Turn, ...]
    last_moves: tuple[LastMove, ...]
    """The legal ones first."""


def ranking_size() -> int:
    """The number of ranks in Tromp's ranking."""
    return int(_native.ranking_size())


def rank(position: PositionLike) -> int:
    """The number of an 8x8 position in Tromp's ranking."""
    return int(_native.rank(fen_of(position)))


def unrank(number: int) -> Position:
    """The position with this number. Its last two fields are its index and its multiplicity."""
    return Position(_native.unrank(str(number)))


def _proving(
    effort: int, seed: int, any_rights: bool, no_promotions: bool
) -> tuple[int, int, bool, bool]:
    return whole("effort", effort, 1, _MOST_EFFORT), whole("seed", seed), any_rights, no_promotions


def prove(
    position: PositionLike,
    *,
    effort: int = 1,
    seed: int = 0,
    any_rights: bool = False,
    no_promotions: bool = False,
) -> Verdict:
    """Decides whether an 8x8 position can arise in a game. More ``effort`` leaves fewer unknown.

    With ``any_rights``, the game may end with other castling and en passant rights. With
    ``no_promotions``, it may promote no pawn.
    """
    proving = _proving(effort, seed, any_rights, no_promotions)
    return decode(
        Verdict, json.loads(_native.prove(runner(1), [fen_of(position)], proving, True))[0]
    )


def retract(
    position: PositionLike,
    *,
    effort: int = 1,
    seed: int = 0,
    any_rights: bool = False,
    no_promotions: bool = False,
    threads: int | None = None,
) -> Retraction:
    """The moves that may have led to an 8x8 position. A placement alone leaves the turn open."""
    proving = _proving(effort, seed, any_rights, no_promotions)
    return decode(
        Retraction, json.loads(_native.retract(runner(threads), fen_of(position), proving))
    )


def prove_all(
    positions: Iterable[PositionLike],
    *,
    effort: int = 1,
    seed: int = 0,
    any_rights: bool = False,
    no_promotions: bool = False,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
    client: Client | None = None,
) -> list[Verdict]:
    """The verdict on each position, in order, on all cores or on a cluster."""
    if isinstance(positions, str):
        raise _native.InputError("prove_all takes several positions; for one, call prove")
    verdicts = _native.prove(
        runner(threads, checkpoint, client),
        [fen_of(position) for position in positions],
        _proving(effort, seed, any_rights, no_promotions),
        False,
    )
    return [decode(Verdict, verdict) for verdict in json.loads(verdicts)]


def estimate_positions(
    *,
    samples: float | None = None,
    time: float | None = None,
    precision: float | None = None,
    seed: int | None = None,
    effort: int = 1,
    pieces: int | None = None,
    no_promotions: bool = False,
    only: Literal["checkmates", "stalemates"] | None = None,
    threads: int | None = None,
    checkpoint: FilePath | None = None,
    client: Client | None = None,
) -> Estimate:
    """Estimates the number of legal positions of chess. The interval covers the unknown draws.

    ``pieces`` counts those with exactly so many men. ``no_promotions`` bars promotions from games.
    ``only`` counts the checkmates or the stalemates.
    """
    if only not in (None, "checkmates", "stalemates"):
        raise _native.InputError(f'only must be "checkmates" or "stalemates", not {only!r}')
    found = _native.estimate_positions(
        runner(threads, checkpoint, client),
        sampling(samples, time, precision, seed),
        whole("effort", effort, 1, _MOST_EFFORT),
        optional("pieces", pieces, 2, 32),
        no_promotions,
        None if only is None else only == "checkmates",
    )
    return estimate_from(found)
