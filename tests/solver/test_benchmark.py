from sprouts_scan.solver.benchmark import main


def test_prints_a_line_per_start(capsys):
    main(["--normal", "3", "--misere", "1", "--games", "0"])
    rows = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert rows == [["1+", "second"], ["2+", "second"], ["3+", "first"], ["1-", "first"]]
