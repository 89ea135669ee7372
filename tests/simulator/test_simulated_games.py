import cv2
import numpy as np
import pytest
import shapely

from sprouts_scan.rules.history import find_move_order
from sprouts_scan.simulator.board import Board, Turn
from sprouts_scan.simulator.hand import Habits, Hand
from sprouts_scan.simulator.marks import Tool
from sprouts_scan.simulator.scoring import Grade, grade
from sprouts_scan.simulator.sequences import SimulatedGame, finished_board, position_of

PX_PER_MM = 4


def pairs_by_flood_fill(board):
    """Open pairs from a raster of the drawing: a check on the rules that shares no code with them."""
    paper = np.ones((297 * PX_PER_MM, 210 * PX_PER_MM), np.uint8)
    cv2.polylines(paper, [np.rint(turn.path * PX_PER_MM).astype(np.int32) for turn in board.turns], False, 0)
    _, regions = cv2.connectedComponents(paper, connectivity=4)
    degrees = board.degrees()
    near = [
        set(regions[y - 7 : y + 8, x - 7 : x + 8].flat) - {0}
        for x, y in np.rint(board.dots * PX_PER_MM).astype(int)
    ]
    live = [dot for dot, degree in enumerate(degrees) if degree < 3]
    return [
        (a, b) for a in live for b in live if (a < b and near[a] & near[b]) or (a == b and degrees[a] < 2)
    ]


@pytest.mark.parametrize("dots", [1, 2, 3, 4])
def test_simulated_play_is_legal_and_its_truth_exact(dots):
    board = finished_board(np.random.default_rng(dots), dots)
    assert 2 * dots <= len(board.turns) <= 3 * dots - 1
    assert shapely.MultiLineString([path.round(6) for _, _, path in board.curves()]).is_simple
    assert find_move_order(len(board.dots), position_of(board).edges) is not None
    for count in range(len(board.turns) + 1):
        assert position_of(board.rewound(count)).open_pairs() == pairs_by_flood_fill(board.rewound(count))


def test_a_seed_fixes_the_photos():
    first, second = (next(SimulatedGame(1, "hard", 2, (240, 320)).shots()) for _ in range(2))
    assert first.jpeg == second.jpeg


def test_grading_tells_wrong_from_declined():
    truth = {
        "verdict": "legal",
        "dots": [[0, 0], [50, 0]],
        "tolerance_px": 5,
        "edges": [],
        "open_pairs": [[0, 1]],
    }
    dots = [{"label": "A", "x": 51, "y": 0}, {"label": "B", "x": 0, "y": 2}]
    position = {"dots": dots, "edges": [], "open_pairs": [["A", "B"]]}
    assert grade({"verdict": "legal", "position": position}, truth) is Grade.RIGHT
    assert grade({"verdict": "legal", "position": position | {"open_pairs": []}}, truth) is Grade.WRONG
    assert grade({"verdict": "illegal"}, truth) is Grade.WRONG
    assert grade({"verdict": "unresolved"}, truth) is Grade.UNRESOLVED


def test_a_foul_leaves_no_room_for_moves_that_are_yet_to_come():
    def straight(start, end, dot):
        return Turn(start, end, np.linspace(bare.dots[start], bare.dots[end], 200), (np.array(dot),))

    bare = Board((100, 100), np.array([[10.0, 50], [90, 50], [50, 10], [50, 90]]))
    later, foul = straight(0, 1, (20.0, 50)), straight(2, 3, (50, 49.0))
    pen = Tool((0.1, 0.1, 0.1), 0.4, 1.0, 0.0)
    hand = Hand(np.random.default_rng(1), Habits((pen, pen), ("filled", "filled")), bare.after(later))
    hand.starting_dots()
    cramped, free = (each.turn(bare, foul).dots[0][1] for each in (hand, hand.unplanned(bare, foul)))
    assert free > 1.5 * cramped
