"""The local server and its page."""

from housemath._apps.web.server import serve
from housemath._apps.web.static_site import Site, site

__all__ = ["Site", "serve", "site"]
