"""Who may import whom. docs/architecture.md gives the same order."""

import ast
import sys

import pytest

from tests.support import SOURCE

# Each may import only those before it.
LAYERS = """
    errors findings text files build git config interpreter project counts session_facts symlinks
    fragments exclude hosts diary shell recall guards gate inventory install events hook commands
    cli __main__
""".split()
MODULES = sorted(set(SOURCE.glob("memtoad/**/*.py")) - {SOURCE / "memtoad/install/launcher.py"})


def imports(path):
    """Yield the full name of everything that a file imports."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(path):
    return path.relative_to(SOURCE).with_suffix("").parts[1]


def test_imports_run_one_way():
    upwards = []
    for path in MODULES:
        for name in imports(path):
            package, _, rest = name.partition(".")
            layer = rest.partition(".")[0]
            is_ours = package == "memtoad" and layer != "__version__"
            if is_ours and LAYERS.index(layer) > LAYERS.index(layer_of(path)):
                upwards.append(f"{path.relative_to(SOURCE)} imports {name}")
    assert upwards == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="3.9 does not list its standard library")
def test_the_engine_needs_only_the_standard_library():
    packages = {name.partition(".")[0] for path in MODULES for name in imports(path)}
    assert packages - sys.stdlib_module_names == {"memtoad"}
