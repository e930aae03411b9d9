"""Fitting Memtoad into files that the user owns, and taking it out again.

Each package imports only those above it:

    block/, formats/   our part of one kind of file, as text in and text out
    own_files/         the engine, the skills and whatever else is Memtoad's alone
    shared_files/      the user's files that hold a part of ours, and edits to them
    modes/             the chosen mode, against what git really tracks
    clone/             git's config, hook and exclude file
    plan/              what all of these should hold, given the answers
    doctor/            how they differ from that

`installer`, which Copier starts through `copier_task`, and `uninstall` put them to work.
"""
