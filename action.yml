name: Memtoad
description: Check a pull request against the diary's rules, and show what it does to the diary.
inputs:
  folder:
    description: The project's folder, if it is not the top of the workspace.
    default: .
runs:
  using: composite
  # Anyone can choose the text of an event, so it reaches a script only as a variable.
  steps:
    - id: fetch
      name: Fetch the commits to compare
      shell: bash
      env:
        FOLDER: ${{ inputs.folder }}
        TOKEN: ${{ github.token }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha || github.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        refuse() {
          echo "::error title=Memtoad::$1"
          exit 1
        }

        case "$GITHUB_EVENT_NAME" in
          # The event's own base commit may be older than a rule that the branch has gained.
          pull_request | pull_request_target) base="refs/heads/$GITHUB_BASE_REF" ;;
          merge_group) base="$QUEUE_BASE" ;;
          push)
            base="refs/heads/$DEFAULT_BRANCH"
            # Before a branch's first push, its commit is all zeros.
            if [[ "$GITHUB_REF" == "$base" && "$BEFORE_PUSH" == *[!0]* ]]; then
              base="$BEFORE_PUSH"
            fi
            ;;
          *) refuse "This event has no commits to check. Use pull_request, merge_group or push." ;;
        esac

        python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
          refuse "This needs python3, version 3.10 or later. Run actions/setup-python first."
        cd "$GITHUB_WORKSPACE/$FOLDER" && shallow=$(git rev-parse --is-shallow-repository) ||
          refuse "Git finds no checkout. Run actions/checkout first, and check the input 'folder'."
        options=(--quiet --no-tags --no-recurse-submodules)
        if [[ "$shallow" == true ]]; then
          options+=(--unshallow)
        fi

        # The checkout may have kept no token. Ours stays off the disk and the command line.
        # The empty value drops a header that it did keep, since GitHub refuses two.
        header="http.$GITHUB_SERVER_URL/.extraheader"
        login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
        export GIT_CONFIG_COUNT=2 GIT_TERMINAL_PROMPT=0
        export GIT_CONFIG_KEY_0="$header" GIT_CONFIG_VALUE_0=""
        export GIT_CONFIG_KEY_1="$header" GIT_CONFIG_VALUE_1="Authorization: Basic $login"

        # Not from `origin`, which may be a fork with a base branch of its own.
        git fetch "${options[@]}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
          "+$base:refs/memtoad/base" "$HEAD_SHA" ||
          refuse "The history could not be fetched. Give the job the permission 'contents: read'."
        echo "range=$(git rev-parse refs/memtoad/base)..$HEAD_SHA" >> "$GITHUB_OUTPUT"

    # Python imports from the folder that it starts in, so that is never the pull request's.
    # These two commands need only the standard library.
    - name: Check
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ inputs.folder }}
        RANGE: ${{ steps.fetch.outputs.range }}
      run: python3 -E -S -m memtoad -C "$GITHUB_WORKSPACE/$FOLDER" check --range "$RANGE"

    - name: Write the summary
      if: ${{ !cancelled() && steps.fetch.outputs.range }}
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        FOLDER: ${{ inputs.folder }}
        RANGE: ${{ steps.fetch.outputs.range }}
      run: |
        python3 -E -S -m memtoad_tools -C "$GITHUB_WORKSPACE/$FOLDER" diff "$RANGE" \
          >> "$GITHUB_STEP_SUMMARY"
