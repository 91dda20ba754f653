#!/bin/sh
# All that a deploy key can run. Arguments: the bare repository, and "read" or "write".
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
case "$2 $SSH_ORIGINAL_COMMAND" in
  *" git-upload-pack '/example/ledger.git'") exec git upload-pack "$1" ;;
  "write git-receive-pack '/example/ledger.git'") exec git receive-pack "$1" ;;
  "read git-receive-pack "*) echo "ERROR: The key you are authenticating with has been marked as read only." >&2 ;;
  *) echo "ERROR: Repository not found." >&2 ;;
esac
exit 1
