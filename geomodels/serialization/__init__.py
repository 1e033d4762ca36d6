"""The one stored form: a zip of a JSON manifest and plain arrays. Reading it runs no code."""

from geomodels.serialization.codec import FORMAT, digest, pack, unpack

__all__ = ["FORMAT", "digest", "pack", "unpack"]
