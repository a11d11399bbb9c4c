"""Pages that nobody wrote, made from real characters, pen paths and fonts, to train on."""

from numerink.synth.entries import EntryPool
from numerink.synth.materials import GlyphSet, Materials, built_in
from numerink.synth.pages import SynthPage, synth_page
from numerink.synth.rng import Rng

__all__ = ["EntryPool", "GlyphSet", "Materials", "Rng", "SynthPage", "built_in", "synth_page"]
