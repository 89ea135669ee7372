"""Paints a scene as SVG."""

from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from sprouts_scan.maker import MAKER
from sprouts_scan.polyline import Points
from sprouts_scan.render.palette import WHITE
from sprouts_scan.render.scene import Area, Curve, Disc, Scene, Shape, Text

_STYLE = {
    "font-family": "Verdana, 'DejaVu Sans', sans-serif",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
}


def svg_file(scene: Scene) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg_markup(scene)}\n'.encode()


def svg_markup(scene: Scene) -> str:
    width, height = scene.size
    size = {"width": str(width), "height": str(height)}
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}", "role": "img"}
    root = Element("svg", frame | size | _STYLE)
    root.append(Comment(MAKER))
    SubElement(root, "title").text = scene.title
    SubElement(root, "desc").text = scene.description
    SubElement(root, "rect", size, fill=WHITE)
    _paint(root, scene)
    indent(root)
    return tostring(root, encoding="unicode")


def _paint(parent: Element, scene: Scene) -> None:
    for shape in scene.shapes:
        parent.append(element := _element(shape))
        if shape.opacity < 1:
            element.set("opacity", f"{shape.opacity:.2f}")
        if shape.move:
            element.set("data-move", str(shape.move))
    for (x, y), panel in scene.panels:
        _paint(SubElement(parent, "g", transform=f"translate({x:.0f} {y:.0f})"), panel)


def _element(shape: Shape) -> Element:
    match shape:
        case Curve():
            return Element("path", _outline(shape.colour, shape.width), d=_steps(shape.path))
        case Area():
            rings = " ".join(f"{_steps(ring)} Z" for ring in (shape.outline, *shape.holes))
            return Element("path", {"fill": shape.colour, "fill-rule": "evenodd"}, d=rings)
        case Disc(centre=(x, y)):
            paint = _outline(shape.colour, shape.ring_width) if shape.ring_width else {"fill": shape.colour}
            return Element("circle", paint, cx=f"{x:.1f}", cy=f"{y:.1f}", r=f"{shape.radius:.1f}")
        case Text():
            font = {"font-size": f"{shape.size:.1f}", "text-anchor": "middle" if shape.centred else "start"}
            # Editors differ on dominant-baseline, so the baseline is placed here.
            x, y = shape.place[0], shape.baseline
            element = Element("text", font, x=f"{x:.1f}", y=f"{y:.1f}", fill=shape.colour)
            element.text = shape.text
            return element


def _steps(path: Points) -> str:
    return "M" + " L".join(f"{x:.1f} {y:.1f}" for x, y in path)


def _outline(colour: str, width: float) -> dict[str, str]:
    return {"fill": "none", "stroke": colour, "stroke-width": f"{width:.1f}"}
