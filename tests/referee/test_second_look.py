import pytest

from sprouts_scan import Finding, Question, Referee, Ruling, Verdict
from sprouts_scan.referee.second_look import settled
from tests.sheets import ONE_MOVE, View


@pytest.mark.parametrize(
    ("code", "verdict"), [("crossing", "illegal"), ("missing_dot", "unresolved"), ("loose_end", "unresolved")]
)
def test_a_second_look_settles_only_a_foul_that_shows_as_ink(code, verdict):
    drawing, fouls = Referee().judge(View(1).photo(ONE_MOVE)).drawing, (Finding(code, ""),)
    doubt = Finding("faint_line", "", question=Question.LINE)
    first = Ruling("", Verdict.UNRESOLVED, drawing, violations=fouls, doubts=(doubt,))
    assert settled(first, lambda: [Ruling("", Verdict.ILLEGAL, drawing, violations=fouls)]).verdict == verdict
