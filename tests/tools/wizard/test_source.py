def test_the_newest_release_is_used_and_uncommitted_work_is_not(template, memtoad):
    for tag in ("v1.9.0", "v1.10.0", "v2.0.0rc1"):
        template.commit()
        template.git("tag", tag)
    template.write("copier.yml", "{ broken")
    done = memtoad("init", "--source", template.root.as_uri(), "--dry-run")
    assert done["commit"] == template.git("rev-parse", "v1.10.0")
    assert done["source"] == f"git+{template.root.as_uri()}"
