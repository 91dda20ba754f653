# A seal, from a round's preimage.txt: this prints it
sha256sum preimage.txt

# A receipt's payload, from receipt.json: these print the same hash
sed -n '2{s/^"payload": //;s/,$//;p;}' receipt.json | tr -d '\n' | sha256sum | cut -c1-64
sed -n 's/^"sha256": "\([0-9a-f]*\)".*/\1/p' receipt.json

# Its date, with the authority's certificates in authority.pem
hash=$(sed -n '2{s/^"payload": //;s/,$//;p;}' receipt.json | tr -d '\n' | sha256sum | cut -c1-64)
for step in $(sed -n 's/^  "\([LR][0-9a-f]*\)".*/\1/p' receipt.json); do
  case $step in L*) pair=${step#L}$hash ;; R*) pair=$hash${step#R} ;; esac
  hash=$(printf %s "$pair" | sha256sum | cut -c1-64)
done
sed -n 's/^ "checkpoint": "\(.*\)",$/\1/p' receipt.json | tr -d '\n' > checkpoint.txt
sed -n 's/^ "token": "\(.*\)",$/\1/p' receipt.json | openssl base64 -d -A > token.tsr
grep "root: $hash\$" checkpoint.txt &&
  openssl ts -verify -in token.tsr -data checkpoint.txt -no_check_time \
    -CAfile authority.pem -untrusted authority.pem &&
  openssl ts -reply -in token.tsr -text | grep 'Time stamp'

# In a clone: each line with a deadline that a later commit replaced or removed
git log --first-parent -m -p --no-renames --format=%H -- data/predictions | grep '^-resolve_by'
