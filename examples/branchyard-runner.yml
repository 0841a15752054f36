# Copy this file to .github/workflows/branchyard-runner.yml. Branchyard starts it once for each queued run.
#
# Variables  BRANCHYARD_URL       the service
#            BRANCHYARD_SOURCE    owner/name of your copy of Branchyard
#            BRANCHYARD_SETUP     the command that installs what your project's checks need, such as npm ci
# Secrets    BRANCHYARD_TOKEN     a token of scope runner
#            RUNNER_GIT_TOKEN     a token that can push here. A push with GITHUB_TOKEN would start no checks.
#                                 For cards that change a workflow file, it needs the workflow scope
#            ANTHROPIC_API_KEY    or whatever your agent needs
name: Branchyard runner

on: workflow_dispatch

permissions: {}

jobs:
  run:
    # A job whose name starts with branchyard/ is not taken for one of your tests.
    name: branchyard/runner
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.BRANCHYARD_SOURCE }}
          token: ${{ secrets.RUNNER_GIT_TOKEN }}
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm install --global @anthropic-ai/claude-code
      - name: Take one run
        env:
          BRANCHYARD_URL: ${{ vars.BRANCHYARD_URL }}
          BRANCHYARD_TOKEN: ${{ secrets.BRANCHYARD_TOKEN }}
          GH_TOKEN: ${{ secrets.RUNNER_GIT_TOKEN }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          SETUP: ${{ vars.BRANCHYARD_SETUP }}
          TMPDIR: ${{ runner.temp }}
        # Claude Code may run the usual checks, such as npm test, pytest and make. If yours start another way,
        # end the last line with:  -- --allowedTools 'Bash(./ci.sh:*)'
        run: |
          gh auth setup-git
          exec node cli/launch.js runner --once --agent claude --setup "$SETUP" --name "GitHub Actions run $GITHUB_RUN_ID"
      - name: Keep work that was not delivered
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: work
          path: ${{ runner.temp }}/branchyard-run-*/work.bundle
          if-no-files-found: ignore
