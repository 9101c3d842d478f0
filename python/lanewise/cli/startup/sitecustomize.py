"""Python runs this as it starts, when `lanewise run` has put this folder on PYTHONPATH.

Nothing is imported before the program does so itself, since it may first set OMP_NUM_THREADS or the
like. A child process may be any other Python, so the syntax here is plain.
"""

import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
PACKAGE = os.path.dirname(os.path.dirname(FOLDER))


def patch_on_import():  # type: () -> None
    from importlib import import_module, util

    # As `lanewise._imports`, it would bring NumPy with it.
    spec = util.spec_from_file_location("_imports", os.path.join(PACKAGE, "_imports.py"))
    assert spec
    assert spec.loader
    imports = util.module_from_spec(spec)
    spec.loader.exec_module(imports)

    def import_lanewise(numpy):  # type: (object) -> None
        if "lanewise" in sys.modules:  # it is what imports NumPy
            return
        found = util.find_spec("lanewise")
        if found and os.path.realpath(found.origin or "").startswith(os.path.realpath(PACKAGE)):
            import_module("lanewise")
        else:
            sys.stderr.write(
                "lanewise: not installed for " + sys.executable + ", so not patching\n"
            )

    imports.after_import("lanewise", lambda lanewise: lanewise.patch_numpy())
    imports.after_import("numpy", import_lanewise)
    if "lanewise" in sys.modules:  # by a .pth file
        sys.modules["lanewise"].patch_numpy()
    elif "numpy" in sys.modules:
        import_lanewise(sys.modules["numpy"])


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != FOLDER]
if sys.version_info >= (3, 11):  # noqa: UP036
    patch_on_import()

# Gives way to another module of this name. If there is none, Python expects the error.
del sys.modules["sitecustomize"]
__import__("sitecustomize")
