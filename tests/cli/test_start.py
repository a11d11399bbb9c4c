import subprocess
import sys


def run(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_choosing_a_command_loads_none_of_their_libraries():
    heavy = {"numpy", "PIL", "cv2", "rich", "numerink.files.atomic", "numerink.basics"}
    script = f"import sys, numerink.cli.main; print({heavy} & set(sys.modules))"
    assert run(script).stdout == "set()\n"


def test_the_estimators_name_their_extra():
    script = "import sys; sys.modules['sklearn'] = None; import numerink.estimators"
    assert 'pip install "numerink[estimators]"' in run(script).stderr
