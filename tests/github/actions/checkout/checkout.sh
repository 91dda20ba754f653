#!/bin/sh
# Arguments: the ref, or nothing for the event's own commit; and the depth, or 0 for all history.
set -eu
ref=${1:-$GITHUB_REF}
wanted=${1:-$GITHUB_SHA}
git init --quiet --initial-branch=unborn
git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
if [ "$2" = 0 ]; then
  git fetch --quiet origin "$wanted" '+refs/heads/*:refs/remotes/origin/*'
else
  git fetch --quiet --depth "$2" origin "$wanted"
fi
commit=$(git rev-parse FETCH_HEAD)
branch=${ref#refs/heads/}
if [ "$branch" != "$ref" ] || git show-ref --quiet --verify "refs/remotes/origin/$branch"; then
  # Without a ref, this is the event's commit even if the branch has moved on.
  git update-ref "refs/remotes/origin/$branch" "$commit"
  git checkout --quiet -B "$branch" "refs/remotes/origin/$branch"
else
  git checkout --quiet --detach "$commit"
fi
