package dev.cairn.consensus.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.conf.ConfigurationManager;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.cairn.consensus.disk.DiskException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedLogTest {
  private static final int SEGMENT_BYTES = 2_000;

  @TempDir Path directory;

  private SharedLog log;
  private ConfigurationManager configurations;

  @BeforeEach
  void create() {

    log = new SharedLog(directory, true, _ -> {}, SEGMENT_BYTES / 2);
  }

  @AfterEach
  void close() {
    log.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void behavesLikeAListThroughCutsAndRestarts(long seed) {
    Random random = new Random(seed);
    entries(1).appendEntry(entry(1, 99, false));
    entries(3).appendEntry(entry(1, 98, true));
    LogStorage storage = entries(2);
    NavigableMap<Long, LogEntry> model = new TreeMap<>();
    long first = 1;
    for (int step = 1; step <= 400; step++) {
      long next = first + model.size();
      switch (random.nextInt(10)) {
        case 0 -> {
          first += random.nextInt(10) == 0 ? 1L << 40 : random.nextInt(model.size() + 3);
          model.headMap(first).clear();
          storage.truncatePrefix(first);
        }
        case 1 -> {
          long kept = random.nextLong(first - 1, next);
          model.tailMap(kept, false).clear();
          storage.truncateSuffix(kept);
        }
        case 2 -> {
          first += random.nextInt(3);
          model.clear();
          storage.reset(first);
        }
        case 3 -> {
          reopen();
          storage = entries(2);
          long lastConfiguration =
              model.values().stream()
                  .filter(entry -> entry.getPeers() != null)
                  .mapToLong(entry -> entry.getId().getIndex())
                  .max()
                  .orElse(0);
          assertThat(configurations.getLastConfiguration().getId().getIndex())
              .isEqualTo(lastConfiguration);
        }
        default -> {
          model.put(next, entry(next, step, random.nextInt(4) == 0));
          storage.appendEntry(model.get(next));
        }
      }
      assertThat(storage.getFirstLogIndex()).isEqualTo(first);
      assertThat(storage.getLastLogIndex()).isEqualTo(first + model.size() - 1);
      for (LogEntry entry : model.values()) {
        assertThat(storage.getEntry(entry.getId().getIndex()).getId()).isEqualTo(entry.getId());
      }
    }
    assertThat(entries(1).getEntry(1).getId().getTerm()).isEqualTo(99);
    assertThat(entries(3).getEntry(1).getId().getTerm()).isEqualTo(98);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aGroupThatIsGrantedAndEndedTakesNothingElseWithIt(int group) {
    log.votes(1).setTerm(5);
    entries(3).appendEntry(entry(1, 98, true));
    Tenancy tenancy = new Tenancy(log, group);

    tenancy.grantTo(7, 10, List.of());
    assertThat(entries(group).getFirstLogIndex()).isEqualTo(11);
    tenancy.end();
    reopen();

    assertThat(new Tenancy(log, group).belongsTo(7)).isFalse();
    assertThat(log.votes(1).getTerm()).isEqualTo(5);
    assertThat(entries(3).getLastLogIndex()).isEqualTo(1);
  }

  @Test
  void keepsEachGroupsVote() {
    PeerId candidate = new PeerId("node", 2, 7);
    log.votes(1).setTermAndVotedFor(5, candidate);
    reopen();
    assertThat(log.votes(1).getTerm()).isEqualTo(5);
    assertThat(log.votes(1).getVotedFor()).isEqualTo(candidate);
    assertThat(log.votes(2).getTerm()).isZero();
  }

  @Test
  void anIdleGroupHoldsNoOldFilesAndAnEndedOneGivesItsSpaceBack() throws IOException {
    entries(1).appendEntry(entry(1, 99, true));
    LogStorage busy = entries(2);
    for (long index = 1; index <= 600; index++) {
      busy.appendEntry(entry(index, 1, false));
      busy.truncatePrefix(Math.min(index, 300) - 5);
      if (index == 300) {
        assertThat(segments()).hasSizeLessThan(6);
      }
    }
    assertThat(segments()).hasSizeGreaterThan(15);
    new Tenancy(log, 2).end();
    log.compact();
    assertThat(segments()).hasSizeLessThan(6);
    reopen();
    assertThat(entries(1).getEntry(1).getId().getTerm()).isEqualTo(99);
  }

  @Test
  void groupsThatWriteTogetherShareOneSync() {
    LogStorage inner = entries(1);
    LogStorage outer = log.entries(2, () -> inner.appendEntry(entry(1, 5, false)));
    assertThat(outer.appendEntry(entry(1, 6, false))).isTrue();
    assertThat(LongStream.of(log.syncs().counts()).sum()).isEqualTo(1);
    reopen();
    assertThat(Stream.of(1, 2))
        .map(group -> entries(group).getEntry(1).getId().getTerm())
        .containsExactly(5L, 6L);
  }

  @Test
  void aTornLastWriteIsDroppedAndWrittenOver() throws IOException {
    entries(1).appendEntry(entry(1, 1, false));
    byte[] mark = Files.readAllBytes(directory.resolve("SYNCED"));
    entries(1).appendEntry(entry(2, 1, false));
    log.close();
    Files.write(directory.resolve("SYNCED"), mark);
    byte[] bytes = Files.readAllBytes(segments().getFirst());
    bytes[(int) ByteBuffer.wrap(mark).getLong() + 50] ^= 1;
    Files.write(segments().getFirst(), bytes);
    reopen();
    assertThat(entries(1).getLastLogIndex()).isEqualTo(1);
    entries(1).appendEntry(entry(2, 7, false));
    reopen();
    assertThat(entries(1).getEntry(2).getId().getTerm()).isEqualTo(7);
  }

  @Test
  void aMarkThatLagsOrIsBlankHidesNoDamage() throws IOException {
    byte[] mark = Files.readAllBytes(directory.resolve("SYNCED"));
    LongStream.of(1, 2).forEach(index -> entries(1).appendEntry(entry(index, 1, false)));
    log.close();
    Files.write(directory.resolve("SYNCED"), new byte[mark.length]);
    assertThatThrownBy(this::reopen).hasMessageContaining("damaged");
    Files.write(directory.resolve("SYNCED"), mark);
    byte[] bytes = Files.readAllBytes(segments().getFirst());
    bytes[50] ^= 1;
    Files.write(segments().getFirst(), bytes);
    assertThatThrownBy(this::reopen).hasMessageContaining("damaged");
  }

  @Test
  void freeingSpaceKeepsSegmentsSmall() throws IOException {
    for (long index = 1; index <= 100; index++) {
      for (int group : List.of(1, 2, 3, 4)) {
        entries(group).appendEntry(entry(index, 1, false));
      }
    }
    Stream.of(2, 3, 4).forEach(group -> new Tenancy(log, group).end());
    log.compact();
    reopen();
    assertThat(segments()).hasSizeGreaterThan(3).hasSizeLessThan(15);
    assertThat(LongStream.rangeClosed(1, 100))
        .allMatch(index -> entries(1).getEntry(index) != null);
  }

  @Test
  void anInterruptedThreadHarmsNoOther() {
    Thread.currentThread().interrupt();
    for (int term = 1; term <= 100; term++) {
      assertThat(log.votes(1).setTerm(term)).isTrue();
    }
    assertThat(Thread.interrupted()).isTrue();
    reopen();
    assertThat(log.votes(1).getTerm()).isEqualTo(100);
  }

  /** Whatever is done to any one file, the log opens whole or not at all. */
  @Test
  void damageIsNeverTakenForAShorterLog(@TempDir Path copies) throws IOException {
    for (int index = 1; index <= 30; index++) {
      entries(1).appendEntry(entry(index, 1, false));
      log.votes(1 + index / 10).setTerm(index);
      if (index % 10 == 5) {
        reopen();
      }
    }
    log.close();
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 120; trial++) {
      Path copy = Files.createDirectory(copies.resolve("trial" + trial));
      List<Path> files = new ArrayList<>();
      try (Stream<Path> originals = Files.list(directory)) {
        for (Path original : originals.sorted().toList()) {
          files.add(Files.copy(original, copy.resolve(original.getFileName())));
        }
      }

      Path victim = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(victim);
      int at = random.nextInt(Math.min(bytes.length, SEGMENT_BYTES));
      bytes[at] ^= 1;
      Files.write(victim, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, at));
      if (trial % 6 == 0) {
        Files.delete(victim);
      }
      try {
        log = new SharedLog(copy, false, _ -> {});
      } catch (DiskException e) {
        assertThatThrownBy(() -> new SharedLog(copy, false, _ -> {}))
            .as("the next start")
            .isInstanceOf(DiskException.class);
        refused++;
        continue;
      }
      LogStorage storage = entries(1);
      assertThat(LongStream.rangeClosed(1, 30))
          .as("%s at %d", victim, at)
          .allMatch(index -> storage.getEntry(index) != null);
      assertThat(Stream.of(1, 2, 3, 4))
          .map(group -> log.votes(group).getTerm())
          .containsExactly(9L, 19L, 29L, 30L);
      log.close();
    }
    assertThat(refused).isGreaterThan(60);
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(".log")).sorted().toList();
    }
  }

  private void reopen() {
    log.close();
    log = new SharedLog(directory, false, _ -> {}, SEGMENT_BYTES / 2);
  }

  private LogStorage entries(int group) {
    configurations = new ConfigurationManager();
    LogStorageOptions options = new LogStorageOptions();
    options.setConfigurationManager(configurations);
    LogStorage storage = log.entries(group, () -> {});
    assertThat(storage.init(options)).isTrue();
    return storage;
  }

  private static LogEntry entry(long index, long term, boolean configuration) {
    LogEntry entry =
        new LogEntry(
            configuration ? EntryType.ENTRY_TYPE_CONFIGURATION : EntryType.ENTRY_TYPE_DATA);
    entry.setId(new LogId(index, term));
    if (configuration) {
      entry.setPeers(List.of(new PeerId("node", 1, 1)));
    } else {
      entry.setData(ByteBuffer.allocate(100));
    }
    return entry;
  }
}
