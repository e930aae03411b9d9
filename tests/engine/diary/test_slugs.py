import pytest

from memtoad.diary.slugs import derive_slug, says_little


@pytest.mark.parametrize("slug", ["D-014", "2026-03-02", "adr-7", "entry-4f2a", "caching", "may-2"])
def test_an_id_a_date_or_a_topic_says_little(slug):
    assert says_little(slug)


@pytest.mark.parametrize(
    "slug", ["money-in-cents", "no-utcnow", "s3-needs-tls", "金額は整数で保存"]
)
def test_a_claim_says_enough(slug):
    assert not says_little(slug)


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Finance files use semicolons, because Excel is German.", "finance-files-use-semicolons"),
        ("We decided to use Postgres because it has row locks.", "use-postgres"),
        ("The cache must not be shared. It leaks.", "cache-not-shared"),
        ("When you change a model, never edit old migrations.", "never-edit-old-migrations"),
        ("On Windows, paths need quotes.", "windows-paths-need-quotes"),
        ("Don't poll the café at 20 ℃.", "dont-poll-cafe-20-c"),
        ("Run every slow billing job only at night", "run-every-slow-billing-job-only-night"),
        ("Use timers instead of cron jobs", "use-timers-instead-of-cron-jobs"),
        ("Use Postgres, not MySQL", "use-postgres-not-mysql"),
        ("Prefer queues over polling", "prefer-queues-over-polling"),
        ("Migrate from Jenkins to Buildkite", "migrate-from-jenkins-to-buildkite"),
        ("Mocks, stubs and fakes are not allowed", "mocks-stubs-and-fakes-not-allowed"),
        ("Before a big release, freeze the schema.", "before-big-release-freeze-schema"),
        (
            "Never deploy the big old billing export service to production without a review",
            "never-deploy-big-old-billing-export-without-review",
        ),
        ("MUST NOT: MUST NOT retry a payment.", "must-not-retry-payment"),
        ("Don't: Avoid global state", "dont-global-state"),
        ("Never avoid a review", "never-avoid-review"),
        ("2026-03-02 14:30 — Pin the runner (3f9c2ab)", "pin-runner"),
        ("20260302-1430-pin-the-runner", "pin-runner"),
        ("Pin [the runner](https://example.com/a) image www.example.com", "pin-runner-image"),
        ("It is", "it-is"),
        ("x" * 99, "x" * 70),
        ("!?", "entry"),
    ],
)
def test_a_slug_is_the_first_claim(text, slug):
    assert derive_slug(text) == slug
