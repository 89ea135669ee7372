"""A referee for the pencil game Sprouts that works from phone photos.

The names in `__all__` are the public interface, along with `sprouts_scan.notation`. Other submodules are internal.
"""

import lazy_loader

# The names are listed in __init__.pyi and loaded on first use: the image libraries take a second to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
