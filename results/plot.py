"""Draws the plots of docs/results.md from the files of this folder: python results/plot.py"""

import json
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

RESULTS = Path(__file__).parent
IMAGES = RESULTS.parent / "docs" / "images"
BOARDS = ["3x4", "4x4", "3x5", "5x3", "4x5", "5x5"]
# Published figures, whose sources are on the page: an estimate and half its 95% interval.
TROMP = (4.82193e44, 2.74973e42)
MUNOZ_PERFT_16 = (6.507024e22, 1.96 * 9.432087e17)


def load(name: str) -> Any:
    return json.loads((RESULTS / f"{name}.json").read_text())


def bar(axes: Axes, place: float, result: Any, origin: float, unit: float, **style: Any) -> None:
    """An estimate with its interval, in `unit`s from `origin`."""
    middle, low, high = (
        (float(end) - origin) / unit for end in [result["estimate"], *result["interval"]]
    )
    axes.errorbar(middle, place, xerr=[[middle - low], [high - middle]], fmt="o", **style)


def published(figure: tuple[float, float]) -> dict[str, Any]:
    middle, reach = figure
    return {"estimate": middle, "interval": [middle - reach, middle + reach]}


def legal_positions(axes: Axes) -> None:
    bar(axes, 0, published(TROMP), 0, 1e44, color="grey")
    bar(axes, 1, load("legal-positions"), 0, 1e44, color="C0")
    axes.set_yticks([0, 1], ["Tromp", "Sissa"])
    axes.set(ylim=(-0.7, 1.7), xlabel="legal positions, in units of 1e44, with 95% intervals")


def legal_by_pieces(axes: Axes) -> None:
    rows = load("legal-by-pieces")["rows"]
    axes.semilogy([row["pieces"] for row in rows], [float(row["estimate"]) for row in rows], "o-")
    axes.set(xlabel="men (each 95% interval is smaller than its point)", ylabel="legal positions")


def longest_mates(axes: Axes) -> None:
    for board, marker in zip(BOARDS, "os^vDP", strict=True):
        totals = load(board)["totals"][1:]
        moves = [(total["longest_win"]["dtm"] + 1) // 2 for total in totals]
        axes.plot([total["pieces"] for total in totals], moves, marker=marker, label=board)
    axes.set(xlabel="pieces", ylabel="longest mate, in moves", ylim=0)
    axes.locator_params(integer=True)
    axes.legend(title="board")


def terminal_shares(axes: Axes) -> None:
    rows = load("4x4-terminal")["rows"][1:]
    for kind, marker in [("checkmates", "o"), ("stalemates", "s")]:
        shares = [100 * int(row[kind]) / int(row["positions"]) for row in rows]
        axes.plot([row["pieces"] for row in rows], shares, marker=marker, label=kind)
    axes.set(xlabel="pieces on 4x4", ylabel="share of the unique positions, %")
    axes.legend()


def game_errors(axes: Axes) -> None:
    runs = [run for run in load("games") if 13 <= run["depth"] <= 16]
    for place, run in enumerate(runs):
        origin = float(run["known"]["count"] if run["known"] else run["estimate"])
        bar(axes, place, run, origin, origin / 1e6, color="C0")
    bar(axes, len(runs), published(MUNOZ_PERFT_16), origin, origin / 1e6, color="grey")
    names = [f"perft({run['depth']})" for run in runs]
    axes.set_yticks(range(len(runs) + 1), [*names, "perft(16), Muñoz"])
    axes.axvline(0, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set(xlabel="parts per million from the exact count (at 16, from Sissa's estimate)")


def main() -> None:
    # Fixed, so that the same results give the same files.
    plt.rcParams.update({"svg.hashsalt": "sissa", "svg.fonttype": "none", "errorbar.capsize": 4})
    for draw, height in [
        (legal_positions, 1.6),
        (legal_by_pieces, 3.2),
        (longest_mates, 3.6),
        (terminal_shares, 3.2),
        (game_errors, 2.6),
    ]:
        figure, axes = plt.subplots(figsize=(7, height), layout="constrained")
        axes.grid(alpha=0.3)
        draw(axes)
        figure.savefig(IMAGES / f"{draw.__name__.replace('_', '-')}.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
