prepare-commit-msg:
  commands:
    gitmsg:
      run: sh .gitmsg-hook/prepare-commit-msg "{1}" "{2}"
