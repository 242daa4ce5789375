#!/usr/bin/env bash
# Remakes format-2.db.gz: the format 1 sample, upgraded, with more runs. test_formats.c holds the
# same rows. Run it only while format 2 is unreleased; a released format's sample never changes.
# Usage: tests/runs/make-format-2.sh [EXECUTABLE]
set -euo pipefail
cutline=$(realpath "${1:-build/cutline}")
cd "$(dirname "$0")"

folder=$(mktemp -d)
gzip -dc format-1.db.gz >"$folder/runs.db"
"$cutline" serve --port 0 --data-dir "$folder" >"$folder/log" 2>&1 &
server=$!
trap 'kill $server; wait $server; rm -r "$folder"' EXIT
until url=$(grep -om1 'http://[0-9.:]*' "$folder/log"); do
    kill -0 $server
    sleep 0.1
done

put() {
    printf '%b' "$2" | curl -fsS -o /dev/null -X PUT --data-binary @- "$url/v1/runs/$1"
}
columns='label,score,pred,weights,counts,groups,note\n'
put '2-every-role/batches/1?positive=Poor&missing=drop' \
    "${columns}Good,0.125,Good,0.5,3,é,a\nPoor,,Poor,1,1,7,b\nPoor,0.7,Good,2,1,3.1,c\n"
put 2-every-role/batches/2 "${columns}Poor,0.3,Poor,1.5,2,é,d\nGood,0.6,Poor,1,4,3.1,e\n"
put '2-named/batches/1?scores=cat,dog,owl&transform=softmax' 'y,cat,dog,owl\ncat,2,1,-1\n'
put '2-named/batches/2?scores=owl,cat,dog' 'y,owl,cat,dog\ndog,1,0,3\nowl,0.5,1,2\n'
put '2-predictions/batches/1' 'y,pred\na,a\nb,a\nc,c\n'
put '2-timed/batches/1?keep=1000y' 'y,score,times\n0,0.1,2020-01-01\n1,0.9,2020-01-03\n'
put '2-timed/batches/2?time=2020-01-02' 'y,score\n1,0.5\n'

"$cutline" backup "$folder/copy.db" --data-dir "$folder"
gzip -9nc "$folder/copy.db" >format-2.db.gz
