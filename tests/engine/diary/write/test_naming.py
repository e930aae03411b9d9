import pytest

from memtoad.diary.write.naming import derive_slug


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Finance files use semicolons, because Excel is German.", "finance-files-use-semicolons"),
        ("We decided to use Postgres because it has row locks.", "use-postgres"),
        ("The cache must not be shared. It leaks.", "cache-not-shared"),
        ("When you change a model, never edit old migrations.", "never-edit-old-migrations"),
        ("On Windows, paths need quotes.", "windows-paths-need-quotes"),
        ("Don't poll the café at 20 ℃.", "dont-poll-cafe-20-c"),
        ("Run every slow billing job only at night", "run-every-slow-billing-job"),
        ("It is", "it-is"),
        ("x" * 99, "x" * 60),
        ("!?", "entry"),
    ],
)
def test_a_slug_is_the_first_claim(text, slug):
    assert derive_slug(text) == slug
