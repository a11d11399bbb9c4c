"""The classic experiments, each in a module of its own whose `run` returns its results.

write_ups/    a module for each lab, which turns those results into figures and findings
style.py      how figures look; report.py lays them out as a PDF
running.py    a lab's name to its files, as `numerink lab` does it
"""
