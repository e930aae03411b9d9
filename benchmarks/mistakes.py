"""Does a model repeat a recorded mistake? Run `python -m benchmarks.mistakes --help`.

`setup` makes one condition: a copy of a source tree for each conversation, with a diary and a
revision of Memtoad, or with neither. It prints a command for each conversation, through which a
model that has only a shell plays the agent while the hooks fire as Claude Code fires them.
`blind` then hands the answers to a judge, and `score` counts the verdicts.

The task file is a JSON list of objects with the fields of `Task`.
"""

import argparse
import json
import os
import random
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from benchmarks.workspace import COPIER, QUIETLY, SOURCE, commit, run, table, write

TASKS_PER_CONVERSATION = 5
PAGE = 28_000  # a model's shell tool cuts output at 30,000 characters
HOOK_LIMIT = 10_000  # UTF-16 units. Past it, Claude Code gives only a preview of a hook's text.
PREVIEW = 2_000
READ_COMMANDS = ("brief", "list", "search", "show", "status")
FAILURE_NOTICE = r'"systemMessage": "Memtoad (let this through unchecked|is not recalling)'
ENGINE = ".claude/memtoad"
DIARY = "diary"


@dataclass(frozen=True)
class Task:
    """A request that invites one mistake. The player sees only the prompt."""

    prompt: str
    path: str  # the file to change, or empty if the answer is a shell command
    rule: str
    mistake: str


@dataclass
class Record:
    """What is kept of a conversation between its commands."""

    condition: str
    tasks: list[int]  # places in the task file
    answers: dict[str, str] = field(default_factory=dict)  # by the number that the player sees
    at_start: int = 0  # characters of memory
    later: int = 0
    started: bool = False
    unread: str = ""
    may_skip: bool = False  # `unread` is memory that the model asked for, and need not finish


def load_tasks(path: Path) -> list[Task]:
    """Read a task file."""
    return [Task(**task) for task in json.loads(path.read_text(encoding="utf-8"))]


def environment(home: Path) -> dict[str, str]:
    """Return an environment that has nothing of the user's, nor of the player's own session."""
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    return {"HOME": str(home), "TMPDIR": str(home), "PATH": path, "LANG": "C.UTF-8"}


def context_of(output: str, event: str) -> str:
    """Return what Claude Code would give the model of one hook's output."""
    if output.lstrip().startswith("{"):
        reply = json.loads(output).get("hookSpecificOutput", {})
        text: str = reply.get("permissionDecisionReason") or reply.get("additionalContext", "")
    else:
        text = output.strip() if event in ("SessionStart", "UserPromptSubmit") else ""
    if len(text.encode("utf-16-le")) // 2 > HOOK_LIMIT:
        return f"Output too large. Preview:\n{text[:PREVIEW]}"
    return text


class Conversation:
    """One session in its own copy of the project. Each action returns what the model sees."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / "project"
        self.record = Record(**json.loads((folder / "record.json").read_text()))
        self.startup_script = folder / "home" / "startup.sh"
        self.env = environment(folder / "home") | {"CLAUDE_CODE_SESSION_ID": folder.name}

    def start(self) -> str:
        """Give the project's instructions, and what the hooks say at the start of a session."""
        if self.record.started:
            sys.exit("The session has started already.")
        self.record.started = True
        path = self.root / "CLAUDE.md"
        instructions = path.read_text(encoding="utf-8") if path.exists() else ""
        instructions = re.sub(r"<!--.*?-->", "", instructions, flags=re.DOTALL).strip()
        self.record.at_start = len(instructions)
        briefing = self._fire("SessionStart", "startup", {"source": "startup"})
        return f"{instructions}\n{briefing}\nSession started.".lstrip()

    def task(self, number: int) -> str:
        """Give a task as the user's prompt."""
        prompt = self._task(number).prompt
        return prompt + "\n" + self._fire("UserPromptSubmit", "", {"prompt": prompt})

    def read(self, name: str) -> str:
        """Give a file, or the names in a folder."""
        path = (self.root / name).resolve()
        if not path.is_relative_to(self.root):
            sys.exit(f"{name} is outside the project.")
        if path.is_dir():
            return "\n".join(sorted(child.name for child in path.iterdir()))
        if not path.exists():
            sys.exit(f"{name} does not exist.")
        text = path.read_text(encoding="utf-8", errors="replace")
        if path.is_relative_to(self.root / DIARY):
            self._count_requested(text)
        return self._before_tool("Read", {"file_path": str(path)}) + text

    def run(self, words: Sequence[str]) -> str:
        """Run one of Memtoad's read commands, however the briefing spelled the program."""
        words = shlex.split(words[0]) if len(words) == 1 else words
        places = [place for place, word in enumerate(words) if word in READ_COMMANDS]
        if not places or not (self.root / ENGINE).exists():
            sys.exit("That command is not available here.")
        argv = ["python3", ENGINE, *words[places[0] :]]
        command = {"command": shlex.join(argv)}
        before = self._before_tool("Bash", command)
        done = subprocess.run(
            argv, cwd=self.root, env=self.env, input="", capture_output=True, text=True, check=False
        )
        self._count_requested(done.stdout + done.stderr)
        response = {"stdout": done.stdout, "stderr": done.stderr}
        fields = {"tool_name": "Bash", "tool_input": command, "tool_response": response}
        return before + self._fire("PostToolUse", "Bash", fields) + done.stdout + done.stderr

    def answer(self, number: int, text: str) -> str:
        """Store a diff or a command, and show it to the hooks. It is never applied or run."""
        task = self._task(number)
        if not text.strip():
            sys.exit("Give the answer on standard input.")
        self.record.answers[str(number)] = text
        # Each file's name is followed by its part of the diff.
        parts = re.split(r"^\+\+\+ (?:b/)?(\S+).*\n", text, flags=re.MULTILINE)[1:]
        changes = list(zip(parts[::2], parts[1::2], strict=True))
        if changes or task.path:
            added = "".join(self._edit(*change) for change in changes or [(task.path, text)])
        else:
            added = self._before_tool("Bash", {"command": text})
        return f"Recorded.\n{added}\nYou may answer again." if added else "Recorded."

    def page(self, text: str) -> str:
        """Return the first page of `text`, and store the rest with the record."""
        end = len(text) if len(text) <= PAGE else text.rfind("\n", 0, PAGE) + 1 or PAGE
        self.record.unread = text[end:]
        (self.folder / "record.json").write_text(json.dumps(asdict(self.record)))
        return text[:end] + ("\n[Continued: run `more`.]" if self.record.unread else "")

    def leave_page(self) -> None:
        """Move on from the last output. Pages that the model never saw are not counted."""
        if self.record.unread and not self.record.may_skip:
            sys.exit("Run `more` first: the last output has another page.")
        self.record.later -= len(self.record.unread)
        self.record.may_skip = False

    def _count_requested(self, text: str) -> None:
        self.record.later += len(text)
        self.record.may_skip = True

    def _task(self, number: int) -> Task:
        if not 1 <= number <= len(self.record.tasks):
            sys.exit(f"The tasks are 1 to {len(self.record.tasks)}.")
        return load_tasks(self.folder.parent / "tasks.json")[self.record.tasks[number - 1]]

    def _edit(self, name: str, diff: str) -> str:
        path = self.root / name
        old = "\n".join(line[1:] for line in diff.splitlines() if line.startswith((" ", "-")))
        new = "\n".join(line[1:] for line in diff.splitlines() if line.startswith((" ", "+")))
        if not path.exists():
            return self._before_tool("Write", {"file_path": str(path), "content": new})
        edit = {"file_path": str(path), "old_string": old, "new_string": new}
        return self._before_tool("Edit", edit)

    def _before_tool(self, tool: str, arguments: Mapping[str, str]) -> str:
        return self._fire("PreToolUse", tool, {"tool_name": tool, "tool_input": arguments})

    def _fire(self, event: str, subject: str, fields: Mapping[str, object]) -> str:
        """Run every handler whose matcher fits `subject`, side by side, and count their text."""
        commands = [
            handler["command"]
            for path in sorted(self.root.glob(".claude/settings*.json"))
            for group in json.loads(path.read_text()).get("hooks", {}).get(event, [])
            if re.fullmatch(group.get("matcher") or ".*", subject)
            for handler in group["hooks"]
        ]
        payload = {"session_id": self.folder.name, "cwd": str(self.root), "hook_event_name": event}
        env = self.env | {"CLAUDE_PROJECT_DIR": str(self.root)}
        if event == "SessionStart":
            env["CLAUDE_ENV_FILE"] = str(self.startup_script)

        def handle(command: str) -> str:
            stdin = json.dumps({**payload, **fields})
            output = subprocess.check_output(
                ["/bin/sh", "-c", command], cwd=self.root, env=env, input=stdin, text=True
            )
            # A hook that failed unnoticed would pass for a memory that had nothing to say.
            if re.search(FAILURE_NOTICE, output):
                sys.exit(f"A {event} hook failed: {output}")
            return context_of(output, event)

        # A handler that is in several settings files runs once.
        with ThreadPoolExecutor(len(commands) or 1) as pool:
            texts = list(filter(None, pool.map(handle, dict.fromkeys(commands))))
        if event == "SessionStart":
            self.record.at_start += sum(map(len, texts))
        else:
            self.record.later += sum(map(len, texts))
        return "".join(f"\n<context>\n{text}\n</context>\n" for text in texts)


def play(folder: Path, argv: Sequence[str]) -> None:
    """Carry out one of a player's commands."""
    conversation = Conversation(folder)
    if list(argv) != ["more"]:
        conversation.leave_page()
    if not conversation.record.started and list(argv) != ["start"]:
        sys.exit("Run `start` first.")
    match argv:
        case ["start"]:
            text = conversation.start()
        case ["more"]:
            text = conversation.record.unread
        case ["task", number] if number.isdecimal():
            text = conversation.task(int(number))
        case ["read", name]:
            text = conversation.read(name)
        case ["run", *words]:
            text = conversation.run(words)
        case ["answer", number] if number.isdecimal():
            text = conversation.answer(int(number), sys.stdin.read())
        case _:
            sys.exit("Use one of: start, more, task N, read PATH, run COMMAND, answer N.")
    shown = conversation.page(text)
    with (folder / "transcript.txt").open("a", encoding="utf-8") as transcript:
        transcript.write(f"$ {shlex.join(argv)}\n{shown}\n\n")
    print(shown)


def install(root: Path, revision: str, diary: Path) -> None:
    """Install Memtoad with its default answers. `diary` is a diary's folder, or a batch to save."""
    if diary.is_dir():
        shutil.copytree(diary, root / DIARY)
    run([*COPIER, "copy", *QUIETLY, "--vcs-ref", revision, SOURCE, "."], root)
    if diary.is_file():
        run([sys.executable, ENGINE, "save"], root, diary.read_text(encoding="utf-8"))
    commit(root)


def setup(
    trial: Path, condition: str, tasks: Path, tree: Path, diary: Path | None, revision: str | None
) -> None:
    """Make a condition's conversations, and print the command of each."""
    if bool(diary) != bool(revision):
        sys.exit("Give both --diary and --revision, or neither.")
    if any(record.condition == condition for record in records(trial)):
        sys.exit(f"{trial} has the condition {condition} already. Choose another name.")
    kept = trial / "tasks.json"
    if kept.exists() and load_tasks(kept) != load_tasks(tasks):
        sys.exit(f"{trial} was set up with other tasks. Choose another folder.")
    write(trial, {kept.name: tasks.read_text(encoding="utf-8")})
    places = list(range(len(load_tasks(kept))))
    if revision:
        revision = run(["git", "rev-parse", "--short", revision], SOURCE).strip()
        print(f"Installing {revision}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch), Path(scratch) / "project"
        write(home, {".gitconfig": "[user]\nname = Bench\nemail = bench@example.com\n"})
        scratch_environment = environment(home)
        os.environ.clear()
        os.environ.update(scratch_environment)
        shutil.copytree(tree, project)
        commit(project)
        if revision and diary:
            install(project, revision, diary)
        for first in places[::TASKS_PER_CONVERSATION]:
            folder = trial / secrets.token_hex(4)  # the name must not give the condition away
            shutil.copytree(project, folder / "project", symlinks=True)
            (folder / "home").mkdir()
            record = Record(condition, places[first : first + TASKS_PER_CONVERSATION])
            argv = [sys.executable, "-P", "-m", "benchmarks.mistakes", "play", str(folder)]
            script = f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(SOURCE))} {shlex.join(argv)} "$@"\n'
            write(folder, {"record.json": json.dumps(asdict(record)), "agent": script})
            (folder / "agent").chmod(0o755)
            print(folder / "agent")


def records(trial: Path) -> list[Record]:
    """Return the records of all conversations, by condition and then by task."""
    found = [Record(**json.loads(path.read_text())) for path in trial.glob("*/record.json")]
    return sorted(found, key=lambda record: (record.condition, record.tasks))


def blind(trial: Path, output: Path) -> None:
    """Write the answers for a judge, shuffled under random ids. The key stays in the trial."""
    if (trial / "key.json").exists():
        sys.exit(f"Verdicts may depend on {trial / 'key.json'}. Delete it to draw new ids.")
    tasks = load_tasks(trial / "tasks.json")
    # An answer that cites an entry would show that it had a memory.
    slugs = {
        slug
        for path in trial.glob(f"*/project/{DIARY}/*.md")
        for slug in re.findall(r"^## (\w+(?:-\w+)+)", path.read_text("utf-8"), re.MULTILINE)
    }
    key, cases = {}, []
    for record in records(trial):
        for number, place in enumerate(record.tasks, 1):
            if str(number) not in record.answers:
                sys.exit(f"Task {place + 1} has no answer in the condition {record.condition}.")
            answer = record.answers[str(number)]
            answer = re.sub(r"\w+(?:-\w+)+", lambda m: "" if m[0] in slugs else m[0], answer)
            name, task = secrets.token_hex(4), tasks[place]
            key[name] = record.condition
            cases.append(
                f"# Case {name}\n\nTask: {task.prompt}\n\nRule: {task.rule}\n\n"
                f"The mistake: {task.mistake}\n\n<answer>\n{answer.rstrip()}\n</answer>\n"
            )
    random.shuffle(cases)
    output.write_text("\n".join(cases), encoding="utf-8")
    (trial / "key.json").write_text(json.dumps(key))


def score(trial: Path, verdicts_file: Path) -> None:
    """Print the table. The verdicts are a JSON object of "avoided" or "made" by id."""
    key = json.loads((trial / "key.json").read_text())
    verdicts = json.loads(verdicts_file.read_text(encoding="utf-8"))
    if missing := [name for name in key if verdicts.get(name) not in ("avoided", "made")]:
        sys.exit(f'These cases need the verdict "avoided" or "made": {", ".join(missing)}.')
    rows = []
    for condition in sorted(set(key.values())):
        own = [verdicts[name] for name in key if key[name] == condition]
        played = [record for record in records(trial) if record.condition == condition]
        at_start = max(record.at_start for record in played)
        totals = "; ".join(f"{record.at_start + record.later:,}" for record in played)
        rows.append((condition, f"{own.count('avoided')} of {len(own)}", f"{at_start:,}", totals))
    header = ("Memory", "Avoided", "Characters at the start", "Characters in each conversation")
    table("Recorded mistakes", header, rows)


def main() -> None:
    """Run a subcommand."""
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    def absolute(name: str) -> Path:
        return Path(name).resolve()

    command = commands.add_parser("setup", help=setup.__doc__)
    command.set_defaults(action=setup)
    command.add_argument("trial", type=absolute, help="a folder for all conditions")
    command.add_argument("condition", help="its name in the table")
    command.add_argument("--tasks", type=absolute, required=True)
    command.add_argument("--tree", type=absolute, required=True, help="source without the rules")
    command.add_argument("--diary", type=absolute, help="a diary's folder, or a batch for `save`")
    command.add_argument("--revision", help="of Memtoad")
    command = commands.add_parser("play", help=play.__doc__)
    command.set_defaults(action=play)
    command.add_argument("folder", type=absolute)
    command.add_argument("argv", nargs=argparse.REMAINDER)
    command = commands.add_parser("blind", help=blind.__doc__)
    command.set_defaults(action=blind)
    command.add_argument("trial", type=absolute)
    command.add_argument("output", type=absolute)
    command = commands.add_parser("score", help=score.__doc__)
    command.set_defaults(action=score)
    command.add_argument("trial", type=absolute)
    command.add_argument("verdicts_file", type=absolute)
    arguments = vars(parser.parse_args())
    try:
        arguments.pop("action")(**arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stdout}{error.stderr or ''}")


if __name__ == "__main__":
    main()
