"""What Copier's task does around the engine's plan. It runs from the template, so it never ships.

Copier's Python has none of the tools' libraries, and may be 3.10. Each module imports only the
standard library, the engine and the rows above it:

    answers          what Copier could not know when it wrote the answers file
    engine_files     the archive and its scripts
    ignored_engine   a project whose own rules ignore `.claude/`
    licences         the annotations and the licence's text, for `reuse lint`
    planning         the engine's plan, with the licences and the notices
    updating         the skills and their edits, through Copier's part of an update
    run              an install or an update, and its report
    copier_task      the script that Copier starts
"""
