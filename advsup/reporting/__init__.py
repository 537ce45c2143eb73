"""Run folders in, tables out. Needs no torch."""
