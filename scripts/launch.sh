# Sourced by the launchers, which set $root to the top of the checkout and then call
#
#   launch MODULE WORKLOAD MAIN_CLASS [ARGUMENT...]
#
# MODULE's quick build must copy its run-time dependencies to target/quick/lib, as cli's does.
# WORKLOAD chooses the JVM's options: see java.sh.

java_script=cli/src/main/resources/dev/cairn/cli/java.sh

launch() {
  local module=$1 workload=$2 jars
  shift 2
  # Each state of the sources gets jars of its own, so a rebuild never touches a running node's.
  jars=$root/target/launch/$module-$(fingerprint)
  [[ -d $jars ]] || (build "$module" "$jars") </dev/null >&2

  cairn_libraries=$jars exec sh "$root/$java_script" "$workload" -XX:AOTCache="$jars/classes.aot" \
    -Dcairn.program="$0" -Dcairn.jars="$jars" -cp "$jars/*" "$@"
}

# Changes with the name or the content of any source file.
fingerprint() (
  cd "$root"
  find . \( -name target -o -name .git \) -prune -o \
    -type f \( -name pom.xml -o -path '*/src/main/*' \) -exec cksum {} + |
    LC_ALL=C sort | cksum | cut -d ' ' -f 1
)

build() {
  local module=$1 jars=$2 log=$root/target/launch/build.log
  cd "$root"
  mkdir -p target/launch
  lock
  [[ -d $jars ]] && return
  if ! command -v mvn >/dev/null; then
    echo "cairn: building needs Maven; install it and put mvn on the PATH"
    exit 1
  fi

  echo "Building $module, as its sources are new or have changed..."
  # Maven would keep what came from files that have since been deleted.
  rm -rf ./{*,*/*}/target/quick/{classes,lib,*.jar}
  if ! mvn --batch-mode --quiet -Dquick package -pl "$module" -am >"$log" 2>&1; then
    cat "$log"
    echo "cairn: the build failed; Maven's report is above"
    exit 1
  fi
  cp "$module"/target/quick/*.jar "$module/target/quick/lib"
  remove_unused_builds "$module"
  mv "$module/target/quick/lib" "$jars"
  cache_classes "$jars" >>"$log" 2>&1
}

# A cache of loaded and linked classes takes nearly half off each start. A JVM does without one that is missing
# or is another JVM's, so a failure here costs only that.
cache_classes() {
  local scratch=$1/rehearsal
  mkdir "$scratch"
  # Apart, or every start would check the signed jars that this needs.
  sh "$root/$java_script" brief -cp "$1/*" dev.cairn.cli.Main cert create "$scratch/node/certs" || true
  sh "$root/$java_script" brief -XX:AOTCacheOutput="$scratch/classes.aot" \
    -XX:ErrorFile="$scratch/crash.log" -cp "$1/*" \
    dev.cairn.cli.demo.Rehearsal "$scratch/node" "$1" && mv "$scratch/classes.aot" "$1" || true
  rm -rf "$scratch"
}

# Waits for other launchers' builds, and keeps them waiting until this subshell ends.
lock() {
  local owner
  until ln -s $$ target/launch/lock 2>/dev/null; do
    if [[ ! -w target/launch ]]; then
      echo "cairn: cannot build, as $root/target/launch is not writable"
      exit 1
    fi
    owner=$(readlink target/launch/lock) || continue
    if ! kill -0 "$owner" 2>/dev/null && [[ $(readlink target/launch/lock) == "$owner" ]]; then
      rm -f target/launch/lock
    fi
    sleep 0.2
  done
  trap 'rm -f target/launch/lock' EXIT
}

remove_unused_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "$root/target/launch/$1"-[0-9]*; do
    [[ $running == *"$old/"* ]] || rm -rf "$old"
  done
}
