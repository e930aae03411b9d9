import pytest

from memtoad.diary.stale.definitions import defines


@pytest.mark.parametrize(
    "line",
    [
        "async def the_name(order):",
        "pub(crate) fn the_name<T>(x: T) {",
        "func (s *Server) the_name() error {",
        "export const the_name = () => 1;",
        "    public static List<Order> the_name(int id) {",
        "static char *the_name(void)",
        "  the_name(order: Order): number {",
        "the_name = 3",
        "the_name=3",
        "    the_name = 3,",
        "        self.the_name = 3",
        "  - the_name: 3",
        "#define the_name 3",
        "CREATE TABLE the_name (",
        "os.environ['the_name']",
    ],
)
def test_a_definition_is_recognised(line):
    assert defines(line, "the_name")


@pytest.mark.parametrize(
    "line",
    [
        "from library import the_name",
        "import { the_name } from 'library';",
        "    return the_name(order)",
        "    the_name(order);",
        "total = library.the_name(order)",
        "    if the_name == 3:",
        "    the_name=5,",
        "# def the_name():",
        "def the_name_too():",
    ],
)
def test_a_use_is_no_definition(line):
    assert not defines(line, "the_name")
