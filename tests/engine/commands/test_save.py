import json

import jsonschema

from tests.engine.diary.saving import REVERSAL


def test_the_published_schema_accepts_a_batch_that_saves(repo):
    batch = {"note": "A.", "decisions": [REVERSAL]}
    jsonschema.validate(batch, repo.data("save", "--schema"))
    assert repo.save(**batch)["added"] == ["money-as-decimal", "note: A."]


def test_a_dry_run_says_what_would_happen(repo):
    done = repo.run("save", "--dry-run", stdin=json.dumps({"close_items": ["2"]}))
    assert done.stdout.startswith("would update open item: Remove the old cart. (closed)\n\n--- a/")


def test_retiring_by_a_former_slug_names_the_slug_to_use(repo):
    repo.save(amend=[{"slug": "money-in-cents", "rename": "prices-are-cents"}])
    assert "leads to prices-are-cents; retire that" in repo.run("retire", "money-in-cents").stdout
