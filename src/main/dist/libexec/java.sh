# shellcheck shell=sh disable=SC2034,SC2154
# Sourced with $app set. Sets $java, $memory, and $archive: where the class archive (AppCDS) for
# this Java and these jars belongs, or nothing.

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || {
  echo "dogear: needs Java 17 or later, and there is no java in ${JAVA_HOME:-the PATH}; install one, or set JAVA_HOME" >&2
  exit 2
}
java=$(readlink -f -- "$java")
version=
if [ -r "${java%/*/*}/release" ]; then
  while IFS='=' read -r name value; do
    if [ "$name" = JAVA_VERSION ]; then version=${value#\"} && version=${version%\"}; fi
  done <"${java%/*/*}/release"
fi
case $version in
  1.* | 9 | 9.* | 1[0-6] | 1[0-6].*)
    echo "dogear: needs Java 17 or later, and $java is $version; set JAVA_HOME to a newer one" >&2
    exit 2 ;;
esac

# Java decodes arguments and file names by the locale.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  C.[Uu][Tt][Ff]*) ;;
  *) if [ -d /proc/self ]; then export LC_ALL=C.UTF-8; fi ;;
esac

# Two collectors at once would stop the JVM, and so would a heap that starts above its maximum.
case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" in
  *+UseG1GC* | *+UseParallelGC* | *+UseZGC* | *+UseShenandoahGC*) memory=-XX:-UseSerialGC ;;
  *-Xmx[0-9][0-9][mM]* | *-Xmx[12][0-9][0-9][mM]* | *MaxHeapSize* | *MaxRAM=*) memory= ;;
  *) memory="-Xms160m -Xmn96m" ;;
esac

archive=
if [ "${DOGEAR_CDS:-on}" != off ] && [ -e "$app/quarkus-run.jar" ]; then
  # An archive fits one Java and one set of jars at one path.
  stamp=$(ls -di -- "$java" "$app/quarkus-run.jar" | cksum)
  archive=dogear-$version-${stamp%% *}.jsa
  if [ -w "$app" ] || [ -e "$app/$archive" ]; then
    archive=$app/$archive
  elif [ -w "${XDG_CACHE_HOME:-${HOME:-}}" ]; then
    archive=${XDG_CACHE_HOME:-$HOME/.cache}/dogear/$archive
  else
    archive=
  fi
fi
