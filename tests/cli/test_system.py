"""`puntobanco system` as a player types it, and how one system or a thousand are shown."""

import numpy as np
import pytest

import puntobanco as pb

RUN = ["--sessions", 300, "--seed", 1]
EVENING = pb.Session(bankroll=100, rounds=200)
NIGHT = "BBPPPBTPBB"


@pytest.fixture(scope="module")
def all_eight():
    return pb.simulate_sessions(pb.systems, session=EVENING, sessions=300, seed=1)


def many_systems(count):
    return [pb.System(f"mine-{n}", on_loss=[1 + n % 10, 1 + n // 10]) for n in range(count)]


def test_with_no_goal_or_length_an_evening_is_played(cli):
    stated = ["system", "martingale", *RUN, "--session-rounds", 200]
    assert cli.json("system", "martingale", *RUN) == cli.json(*stated)
    assumed, same = cli.text("system", "martingale", *RUN).split("\n\n", 1)
    assert "200 rounds" in assumed
    assert "--session-rounds" in assumed
    assert same == cli.text(*stated)


def test_only_a_simulated_session_with_no_end_is_an_evening(cli):
    limits = cli.json("system", "flat", *RUN, "--stop-loss", 9, "--hard-stop")["session"]
    assert (limits["rounds"], limits["stop_loss"], limits["hard_stop"]) == (200, "9", True)
    assert cli.json("system", "flat", *RUN, "--goal", 1)["session"]["rounds"] is None
    assert cli.json("system", "flat", "--results", "BP" * 150)["systems"]["flat"]["rounds"] == 300
    with pytest.raises(ValueError, match="could go on for ever"):
        pb.simulate_sessions("flat", session=pb.Session(bankroll=100))


def test_stakes_given_as_options(cli):
    own = ["--on-win", "1,2,4", "--on-loss", "1", "--on-loss", "1, 2, 4, 8", "--share", "5%"]
    found = cli.json("system", "flat", "paroli", *own, *RUN)["systems"]
    assert list(found) == ["flat", "paroli", "on-loss-1", "on-loss-2", "on-win", "share"]
    assert (found["on-loss-1"], found["on-win"]) == (found["flat"], found["paroli"])
    same = [pb.System("on-loss-2", on_loss=[1, 2, 4, 8]), pb.System("share", share="5%")]
    study = pb.simulate_sessions(same, session=EVENING, sessions=300, seed=1)
    for name, result in study.systems.items():
        assert found[name]["mean_profit"] == result.mean_profit.value
    assert list(cli.json("system", "--share", "5%", *RUN)["systems"]) == ["share"]


@pytest.mark.parametrize("results", ["PPTB", "p, p, t, b", "闲闲和庄", "Player player tie BANKER"])
def test_a_scorecard(cli, results):
    found = cli.json("system", "flat", "martingale", "--on-loss", "2,3", "--results", results)
    profits = {name: each["profit"] for name, each in found["systems"].items()}
    assert profits == {"flat": "-1.05", "martingale": "0.8", "on-loss": "-3.1"}


def test_a_hard_stop_on_a_scorecard(cli):
    words = ["system", "martingale", "--bankroll", 1000, "--unit", 10, "--stop-loss", 200]
    words += ["--results", "PPPPPP"]
    assert cli.json(*words)["systems"]["martingale"]["profit"] == "-310"
    assert cli.json(*words, "--hard-stop")["systems"]["martingale"]["profit"] == "-200"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("", "or give your own stakes, as in --on-loss"),
        ("1,2,4,8", "did you mean --on-loss 1,2,4,8 or --on-win 1,2,4,8?"),
        ("1-3-2-4", "did you mean --on-loss 1,3,2,4"),
        ("--on-loss 1 2 4", "with no spaces"),
        ("--on-loss 1,x", "--on-loss takes whole numbers"),
        ("2%", "did you mean --share 2%?"),
        ("flat player", "did you mean --bet player?"),
        ("flat BBPT", "did you mean --results BBPT?"),
        ("flat --results B P", "in quotes"),
        ("flat night.txt", "did you mean --log night.txt?"),
        ("mine.toml", "did you mean --systems mine.toml?"),
        ("flat --results night.txt", "did you mean --log night.txt?"),
        ("flat --log BBPT", "give them as --results"),
        (f"flat --log {'BP' * 200}", "give them as --results"),
        ("flat --results BBX", "--results: character 3, 'x', is not a result"),
        ("flat --results ,", "--results is empty"),
        ("flat --results B --seed 1", "--seed does nothing with --results"),
        ("flat --results B --decks 6", "--decks does nothing with --results"),
        ("flat --results B --log a.csv", "--log does nothing with --results"),
        ("flat --results B --bet dragon7", "has no cards"),
        ("flat --results B --bet tie --ramp 1=1 --tags 1,1,1,1,0,0,0,0,0,-1", "--results has none"),
        ("flat --hard-stop", "needs a stop-loss"),
    ],
    ids=lambda words: words[:40],
)
def test_a_mistake_gets_advice(cli, words, advice):
    assert advice in cli.error("system", *words.split())


def test_an_option_does_not_hide_a_files_system(cli, file):
    path = file('[systems.share]\nlike = "flat"')
    assert "rename" in cli.error("system", "--systems", path, "--share", "1%", "--results", "B")


def test_all_systems_are_one_table(cli, all_eight):
    text = cli.text("system", "all", *RUN)
    rule, *rows = text[text.index("─") :].split("\n\n")[0].splitlines()
    assert text.count("─") == len(rule) <= 80
    for row, (name, result) in zip(rows, all_eight.systems.items(), strict=True):
        assert row.startswith(name)
        assert str(result.mean_profit) in row
    assert "± 0 " not in text


def test_systems_are_compared_on_one_chart(all_eight):
    (axes,) = pb.plot(all_eight).axes
    *curves, _ = axes.lines
    assert len({(line.get_color(), line.get_linestyle()) for line in curves}) == 8
    named = zip(curves, axes.get_legend().texts, all_eight.systems.items(), strict=True)
    for line, label, (name, result) in named:
        assert label.get_text() == f"{name}: {result.mean_profit}"
        finals = np.repeat(*result.distribution)
        chances = [100 * (finals >= amount).mean() for amount in line.get_xdata()]
        assert line.get_ydata() == pytest.approx(chances)


def test_back_tests_share_their_axes_and_names_stay_text():
    names = {"$flat^$": "flat", "b" * 500: "martingale"}
    played = {name: pb.backtest(system, NIGHT, session=EVENING) for name, system in names.items()}
    figure = pb.plot(played)
    figure.draw_without_rendering()
    (axes,) = figure.axes
    for line, result in zip(axes.lines, played.values(), strict=False):
        assert list(line.get_ydata()) == list(map(float, result.path))
    assert axes.get_legend().texts[0].get_text() == r"\$flat^\$: 0.75"
    assert axes.get_position().width > 0.5
    with pytest.raises(ValueError, match="no sessions"):
        pb.plot({})


def test_of_very_many_systems_the_best_and_the_worst_are_shown():
    session = pb.Session(bankroll=500, rounds=20)
    study = pb.simulate_sessions(many_systems(101), session=session, sessions=50, seed=1)
    ranked = sorted(study.systems, key=lambda name: -study.systems[name].mean_profit.value)
    page = study._repr_html_()
    assert "Of 101 systems" in page
    assert [name for name in ranked if f">{name}<" in page] == ranked[:10] + ranked[-10:]
    labels = [text.get_text().split(":")[0] for text in pb.plot(study).axes[0].get_legend().texts]
    assert labels == [*ranked[:6], *ranked[-6:], "89 others"]
    assert len(study.to_rows()) == 101


def test_of_very_many_back_tests_the_best_and_the_worst_are_shown(cli):
    stakes = [word for n in range(1, 102) for word in ("--on-win", n)]
    text = cli.text("system", *stakes, "--bankroll", 500, "--results", "P")
    shown = [line.split()[0] for line in text.splitlines() if "end of results" in line]
    assert shown == [f"on-win-{n}" for n in (*range(1, 11), *range(92, 102))]


def test_rows_have_the_keys_of_json(cli, all_eight):
    printed = cli.json("system", "all", *RUN)["systems"]
    for row, (name, figures) in zip(all_eight.to_rows(), printed.items(), strict=True):
        del figures["quantiles"]
        assert row == {"system": name, "sessions": 300, **figures}
        (alone,) = all_eight.systems[name].to_rows()
        assert alone.items() < row.items()
        assert alone["mean_profit"] == all_eight.systems[name].mean_profit.value
    (row,) = pb.backtest("martingale", "PPTB", session=EVENING).to_rows()
    assert row == {
        "ending": None,
        "rounds": 4,
        "rounds_bet": 4,
        "staked": 11,
        "profit": 0.8,
        "drawdown": 3,
        "staked_exact": "11",
        "profit_exact": "0.8",
        "drawdown_exact": "3",
    }
