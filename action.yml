name: riskscan
description: Annotates the files of a pull request that are most likely to need a bug fix, and says why.
branding:
  icon: alert-triangle
  color: orange

inputs:
  fail-on:
    description: Fail the step if a file reaches high, medium, or a probability such as 0.5. By default the base branch's settings decide.
  base:
    description: The revision to compare with. By default it is found from the event.
  config:
    description: A settings file to use in place of the base branch's.
  model:
    description: A file from `riskscan train --export`. With it, only recent history is fetched.
  export:
    description: Train, and write the model to this file.
  rank:
    description: Set to false in a job that only exports a model or imports test reports.
    default: "true"
  sarif:
    description: "Upload the findings to code scanning. Needs `security-events: write`."
    default: "false"
  comment:
    description: "Keep one comment on the pull request up to date. Needs `pull-requests: write`."
    default: "false"
  token:
    description: Used only for the comment and the SARIF upload.
    default: ${{ github.token }}
  test-reports:
    description: JUnit XML reports to import, one glob pattern a line.
  test-results:
    description: "local keeps test results in this job; pull also fetches the shared ones; push also shares these, and needs `contents: write`."
    default: local
  test-gate:
    description: The name of the check that made the reports. By default the job's id.
  test-build-type:
    description: The build type of the reports, such as debug.
  test-language:
    description: The locale or matrix entry of the reports, such as 3.12.
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  risk:
    description: The probability that the change needs a bug fix within a year.
    value: ${{ steps.rank.outputs.risk }}
  level:
    description: The level of the riskiest file, which is high, medium or low; high if a file could not be judged.
    value: ${{ steps.rank.outputs.level }}
  json:
    description: The path of the whole ranking as JSON.
    value: ${{ steps.rank.outputs.json }}
  sarif:
    description: The path of the findings as SARIF.
    value: ${{ steps.rank.outputs.sarif }}

# Python always runs with -I, so that no module of the checkout can stand in for a real one.
# Inputs reach a script only through `env`.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install riskscan
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv riskscan-venv
        python="$RUNNER_TEMP/riskscan-venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$RUNNER_TEMP/riskscan-venv/Scripts/python.exe"; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: prepare
      name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_EXPORT: ${{ inputs.export }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_RANK: ${{ inputs.rank }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_TEST_RESULTS: ${{ inputs.test-results }}
      run: '"$PYTHON" -I -m riskscan action prepare'

    - id: restore
      if: steps.prepare.outputs.cache != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: riskscan-${{ runner.os }}-${{ steps.prepare.outputs.base }}
        restore-keys: riskscan-${{ runner.os }}-

    - id: tests
      name: Import and share test results
      if: inputs.test-reports != '' || inputs.test-results != 'local'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_TEST_BUILD_TYPE: ${{ inputs.test-build-type }}
        INPUT_TEST_GATE: ${{ inputs.test-gate }}
        INPUT_TEST_LANGUAGE: ${{ inputs.test-language }}
        INPUT_TEST_REPORTS: ${{ inputs.test-reports }}
        INPUT_TEST_RESULTS: ${{ inputs.test-results }}
      run: '"$PYTHON" -I -m riskscan action tests'

    - id: export
      name: Export the model
      if: inputs.export != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_EXPORT: ${{ inputs.export }}
      run: '"$PYTHON" -I -m riskscan action export'

    - id: rank
      name: Rank the change
      if: inputs.rank == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MODEL: ${{ inputs.model }}
      run: '"$PYTHON" -I -m riskscan action rank'

    - id: save
      if: steps.prepare.outputs.cache != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.cache }}
        key: riskscan-${{ runner.os }}-${{ steps.prepare.outputs.base }}

    - id: upload
      if: inputs.sarif == 'true' && inputs.rank == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.rank.outputs.sarif }}
        category: riskscan
        token: ${{ inputs.token }}

    - id: comment
      name: Comment on the pull request
      if: inputs.comment == 'true' && inputs.rank == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        COMMENT: ${{ steps.rank.outputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: '"$PYTHON" -I -m riskscan action comment "$COMMENT"'

    - id: gate
      name: Apply fail-on
      if: steps.rank.outputs.crossed == 'true'
      shell: bash
      run: |
        echo "::error title=riskscan::A file of this change reaches fail-on, or could not be judged; the job summary says which."
        exit 1
