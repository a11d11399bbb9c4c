"""What RapidOCR and img2table read on real pages. They run in the peers' own Python."""

import json
import multiprocessing
import re
import subprocess
import sys
from functools import cache
from typing import NamedTuple

from contenders import rapid_ocr, rapid_ocr_settings


class PeerReading(NamedTuple):
    """As much of a `numerink.Reading` as scoring needs. Neither peer asks for review."""

    text: str
    table: int | None = None
    row: int = 0
    column: int = 0
    status: str = "ok"


def readings_by(peer, python, paths):
    """Return each picture's readings, by one of `PEERS`."""
    command = [python, __file__, peer, *paths]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [[PeerReading(*reading) for reading in page] for page in json.loads(printed)]


@cache
def _engine():
    return rapid_ocr(threads=1)


def _texts(path):
    """Take every number in RapidOCR's lines as found, since it gives no places."""
    lines = _engine()(path).txts or ()
    return [PeerReading(number) for line in lines for number in re.findall(r"-?[\d.,/:]+", line)]


@cache
def _table_engine():
    from img2table.ocr import RapidOCR

    return RapidOCR(rapid_ocr_settings(threads=1))


def _cells(path):
    from img2table.document import Image

    picture = Image(path, detect_rotation=True)
    tables = picture.extract_tables(_table_engine(), implicit_rows=True, borderless_tables=True)
    return [
        PeerReading(cell.value or "", table, row, column)
        for table, found in enumerate(tables, 1)
        for row, cells in enumerate(found.content.values(), 1)
        for column, cell in enumerate(cells, 1)
    ]


PEERS = {"RapidOCR": _texts, "img2table": _cells}

if __name__ == "__main__":
    with multiprocessing.Pool() as workers:  # One for each core, as we have.
        print(json.dumps(workers.map(PEERS[sys.argv[1]], sys.argv[2:], chunksize=1)))
