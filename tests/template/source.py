import shutil

from tests.support import SOURCE, TEMPLATE_PATHS


def copy_template(folder):
    """Copy the template as it is in the work tree, without git."""
    folder.mkdir()
    for name in TEMPLATE_PATHS:
        if (SOURCE / name).is_dir():
            shutil.copytree(SOURCE / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(SOURCE / name, folder / name)
    return folder
