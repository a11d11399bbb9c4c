"""Five assignments, to hand out and to mark.

starters/       what a student is given; handout.py writes one with its data
tasks/          what each assignment asks: cases, right answers and the usual slips
program.py      a student's files, of which only the needed statements are run
examining.py    one task on one program, to the smallest failing input and a hint
marking.py      each submission in a process of its own, which runs worker.py
reports.py      the marks as text, or as CSV
"""
