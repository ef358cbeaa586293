import doctest
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import sissa

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
MATE_IN_7 = "3R/2k1/4/K3 w"
PERFT_13 = 1_981_066_775_000_396_239


class Board:
    def __init__(self, fen, chess960=False):
        self._fen, self.chess960 = fen, chess960

    def fen(self):
        return self._fen


def test_counts_are_ints():
    assert sissa.perft(4) == 197281 and type(sissa.perft(4)) is int
    assert sissa.perft(21, "3rk3/8/8/8/8/8/8/4K3 w") == 592987269113724057792
    assert sissa.perft(5, variant="gardner", threads=1, hash_mib=0) == 52512
    assert sissa.perft_divide(3)["e2e4"] == sissa.perft(2, moves=["e2e4"]) == 600
    assert sissa.perft_detail(4).checkmates == 8
    assert sissa.perft_detail(5).discovered_checks == 6
    assert sissa.distinct_positions(4) == 72078


def test_a_variant_may_come_from_a_file(tmp_path):
    path = tmp_path / "variants.ini"
    path.write_text("[mine:silverman45]\n\n[drops:chess]\npieceDrops = true\n")
    own = {"variant": "mine", "variant_path": path}
    assert sissa.perft(6, **own) == sissa.perft(6, variant="silverman45")
    assert sissa.estimate_games(1, samples=10, **own).estimate == sissa.perft(1, **own)
    counts = [
        sissa.count_positions(board, material="KPvK", terminal=True, **options)
        for board, options in [("mine", {"variant_path": path}), ("4x5-double-step", {})]
    ]
    assert counts[0] == counts[1]
    sissa.solve("mine", variant_path=path, pieces=3, tables=tmp_path)
    longest = next(sissa.mine("longest", "mine", variant_path=path, pieces=3, tables=tmp_path))
    assert sissa.probe(longest.fen, tables=tmp_path, **own).dtm == longest.dtm > 0
    assert sissa.probe(longest.fen, tables=tmp_path).category == "unknown"
    with pytest.raises(sissa.InputError, match="pieceDrops"):
        sissa.perft(1, variant="drops", variant_path=path)
    with pytest.raises(sissa.InputError, match="name of a variant"):
        sissa.perft(1, variant_path=path)


@pytest.mark.parametrize(
    "pasted",
    ['[FEN "{}"]', "FEN: {}", "position fen {}", "https://lichess.org/analysis/standard/{}"],
)
def test_a_position_may_be_pasted(pasted):
    fen = START.replace("/8/PPPPPPPP", "/4P3/PPPP1PPP").replace(" w ", " b ")
    text = pasted.format(fen.replace(" ", "_") if "://" in pasted else fen)
    assert sissa.perft(3, text) == sissa.perft(3, moves="e3")
    assert sissa.rank(text) == sissa.rank(fen)
    verdict = sissa.prove(text)
    assert (verdict.verdict, verdict.fen) == ("legal", fen)


def test_a_position_is_anything_with_a_fen_method():
    assert sissa.perft(3, Board(START)) == 8902
    assert "b1a1" in sissa.perft_divide(1, Board("4k3/8/8/8/8/8/8/RK6 w Q", chess960=True))
    with pytest.raises(TypeError, match="fen"):
        sissa.perft(1, 42)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sissa.perft(1, "4k3/8/8/8/8/8/8/R3K3 w KQ"), "no rook on h1"),
        (lambda: sissa.perft(-1), "depth must be from 0"),
        (lambda: sissa.perft(1000), "255"),
        (lambda: sissa.perft(1, moves="e2e5"), "ply 1"),
        (lambda: sissa.estimate_games(5, samples=10, time=1), "only one"),
        (lambda: sissa.estimate_games(5, method="guess"), "guess"),
        (lambda: sissa.estimate_positions(samples=1), "2 samples"),
        (lambda: sissa.estimate_positions(only="draws"), "stalemates"),
        (lambda: sissa.count_positions("9x9"), "not a board"),
        (lambda: sissa.count_positions("2x3", material="KQQQQQvK"), "2x3"),
        (lambda: sissa.count_endgames(limit="few"), "few"),
        (lambda: sissa.unrank(10**46), "rank"),
        (lambda: sissa.prove(MATE_IN_7), "8x8"),
        (lambda: sissa.prove_all(START), "call prove"),
        (lambda: sissa.solve("4x4"), "pieces or material"),
        (lambda: sissa.solve("4x4", pieces=3, roles="BX"), "not a list of"),
        (lambda: sissa.solve("4x4", material="KPvK", max_pawns=0), "max_pawns or material"),
        (lambda: sissa.stats("2x3", material="KQQQQQvK"), "does not fit"),
        (lambda: sissa.mine("gold"), "gold"),
    ],
)
def test_bad_input_raises_with_the_cause(call, cause):
    with pytest.raises(sissa.InputError, match=cause) as caught:
        call()
    assert isinstance(caught.value, ValueError)


def test_an_estimate_of_games_has_its_interval():
    found = sissa.estimate_games(13, method="walk", samples=1e5, seed=1)
    assert abs(found.estimate - PERFT_13) < 4 * found.std_error
    assert found.interval[0] < found.estimate < found.interval[1]
    assert (found.samples, found.seed, found.unbiased) == (100_000, 1, True)
    assert "95% interval" in found._repr_html_()
    with pytest.warns(UserWarning, match="biased"):
        assert "biased" in str(sissa.estimate_games(13, method="extrapolate"))


@pytest.mark.filterwarnings("ignore")
def test_an_estimate_too_large_for_a_float_is_an_int():
    found = sissa.estimate_games(300, method="walk", samples=1000, seed=1)
    assert found.estimate > 10**308 and "e+" in str(found)


def test_positions_and_endgames_are_counted():
    assert sissa.count_positions("4x4").total.positions == 3677542994054888
    row = sissa.count_positions("4x4", pieces=3, terminal=True).rows[-1]
    assert (row.pieces, row.positions, row.checkmates, row.stalemates) == (3, 3378, 19, 49)
    assert [row.endgames for row in sissa.count_endgames(7)] == [1, 5, 30, 110, 365, 1001]
    assert len(list(sissa.list_endgames(5))) == 146


def test_positions_are_counted_with_their_rights():
    row = sissa.count_rights(pieces=4).rows[-1]
    assert (row.positions, row.castling_only, row.en_passant_only) == (125245474, 113158, 21893)
    assert sissa.count_rights(pieces=4, kryukov=True).rows[-1].positions == 125246598
    with pytest.raises(sissa.InputError, match="chess960"):
        sissa.count_rights("chess960", pieces=3)


def test_ranks_go_there_and_back():
    number = sissa.ranking_size() // 3
    assert sissa.rank(sissa.unrank(number)) == number
    assert sissa.unrank(sissa.rank(Board(START))).split()[:4] == START.split()[:4]
    assert sissa.diagram(sissa.unrank(0)) in sissa.unrank(0)._repr_html_()


def test_verdicts_carry_their_evidence():
    legal, illegal = sissa.prove_all(
        [START.replace("/8/PPPPPPPP", "/4P3/PPPP1PPP"), START.replace(" w ", " b ")]
    )
    assert legal.verdict == "legal" and legal.pgn.startswith("[Event")
    assert sissa.perft_divide(2, moves=legal.proof) == sissa.perft_divide(2, legal.fen)
    assert illegal.verdict == "illegal" and str(illegal) == f"illegal: {illegal.reason}"
    found = sissa.estimate_positions(samples=300, seed=1)
    assert found.interval[0] < 4.82e44 < found.interval[1]


def test_last_moves_are_listed():
    after_e3 = START.replace("/8/PPPPPPPP", "/4P3/PPPP1PPP").replace(" w ", " b ")
    legal = [move for move in sissa.retract(after_e3).last_moves if move.verdict == "legal"]
    assert "e2e3" in [move.uci for move in legal] and all(move.proof is not None for move in legal)
    turns = sissa.retract(START.split()[0]).turns
    assert {turn.turn: turn.verdict for turn in turns}["white"] == "legal" and len(turns) == 2


def test_legal_positions_are_estimated_by_their_men():
    found = sissa.estimate_positions(pieces=4, samples=200, seed=1)
    assert 1e8 < found.estimate < 1e10
    mates = sissa.estimate_positions(pieces=4, only="checkmates", samples=200, seed=1)
    assert 0 < mates.estimate < found.estimate / 100


def test_the_50_move_rule_has_tables_of_its_own(tmp_path):
    ruled = {"tables": tmp_path, "fifty_move": True}
    assert sissa.solve("4x4", material="KRvK", **ruled).longest_win == {"dtz": 13}
    sissa.verify("4x4", **ruled)
    assert sissa.stats("4x4", **ruled).totals[1].cursed_wins == 0
    assert sissa.probe(f"{MATE_IN_7} - - 87 99", **ruled).category == "win"
    assert sissa.probe(f"{MATE_IN_7} - - 88 99", **ruled).category == "cursed-win"
    assert sissa.probe(MATE_IN_7, tables=tmp_path).category == "unknown"
    assert "#" in sissa.best_line(MATE_IN_7, **ruled)
    assert {find.dtz for find in sissa.mine("longest", "4x4", **ruled)} == {13}


def test_tables_are_probed_summed_and_mined(tables):
    answer = sissa.probe(MATE_IN_7, tables=tables)
    assert (answer.category, answer.dtm, answer.dtc) == ("win", 13, None)
    assert (answer.moves[0].category, answer.moves[0].dtm) == ("loss", -12)
    assert "White mates in 7" in answer._repr_html_()
    assert "#" in sissa.best_line(MATE_IN_7, tables=tables)
    total = sissa.stats("4x4", tables=tables).totals[1]
    assert (total.pieces, total.positions, total.longest_win["dtm"]) == (3, 3378, 23)
    assert [find.dtm for find in sissa.mine("longest", "4x4", material="KPvK", tables=tables)] == [
        23
    ] * 4
    assert (
        sum(find.checkmate for find in sissa.mine("checkmates", "4x4", pieces=4, tables=tables))
        == 4568
    )
    assert [find.dtm for find in sissa.mine("puzzles", "4x4", moves=2, count=3, tables=tables)] == [
        3
    ] * 3
    assert sissa.solve("4x4", pieces=4, tables=tables).built == 0


def test_a_missing_table_is_unknown_and_a_damaged_one_an_error(tmp_path):
    assert "sissa solve" in sissa.probe(MATE_IN_7).solve_command
    sissa.solve("4x4", material="KRvK", tables=tmp_path)
    sissa.pack("4x4", tables=tmp_path)
    sissa.verify("4x4", tables=tmp_path)
    path = next(tmp_path.rglob("KRvK.dtm"))
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(sissa.SissaError, match="KRvK.dtm"):
        sissa.verify("4x4", tables=tmp_path)


def test_an_error_gives_the_call_that_builds_the_missing_table(tmp_path):
    folder = tmp_path / 'a "b" \\ c'
    with pytest.raises(sissa.SissaError, match="KRvK has not been solved") as caught:
        sissa.stats("4x4", material="KRvK", tables=folder, metric="dtz")
    assert "--" not in str(caught.value)
    eval(str(caught.value).partition(", call ")[2])
    assert "#" in sissa.best_line(MATE_IN_7, tables=folder, metric="dtz")
    with pytest.raises(sissa.SissaError, match="no 5x5 tables.*sissa.solve"):
        sissa.stats("5x5", tables=folder)


def test_roles_and_pawn_limits_narrow_a_solve_and_a_scope(tables, tmp_path):
    def names(folder, **scope):
        return {table.name for table in sissa.stats("4x4", tables=folder, **scope).tables}

    sissa.solve("4x4", pieces=4, roles="N", tables=tmp_path)
    knights = {"KvK", "KNvK", "KvKN", "KNNvK", "KvKNN", "KNvKN"}
    assert names(tmp_path) == names(tables, roles="n") == knights
    assert sissa.solve("4x4", pieces=3, pawnless=True, tables=tmp_path).built == 3
    assert sissa.solve("4x4", pieces=3, max_pawns=1, tables=tmp_path).built == 1
    mates = list(sissa.mine("checkmates", "4x4", pieces=3, roles="R", tables=tables))
    assert mates and all("r" in mate.fen.lower() for mate in mates)


def test_positions_are_found_by_theme(tables):
    theme = {"material": "KPvK", "tables": tables, "result": "win", "best": "underpromotion"}
    finds = list(sissa.mine_positions("4x4", **theme))
    assert finds and all(find.moves[0].uci.endswith("r") for find in finds)
    mates = list(sissa.mine_positions("4x4", material="KRvK", length=7, tables=tables))
    assert mates and {find.dtm for find in mates} <= {13, -14}
    with pytest.raises(sissa.InputError, match="won"):
        sissa.mine_positions("4x4", result="won", tables=tables)
    assert "(" in sissa.best_line(finds[0].fen, tables=tables, variations=True)


def test_outcomes_are_estimated_near_the_tables_own(tables):
    exact = sissa.stats("4x4", tables=tables).totals[2]
    found = sissa.estimate_outcomes("4x4", pieces=4, samples=1000, seed=1, tables=tables)
    assert (found.positions, found.unknown) == (exact.positions, 0)
    low, high = found.wins.interval
    assert low < found.wins.estimate < high
    assert abs(found.wins.estimate - exact.wins) < high - low


def test_a_decision_has_a_proof_that_checks(tmp_path):
    path = tmp_path / "proof"
    decision = sissa.decide(MATE_IN_7, all_moves=True, nodes=1e7, proof=path)
    assert decision.category == "win" and decision.uci == decision.line[0]
    assert {move.san for move in decision.moves if move.category == "win"} == {"Ra4", "Rd1"}
    checked = sissa.check(path)
    assert (checked.fen, checked.category, checked.tables) == (decision.fen, "win", ())
    assert sissa.decide(START, nodes=100).category == "unknown"
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(sissa.SissaError, match="damaged"):
        sissa.check(path)
    with pytest.raises(sissa.InputError, match="not a proof"):
        sissa.check(__file__)
    with pytest.raises(sissa.InputError, match="run"):
        sissa.decide(MATE_IN_7, proof=tmp_path / "run", checkpoint=tmp_path / "run")


def test_a_diagram_is_svg_with_its_arrows():
    plain = sissa.diagram(Board(MATE_IN_7))
    assert plain.startswith("<svg") and plain._repr_svg_() == plain
    assert (
        sissa.diagram(MATE_IN_7, arrows="Ra4") == sissa.diagram(MATE_IN_7, arrows=["d4a4"]) != plain
    )
    assert sissa.diagram(MATE_IN_7, flip=True) != plain
    with pytest.raises(sissa.InputError, match="h8"):
        sissa.diagram(MATE_IN_7, arrows="a1h8")


ENGINE = """
import sys
for line in sys.stdin:
    answers = {"uci": "uciok", "isready": "readyok", "go": "e2e4: 1\\n\\nNodes searched: 1"}
    print(answers.get(line.split()[0], ""), flush=True)
"""


def test_an_engine_is_told_the_moves_that_it_lacks(tmp_path):
    engine = tmp_path / "engine"
    engine.write_text(f"#!{sys.executable}{ENGINE}")
    engine.chmod(0o755)
    found = sissa.perft_compare(1, engine)
    assert (found.fen, found.nodes, found.engine_nodes, len(found.missing)) == (START, 20, 1, 19)


def test_a_checkpoint_is_reused_and_another_is_refused(tmp_path):
    path = tmp_path / "run"
    assert sissa.perft(7, checkpoint=path) == sissa.perft(7, checkpoint=path) == 3195901860
    with pytest.raises(sissa.InputError, match="checkpoint"):
        sissa.perft(8, checkpoint=path)


def test_a_checkpoint_never_replaces_an_input_and_is_checked_first(tmp_path):
    path = tmp_path / "variants.ini"
    path.touch()
    with pytest.raises(sissa.InputError, match="variants.ini"):
        sissa.perft(7, variant="chess", variant_path=path, checkpoint=f"{tmp_path}/./variants.ini")
    assert path.read_bytes() == b""
    with pytest.raises(sissa.SissaError, match="nowhere"):
        sissa.perft(14, checkpoint=tmp_path / "nowhere" / "run")


def test_a_count_of_checkmates_keeps_a_checkpoint(tmp_path):
    path = tmp_path / "run"
    for _ in range(2):
        counts = sissa.count_positions("4x4", pieces=3, terminal=True, checkpoint=path)
        assert counts.total.checkmates == 19 and path.exists()


def test_a_scope_that_is_partly_solved_gets_a_warning(tables):
    for call in (sissa.stats, sissa.verify):
        with pytest.warns(UserWarning, match="only some of the tables"):
            call("4x4", pieces=5, metric="dtm", tables=tables)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sissa.perft(14, hash_mib=16),
        lambda: sissa.estimate_games(40, time=3600),
        lambda: sissa.estimate_positions(time=3600),
        lambda: sissa.solve("4x4", pieces=8),
    ],
)
def test_another_thread_can_interrupt_a_long_call(call):
    # A shell starts its background jobs with Ctrl-C ignored, and the call would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread runs only if the call has released the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert sissa.perft(2) == 400


def test_the_package_does_not_need_dask():
    check = "import sys, sissa; sissa.perft(1); assert 'distributed' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_the_package_gives_the_command():
    command = Path(sys.executable).with_name("sissa")
    done = subprocess.run([command, "perft", "4"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Nodes searched: 197281\n")
    done = subprocess.run([command, "perft", "four"], capture_output=True, text=True)
    assert done.returncode == 2 and "four" in done.stderr


def test_the_citation_names_this_version():
    citation = Path(__file__).parents[2] / "CITATION.cff"
    assert f"version: {sissa.__version__}" in citation.read_text().splitlines()


def test_the_manual_runs():
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    results = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert results.attempted > 0 and results.failed == 0
