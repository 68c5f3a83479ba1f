# Checks and tests every level. Set the repository variable SUREFOOT_GIT to the git URL of Surefoot, and
# SUREFOOT_REF to a tag or a branch if you do not want its latest commit.
name: Levels

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      SUREFOOT_GIT: ${{ vars.SUREFOOT_GIT }}
      SUREFOOT_REF: ${{ vars.SUREFOOT_REF || 'HEAD' }}
    steps:
      - uses: actions/checkout@v4
      - name: Find Surefoot's commit
        id: surefoot
        run: |
          if [ -z "$SUREFOOT_GIT" ]; then
            echo "::error::Set the repository variable SUREFOOT_GIT to the git URL of Surefoot."
            exit 1
          fi
          commit=$(git ls-remote "$SUREFOOT_GIT" "$SUREFOOT_REF" "$SUREFOOT_REF^{}" | tail -n 1 | cut -f 1)
          if [ -z "$commit" ]; then
            echo "::error::Cannot find $SUREFOOT_REF in the repository that SUREFOOT_GIT names."
            exit 1
          fi
          echo "commit=$commit" >>"$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/surefoot
          key: surefoot-${{ runner.os }}-${{ runner.arch }}-${{ steps.surefoot.outputs.commit }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install surefoot --locked --no-default-features --features cli --git "$SUREFOOT_GIT" --rev "$COMMIT"
        env:
          COMMIT: ${{ steps.surefoot.outputs.commit }}
      # The program is saved before the tests, so that it is kept even if a level fails.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/surefoot
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: surefoot check .
      - run: surefoot test .
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures
          path: surefoot-failures
          if-no-files-found: ignore
