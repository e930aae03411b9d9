import pytest

from memtoad.errors import MemtoadError
from memtoad_tools.native.scope import parse_scope
from tests.tools.native.samples import (
    declare,
)


def test_a_slip_in_a_node_stops_only_that_machine():
    data = b'{"nodes": {"lab": {"owns": "*"}, "desk": {"owns": 1}}}'
    assert parse_scope(data, "s.json", "lab").owns == ["*"]
    with pytest.raises(MemtoadError, match=r"nodes\.desk\.owns has to be a list"):
        parse_scope(data, "s.json", "desk")


def test_all_needs_a_scope_file(repo):
    assert repo.error("native", "check", "--all")["code"] == "no_scope"


def test_an_undeclared_machine_fails_even_when_quiet(repo, home):
    declare(home, nodes={"desk": {"owns": "*"}})
    done = repo.run("native", "cover", "--all", "--quiet", MACHINE_KEY="lab")
    assert done.returncode == 1 and "'lab', is not declared" in done.stderr


def test_a_machine_that_owns_nothing_fails(repo, mirror, home):
    mirror.write("MEMORY.md", "# Memory\n")
    declare(home, nodes={"desk": {"owns": ["-nothing-*"]}})
    assert repo.error("native", "check", "--all", "--machine", "desk")["code"] == "nothing_owned"


def test_all_does_not_go_with_a_folder(repo):
    assert repo.error("native", "check", "--all", "--dir", ".", code=2)["code"] == "usage"
