"""What the user's files should hold, given the answers and the fragments that Copier rendered."""

from __future__ import annotations

import os
from functools import partial

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.install import block, git_rules, json_edit, registration
from memtoad.install.clone import driver_name
from memtoad.install.edits import Edits
from memtoad.install.registration import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.project import CONFIG, DIARY_FILES, RENDERED, SESSION, Project

_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md")
_SHARED_FILES = (
    *_INSTRUCTIONS,
    *("AGENTS.md", ".gitignore", ".gitattributes", ".mcp.json", SHARED_SETTINGS, LOCAL_SETTINGS),
)


class Plan:
    """The edits that bring a project in line. Making a plan writes nothing."""

    def __init__(self, project: Project, *, first: bool = False, subfolders: bool = False) -> None:
        self.edits = Edits(project)
        self.notices: list[str] = []
        self._project = project
        self._config = config = project.config
        self._private = config.gitignore_mode == "private"
        candidates = shared_files(project, self.edits)
        self._tracked = set(
            project.git.paths("ls-files", "--", *(f":(literal){n}" for n in candidates))
        )
        self._starters(first)
        for folder in ("", *config.components):
            self._instructions(folder, first)
        self._rules()
        self._hooks(subfolders)
        if (
            config.agents_md
            and self._may_edit("AGENTS.md")
            and not self.edits.is_planned("AGENTS.md")
        ):
            self._block("AGENTS.md", import_agents=False)
        if config.mcp_server and self._may_edit(".mcp.json"):
            self.edits.change(".mcp.json", lambda t: registration.with_server(t, True, ".mcp.json"))
        for name in candidates:
            if not self.edits.is_planned(name) and holds_ours(name, project):
                self.edits.restore(name, keep_file=self._private and name in self._tracked)
        self.edits.check()

    def _fragment(self, name: str) -> str:
        text = files.read_text(self._project.path(f"{RENDERED}/{name}"))
        if text is None:
            raise MemtoadError(
                "not_installed", f"{RENDERED}/{name} is missing. Run `copier recopy --trust`."
            )
        return text

    def _starters(self, first: bool) -> None:
        """A file that the user deleted stays deleted, and `save` creates one when it needs it."""
        if os.path.isfile(self._project.path("diary")):
            raise MemtoadError("in_the_way", "diary is a file, not a folder. Rename it.")
        missing = [name for name in DIARY_FILES if not os.path.lexists(self._project.path(name))]
        for name in missing if first or len(missing) == len(DIARY_FILES) else ():
            self.edits.change(name, partial(self._starter, os.path.basename(name)))

    def _starter(self, name: str, _: str) -> str:
        return self._fragment(name)

    def _instructions(self, folder: str, first: bool) -> None:
        if not first and not os.path.isdir(self._project.path(folder)):
            self.notices.append(f"The component {folder} is not a folder here, so it has no block.")
            return
        shared, local, agents = (f"{folder}/{n}".lstrip("/") for n in (*_INSTRUCTIONS, "AGENTS.md"))
        linked = os.path.islink(self._project.path(shared))
        others = shared in self._tracked or linked or holds_ours(local, self._project)
        name = local if self._private and others else shared
        # Claude Code reads AGENTS.md only while neither file exists, so ours must pass it on.
        old = block.find_block(self.edits.read(name) or "", name)
        users_own = any(self._is_users(other) for other in (shared, local))
        passes_on = not users_own or bool(old and block.AGENTS_IMPORT in old.ours)
        self._block(name, import_agents=passes_on and self._is_users(agents) and not linked)

    def _is_users(self, name: str) -> bool:
        path = self._project.path(name)
        text = (files.read_bytes(path) or b"").decode("utf-8", "replace")
        return bool((block.without_block(text, name) if block.END in text else text).strip())

    def _block(self, name: str, *, import_agents: bool) -> None:
        fragment = self._fragment(f"block-{name.count('/')}.md")
        edit = partial(block.with_block, fragment=fragment, name=name, import_agents=import_agents)
        self.edits.change(name, edit)

    def _rules(self) -> None:
        ignore = self._fragment("gitignore")
        self.edits.change(".gitignore", lambda text: git_rules.with_rules(text, ignore))
        if not self._private:
            shared = self._config.gitignore_mode == "shared"
            driver = driver_name(self._project)
            lines = [f"{name} merge={driver}" for name in DIARY_FILES if shared or name != SESSION]
            # Copier writes LF, so with core.autocrlf every update would leave its files dirty.
            skills = (path for path in self._config.shipped if path.startswith("skills/"))
            own = [self._config.answers_file, *(f".claude/{path}" for path in skills)]
            lines += [f"/{pattern} text=auto eol=lf" for pattern in own]
            for pattern in ("memtoad/**", "hooks/memtoad_*"):
                marks = "linguist-generated linguist-vendored"
                lines.append(f"/.claude/{pattern} text=auto eol=lf {marks}")
            rules = "\n".join(["# Memtoad", *lines, git_rules.END])
            self.edits.change(".gitattributes", lambda text: git_rules.with_rules(text, rules))

    def _hooks(self, subfolders: bool) -> None:
        if self._config.delivery != "project":
            return
        names = [LOCAL_SETTINGS] if self._private else [SHARED_SETTINGS]
        both = all(holds_ours(name, self._project) for name in (SHARED_SETTINGS, LOCAL_SETTINGS))
        if not self._private and (subfolders or both):
            names.append(LOCAL_SETTINGS)  # the host runs identical hooks once
        groups = registration.hook_groups(self._config)
        for name in names:
            self.edits.change(name, partial(registration.with_hooks, wanted=groups, name=name))
            if json_edit.load(self.edits.read(name) or "", name).get("disableAllHooks"):
                self.notices.append(f"{name} sets disableAllHooks, so no Memtoad hook will run.")

    def _may_edit(self, name: str) -> bool:
        if self._private and name in self._tracked:
            self.notices.append(f"{name} is tracked, so private mode leaves it alone.")
            return False
        return True


def holds_ours(name: str, project: Project) -> bool:
    """Say whether a file has something of this installation in it."""
    text = (files.read_bytes(project.path(name)) or b"").decode("utf-8", "replace")
    if name.endswith(".md"):
        link = f"]({'../' * name.count('/')}{SESSION})"
        return link in text and block.END in text and bool(block.find_block(text, name))
    signs = (".claude/hooks/memtoad_", '"memtoad"', git_rules.END)
    return any(sign in text for sign in signs)


def shared_files(project: Project, edits: Edits) -> list[str]:
    """Return every file that Memtoad may share with the user, former components included."""
    patterns = [f"*/{name}" for name in _INSTRUCTIONS]
    nested = [f"{folder}/{name}" for folder in project.config.components for name in _INSTRUCTIONS]
    nested += project.git.paths("ls-files", "--", *patterns)
    nested = [n for n in nested if not os.path.exists(project.path(f"{n}/../{CONFIG}"))]
    known = [name for name in edits.known_names() if not name.endswith("info/exclude")]
    return list(dict.fromkeys([*_SHARED_FILES, *nested, *known]))
