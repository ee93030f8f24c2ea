#!/bin/sh
# Runs an installed Maven 3.8 or later, else a pinned one from the Apache Software Foundation's archive.
set -eu

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz
home=${XDG_CACHE_HOME:-$HOME/.cache}/drover/apache-maven-$version

cd "$(dirname "$0")"

if mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
  exec mvn "$@"
fi

if [ ! -x "$home/bin/mvn" ]; then
  echo "No Maven 3.8 or later is installed; downloading $url" >&2
  mkdir -p "$(dirname "$home")"
  work=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  curl --fail --silent --show-error --location --output "$work/maven.tar.gz" "$url"
  actual=$( (sha512sum 2>/dev/null || shasum -a 512) <"$work/maven.tar.gz" | cut -d' ' -f1)
  if [ "$actual" != "$sha512" ]; then
    echo "The download's SHA-512 is $actual, not $sha512. It was not unpacked." >&2
    exit 1
  fi
  tar -xzf "$work/maven.tar.gz" -C "$work"
  mv "$work/apache-maven-$version" "$home"
  rm -rf "$work"
fi
exec "$home/bin/mvn" "$@"
