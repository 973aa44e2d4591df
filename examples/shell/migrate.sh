#!/bin/sh
# Runs the project's migrations, in one deploy at a time.
node_modules/.bin/edgelock run migrations --wait "${WAIT:-5min}" -- npm run migrate
status=$?

case $status in
  75) echo "Another deploy is still migrating. Nothing was run, so try again." >&2 ;;
  76) echo "The lock was lost part of the way. Check the database before you try again." >&2 ;;
esac
exit $status
