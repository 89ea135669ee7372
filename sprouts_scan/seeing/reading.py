"""One reading of the evidence: a sketch, and the choices that led to it."""

from dataclasses import dataclass

import numpy as np

from sprouts_scan.polyline import as_place
from sprouts_scan.rules.sketch import Contact, Sketch, Stroke
from sprouts_scan.seeing.choices import Choice, Chooser, Key, Knowledge
from sprouts_scan.seeing.cusps import join_cusps
from sprouts_scan.seeing.cutting import cut_at_dots, weigh_faint_lines
from sprouts_scan.seeing.evidence import Evidence
from sprouts_scan.seeing.fanning import fan_out
from sprouts_scan.seeing.gaps import bridge_gaps
from sprouts_scan.seeing.junctions import resolve_junctions
from sprouts_scan.seeing.reaching import reach_lines
from sprouts_scan.seeing.trimming import tidy, trim_stubs
from sprouts_scan.seeing.web import Web


@dataclass(frozen=True, eq=False)
class Reading:
    sketch: Sketch
    choices: dict[Key, Choice]
    reversed_keys: frozenset[Key]


def read(evidence: Evidence, knowledge: Knowledge, reversed_keys: frozenset[Key] = frozenset()) -> Reading:
    """The likeliest reading, or the one that answers the given choices the other way."""
    chooser = Chooser(knowledge, reversed_keys)
    web = cut_at_dots(evidence, chooser)
    weigh_faint_lines(web, chooser)
    tidy(web)
    reach_lines(web, evidence.darkness, chooser)
    bridge_gaps(web, evidence.trails, chooser)
    trim_stubs(web, chooser)
    tidy(web)
    join_cusps(web, chooser)
    resolve_junctions(web, chooser)
    fan_out(web)
    return Reading(_sketch(web), chooser.made, reversed_keys)


def _sketch(web: Web) -> Sketch:
    number = {node: index for index, node in enumerate(web.dots)}
    strokes = []
    for piece in web.pieces:
        first, last = ([web.dots[node].place[None]] if node in web.dots else [] for node in piece.nodes)
        path = np.concatenate([*first, piece.path, *last])
        strokes.append(Stroke(number.get(piece.nodes[0]), number.get(piece.nodes[1]), path, piece.confidence))
    contacts = [
        Contact(
            kind, as_place(place), tuple(i for i, piece in enumerate(web.pieces) if index in piece.meetings)
        )
        for index, (kind, place) in enumerate(web.meetings)
    ]
    return Sketch(
        np.array([dot.place for dot in web.dots.values()]).reshape(-1, 2),
        tuple(dot.radius for dot in web.dots.values()),
        tuple(web.dot_confidences[node] for node in web.dots),
        tuple(strokes),
        tuple(contact for contact in contacts if contact.strokes),
    )
