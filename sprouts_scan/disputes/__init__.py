"""Settles what players argue about: whether two dots can be joined, and whether a curve would be legal."""

from sprouts_scan.disputes.answers import RouteAnswer, RouteCheck
from sprouts_scan.disputes.checking import check_route
from sprouts_scan.disputes.finding import find_route, route_for_move
from sprouts_scan.disputes.picture import draw_answer

__all__ = ["RouteAnswer", "RouteCheck", "check_route", "draw_answer", "find_route", "route_for_move"]
