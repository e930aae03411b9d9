- id: memtoad
  name: memtoad
  description: Lints the diary, and applies the commit gate and the guards to a commit or a range.
  # The engine needs no environment, so it runs straight from pre-commit's clone.
  entry: hooks/pre_commit.sh
  language: script
  pass_filenames: false
  always_run: true
  # Otherwise the warnings of a hook that passes are hidden.
  verbose: true
  stages: [pre-commit]
