name: Unproven
description: Fails a green build that hides surviving mutants, skipped tests or lines that no test ran.
branding:
  icon: shield
  color: orange

inputs:
  directory:
    description: The folder to work in.
    default: .
  prove:
    description: Whether to run `unproven prove`, which finds the base by itself. It needs `fetch-depth 0`, and takes the place of `run`.
    default: 'false'
  run:
    description: What `unproven run` is to run first, such as "tests coverage" or "mutation". By default, nothing.
    default: ''
  out:
    description: With `run`, a folder for the reports and their stamp. The step then judges nothing, which is left to a later job.
    default: ''
  artifact:
    description: Reports, folders or globs to read instead of searching, one a line.
    default: ''
  changed:
    description: A ref, such as origin/main. Only lines changed since the merge base are mutated and judged. It needs `fetch-depth 0`.
    default: ''
  job:
    description: The name of this job, for the stamp and for the allow-list.
    default: ''
  require:
    description: Components whose skips fail even when they are allow-listed, with commas between them.
    default: ''
  strict:
    description: Whether an outdated report fails the gate.
    default: 'false'
  sarif:
    description: A file to write SARIF to, for a later step to upload.
    default: ''

outputs:
  outcome:
    description: holds, fails or cannot-judge.
    value: ${{ steps.gate.outputs.outcome }}

runs:
  using: composite
  steps:
    - name: Build Unproven
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/build.mjs"
    - name: Unproven
      id: gate
      shell: bash
      working-directory: ${{ inputs.directory }}
      # Inputs go through the environment, so that none is read as shell code.
      env:
        INPUT_PROVE: ${{ inputs.prove }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_JOB: ${{ inputs.job }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.mjs"
