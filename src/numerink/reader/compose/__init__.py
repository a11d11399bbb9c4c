"""Pictures of numbers that nobody wrote, composed from real characters, pen paths and fonts."""

from numerink.reader.compose.chance import Chance
from numerink.reader.compose.fields import compose_field
from numerink.reader.compose.materials import GlyphSet, Materials, built_in

__all__ = ["Chance", "GlyphSet", "Materials", "built_in", "compose_field"]
