#!/bin/sh
# The tool call arrives as JSON on stdin. Exit 2 refuses it, with stderr as the reason.
if grep -Eq 'git push[^"]* (--force|-f)[ "]'; then
  echo "A force push can erase other people's commits. Use --force-with-lease." >&2
  exit 2
fi
