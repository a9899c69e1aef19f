#!/bin/sh
# Runs the pinned Maven, fetching it once into ~/.m2/toolgate.
set -eu
version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
cache=${MAVEN_USER_HOME:-$HOME/.m2}/toolgate
home=$cache/apache-maven-$version
archive=apache-maven-$version-bin.tar.gz

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

fetch() {
  if command -v mvn >/dev/null 2>&1 && mvn -B -q dependency:copy -DoutputDirectory=. \
    "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" >&2; then
    return
  fi
  url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive
  if command -v curl >/dev/null 2>&1; then
    curl -fsSL -o "$archive" "$url"
  elif command -v wget >/dev/null 2>&1; then
    wget -q -O "$archive" "$url"
  else
    fail "fetching Maven $version needs mvn, curl or wget"
  fi
}

checksum() {
  if command -v sha512sum >/dev/null 2>&1; then sha512sum "$1"; else shasum -a 512 "$1"; fi
}

if [ ! -x "$home/bin/mvn" ]; then
  echo "mvnw: fetching Maven $version" >&2
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  (
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    fetch || fail "could not fetch Maven $version"
    [ "$(checksum "$archive" | cut -d ' ' -f 1)" = "$sha512" ] || fail "$archive has the wrong checksum"
    tar -xzf "$archive"
    [ -d "$home" ] || mv "apache-maven-$version" "$home"
  )
fi
exec "$home/bin/mvn" "$@"
