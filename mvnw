#!/bin/sh
# Runs the Maven on the PATH if it is 3.8.7 or later, and otherwise a pinned release, which is
# downloaded once from Apache's archive.
set -eu
version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6
url=${MVNW_URL:-https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz}
pinned=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/apache-maven-$version

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

recent() {
  mvn -B --version 2>/dev/null | awk -F '[ .]' '
    /Apache Maven/ { found = ($3 * 1000 + $4) * 1000 + $5 >= 3008007 }
    END { exit !found }'
}

download() {
  mkdir -p "${pinned%/*}"
  scratch=$(mktemp -d "$pinned.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  echo "mvnw: downloading Maven $version" >&2
  if command -v curl >/dev/null; then
    curl -fsSL -o "$scratch/maven.tar.gz" "$url"
  else
    wget -q -O "$scratch/maven.tar.gz" "$url"
  fi || fail "cannot download $url; install Maven 3.8.7 or later instead"
  found=$(sha512sum "$scratch/maven.tar.gz" 2>/dev/null || shasum -a 512 "$scratch/maven.tar.gz")
  [ "${found%% *}" = "$sha512" ] || fail "$url does not have the expected checksum"
  tar -xzf "$scratch/maven.tar.gz" -C "$scratch"
  [ -d "$pinned" ] || mv "$scratch/apache-maven-$version" "$pinned"
}

if recent; then exec mvn "$@"; fi
[ -d "$pinned" ] || (download)
exec "$pinned/bin/mvn" "$@"
