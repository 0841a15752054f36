# Copy this file to .github/workflows/branchyard-runner.yml. Branchyard starts it once for each queued run.
#
# Variables  BRANCHYARD_URL       the service
#            BRANCHYARD_SOURCE    owner/name of your copy of Branchyard
# Secrets    BRANCHYARD_TOKEN     a token of scope runner
#            RUNNER_GIT_TOKEN     a token that can push here. A push with GITHUB_TOKEN would start no checks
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
        run: |
          gh auth setup-git
          node cli/launch.js runner --once --agent claude --name "GitHub Actions run $GITHUB_RUN_ID"
