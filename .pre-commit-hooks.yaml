- id: memtoad
  name: memtoad
  description: Lints the diary, and applies the commit gate and the guards to the staged changes.
  # The engine needs no environment, so it runs straight from pre-commit's clone.
  entry: hooks/pre_commit.sh
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
