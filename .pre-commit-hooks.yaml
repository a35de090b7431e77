- id: gitmsg
  name: gitmsg
  description: Drafts the commit message with the gitmsg that is installed, if there is one.
  entry: hooks/shared
  language: script
  stages: [prepare-commit-msg]
  always_run: true
