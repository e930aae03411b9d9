from memtoad.diary.stale.paths import KnownPaths
from memtoad.diary.write.rooting import rooted
from tests.engine.gate.agent import project


def test_a_path_is_read_as_it_was_meant(repo):
    repo.sh("mkdir -p src/web lib; touch src/web/a.js lib/b.py")
    known = KnownPaths(project(repo))
    meant = {
        "web/**": "src/web/**",
        "web/": "src/web/",
        "app.py": "src/app.py",
        "./*.py": "src/*.py",
        ".": "/src",
        "..": "**",
        "../lib/": "/lib/",
        "!web/*.js": "!src/web/*.js",
        "web\\*.js": "src/web/*.js",
        "..\\lib\\b.py": "lib/b.py",
        "later/**": "src/later/**",
        f"{repo.root}/lib/**": "lib/**",
    }
    kept = ["src/web/**", "lib/**", "lib/later/**", "/web/**", "*.py", "**/a.js", r"lib/\[id\]/*"]
    meant.update(zip(kept, kept))
    assert {typed: rooted(known, typed, str(repo / "src")) for typed in meant} == meant


def test_a_save_from_a_subfolder_says_what_it_stored(repo):
    done = repo.run("add", "lesson", "Keep it small.", "--applies-to", "app.py", cwd=repo / "src")
    assert "`app.py` is stored as `src/app.py`" in done.stdout
    assert "**Applies to**: `src/app.py`" in (repo / "diary/lessons_learned.md").read_text()
