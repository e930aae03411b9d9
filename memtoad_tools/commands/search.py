"""`search`.

`--semantic` needs the extra: `uv tool install --reinstall '.[semantic]'` in Memtoad's clone.
Its first use downloads `Xenova/all-MiniLM-L6-v2` (23 MB, English) from huggingface.co into
`HF_HOME`. The model runs locally, and no text leaves the machine.

Another model is an `owner/model` there, or a folder. It needs `tokenizer.json`, and
`model_quantized.onnx` or `model.onnx`, at its top or in `onnx/`, and must be trained for mean
pooling with no query prefix.

With `--all-projects`, a hit's JSON has `project` and `project_path`.
"""

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands import search as core_search
from memtoad.commands._filtering import filter_of
from memtoad.errors import UsageError
from memtoad.project import Project, current_project
from memtoad.recall.search import require_query_size
from memtoad_tools.commands._all_projects import starting_point, warn
from memtoad_tools.cross_project.ranking import PooledSearch, search_one


def add_options(parser: ArgumentParser) -> None:
    core_search.add_options(parser)
    parser.add_argument(
        "--model",
        metavar="NAME_OR_FOLDER",
        help="the ONNX model for --semantic (default: $MEMTOAD_MODEL, or all-MiniLM-L6-v2)",
    )


def run(args: Namespace) -> Result:
    if args.model is not None and not args.semantic:
        raise UsageError("--model chooses the model for --semantic. Add --semantic, or drop it.")
    if not args.semantic and not args.all_projects:
        return core_search.run(args)
    # Plain search is run often, and should not wait for pydantic and the model's libraries.
    from memtoad_tools import semantic
    from memtoad_tools.cross_project.search import search_all

    query = core_search.query_of(args)
    require_query_size(query)
    project = starting_point() if args.all_projects else current_project()
    only = filter_of(args, project or Project.at(os.getcwd()))
    meaning = semantic.meaning_of(query, args.model) if args.semantic else None
    pooled = PooledSearch(query, args.limit, only, meaning)
    notes = core_search.notes_for(args, project, only) if project else []
    if project and not args.all_projects:
        return core_search.found(search_one(project, pooled), notes)
    hits, warnings = search_all(project, pooled)
    warn(warnings)
    return core_search.found(hits, notes)
