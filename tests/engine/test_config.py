import json

import pytest

from memtoad.config import read_config

CONFIG = ".claude/memtoad/config.json"


def test_a_bom_crlf_and_other_letter_case_read_like_a_clean_file(repo):
    text = json.dumps({"commit_gate": "warn", "recall": "off", "agents": ["codex"]}, indent=2)
    clean = read_config(str(repo.write(CONFIG, text)))
    text = text.replace("warn", "Warn").replace("off", "OFF").replace("codex", "Codex")
    assert read_config(str(repo.write(CONFIG, "\ufeff" + text.replace("\n", "\r\n")))) == clean


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("extra_docs", "*.rst"),
        ("components", [1]),
        ("commit_gate", "never"),
        ("git_hook", "false"),
        ("diary_dir", "../elsewhere"),
        ("checksums", []),
    ],
)
def test_doctor_names_a_wrong_value(repo, name, value):
    repo.write(CONFIG, json.dumps({name: value}))
    assert f'"{name}" must be' in repo.error("doctor")["message"]
