import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_bare_and_runs(path, shortcuts):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)

    patches = [f"patch({name!r}, {value!r}).start()" for name, value in shortcuts.items()]
    prelude = "\n".join(["from unittest.mock import patch", *patches])
    notebook.cells.insert(0, nbformat.v4.new_code_cell(prelude))
    NotebookClient(notebook, startup_timeout=300).execute()

    outputs = [output for cell in cells for output in cell.outputs]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    if "distances" in path.stem:  # The only test that runs UMAP, so that it is compiled once.
        printed = "".join(output.get("text", "") for output in outputs)
        purities = dict(re.findall(r"(\S+): agreement .*, purity (\S+)", printed))
        assert float(purities["PCA"]) < min(float(purities["UMAP"]), float(purities["t-SNE"]))
