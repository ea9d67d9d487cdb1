# Becomes a JVM with the options for a workload: java.sh WORKLOAD JAVA_ARGUMENT...
# A workload is a command of the cairn program, or else "busy" or "brief". The launchers and
# LocalCluster all start Java through here, so a node runs alike under each. $cairn_libraries may
# name a directory with native code that is already unpacked.

# A node's heap is 40% of its memory, and all else is sized from the heap. Its collector must never
# pause for as long as an election time-out.
collector=-XX:+UseParallelGC options=
case $1 in
  server | proxy)
    collector=-XX:+UseG1GC
    options='-XX:+ExitOnOutOfMemoryError -XX:MaxRAMPercentage=40'
    options="$options -XX:MaxGCPauseMillis=50 -XX:MaxNewSize=192m"
    # The heap grows only for what is live, and never shrinks. With a young generation of fixed
    # size, growing it to spare the collector time would spare none.
    options="$options -XX:GCTimeRatio=1 -XX:MaxHeapFreeRatio=100"
    # A Raft round passes through so much code that, inlined in full, it keeps the compiler busy for
    # minutes, and is no faster.
    options="$options -XX:FreqInlineSize=100 -XX:InlineSmallCode=800"
    if [ -n "${CAIRN_MEMORY-}" ]; then
      if ! printf %s "$CAIRN_MEMORY" | grep -Eqx '[1-9][0-9]{3,6}[mM]|[1-9][0-9]{0,3}[gG]'; then
        echo "cairn: CAIRN_MEMORY is not a size like 1500m or 8g, of at least 1000m" >&2
        exit 2
      fi
      options="$options -XX:MaxRAM=$CAIRN_MEMORY"
    fi
    ;;
  busy | bench | backup | restore | export | scan) ;;
  *) collector=-XX:+UseSerialGC options='-XX:TieredStopAtLevel=1 -XX:-UsePerfData' ;;
esac

# Huge pages spare a large heap most of its TLB misses. The JVM warns where there are none.
if [ $collector != -XX:+UseSerialGC ] && grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
  options="$options -XX:+UseTransparentHugePages"
fi
shift

# The JVM refuses two collectors, where for other options the last one wins.
case " ${CAIRN_JAVA_OPTS-} ${JDK_JAVA_OPTIONS-} ${JAVA_TOOL_OPTIONS-} " in
  *-XX:+UseSerialGC* | *-XX:+UseParallelGC* | *-XX:+UseG1GC* | *-XX:+UseZGC* | \
    *-XX:+UseShenandoahGC*) collector= ;;
esac

# In an ASCII locale the JVM would drop every other character from arguments and file names.
case $(locale charmap 2>/dev/null) in
  ANSI_X3.4-1968 | US-ASCII | '') export LC_ALL=C.UTF-8 ;;
esac

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "cairn: cannot find $java; install a JDK, 25 or later, or correct JAVA_HOME" >&2
  exit 1
fi

# Java cannot tell which of its streams are terminals.
terminals=
[ -t 1 ] && terminals=out,
[ -t 2 ] && terminals=${terminals}err,

# Options are split at spaces but are not patterns. Netty and RocksDB use native code and Unsafe,
# of which newer JVMs warn unless told. The JVM's own warnings must stay out of the data on stdout.
set -f
exec "$java" --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow \
  -Xlog:disable -Xlog:all=warning,cds*=off,aot*=off:stderr -XX:+DisplayVMOutputToStderr \
  -Dio.netty.leakDetection.level=disabled ${cairn_libraries:+"-Djava.library.path=$cairn_libraries"} \
  -XX:+UseCompactObjectHeaders -Dcairn.terminals="$terminals" $collector $options ${CAIRN_JAVA_OPTS-} "$@"
