"""The classic experiments, each in a module of its own whose `run` returns its results.

write_ups/    a module for each lab, which turns those results into figures and findings
style.py      how figures look; report.py lays them out as a PDF
sgd.py        the plain training loop of the regression and primes labs
running.py    a lab's name to its files, as `numerink lab` does it
assignments/  the same subjects, for a student to write: `numerink starter` and `check`
"""
